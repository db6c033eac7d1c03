//! Lowers conditions straight to branches, so that each side knows what was tested.

use crate::engine::runtime::routines;
use crate::ir::{Comparison, End, Expr, ExprKind, Type, Unary};
use crate::kernel::{BinaryOp, Interval, Reg};
use crate::limits::deeper;
use crate::lower::control::Label;
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    /// Goes on if the condition holds.
    pub(in crate::lower) fn test(&mut self, condition: &Expr, otherwise: Label) -> Flow {
        self.test_for(condition, true, otherwise)
    }

    pub(super) fn truth(&mut self, condition: &Expr) -> Flow<Val> {
        self.passes(|this, otherwise| this.branch_on(condition, true, otherwise)).map(Val::Int)
    }

    /// Goes on if the condition has the wanted truth.
    fn test_for(&mut self, condition: &Expr, wanted: bool, otherwise: Label) -> Flow {
        deeper(|| {
            self.at(condition.span, |this| match this.memoised_or_tabulated(condition) {
                Some(truth) => this.require_to_be(truth?.reg(), wanted, otherwise),
                None => this.branch_on(condition, wanted, otherwise),
            })
        })
    }

    fn branch_on(&mut self, condition: &Expr, wanted: bool, otherwise: Label) -> Flow {
        match &condition.kind {
            ExprKind::Unary(Unary::Not, opposite) => self.test_for(opposite, !wanted, otherwise),
            ExprKind::Unary(op @ (Unary::Any | Unary::All), items) => self.test_items_of(*op, items, wanted, otherwise),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let each = matches!(condition.kind, ExprKind::And(_));
                let are_comparisons =
                    parts.len() > 2 && parts.iter().all(|part| matches!(part.kind, ExprKind::Compare(..)));
                let all = |this: &mut Self, no| match are_comparisons
                    .then(|| this.merged_tests(&[], condition, each))
                    .flatten()
                {
                    Some(truths) => truths.into_iter().try_for_each(|truth| this.require(truth, no)),
                    None => parts.iter().try_for_each(|part| this.test_for(part, each, no)),
                };
                self.expect_passing(each == wanted, otherwise, all)
            }
            ExprKind::Compare(first, links) => {
                self.expect_passing(wanted, otherwise, |this, no| this.test_chain(first, links, no))
            }
            ExprKind::Call(id, args) if let Some(body) = self.inlined_expr(*id) => self.scoped(|this| {
                this.bind_arguments(*id, args)?;
                this.test_for(body, wanted, otherwise)
            }),
            _ => self.expr(condition).and_then(|truth| self.require_to_be(truth.reg(), wanted, otherwise)),
        }
    }

    /// Lowers `any` and `all`, which stop at the first item that decides them.
    pub(super) fn test_items_of(&mut self, op: Unary, items: &Expr, wanted: bool, otherwise: Label) -> Flow {
        let each = op == Unary::All;
        self.expect_passing(each == wanted, otherwise, |this, no| match &items.kind {
            ExprKind::Comprehension(clauses, item) => match this.merged_tests(clauses, item, each) {
                Some(truths) => truths.into_iter().try_for_each(|truth| this.require(truth, no)),
                None => this.clauses(clauses, &[], &mut |this, ()| this.test_for(item, each, no)),
            },
            _ => this.each(items, &[], &mut |this, truth| this.require_to_be(truth.reg(), each, no)),
        })
    }

    /// Goes on if `test` does, when that is wanted; or else goes on if it does not.
    fn expect_passing(&mut self, wanted: bool, otherwise: Label, test: impl FnOnce(&mut Self, Label) -> Flow) -> Flow {
        if wanted {
            return test(self, otherwise);
        }
        self.block(|this, failed| {
            test(this, failed)?;
            Err(this.leave(otherwise, None))
        })
    }

    fn require_to_be(&mut self, truth: Reg, wanted: bool, otherwise: Label) -> Flow {
        if wanted { self.require(truth, otherwise) } else { self.forbid(truth, otherwise) }
    }

    fn test_chain(&mut self, first: &Expr, links: &[(Comparison, Expr)], otherwise: Label) -> Flow {
        if let (ExprKind::Int(_), [(Comparison::LessOrEqual, middle), (op, last)]) = (&first.kind, links)
            && let (Comparison::Less | Comparison::LessOrEqual, ExprKind::Int(_) | ExprKind::Constant(_)) =
                (op, &last.kind)
        {
            let end = if *op == Comparison::Less { End::Excluded } else { End::Included };
            return self.expr(middle).and_then(|val| self.test_between(val, first, last, end, otherwise));
        }
        let mut left = self.expr(first)?;
        let mut ty = &first.ty;
        for (position, (op, next)) in links.iter().enumerate() {
            if *op == Comparison::In && position + 1 == links.len() && is_bounds(next) {
                return self.test_bounds(left, next, otherwise);
            }
            let (truth, right) = self.compare(*op, &left, ty, next)?;
            self.require(truth, otherwise)?;
            if position + 1 < links.len() {
                (left, ty) = (right.map_or_else(|| self.expr(next), Ok)?, &next.ty);
            }
        }
        Ok(())
    }

    /// Returns the truth of one comparison, and its right operand if that was evaluated.
    pub(super) fn compare(&mut self, op: Comparison, left: &Val, ty: &Type, next: &Expr) -> Flow<(Reg, Option<Val>)> {
        use Comparison::*;
        let (truth, right) = if matches!(op, In | NotIn) && is_bounds(next) {
            (self.passes(|this, otherwise| this.test_bounds(left.clone(), next, otherwise))?, None)
        } else {
            let right = self.expr(next)?;
            let truth = match (op, ty, &next.ty) {
                (Equal | NotEqual, ..) => self.equal(left, &right)?,
                (In | NotIn, Type::Str, Type::Str) => self.has_substring(&right, left)?,
                (In | NotIn, ..) => self.contains(&right, left)?,
                (_, Type::Set(_), _) => return Ok((self.compare_sets(op, left, &right)?, Some(right))),
                (Less | GreaterOrEqual, ..) => self.less(left, &right)?,
                (Greater | LessOrEqual, ..) => self.less(&right, left)?,
            };
            (truth, Some(right))
        };
        let negated = matches!(op, NotEqual | NotIn | GreaterOrEqual | LessOrEqual);
        Ok((if negated { self.code.not(truth) } else { truth }, right))
    }

    fn compare_sets(&mut self, op: Comparison, a: &Val, b: &Val) -> Flow<Reg> {
        let (inner, outer) = if matches!(op, Comparison::Less | Comparison::LessOrEqual) { (a, b) } else { (b, a) };
        let subset = self.is_subset(inner, outer)?;
        if matches!(op, Comparison::LessOrEqual | Comparison::GreaterOrEqual) {
            return Ok(subset);
        }
        let fewer = self.size(inner)?;
        let more = self.size(outer)?;
        let proper = self.code.binary(BinaryOp::Less, fewer, more);
        Ok(self.code.binary(BinaryOp::And, subset, proper))
    }

    /// Goes on if the value is in a range or a type, neither of which need be listed for that.
    fn test_bounds(&mut self, val: Val, bounds: &Expr, otherwise: Label) -> Flow {
        let ExprKind::Range(low, high, end) = &bounds.kind else {
            let ExprKind::Values(ty) = &bounds.kind else { unreachable!("bounds are a range or a type") };
            return self.require_type(val, ty, otherwise);
        };
        self.test_between(val, low, high, *end, otherwise)
    }

    fn test_between(&mut self, val: Val, low: &Expr, high: &Expr, end: End, otherwise: Label) -> Flow {
        let low = self.expr(low)?;
        let high = self.expr(high)?;
        if let (Val::Int(number), Some(low), Some(high)) =
            (&val, self.code.known(low.reg()), self.code.known(high.reg()))
            && let Some(range) = Interval::exactly(low.into(), i128::from(high) - i128::from(end == End::Excluded))
        {
            let inside = self.code.lies_in(*number, range);
            return self.require(inside, otherwise).map(|()| _ = self.code.narrow(*number, range));
        }
        let under = self.less(&val, &low)?;
        self.forbid(under, otherwise)?;
        match end {
            End::Included => self.less(&high, &val).and_then(|over| self.forbid(over, otherwise)),
            End::Excluded => self.less(&val, &high).and_then(|inside| self.require(inside, otherwise)),
        }
    }

    fn has_substring(&mut self, text: &Val, part: &Val) -> Flow<Reg> {
        let len = self.len(part);
        if self.code.known(len) == Some(1) {
            let first = self.code.int(0);
            return self.item(part, first).and_then(|character| self.contains(text, &character));
        }
        self.find_substring(text, part).map(|(found, _)| found)
    }

    /// Returns whether the part occurs in the text, and where it first does.
    pub(super) fn find_substring(&mut self, text: &Val, part: &Val) -> Flow<(Reg, Val)> {
        let text = self.boxed(text)?;
        let part = self.boxed(part)?;
        let absent = self.int(-1);
        let position = Val::Int(self.call_infallible(&routines::FIND_SUBSTRING, &[text, part]));
        Ok((self.less(&absent, &position)?, position))
    }
}

fn is_bounds(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Range(..) | ExprKind::Values(_))
}
