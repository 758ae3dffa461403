//! The mutants that cargo-mutants lacks: constants moved, statements deleted, `min` for `max`.

use std::{collections::BTreeMap, ops::Range};

use syn::{
    Attribute, Expr, Ident, Lit, Meta, Stmt, UseTree,
    spanned::Spanned,
    visit::{self, Visit},
};

use super::{Mutant, Origin, catalogue::Place, syntax::parse};

/// The genre of a constant that is halved or doubled.
pub(super) const CONSTANT: &str = "Constant";

/// In order of place, and as yet without an id or rules.
pub(super) fn in_file(file: &str, text: &str) -> Vec<Mutant> {
    let Some(syntax) = parse(text) else { return Vec::new() };
    let mut search =
        Search { file, text, imports: BTreeMap::new(), function: None, found: Vec::new() };
    for item in &syntax.items {
        if let syn::Item::Use(import) = item {
            search.note_imports(&import.tree, "");
        }
    }
    search.visit_file(&syntax);
    search.found
}

struct Search<'a> {
    file: &'a str,
    text: &'a str,
    /// The module that each imported name comes from, with its `::`.
    imports: BTreeMap<String, String>,
    function: Option<String>,
    found: Vec<Mutant>,
}

impl Search<'_> {
    fn note_imports(&mut self, tree: &UseTree, module: &str) {
        match tree {
            UseTree::Path(it) => self.note_imports(&it.tree, &format!("{module}{}::", it.ident)),
            UseTree::Group(it) => it.items.iter().for_each(|tree| self.note_imports(tree, module)),
            UseTree::Name(it) => drop(self.imports.insert(it.ident.to_string(), module.into())),
            _ => {}
        }
    }

    fn add(&mut self, span: Range<usize>, genre: &str, change: &str, replacement: String) {
        let (file, start) = (self.file, Place::of(self.text, span.start));
        let within = self.function.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
        self.found.push(Mutant {
            name: format!("{file}:{}:{}: {change}{within}", start.line, start.column),
            id: String::new(),
            origin: Origin::Extra,
            genre: genre.into(),
            file: file.into(),
            package: None,
            start,
            end: Place::of(self.text, span.end),
            replacement,
            rules: Vec::new(),
            equivalent: None,
            bound: None,
        });
    }

    /// Only a plain number is tuned: one that is worked out follows from others.
    fn move_constant(&mut self, name: &str, value: &Expr) {
        let (number, two, is_zero) = match value {
            Expr::Array(array) => {
                for (index, value) in array.elems.iter().enumerate() {
                    self.move_constant(&format!("{name}[{index}]"), value);
                }
                return;
            }
            Expr::Unary(negated) => return self.move_constant(name, &negated.expr),
            Expr::Lit(number) => match &number.lit {
                Lit::Float(it) => (number, "2.0", it.base10_parse().is_ok_and(|x: f64| x == 0.0)),
                Lit::Int(it) => (number, "2", it.base10_digits() == "0"),
                _ => return,
            },
            _ => return,
        };
        let span = number.span().byte_range();
        for (verb, sign) in [("halve", '/'), ("double", '*')].into_iter().filter(|_| !is_zero) {
            let moved = format!("({} {sign} {two})", &self.text[span.clone()]);
            self.add(span.clone(), CONSTANT, &format!("{verb} {name}"), moved);
        }
    }

    /// `module` goes before the other name, which may not have been imported.
    fn swap(&mut self, name: &Ident, module: &str) {
        let old = name.to_string();
        let (stem, rest) = old.split_at(old.find('_').unwrap_or(old.len()));
        let other = match stem {
            "min" => "max",
            "max" => "min",
            _ => return,
        };
        let (change, new) = (format!("swap {old} for {other}{rest}"), [module, other, rest]);
        self.add(name.span().byte_range(), "MinMax", &change, new.concat());
    }

    fn inside(&mut self, name: &Ident, attributes: &[Attribute], body: &syn::Block) {
        if !is_skipped(attributes) {
            let outer = self.function.replace(name.to_string());
            self.visit_block(body);
            self.function = outer;
        }
    }
}

/// Tests, and what is marked for cargo-mutants to pass over.
fn is_skipped(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => list.tokens.to_string() == "test",
        Meta::List(list) => list.tokens.to_string().replace(' ', "").contains("mutants::skip"),
        meta => {
            meta.path().segments.last().is_some_and(|it| it.ident == "test" || it.ident == "skip")
                && meta.path().segments[0].ident != "rustfmt"
        }
    })
}

impl Visit<'_> for Search<'_> {
    fn visit_item_mod(&mut self, it: &syn::ItemMod) {
        if !is_skipped(&it.attrs) {
            visit::visit_item_mod(self, it);
        }
    }

    fn visit_item_impl(&mut self, it: &syn::ItemImpl) {
        if !is_skipped(&it.attrs) {
            visit::visit_item_impl(self, it);
        }
    }

    fn visit_item_fn(&mut self, it: &syn::ItemFn) {
        self.inside(&it.sig.ident, &it.attrs, &it.block);
    }

    fn visit_impl_item_fn(&mut self, it: &syn::ImplItemFn) {
        self.inside(&it.sig.ident, &it.attrs, &it.block);
    }

    fn visit_trait_item_fn(&mut self, it: &syn::TraitItemFn) {
        it.default.iter().for_each(|body| self.inside(&it.sig.ident, &it.attrs, body));
    }

    fn visit_item_const(&mut self, it: &syn::ItemConst) {
        if !is_skipped(&it.attrs) {
            self.move_constant(&it.ident.to_string(), &it.expr);
        }
    }

    fn visit_impl_item_const(&mut self, it: &syn::ImplItemConst) {
        if !is_skipped(&it.attrs) {
            self.move_constant(&it.ident.to_string(), &it.expr);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        if let Stmt::Expr(expression, Some(_)) = statement {
            let change = match expression {
                Expr::Return(_) | Expr::Continue(_) | Expr::Break(_) => "delete an early exit",
                _ => "delete a statement",
            };
            self.add(statement.span().byte_range(), "Statement", change, String::new());
        }
        visit::visit_stmt(self, statement);
    }

    /// What follows `else` must leave, so nothing there can be deleted.
    fn visit_local_init(&mut self, it: &syn::LocalInit) {
        self.visit_expr(&it.expr);
    }

    fn visit_expr_method_call(&mut self, it: &syn::ExprMethodCall) {
        self.visit_expr(&it.receiver);
        self.swap(&it.method, "");
        it.args.iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_expr_call(&mut self, it: &syn::ExprCall) {
        if let Expr::Path(called) = &*it.func
            && let Some(last) = called.path.segments.last()
        {
            let bare = called.path.get_ident().map(Ident::to_string);
            let module = bare.and_then(|name| self.imports.get(&name).cloned());
            self.swap(&last.ident, &module.unwrap_or_default());
        }
        visit::visit_expr_call(self, it);
    }
}

#[test]
fn tuned_numbers_statements_and_extremes_are_changed_and_tests_are_not() {
    let text = "use a::{b::max, c};
        const K: [f32; 3] = [-0.5, 0.0, 1.0 + 1.0]; const N: u8 = 3;
        fn f() { let Some(x) = g(max(1, 2)) else { return; }; if x { return; } y.min_by(minute()); }
        #[cfg(test)] mod tests { const T: u8 = 1; }
        #[test] fn t() { g(); } #[cfg_attr(test, mutants::skip)] fn s() { g(); }";
    let shown = |it: &Mutant| {
        let (_, change) = it.name.split_once(": ").unwrap();
        format!("{change}: {} => {}", &text[it.span(text)], it.replacement)
    };
    let expected = [
        "halve K[0]: 0.5 => (0.5 / 2.0)",
        "double K[0]: 0.5 => (0.5 * 2.0)",
        "halve N: 3 => (3 / 2)",
        "double N: 3 => (3 * 2)",
        "swap max for min in f: max => a::b::min",
        "delete an early exit in f: return; => ",
        "delete a statement in f: y.min_by(minute()); => ",
        "swap min_by for max_by in f: min_by => max_by",
    ];
    assert_eq!(Vec::from_iter(in_file("x.rs", text).iter().map(shown)), expected);
}
