//! `types!`, which gives the builder what generic parameters give a test function.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Result, Token};

use crate::instances::{check_count, dispatch};
use crate::member::{self, ValueSource, WrittenMember};
use crate::parameter::Parameter;
use crate::{conditions, declare};

/// `types![E in [A, B], const N: usize in [1, 2] => value]`
pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let mut members = Vec::new();
    loop {
        let attributes = input.call(Attribute::parse_outer)?;
        let is_constant = input.parse::<Option<Token![const]>>()?.is_some();
        let name = input.parse()?;
        let ty = is_constant
            .then(|| input.parse::<Token![:]>().and_then(|_| input.parse()))
            .transpose()?;
        input.parse::<Token![in]>()?;
        let levels;
        syn::bracketed!(levels in input);
        let source = ValueSource::Generic(Parameter::parse(&name, ty, &levels)?);
        if conditions::is_kept(&attributes) {
            members.push(WrittenMember::new(members.len(), Some(&name), None, source));
        }
        if input.parse::<Option<Token![,]>>()?.is_none() {
            break;
        }
    }
    check_count(&members)?;
    input.parse::<Token![=>]>()?;
    let value = dispatch(&members, &input.parse::<Expr>()?.into_token_stream());
    input.parse::<Option<Token![,]>>()?;

    let (declarations, values) = (declare::all(&members), members.iter().map(WrittenMember::value));
    let (space, (parameter, taken)) = (member::arguments(&members), member::taken(&members));
    Ok(quote!({
        #declarations
        ::covary::__private::converted(#space, move |#parameter| {
            #taken
            ::covary::Labelled::new(::covary::__private::instance_label(&[#(&#values),*]), #value)
        })
    }))
}
