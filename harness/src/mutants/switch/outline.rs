//! Finds the functions of a file whose bodies can be chosen at run time.

use syn::{
    AttrStyle, Attribute, Block, GenericArgument, Meta, PathArguments, ReturnType, Signature, Type,
    TypeParamBound,
    spanned::Spanned,
    visit::{self, Visit},
};

use super::steps::{Bytes, Steps};
use crate::mutants::syntax::parse;

const OUTSIDE_EFFECTS: &str = "its function holds an `impl`, a `static`, an export or a doctest";

pub(super) struct Function {
    /// Where it starts, with its attributes.
    pub start: usize,
    /// With its braces.
    pub body: Bytes,
    /// How many `mod { .. }` of the file it is in.
    pub depth: usize,
    pub is_async: bool,
    /// With its arrow.
    pub output: Option<Bytes>,
    /// The `T` of `-> impl Iterator<Item = T>`.
    pub item: Option<Bytes>,
    /// The `(always)` of `#[inline(always)]`.
    pub always: Option<Bytes>,
    /// Whether it is compiled anew for each closure that it is given.
    pub takes_closures: bool,
    pub steps: Steps,
}

impl Function {
    pub fn holds(&self, span: &Bytes) -> bool {
        self.body.start < span.start && span.end < self.body.end
    }

    pub fn entry(&self) -> usize {
        self.body.start + 1
    }

    /// The last place that control must pass on its way to `span`.
    pub fn place_before(&self, span: &Bytes) -> usize {
        self.steps.statement_before(span).unwrap_or(self.entry())
    }
}

#[derive(Default)]
pub(super) struct Outline {
    /// In order of place. A function inside another is part of that one's body.
    pub functions: Vec<Function>,
    /// The bodies that cannot be switched, and why.
    refused: Vec<(Bytes, &'static str)>,
    depth: usize,
}

impl Outline {
    pub fn of(text: &str) -> Outline {
        let mut outline = Outline::default();
        parse(text).iter().for_each(|file| outline.visit_file(file));
        outline
    }

    /// For a change that none of its functions holds.
    pub fn why_not_held(&self, span: &Bytes) -> &'static str {
        let refusal = self.refused.iter().find(|(body, _)| body.contains(&span.start));
        refusal.map_or("it is not inside a function's body", |(_, why)| why)
    }
}

/// Whether `text` is a body that means the same beside a copy of itself.
pub(super) fn is_copyable(text: &str) -> bool {
    syn::parse_str(text).is_ok_and(|block| !has_outside_effects(&block))
}

/// An `impl` or an exported name in a body acts on the whole crate, whether or not the body runs.
/// A `static` outlasts the call, and each copy would have its own, as it would of a doctest.
fn has_outside_effects(block: &Block) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_item_impl(&mut self, _: &syn::ItemImpl) {
            self.0 = true;
        }
        fn visit_item_static(&mut self, _: &syn::ItemStatic) {
            self.0 = true;
        }
        fn visit_macro(&mut self, call: &syn::Macro) {
            let name = call.path.segments.last().map(|segment| &segment.ident);
            self.0 |= name.is_some_and(|name| name == "thread_local" || name == "lazy_static");
        }
        fn visit_attribute(&mut self, attribute: &Attribute) {
            let names = ["no_mangle", "export_name", "link_section", "macro_export", "unsafe"];
            self.0 |= names.iter().any(|name| attribute.path().is_ident(name));
            let text = attribute.span().source_text().unwrap_or_default();
            self.0 |= attribute.path().is_ident("doc") && text.contains("```");
        }
    }
    let mut search = Search(false);
    search.visit_block(block);
    search.0
}

impl Outline {
    fn add(&mut self, start: usize, attributes: &[Attribute], signature: &Signature, body: &Block) {
        let item = iterator_item(&signature.output);
        let refusals = [
            (signature.constness.is_some(), "it is in a `const fn`"),
            (
                item.is_none() && is_opaque(&signature.output),
                "its function returns an `impl Trait`",
            ),
            (
                attributes.iter().any(|it| matches!(it.style, AttrStyle::Inner(_))),
                "its function has an inner attribute",
            ),
            (has_outside_effects(body), OUTSIDE_EFFECTS),
        ];
        if let Some((_, why)) = refusals.into_iter().find(|(applies, _)| *applies) {
            return self.refused.push((body.brace_token.span.join().byte_range(), why));
        }
        let always = attributes.iter().find_map(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("inline") => {
                (list.tokens.to_string() == "always").then(|| list.delimiter.span().join())
            }
            _ => None,
        });
        let has_output = matches!(signature.output, ReturnType::Type(..));
        self.functions.push(Function {
            start,
            body: body.brace_token.span.join().byte_range(),
            depth: self.depth,
            is_async: signature.asyncness.is_some(),
            output: has_output.then(|| signature.output.span().byte_range()),
            item,
            always: always.map(|span| span.byte_range()),
            takes_closures: takes_closures(signature),
            steps: Steps::of(body),
        });
    }
}

impl Visit<'_> for Outline {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, module);
        self.depth -= 1;
    }

    fn visit_item_fn(&mut self, it: &syn::ItemFn) {
        self.add(it.span().byte_range().start, &it.attrs, &it.sig, &it.block);
    }

    fn visit_impl_item_fn(&mut self, it: &syn::ImplItemFn) {
        self.add(it.span().byte_range().start, &it.attrs, &it.sig, &it.block);
    }

    fn visit_trait_item_fn(&mut self, it: &syn::TraitItemFn) {
        if let Some(body) = &it.default {
            self.add(it.span().byte_range().start, &it.attrs, &it.sig, body);
        }
    }
}

fn takes_closures(signature: &Signature) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_parenthesized_generic_arguments(
            &mut self,
            _: &syn::ParenthesizedGenericArguments,
        ) {
            self.0 = true;
        }
        fn visit_type_trait_object(&mut self, _: &syn::TypeTraitObject) {}
        fn visit_return_type(&mut self, _: &ReturnType) {}
    }
    let mut search = Search(false);
    search.visit_signature(signature);
    search.0
}

fn is_opaque(output: &ReturnType) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_type_impl_trait(&mut self, _: &syn::TypeImplTrait) {
            self.0 = true;
        }
    }
    let mut search = Search(false);
    search.visit_return_type(output);
    search.0
}

/// The `T`, if the type is `impl Iterator<Item = T>` and promises no other trait.
fn iterator_item(output: &ReturnType) -> Option<Bytes> {
    let ReturnType::Type(_, returned) = output else { return None };
    let Type::ImplTrait(opaque) = &**returned else { return None };
    let traits = opaque.bounds.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => bound.path.segments.last(),
        _ => None,
    });
    let [only] = Vec::from_iter(traits)[..] else { return None };
    let PathArguments::AngleBracketed(arguments) = &only.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::AssocType(item) if only.ident == "Iterator" => {
            Some(item.ty.span().byte_range())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_that_can_stand_beside_its_copies_is_found() {
        let text = "\u{feff}/* é */ const fn a() { 1 } fn b() -> Option<impl Copy> { 2 }
            fn c() { impl X {} } fn d() { #![allow(x)] }
            fn once() { static S: u8 = 0; } fn local() { std::thread_local! {} }
            mod m { #[inline(always)] fn e() -> impl Iterator<Item = &u8> + '_ { fn f() {} } }
            trait T { fn g(); fn h() { 3 } }";
        let found = Outline::of(text).functions;
        let bodies: Vec<_> = found.iter().map(|it| (&text[it.body.clone()], it.depth)).collect();
        assert_eq!(bodies, [("{ fn f() {} }", 1), ("{ 3 }", 0)]);
        assert_eq!(&text[found[0].item.clone().unwrap()], "&u8");
        assert_eq!(&text[found[0].always.clone().unwrap()], "(always)");
    }

    #[test]
    fn a_change_is_reached_through_its_innermost_statement_unless_it_is_in_an_item() {
        let text = "fn a() { b(K); if c { d(); e(1 + 2) } const K: u8 = 3 * 4; }";
        let function = &Outline::of(text).functions[0];
        let before = |part: &str| {
            let start = text.find(part).unwrap();
            &text[function.place_before(&(start..start + part.len()))..][..4]
        };
        assert_eq!(["+", "d(); e", "2) }", "*"].map(before), ["e(1 ", "d();", "if c", " b(K"]);
    }
}
