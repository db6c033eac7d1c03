//! Equality, order and membership.

use super::constants::are_one_variant;
use super::{Executor, Flow, Stop, items_of};
use crate::ir::{Comparison, End, Expr, ExprKind, Type};
use crate::translate::terms::{Op, Term};
use crate::translate::value::{Items, Symbolic};

impl Executor<'_> {
    pub(super) fn chain(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Flow<Term> {
        if let [(op @ (Comparison::Equal | Comparison::NotEqual), second)] = links
            && let Some(same) = self.equal_by_idiom(first, second)?
        {
            return Ok(if *op == Comparison::Equal { same } else { self.terms.not(same) });
        }
        let mut truths = Vec::new();
        let mut left = self.expr(first)?;
        let mut ty = &first.ty;
        for (position, (op, next)) in links.iter().enumerate() {
            let is_last = position + 1 == links.len();
            let truth = match (op, &next.kind) {
                (Comparison::In | Comparison::NotIn, ExprKind::Range(..) | ExprKind::Values(_)) if is_last => {
                    self.lies_within(&left, next)?
                }
                _ => {
                    let right = self.expr(next)?;
                    let truth = self.relates(*op, &left, ty, &right, &next.ty)?;
                    (left, ty) = (right, &next.ty);
                    truth
                }
            };
            truths.push(if matches!(op, Comparison::NotEqual | Comparison::NotIn) {
                self.terms.not(truth)
            } else {
                truth
            });
            if truths[position].is_false() {
                break;
            }
        }
        Ok(self.terms.all(truths))
    }

    /// The comparison without its `not`.
    fn relates(&mut self, op: Comparison, a: &Symbolic, ty: &Type, b: &Symbolic, right_type: &Type) -> Flow<Term> {
        use Comparison::*;
        let (low, high) = if matches!(op, Greater | GreaterOrEqual) { (b, a) } else { (a, b) };
        match (op, ty, right_type) {
            (Equal | NotEqual, ..) => self.equal(a, b),
            (In | NotIn, Type::Str, Type::Str) => self.occurrences(b, a).map(|found| self.terms.any(found)),
            (In | NotIn, ..) => self.contains(b, a),
            (_, Type::Set(_), _) => {
                let is_subset = self.is_subset(items_of(low)?, items_of(high)?);
                let is_excluded = if matches!(op, Less | Greater) { self.equal(a, b)? } else { Term::FALSE };
                let is_allowed = self.terms.not(is_excluded);
                Ok(self.terms.all([is_subset, is_allowed]))
            }
            (Less | Greater, ..) => self.less(low, high),
            (LessOrEqual | GreaterOrEqual, ..) => self.less(high, low).map(|more| self.terms.not(more)),
        }
    }

    /// Whether a value is in a range or a type, neither of which need be listed for that.
    fn lies_within(&mut self, value: &Symbolic, bounds: &Expr) -> Flow<Term> {
        match &bounds.kind {
            ExprKind::Range(low, high, end) => {
                let low = self.expr(low)?;
                let high = self.expr(high)?;
                let under = self.less(value, &low)?;
                let over = match end {
                    End::Included => self.less(&high, value)?,
                    End::Excluded => self.less(value, &high).map(|inside| self.terms.not(inside))?,
                };
                let outside = self.terms.any([under, over]);
                Ok(self.terms.not(outside))
            }
            ExprKind::Values(ty) => {
                let shape = self.source.types.shape(ty);
                shape.rank_count().ok_or(Stop::Unknown)?;
                Ok(shape.has_rank(&mut self.terms, &value.numbers(&shape)))
            }
            _ => unreachable!("only a range or a type is bounds"),
        }
    }

    pub fn equal(&mut self, a: &Symbolic, b: &Symbolic) -> Flow<Term> {
        use Symbolic::*;
        self.spend(20)?;
        match (a, b) {
            (Error, _) | (_, Error) => Ok(Term::Error),
            (Unknown, _) | (_, Unknown) => Ok(Term::Unknown),
            (Int(a) | Float(a), _) => Ok(self.terms.apply(Op::Equal, *a, b.term())),
            (Tag(_), _) => Ok(Term::Constant((a == b).into())),
            (Tuple(a), Tuple(b)) if are_one_variant(a, b) => self.equal_parts(a, b),
            (Tuple(_), _) => Ok(Term::FALSE),
            (Set(a), Set(b)) => {
                let truths = [self.is_subset(a, b), self.is_subset(b, a)];
                Ok(self.terms.all(truths))
            }
            // A list is empty where none of its guards holds, and they need not be decided for that.
            (List(items), List(none)) | (List(none), List(items)) if none.is_empty() => Ok(self.is_subset(items, none)),
            _ => {
                let a = self.definite(items_of(a)?)?;
                let b = self.definite(items_of(b)?)?;
                if a.len() == b.len() { self.equal_parts(&a, &b) } else { Ok(Term::FALSE) }
            }
        }
    }

    fn equal_parts(&mut self, a: &[Symbolic], b: &[Symbolic]) -> Flow<Term> {
        let mut truths = Vec::new();
        for (a, b) in a.iter().zip(b) {
            match self.equal(a, b)? {
                truth if truth.is_false() => return Ok(truth),
                truth => truths.push(truth),
            }
        }
        Ok(self.terms.all(truths))
    }

    pub(super) fn less(&mut self, a: &Symbolic, b: &Symbolic) -> Flow<Term> {
        use Symbolic::*;
        match (a, b) {
            (Error, _) | (_, Error) => Ok(Term::Error),
            (Unknown, _) | (_, Unknown) => Ok(Term::Unknown),
            (Int(a), _) => Ok(self.terms.apply(Op::Less, *a, b.term())),
            (Float(a), _) => Ok(self.terms.apply(Op::FloatLess, *a, b.term())),
            (Tuple(ours), Tuple(theirs)) if !are_one_variant(ours, theirs) => self.less(&ours[0], &theirs[0]),
            (Tuple(a), Tuple(b)) => self.less_by_parts(a, b),
            (Tag(_), _) => Ok(Term::Constant(a.order(b).is_lt().into())),
            _ => {
                let a = self.definite(items_of(a)?)?;
                let b = self.definite(items_of(b)?)?;
                self.less_by_parts(&a, &b)
            }
        }
    }

    fn less_by_parts(&mut self, a: &[Symbolic], b: &[Symbolic]) -> Flow<Term> {
        a.iter().zip(b).try_rfold(Term::Constant((a.len() < b.len()).into()), |later, (a, b)| {
            let is_same = self.equal(a, b)?;
            let is_less = self.less(a, b)?;
            Ok(self.terms.select(is_same, later, is_less))
        })
    }

    fn contains(&mut self, collection: &Symbolic, wanted: &Symbolic) -> Flow<Term> {
        let collection = if let Symbolic::Summary(summary) = collection { &summary.members } else { collection };
        if let (Symbolic::Set(items), true) = (collection, wanted.is_constant()) {
            return Ok(items.guard_of(wanted));
        }
        self.matching(items_of(collection)?, wanted).map(|found| self.terms.any(found))
    }

    /// For each item, whether it is there and equals a value.
    pub(super) fn matching(&mut self, items: &Items, wanted: &Symbolic) -> Flow<Vec<Term>> {
        items
            .iter()
            .map(|item| self.equal(&item.value, wanted).map(|same| self.terms.all([item.guard, same])))
            .collect()
    }

    /// For each position in a text, whether a part of it starts there.
    pub(super) fn occurrences(&mut self, text: &Symbolic, part: &Symbolic) -> Flow<Vec<Term>> {
        let text = self.definite(items_of(text)?)?;
        let part = self.definite(items_of(part)?)?;
        (0..(text.len() + 1).saturating_sub(part.len())).map(|start| self.equal_parts(&text[start..], &part)).collect()
    }
}
