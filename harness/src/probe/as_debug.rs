//! A case of a type that is `Debug` but not `Serialize`.

use std::{fmt::Debug, ops::Deref, str::Chars};

use serde::{Serialize, Serializer};

/// Lets any `Debug` value be a probe's case, or a part of one. It is shown and digested as its
/// debug text, with the entries of maps and sets sorted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AsDebug<T>(pub T);

impl<T> Deref for AsDebug<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Debug> Serialize for AsDebug<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (debug, mut text) = (format!("{:?}", self.0), String::new());
        let mut rest = debug.chars();
        // A `Debug` written by hand may close what it never opened.
        while !rest.as_str().is_empty() {
            text += &sorted(&mut rest, false);
        }
        to.serialize_str(&text)
    }
}

/// The text up to the bracket that closes it. A map's brace has no space after it, and a struct's has.
fn sorted(rest: &mut Chars, is_map: bool) -> String {
    let (mut entries, mut entry, mut closing) = (Vec::new(), String::new(), None);
    while let Some(c) = rest.next() {
        match c {
            ',' if is_map && rest.as_str().starts_with(' ') => {
                rest.next();
                entries.push(std::mem::take(&mut entry));
            }
            ')' | ']' | '}' => {
                closing = Some(c);
                break;
            }
            '(' | '[' | '{' => {
                let is_map = c == '{' && !rest.as_str().starts_with(' ');
                entry.push(c);
                entry += &sorted(rest, is_map);
            }
            '"' | '\'' => {
                entry.push(c);
                while let Some(inner) = rest.next() {
                    entry.push(inner);
                    entry.extend((inner == '\\').then(|| rest.next()).flatten());
                    if inner == c {
                        break;
                    }
                }
            }
            _ => entry.push(c),
        }
    }
    entries.push(entry);
    entries.sort();
    entries.join(", ") + &String::from_iter(closing)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Raw(&'static str);

    impl Debug for Raw {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(self.0)
        }
    }

    #[test]
    fn only_maps_and_sets_are_sorted_and_no_text_is_lost() {
        let shown = |text| serde_json::to_value(AsDebug(Raw(text))).unwrap();
        assert_eq!(
            shown(r#"S { z: {"b, \"}": [2, 1], "a": {'}', ','}}, a: (2, 1) }"#),
            r#"S { z: {"a": {',', '}'}, "b, \"}": [2, 1]}, a: (2, 1) }"#
        );
        assert_eq!(shown("1) x] it's {2, 1"), "1) x] it's {2, 1");
    }
}
