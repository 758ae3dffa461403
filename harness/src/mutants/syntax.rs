//! Parses Rust so that spans are bytes of the file.

use std::borrow::Cow;

use proc_macro2::TokenStream;

/// `None` if it is not Rust.
pub(super) fn parse(text: &str) -> Option<syn::File> {
    syn::parse_str(&without_mark(text)).ok()
}

pub(super) fn tokens(text: &str) -> Option<TokenStream> {
    without_mark(text).parse().ok()
}

/// The parser would drop a byte-order mark, and count from after it.
fn without_mark(text: &str) -> Cow<'_, str> {
    text.strip_prefix('\u{feff}').map_or(text.into(), |rest| format!("   {rest}").into())
}
