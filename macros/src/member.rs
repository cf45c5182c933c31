//! A field or an argument, and the space that it takes its values from.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Ident, Meta, Pat, Result, Type};

pub(crate) struct Member {
    pub(crate) name: String,
    /// `covertest!` and `variants!` do not spell it.
    pub(crate) ty: Option<Type>,
    pub(crate) source: Source,
    index: usize,
}

pub(crate) enum Source {
    /// Every value of its type.
    Each,
    Cover(Expr),
    Sample(Expr),
    /// quickcheck's.
    Arbitrary(Span),
    /// A space if it is one, and else a strategy.
    Either(Expr),
}

impl Source {
    /// Takes the attribute that gives the source out of `attributes`.
    pub(crate) fn take(attributes: &mut Vec<Attribute>) -> Result<Self> {
        let names = ["cover", "sample", "arbitrary"];
        let is_own = |attribute: &mut Attribute| names.iter().any(|n| attribute.path().is_ident(n));
        let own: Vec<Attribute> = attributes.extract_if(.., is_own).collect();
        let argument = |attribute: &Attribute, usage: &str| match &attribute.meta {
            Meta::List(list) if !list.tokens.is_empty() => list.parse_args(),
            _ => Err(Error::new_spanned(attribute, usage)),
        };
        match &own[..] {
            [] => Ok(Self::Each),
            [own] if own.path().is_ident("cover") => {
                argument(own, "expected a space, as in `#[cover(values([1, 2]))]`").map(Self::Cover)
            }
            [own] if own.path().is_ident("sample") => {
                argument(own, "expected a strategy, as in `#[sample(any::<u8>())]`")
                    .map(Self::Sample)
            }
            [own] => own.meta.require_path_only().map(|path| Self::Arbitrary(path.span())),
            [_, second, ..] => Err(Error::new_spanned(
                second,
                "give only one of `#[cover]`, `#[sample]` and `#[arbitrary]`",
            )),
        }
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self, Self::Sample(_) | Self::Arbitrary(_))
    }

    pub(crate) fn has_classes(&self) -> bool {
        let (Self::Cover(expr) | Self::Either(expr)) = self else { return false };
        // `classes![..].weights([..])` is still the same factor.
        let mut expr = expr;
        while let Expr::MethodCall(call) = expr
            && (call.method == "weights" || call.method == "negative")
        {
            expr = &call.receiver;
        }
        matches!(expr, Expr::Macro(call) if call.mac.path.segments.last().is_some_and(|s| s.ident == "classes"))
    }
}

impl Member {
    /// Without a `name`, it is called by its position.
    pub(crate) fn new(
        index: usize,
        name: Option<&Ident>,
        ty: Option<Type>,
        source: Source,
    ) -> Self {
        let name = name.map_or(index.to_string(), |name| name.unraw().to_string());
        Self { name, ty, source, index }
    }

    pub(crate) fn of_pattern(
        index: usize,
        pattern: &Pat,
        ty: Option<Type>,
        source: Source,
    ) -> Self {
        let name = if let Pat::Ident(binding) = pattern { Some(&binding.ident) } else { None };
        Self::new(index, name, ty, source)
    }

    fn local(&self, role: &str) -> Ident {
        format_ident!("{role}_{}", self.index, span = Span::mixed_site())
    }

    /// The local that holds its space.
    pub(crate) fn space(&self) -> Ident {
        self.local("space")
    }

    /// The local that holds a `PhantomData` of its type.
    pub(crate) fn marker(&self) -> Ident {
        self.local("_marker")
    }

    /// Declares both locals.
    pub(crate) fn declare(&self) -> TokenStream {
        let ty = self.ty.as_ref().map_or(quote!(_), |ty| quote!(#ty));
        let space = match &self.source {
            Source::Each => quote_spanned!(ty.span()=> ::covary::each::<#ty>()),
            Source::Cover(expr) => quote_spanned!(expr.span()=> ::covary::__private::space(#expr)),
            Source::Sample(expr) => {
                quote_spanned!(expr.span()=> ::covary::sample(::covary::__strategy!(#expr)))
            }
            Source::Arbitrary(span) => quote_spanned!(*span=> ::covary::arbitrary::<#ty>()),
            Source::Either(expr) => {
                let either = self.local("either");
                let convert = quote_spanned!(expr.span()=> (&#either).covary_kind().space(#either));
                quote!({
                    use ::covary::__private::{SpaceKind as _, StrategyKind as _};
                    let #either = #expr;
                    #convert
                })
            }
        };
        let (local, marker) = (self.space(), self.marker());
        quote! {
            let #local: ::covary::BoxedSpace<#ty> = #space;
            let #marker = ::covary::__private::marker(&#local);
        }
    }
}

/// The space of declared `members`, whose values `construct` puts together.
pub(crate) fn record(
    members: &[Member],
    construct: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let (layout, case) =
        (Ident::new("_layout", Span::mixed_site()), Ident::new("_case", Span::mixed_site()));
    let places = members.iter().map(|member| {
        let (build, space, name) = (member.local("build"), member.space(), &member.name);
        quote!(let #build = #layout.member("", ::covary::Space::named(#space.clone(), #name))?;)
    });
    let builds = members.iter().map(|member| member.local("build"));
    let value = construct(builds.map(|build| quote!(#build.get(#case))).collect());
    quote! {
        ::covary::__private::record(move |#layout| {
            #(#places)*
            ::core::result::Result::Ok(::covary::__private::Build::new(move |#case| #value))
        })
    }
}

/// The member that a constraint, an example or an option names.
pub(crate) fn find<'a>(members: &'a [Member], name: &Ident) -> Result<&'a Member> {
    members.iter().find(|member| name.unraw() == member.name).ok_or_else(|| {
        let names: Vec<String> =
            members.iter().map(|member| format!("`{}`", member.name)).collect();
        Error::new(name.span(), format!("`{name}` is not one of {}", names.join(", ")))
    })
}
