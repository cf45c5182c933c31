//! `#[derive(Cover)]`

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{
    Attribute, Data, DataEnum, DeriveInput, Error, Expr, Fields, Generics, Ident, MetaNameValue,
    Result, Type, WherePredicate, parse_quote,
};

use crate::member::{self, ValueSource, WrittenMember, is_for_another_derive};
use crate::names::mentions;
use crate::{declare, rule};

const INDIRECT: [&str; 9] =
    ["Box", "Rc", "Arc", "Vec", "VecDeque", "BTreeMap", "BTreeSet", "HashMap", "HashSet"];

pub(crate) fn expand(input: &DeriveInput) -> TokenStream {
    let mut derive = Derive { name: &input.ident, generics: input.generics.clone() };
    // A stub keeps one mistake from making an error at every use of the type.
    let (space, error) = match derive.space(input) {
        Ok(space) => (space, None),
        Err(error) => {
            (quote!(::covary::__private::derived_enum(&[], true)), Some(error.into_compile_error()))
        }
    };
    let Derive { name, mut generics } = derive;
    if !generics.params.is_empty() {
        generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(Self: ::core::fmt::Debug + 'static));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #error
        #[automatically_derived]
        impl #impl_generics ::covary::Cover for #name #type_generics #where_clause {
            fn space() -> impl ::covary::Space<Value = Self> {
                let space: ::covary::BoxedSpace<Self> = #space;
                space
            }
        }
    }
}

struct Derive<'a> {
    name: &'a Ident,
    /// Gains a bound for each field whose type is generic.
    generics: Generics,
}

impl Derive<'_> {
    fn space(&mut self, input: &DeriveInput) -> Result<TokenStream> {
        refuse(&input.attrs, &["sample", "arbitrary"], "this goes on a field")?;
        let size = size_option(&input.attrs)?;
        let space = match &input.data {
            Data::Struct(data) => self.fields(&quote!(Self), &data.fields, &input.attrs),
            Data::Enum(data) => {
                let usage = "a constraint names fields, so put it on the variant that has them";
                refuse(&input.attrs, &["require"], usage)?;
                self.variants(data)
            }
            Data::Union(data) => Err(Error::new_spanned(data.union_token, "a union has no levels")),
        }?;
        Ok(match size {
            Some(size) => quote!(::covary::__private::with_size(#space, #size)),
            None => space,
        })
    }

    /// The compiler cannot prove a bound that leads back to this type. Any such way passes through
    /// a pointer or a collection, so a field with one bounds the parameters that it names.
    fn cover_bounds(&self, ty: &Type) -> Vec<WherePredicate> {
        let names = |wanted: &dyn Fn(&Ident) -> bool| mentions(ty.to_token_stream(), wanted);
        let text = ty.to_token_stream().to_string();
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let is_indirect =
            words.any(|word| INDIRECT.contains(&word) || self.name == word || word == "Self");
        let parameters = self
            .generics
            .type_params()
            .map(|parameter| &parameter.ident)
            .filter(|parameter| names(&|name| name == *parameter))
            .collect::<Vec<_>>();
        // An associated type may have levels where its parameter has none.
        let has_projection = parameters.iter().any(|parameter| {
            [" ::", " as "].iter().any(|after| text.contains(&format!("{parameter}{after}")))
        });
        match is_indirect && !has_projection {
            true => parameters
                .iter()
                .map(|parameter| parse_quote!(#parameter: ::covary::Cover))
                .collect(),
            false => vec![parse_quote!(#ty: ::covary::Cover)],
        }
    }

    fn variants(&mut self, data: &DataEnum) -> Result<TokenStream> {
        let mut variants = Vec::new();
        for variant in &data.variants {
            refuse(&variant.attrs, &["sample", "arbitrary"], "this goes on a field")?;
            let VariantMarks { weight, is_negative, is_skipped } =
                VariantMarks::parse(&variant.attrs)?;
            if is_skipped {
                continue;
            }
            let (name, label) = (&variant.ident, variant.ident.unraw().to_string());
            let space = self.fields(&quote!(Self::#name), &variant.fields, &variant.attrs)?;
            let weight = weight.unwrap_or(parse_quote!(1));
            variants.push(quote! {
                ::covary::__private::Variant { label: #label, generator: ::core::convert::identity::<::covary::BoxedSpace<Self>>(#space).generator, weight: #weight, is_negative: #is_negative }
            });
        }
        if variants.is_empty() && !data.variants.is_empty() {
            return Err(Error::new_spanned(self.name, "this enum has no variant to cover"));
        }
        let has_skipped = variants.len() < data.variants.len();
        Ok(quote!(::covary::__private::derived_enum(&[#(#variants),*], #has_skipped)))
    }

    fn fields(
        &mut self,
        path: &TokenStream,
        fields: &Fields,
        attributes: &[Attribute],
    ) -> Result<TokenStream> {
        let mut members = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            refuse(
                &field.attrs,
                &["require"],
                "this goes on the struct or variant, above its fields",
            )?;
            let (source, ty) = (ValueSource::take(&mut field.attrs.clone())?, &field.ty);
            source.refuse_paths(ty)?;
            let is_each = matches!(source, ValueSource::Each(_));
            let is_parameter = |name: &Ident| {
                self.generics.type_params().any(|parameter| parameter.ident == *name)
            };
            if mentions(ty.to_token_stream(), &is_parameter) {
                let bounds = if is_each {
                    self.cover_bounds(ty)
                } else {
                    vec![parse_quote!(#ty: ::core::fmt::Debug)]
                };
                self.generics.make_where_clause().predicates.extend(bounds);
            }
            members.push(WrittenMember::new(index, field.ident.as_ref(), Some(ty.clone()), source));
        }
        let constraints =
            (attributes.iter().filter(|attribute| attribute.path().is_ident("require")))
                .map(|attribute| rule::constraint(attribute, &members))
                .collect::<Result<Vec<_>>>()?;
        Ok(constructed(path, &members, &fields.members().collect::<Vec<_>>(), &constraints))
    }
}

/// The space of a struct or variant. A lone unnamed field adds nothing to its factors' names.
pub(crate) fn constructed(
    path: &TokenStream,
    members: &[WrittenMember],
    fields: &[syn::Member],
    constraints: &[TokenStream],
) -> TokenStream {
    let space = match (members, fields) {
        ([only], [syn::Member::Unnamed(_)]) => {
            let (space, value) = (only.space(), only.value());
            let plain = only.plain(&quote!(#value));
            quote!(::covary::__private::newtype(#space, |#value| #path(#plain)))
        }
        _ => {
            let (generators, (parameter, taken)) =
                (member::generators(members), member::taken(members));
            let values =
                members.iter().map(|member| member.plain(&member.value().into_token_stream()));
            quote!(::covary::__private::record(#generators, move |#parameter| {
                #taken
                #path { #(#fields: #values),* }
            }))
        }
    };
    let require = |space, constraint| quote!(::covary::Space::require(#space, #constraint));
    let (space, declarations) = (constraints.iter().fold(space, require), declare::all(members));
    quote!({ #declarations #space })
}

/// A variant's `#[cover(..)]`.
#[derive(Default)]
struct VariantMarks {
    weight: Option<Expr>,
    is_negative: bool,
    is_skipped: bool,
}

impl VariantMarks {
    fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut marks = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("cover")) {
            attribute.parse_nested_meta(|mark| {
                match mark.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("weight") => marks.weight = Some(mark.value()?.parse()?),
                    Some("negative") => marks.is_negative = true,
                    Some("skip") => marks.is_skipped = true,
                    _ => {
                        let usage = "a variant takes `weight = N`, `negative` or `skip`; a space \
                                     goes on its field";
                        return Err(mark.error(usage));
                    }
                }
                Ok(())
            })?;
        }
        Ok(marks)
    }
}

/// A type's `#[cover(size = N)]`.
fn size_option(attributes: &[Attribute]) -> Result<Option<Expr>> {
    let mut size = None;
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("cover")) {
        let option =
            attribute.parse_args::<MetaNameValue>().ok().filter(|pair| pair.path.is_ident("size"));
        let usage = "a type takes only `size = N`; a space goes on a field";
        size = Some(option.ok_or_else(|| Error::new_spanned(attribute, usage))?.value);
    }
    Ok(size)
}

fn refuse(attributes: &[Attribute], names: &[&str], message: &str) -> Result<()> {
    match attributes
        .iter()
        .filter(|attribute| !is_for_another_derive(attribute))
        .find(|attribute| names.iter().any(|name| attribute.path().is_ident(name)))
    {
        Some(attribute) => Err(Error::new_spanned(attribute, message)),
        None => Ok(()),
    }
}
