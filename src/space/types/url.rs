//! The type of the crate url. Its hosts are reserved ones, in case a test connects to it.

use ::url::Url;

use super::cover;
use crate::space::{BoxedSpace, Space, bounded, each};

/// Each is a class of covary's, which a precondition may refuse.
#[inline]
fn one_of(name: &str, texts: &'static [&'static str]) -> BoxedSpace<&'static str> {
    let classes = texts.iter().copied().zip(0..).skip(2).take(texts.len() - 3);
    bounded::<usize>()
        .range(..texts.len())
        .classes(classes)
        .named(name)
        .convert(|place| texts[place])
}

cover! {
    for Url: (
        one_of("scheme", &["https", "http", "ws", "ftp", "custom+x"]),
        one_of("user", &["", "user@", "user:p%40ss@"]),
        one_of("host", &["example.invalid", "a.b.invalid.", "192.0.2.1", "[2001:db8::1]", "bücher.invalid"]),
        each::<Option<u16>>().named("port"),
        bounded::<Vec<String>>().of(bounded().longest(12)).longest(5).named("path"),
        each::<Option<String>>().named("query"),
        each::<Option<String>>().named("fragment"),
    ) => |(scheme, user, host, port, path, query, fragment)| {
        let port = port.map_or(String::new(), |port| format!(":{port}"));
        let mut url = Self::parse(&format!("{scheme}://{user}{host}{port}")).expect("each part is valid");
        url.set_path(&path.join("/"));
        url.set_query(query.as_deref());
        url.set_fragment(fragment.as_deref());
        url
    };
}
