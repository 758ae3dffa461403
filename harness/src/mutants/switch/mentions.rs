//! Where a file defines a constant of some name, and where it reads one as it runs.

use proc_macro2::{TokenStream, TokenTree};
use syn::{
    Block, Expr, Ident, ItemConst, Signature, Visibility,
    spanned::Spanned,
    visit::{self, Visit},
};

use super::steps::Bytes;

/// A `const` of a module.
pub(super) struct Definition {
    pub name: String,
    /// From `const` to `;`.
    pub whole: Bytes,
    /// `None` if it is private.
    pub visibility: Option<Bytes>,
    pub kind: Bytes,
    pub value: Bytes,
    /// How many `mod { .. }` of the file it is in.
    pub depth: usize,
}

/// But for those that have a `cfg`, which what stands in for them would lack.
pub(super) fn definitions(items: &[syn::Item], depth: usize) -> Vec<Definition> {
    let of = |it: &ItemConst| Definition {
        name: it.ident.to_string(),
        whole: it.const_token.span.byte_range().start..it.semi_token.span.byte_range().end,
        visibility: (!matches!(it.vis, Visibility::Inherited)).then(|| it.vis.span().byte_range()),
        kind: it.ty.span().byte_range(),
        value: it.expr.span().byte_range(),
        depth,
    };
    let has_a_cfg = |it: &ItemConst| it.attrs.iter().any(|it| it.path().is_ident("cfg"));
    let each = items.iter().flat_map(|item| match item {
        syn::Item::Const(it) if !has_a_cfg(it) => vec![of(it)],
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
            definitions(items, depth + 1)
        }
        _ => Vec::new(),
    });
    each.collect()
}

/// Where each read of `name` ends. `None` if the file names it in any other way than to define it once
/// or to import it.
pub(super) fn reads(file: &syn::File, name: &str) -> Option<Vec<usize>> {
    let mut search = Search { name, is_running: false, ends: Vec::new(), others: 0 };
    search.visit_file(file);
    let own = definitions(&file.items, 0).iter().filter(|it| it.name == name).count();
    (search.others == own && own <= 1).then_some(search.ends)
}

struct Search<'a> {
    name: &'a str,
    /// Whether what is being visited is worked out as the program runs.
    is_running: bool,
    ends: Vec<usize>,
    others: usize,
}

impl Search<'_> {
    fn within(&mut self, is_running: bool, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_running, is_running);
        visit(self);
        self.is_running = outer;
    }

    fn visit_function(&mut self, signature: &Signature, body: Option<&Block>) {
        self.within(false, |search| search.visit_signature(signature));
        self.within(signature.constness.is_none(), |search| {
            body.into_iter().for_each(|it| search.visit_block(it))
        });
    }

    fn read(&mut self, name: &Ident) {
        match name == self.name && self.is_running {
            true => self.ends.push(name.span().byte_range().end),
            false => self.visit_ident(name),
        }
    }

    /// A macro's are taken for expressions. If they are not, the compiler will say so.
    fn visit_tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(it) => self.read(&it),
                TokenTree::Group(it) => self.visit_tokens(it.stream()),
                TokenTree::Literal(it) => {
                    let text = it.to_string();
                    let is_captured = |end| text.contains(&format!("{{{}{end}", self.name));
                    self.others += usize::from(is_captured('}') || is_captured(':'));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_ident(&mut self, it: &Ident) {
        self.others += usize::from(it == self.name);
    }

    fn visit_use_name(&mut self, _: &syn::UseName) {}

    fn visit_item(&mut self, it: &syn::Item) {
        self.within(false, |search| visit::visit_item(search, it));
    }

    fn visit_item_fn(&mut self, it: &syn::ItemFn) {
        self.visit_function(&it.sig, Some(&it.block));
    }

    fn visit_impl_item_fn(&mut self, it: &syn::ImplItemFn) {
        self.visit_function(&it.sig, Some(&it.block));
    }

    fn visit_trait_item_fn(&mut self, it: &syn::TraitItemFn) {
        self.visit_function(&it.sig, it.default.as_ref());
    }

    fn visit_expr(&mut self, it: &Expr) {
        match it {
            Expr::Path(it) => it.path.segments.iter().last().into_iter().for_each(|last| {
                self.read(&last.ident);
                self.visit_path_arguments(&last.arguments);
            }),
            Expr::Const(it) => self.within(false, |search| search.visit_block(&it.block)),
            Expr::Repeat(it) => {
                self.visit_expr(&it.expr);
                self.within(false, |search| search.visit_expr(&it.len));
            }
            _ => visit::visit_expr(self, it),
        }
    }

    fn visit_macro(&mut self, it: &syn::Macro) {
        self.visit_tokens(it.tokens.clone());
    }

    fn visit_pat(&mut self, it: &syn::Pat) {
        self.within(false, |search| visit::visit_pat(search, it));
    }

    fn visit_type(&mut self, it: &syn::Type) {
        self.within(false, |search| visit::visit_type(search, it));
    }

    fn visit_generic_argument(&mut self, it: &syn::GenericArgument) {
        self.within(false, |search| visit::visit_generic_argument(search, it));
    }
}

#[test]
fn a_constant_is_read_only_by_what_runs() {
    let count = |text: &str| reads(&syn::parse_str(text).unwrap(), "K").map(|it| it.len());
    let running = "use a::{B, K}; const K: u8 = 1; impl T { fn f() { g(K.min(a::K), [K; 2]); assert!(K > 0) } }";
    assert_eq!(count(running), Some(4));
    let others = [
        "const J: u8 = K;",
        "const fn f() -> u8 { K }",
        "fn f() { [0; K]; }",
        "fn f(_: [u8; K]) {}",
        "fn f() { match 1 { K => {} } }",
        "fn f() { match 1 { 0..K => {} } }",
        "fn f() { const { K }; }",
        "fn f() { g::<{ K }>(); }",
        "fn f() { const K: u8 = 2; }",
        "fn f() { print!(\"{K}\") }",
        "use a::K as J;",
        "macro_rules! m { () => { K } }",
        "const K: u8 = 1; mod m { const K: u8 = 2; }",
    ];
    others.iter().for_each(|text| assert_eq!(count(text), None, "{text}"));
}
