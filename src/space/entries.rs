//! Reads the entries of `classes!`, `one_of!` and `labelled!`.

/// Calls the macro `$list` with `[ATTRIBUTES] LABEL => ITEM;` for each entry.
///
/// An expression may itself start with `#`, so attributes can only be told from it one at a time.
/// Each entry uses up a dot, and a list that has more takes its rest at once, without attributes. That
/// keeps any length within the compiler's limit on recursion.
#[doc(hidden)]
#[macro_export]
macro_rules! __entries {
    ($list:ident; $($rest:tt)*) => {
        $crate::__entries!(@ $list [
            . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . .
            . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . . .
        ] [] [] $($rest)*)
    };
    (@ $list:ident $dots:tt [$($done:tt)*] []) => {
        $crate::$list!($($done)*)
    };
    (@ $list:ident [] [$($done:tt)*] [] $($first:expr $(=> $item:expr)?),+ $(,)?) => {
        $crate::$list!($($done)* $(
            [] $crate::__entry!(label; $first $(=> $item)?) => $crate::__entry!(item; $first $(=> $item)?);
        )+)
    };
    (@ $list:ident $dots:tt $done:tt [$($attributes:tt)*] # $attribute:tt $($rest:tt)*) => {
        $crate::__entries!(@ $list $dots $done [$($attributes)* # $attribute] $($rest)*)
    };
    (@ $list:ident [. $($dots:tt)*] [$($done:tt)*] $attributes:tt $label:expr => $item:expr $(, $($rest:tt)*)?) => {
        $crate::__entries!(@ $list [$($dots)*] [$($done)* $attributes $label => $item;] [] $($($rest)*)?)
    };
    (@ $list:ident [. $($dots:tt)*] [$($done:tt)*] $attributes:tt $item:expr $(, $($rest:tt)*)?) => {
        $crate::__entries!(@ $list [$($dots)*] [$($done)* $attributes ::core::stringify!($item) => $item;] [] $($($rest)*)?)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    (label; $label:expr => $item:expr) => {
        $label
    };
    (label; $item:expr) => {
        ::core::stringify!($item)
    };
    (item; $label:expr => $item:expr) => {
        $item
    };
    (item; $item:expr) => {
        $item
    };
}
