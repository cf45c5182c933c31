//! A field, an argument or a generic parameter, and where its values come from.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Ident, Meta, Pat, Result, Token, Type};

use crate::parameter::Parameter;

pub(crate) struct WrittenMember {
    pub(crate) name: String,
    /// What the spaces of later members call it, if they may.
    pub(crate) binding: Option<Ident>,
    /// `covertest!` and `variants!` do not spell it.
    pub(crate) ty: Option<Type>,
    pub(crate) source: ValueSource,
    /// Whether its type differs from row to row, so that its space holds it in a box.
    pub(crate) is_erased: bool,
    index: usize,
}

pub(crate) enum ValueSource {
    /// Every value of its type, or else its `Arbitrary`.
    Each(Preference),
    Cover(Expr),
    Sample(Expr),
    /// quickcheck's.
    Arbitrary(Span),
    /// A space if it is one, and else a strategy.
    Either(Expr),
    Generic(Parameter),
}

/// Which source of a type's values is taken, where it has several.
#[derive(Clone, Copy)]
pub(crate) enum Preference {
    Usual,
    QuickcheckFirst,
    ProptestAlone,
}

impl ValueSource {
    /// Takes the attribute that gives the source out of `attributes`.
    pub(crate) fn take(attributes: &mut Vec<Attribute>) -> Result<Self> {
        let is_own = |attribute: &mut Attribute| {
            ["cover", "sample", "arbitrary"].iter().any(|name| attribute.path().is_ident(name))
                && !is_for_another_derive(attribute)
        };
        let marks: Vec<Attribute> = attributes.extract_if(.., is_own).collect();
        let argument = |attribute: &Attribute, usage: &str| match &attribute.meta {
            Meta::List(list) if !list.tokens.is_empty() => {
                let all = list.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
                let is_one = all.len() == 1;
                let only = all.into_iter().next().filter(|_| is_one);
                only.ok_or_else(|| Error::new_spanned(attribute, usage))
            }
            _ => Err(Error::new_spanned(attribute, usage)),
        };
        match &marks[..] {
            [] => Ok(Self::Each(Preference::Usual)),
            [only] if only.path().is_ident("cover") => {
                argument(only, "expected a space, as in `#[cover(values([1, 2]))]`")
                    .map(Self::Cover)
            }
            [only] if only.path().is_ident("sample") => {
                argument(only, "expected a strategy, as in `#[sample(any::<u8>())]`")
                    .map(Self::Sample)
            }
            [only] => Ok(Self::Arbitrary(only.path().span())),
            [_, second, ..] => Err(Error::new_spanned(
                second,
                "give only one of `#[cover]`, `#[sample]` and `#[arbitrary]`",
            )),
        }
    }

    /// Without classes a path would get its `Arbitrary`, and a test that removes it would reach `/`.
    pub(crate) fn refuse_paths(&self, ty: &Type) -> Result<()> {
        let text = ty.to_token_stream().to_string();
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        if matches!(self, Self::Each(_)) && words.any(|word| word == "PathBuf") {
            let message = "any path may be `/` or `..`, so say which to try: \
                           `#[cover(bounded::<String>().alphabet(\"ab\").cover_map(PathBuf::from))]`, \
                           or for all of them `#[sample(any::<PathBuf>())]`";
            return Err(Error::new_spanned(ty, message));
        }
        Ok(())
    }

    pub(crate) fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Cover(expr) | Self::Sample(expr) | Self::Either(expr) => Some(expr),
            Self::Each(_) | Self::Arbitrary(_) | Self::Generic(_) => None,
        }
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self, Self::Sample(_) | Self::Arbitrary(_))
    }

    pub(crate) fn is_labelled(&self) -> bool {
        self.is_list("labelled")
    }

    /// Whether it is a call of the macro `name`.
    pub(crate) fn is_list(&self, name: &str) -> bool {
        let (Self::Cover(expr) | Self::Either(expr)) = self else { return false };
        // `classes![..].weights([..])` is still the same factor.
        let mut expr = expr;
        while let Expr::MethodCall(call) = expr
            && (call.method == "weights" || call.method == "negative")
        {
            expr = &call.receiver;
        }
        matches!(expr, Expr::Macro(call) if call.mac.path.segments.last().is_some_and(|s| s.ident == name))
    }
}

/// The `arbitrary` crate has `#[arbitrary(..)]`, and ours takes no list.
pub(crate) fn is_for_another_derive(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("arbitrary"))
}

impl WrittenMember {
    /// Without a `name`, it is called by its position.
    pub(crate) fn new(
        index: usize,
        name: Option<&Ident>,
        ty: Option<Type>,
        source: ValueSource,
    ) -> Self {
        let binding = name.cloned();
        let name = name.map_or(index.to_string(), |name| name.unraw().to_string());
        Self { name, binding, ty, source, is_erased: false, index }
    }

    pub(crate) fn of_pattern(
        index: usize,
        pattern: &Pat,
        ty: Option<Type>,
        source: ValueSource,
    ) -> Self {
        let name = if let Pat::Ident(binding) = pattern { Some(&binding.ident) } else { None };
        Self::new(index, name, ty, source)
    }

    /// For a macro in an expression, where a local of the same name must keep its meaning.
    pub(crate) fn unseen_by_later_ones(mut self) -> Self {
        self.binding = None;
        self
    }

    pub(crate) fn parameter(&self) -> Option<&Parameter> {
        if let ValueSource::Generic(parameter) = &self.source { Some(parameter) } else { None }
    }

    pub(crate) fn local(&self, role: &str) -> Ident {
        format_ident!("{role}_{}", self.index, span = Span::mixed_site())
    }

    /// The local that holds its space.
    pub(crate) fn space(&self) -> Ident {
        self.local("space")
    }

    /// The local that holds a `PhantomData` of its space's values.
    pub(crate) fn marker(&self) -> Ident {
        self.local("_marker")
    }

    /// The local that holds one of those.
    pub(crate) fn value(&self) -> Ident {
        self.local("value")
    }

    /// Whether its space has `Labelled` values, and it has the type inside them.
    fn drops_its_label(&self) -> bool {
        let is_labelled = |ty: &Type| matches!(ty, Type::Path(named) if named.path.segments.last().is_some_and(|last| last.ident == "Labelled"));
        self.source.is_labelled() && !self.ty.as_ref().is_some_and(is_labelled)
    }

    /// The type of its space's values, before any erasure.
    pub(crate) fn held_type(&self) -> TokenStream {
        let ty = self.ty.as_ref().map_or(quote!(_), |ty| quote!(#ty));
        if self.drops_its_label() { quote!(::covary::Labelled<#ty>) } else { ty }
    }

    /// A `value` of its space as one of its own type.
    pub(crate) fn plain(&self, value: &TokenStream) -> TokenStream {
        let held = self.held_type();
        let value = if self.is_erased { quote!(#value.take::<#held>()) } else { value.clone() };
        if self.drops_its_label() { quote!(::covary::Labelled::into_inner(#value)) } else { value }
    }
}

/// The name and the generator of each of the declared `members`.
pub(crate) fn generators(members: &[WrittenMember]) -> TokenStream {
    let (names, spaces) =
        (members.iter().map(|member| &member.name), members.iter().map(WrittenMember::space));
    quote!(&[#((#names, &#spaces.generator)),*])
}

/// The space of declared `members` as a test's arguments.
pub(crate) fn arguments(members: &[WrittenMember]) -> TokenStream {
    let generators = generators(members);
    quote!(::covary::__private::arguments(#generators))
}

/// A closure's parameter for the values of `members`, and the statements that give each its
/// [`value`](WrittenMember::value) from that.
pub(crate) fn taken<'a>(
    members: impl IntoIterator<Item = &'a WrittenMember>,
) -> (TokenStream, TokenStream) {
    let all = Ident::new("_members", Span::mixed_site());
    let take = |member: &WrittenMember| {
        let (value, marker) = (member.value(), member.marker());
        quote!(let #value = #all.next_as(#marker);)
    };
    let statements: TokenStream = members.into_iter().map(take).collect();
    let mutability = (!statements.is_empty()).then(|| quote!(mut));
    (quote!(#mutability #all: ::covary::__private::Members), statements)
}

/// The member that a constraint, an example or an option names.
pub(crate) fn find<'a>(members: &'a [WrittenMember], name: &Ident) -> Result<&'a WrittenMember> {
    members.iter().find(|member| name.unraw() == member.name).ok_or_else(|| {
        let names: Vec<String> =
            members.iter().map(|member| format!("`{}`", member.name)).collect();
        Error::new(name.span(), format!("`{name}` is not one of {}", names.join(", ")))
    })
}
