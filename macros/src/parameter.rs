//! A generic parameter whose levels are types or constants.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, GenericParam, Ident, Meta, Result, Token, Type};

pub(crate) struct Parameter {
    pub(crate) name: Ident,
    /// That of a constant.
    pub(crate) ty: Option<Type>,
    pub(crate) levels: Vec<ParameterLevel>,
}

pub(crate) struct ParameterLevel {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) source: TokenStream,
}

impl Parameter {
    /// Takes its levels out of its attributes. `None` for a lifetime.
    pub(crate) fn take(parameter: &mut GenericParam) -> Result<Option<Self>> {
        let (attributes, name, ty) = match parameter {
            GenericParam::Lifetime(_) => return Ok(None),
            GenericParam::Type(typed) => (&mut typed.attrs, &typed.ident, None),
            GenericParam::Const(constant) => {
                (&mut constant.attrs, &constant.ident, Some(constant.ty.clone()))
            }
        };
        let marks: Vec<_> =
            attributes.extract_if(.., |mark| mark.path().is_ident("cover")).collect();
        if let [Attribute { meta: Meta::List(list), .. }] = &marks[..] {
            return list
                .parse_args_with(|input: ParseStream<'_>| Self::parse(name, ty, input))
                .map(Some);
        }
        let usage = match ty {
            Some(_) => format!("list the values to try, as in `#[cover(1, 16)] const {name}`"),
            None => format!("list the types to try, as in `#[cover(u8, String)] {name}`"),
        };
        Err(Error::new(name.span(), usage))
    }

    pub(crate) fn parse(name: &Ident, ty: Option<Type>, input: ParseStream<'_>) -> Result<Self> {
        let mut levels = Vec::new();
        loop {
            let attributes = input.call(Attribute::parse_outer)?;
            let source = match ty {
                Some(_) => input.parse::<Expr>()?.into_token_stream(),
                None => input.parse::<Type>()?.into_token_stream(),
            };
            levels.push(ParameterLevel { attributes, source });
            if input.is_empty() || input.parse::<Token![,]>().map(|_| input.is_empty())? {
                return Ok(Self { name: name.clone(), ty, levels });
            }
        }
    }

    /// A constant's values, or the names of the types.
    pub(crate) fn space(&self) -> TokenStream {
        let levels =
            self.levels.iter().map(|level @ ParameterLevel { attributes, source }| match self.ty {
                Some(_) => quote!(#(#attributes)* (#source)),
                None => {
                    let label = level.label();
                    quote!(#(#attributes)* #label)
                }
            });
        match &self.ty {
            Some(ty) => quote!(::covary::values::<#ty>([#(#levels),*])),
            None => {
                let name = self.name.to_string();
                quote!(::covary::__private::names(#name, &[#(#levels),*]))
            }
        }
    }

    /// The text of its levels, which may name earlier parameters.
    pub(crate) fn sources(&self) -> TokenStream {
        self.levels.iter().map(|level| level.source.clone()).collect()
    }
}

impl ParameterLevel {
    /// Spaced as rustfmt would, since saved failures must not depend on how a compiler prints tokens.
    pub(crate) fn label(&self) -> String {
        let in_word = |letter: char| letter.is_alphanumeric() || "_'".contains(letter);
        self.source.to_string().split_whitespace().fold(String::new(), |label, next| {
            let is_spaced = label.ends_with([',', ';'])
                || (label.ends_with(in_word) && next.starts_with(in_word));
            label + if is_spaced { " " } else { "" } + next
        })
    }
}
