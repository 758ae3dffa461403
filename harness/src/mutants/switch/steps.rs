//! What runs when control comes to it in a body: not its items, nor what is in a constant.

use std::ops::Range;

use syn::{
    BinOp, Block, Expr, ExprBinary, Stmt, Type, UnOp,
    spanned::Spanned,
    visit::{self, Visit},
};

/// Bytes of the file.
pub(super) type Bytes = Range<usize>;

/// In each list, outer ones come before those inside them.
#[derive(Default)]
pub(super) struct Steps {
    statements: Vec<Statement>,
    comparisons: Vec<Comparison>,
    sites: Vec<Site>,
    pub has_closures: bool,
}

struct Statement {
    bytes: Bytes,
    end_of_block: usize,
}

#[derive(Clone)]
pub(super) struct Comparison {
    pub whole: Bytes,
    pub operator: Bytes,
}

/// Text that can be put in brackets, whatever is changed inside it, and mean the same: a whole run
/// of operators, since another may bind otherwise, or a statement that ends in `;`.
#[derive(Clone)]
pub(super) struct Site {
    pub bytes: Bytes,
    pub is_statement: bool,
}

impl Steps {
    pub fn of(body: &Block) -> Steps {
        let mut steps = Steps::default();
        steps.visit_block(body);
        steps
    }

    pub fn comparison(&self, operator: &Bytes) -> Option<&Comparison> {
        self.comparisons.iter().find(|it| it.operator == *operator)
    }

    /// The start of the last statement that control must pass on its way to `span`.
    pub fn statement_before(&self, span: &Bytes) -> Option<usize> {
        let leads_to =
            |it: &&Statement| it.bytes.contains(&span.start) && span.end < it.end_of_block;
        self.statements.iter().rfind(leads_to).map(|it| it.bytes.start)
    }

    /// The innermost.
    pub fn site_round(&self, span: &Bytes) -> Option<&Site> {
        self.sites.iter().rfind(|Site { bytes, is_statement }| {
            bytes.start <= span.start && span.end <= bytes.end && (bytes != span || *is_statement)
        })
    }

    fn add_site(&mut self, syntax: &impl Spanned, is_statement: bool) {
        self.sites.push(Site { bytes: syntax.span().byte_range(), is_statement });
    }

    fn visit_operands(&mut self, it: &Expr) {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
        let Expr::Binary(ExprBinary { left, op, right, .. }) = it else {
            return self.visit_expr(it);
        };
        if matches!(op, Eq(_) | Ge(_) | Gt(_) | Le(_) | Lt(_) | Ne(_)) {
            let (whole, operator) = (it.span().byte_range(), op.span().byte_range());
            self.comparisons.push(Comparison { whole, operator });
        }
        self.visit_operands(left);
        self.visit_operands(right);
    }
}

/// The `a`, `b` and `c` of `a && b && c`.
fn conditions(it: &Expr) -> Vec<&Expr> {
    match it {
        Expr::Binary(ExprBinary { left, op: BinOp::And(_), right, .. }) => {
            [conditions(left), conditions(right)].concat()
        }
        _ => vec![it],
    }
}

impl Visit<'_> for Steps {
    fn visit_block(&mut self, block: &Block) {
        let end_of_block = block.brace_token.span.join().byte_range().end;
        for statement in block.stmts.iter().filter(|it| !matches!(it, Stmt::Item(_))) {
            self.statements.push(Statement { bytes: statement.span().byte_range(), end_of_block });
            // Without an exit, the block round it might have another type.
            if let Stmt::Expr(it, Some(_)) = statement
                && !matches!(it, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
            {
                self.add_site(statement, true);
            }
            self.visit_stmt(statement);
        }
    }

    fn visit_expr(&mut self, it: &Expr) {
        self.has_closures |= matches!(it, Expr::Closure(_));
        match it {
            Expr::Const(_) => {}
            // A `let` cannot be put in brackets.
            Expr::Binary(_) if conditions(it).iter().any(|it| matches!(it, Expr::Let(_))) => {
                conditions(it).into_iter().for_each(|condition| self.visit_expr(condition));
            }
            Expr::Binary(_) => {
                self.add_site(it, false);
                self.visit_operands(it);
            }
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                self.add_site(it, false);
                self.visit_expr(&unary.expr);
            }
            Expr::Repeat(repeat) => self.visit_expr(&repeat.expr),
            _ => visit::visit_expr(self, it),
        }
    }

    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}

    fn visit_type(&mut self, _: &Type) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_a_whole_run_of_operators_or_a_statement_and_never_holds_a_bare_let() {
        let text = "{ let a = b * (c - d) + -e / f; g(h.min(i));
            if j > k && l && let M = n { return o.max(p); } [q; 2 << 3] }";
        let steps = Steps::of(&syn::parse_str(text).unwrap());
        let site = |part: &str| {
            let start = text.find(part).unwrap();
            steps.site_round(&(start..start + part.len())).map(|it| &text[it.bytes.clone()])
        };
        assert_eq!(["*", "/", "-e"].map(site), [Some("b * (c - d) + -e / f"); 3]);
        let sites = ["c - d", "g(h.min(i));", "g(h.min(i));", "j > k"].map(Some);
        assert_eq!(["-", "min", "g(h.min(i));", ">"].map(site), sites);
        assert_eq!(["&&", "max", "<<"].map(site), [None; 3]);
    }
}
