//! A page of covary's manual as rustdoc needs it. On disk, pages link to each other as files.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result};

/// The text of the file that `input` names, in the folder `docs` of the package being documented.
pub(crate) fn expand(input: TokenStream) -> Result<TokenStream> {
    let name: LitStr = syn::parse2(input)?;
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("docs");
    let page = relinked(&folder, &name.value()).map_err(|error| Error::new(name.span(), error))?;
    Ok(quote!(#page))
}

fn relinked(folder: &Path, name: &str) -> io::Result<String> {
    let text = fs::read_to_string(folder.join(name))?;
    let mut pieces = text.split("](");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (target, rest) = piece.split_at(piece.find(['#', ')', ':']).unwrap_or(0));
        page.push_str("](");
        if let Some(other) = target.strip_suffix(".md") {
            page.push_str(&format!("crate::guide::{}", other.replace('-', "_")));
        } else if target.ends_with(".svg") {
            // rustdoc copies no files.
            page.push_str("data:image/svg+xml,");
            fs::read(folder.join(target))?.iter().for_each(|byte| _ = write!(page, "%{byte:02x}"));
        } else {
            page.push_str(target);
        }
        page.push_str(rest);
    }
    Ok(page)
}
