//! Finds the functions of a source file. It reads tokens and not syntax, so that it also sees
//! those inside macros such as `proptest!`.

use std::ops::RangeInclusive;

use proc_macro2::{Delimiter, Group, LexError, TokenStream, TokenTree};

#[derive(Debug, PartialEq)]
pub(crate) struct Function {
    /// `function`, or `Type::method`.
    pub name: String,
    pub lines: RangeInclusive<usize>,
}

pub(crate) fn in_source(text: &str) -> Result<Vec<Function>, LexError> {
    let mut found = Vec::new();
    collect(text.parse()?, None, &mut found);
    Ok(found)
}

fn collect(stream: TokenStream, owner: Option<&str>, found: &mut Vec<Function>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let mut rest = &tokens[..];
    while let [token, after @ ..] = rest {
        rest = after;
        match token {
            TokenTree::Group(group) => collect(group.stream(), owner, found),
            TokenTree::Ident(word) if word == "fn" => {
                if let Some(([TokenTree::Ident(name), ..], body, after)) = split_item(rest) {
                    found.push(Function {
                        name: owner.map_or(name.to_string(), |owner| format!("{owner}::{name}")),
                        lines: word.span().start().line..=body.span().end().line,
                    });
                    collect(body.stream(), None, found);
                    rest = after;
                }
            }
            TokenTree::Ident(word) if word == "impl" || word == "trait" => {
                if let Some((header, body, after)) = split_item(rest) {
                    collect(body.stream(), owner_in(header).as_deref(), found);
                    rest = after;
                }
            }
            _ => {}
        }
    }
}

/// An item's header, its body, and what follows. `None` if it has no body.
fn split_item(tokens: &[TokenTree]) -> Option<(&[TokenTree], &Group, &[TokenTree])> {
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
                return Some((&tokens[..index], body, &tokens[index + 1..]));
            }
            TokenTree::Punct(mark) if mark.as_char() == ';' => break,
            _ => {}
        }
    }
    None
}

/// The type that an `impl` is for, or the name of a trait: the last word outside angle brackets,
/// and before any bounds.
fn owner_in(header: &[TokenTree]) -> Option<String> {
    let words: Vec<_> = header.iter().map(ToString::to_string).collect();
    let (mut depth, mut owner) = (0, None);
    for (index, word) in words.iter().enumerate() {
        let follows = |mark: &str| index > 0 && words[index - 1] == mark;
        let precedes = |mark: &str| words.get(index + 1).is_some_and(|next| next == mark);
        match word.as_str() {
            "<" => depth += 1,
            ">" if !follows("-") => depth -= 1,
            _ if depth > 0 => {}
            "where" => break,
            ":" if !follows(":") && !precedes(":") => break,
            _ if matches!(header[index], TokenTree::Ident(_)) => owner = Some(word.clone()),
            _ => {}
        }
    }
    owner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_found_in_impls_traits_and_macros_and_not_in_comments_or_strings() {
        let source = r#"// fn commented() {}
            fn free(call: fn(u8) -> u8) -> impl Copy {
                fn inner() { "fn quoted() {}"; }
            }
            impl<F: Fn() -> u8> std::ops::Neg for a::Wrapper<F> where F: Copy { fn neg() {} }
            trait Shape: Copy { fn declared(); fn provided() {} }
            proptest! { fn property(x in 0..3) {} }"#;
        let found = in_source(source).unwrap();
        let found: Vec<_> = found.iter().map(|one| (&*one.name, one.lines.clone())).collect();
        let expected = [
            ("free", 2..=4),
            ("inner", 3..=3),
            ("Wrapper::neg", 5..=5),
            ("Shape::provided", 6..=6),
            ("property", 7..=7),
        ];
        assert_eq!(found, expected);
    }
}
