//! Recognises the choices that `min` and `max` make, whose bounds are bounds on each of their operands.

use super::{Node, Op, Term, Terms};
use crate::kernel::Interval;

/// The greater or the less of two terms.
enum Extreme {
    Maximum([Term; 2]),
    Minimum([Term; 2]),
}

impl Terms {
    /// Whether a term is a maximum and the range only limits it from above, or the other way round.
    pub(super) fn bounds_both(&self, term: Term, range: Interval) -> bool {
        let bounds = self.bounds(term);
        match self.as_extreme(term) {
            Some(Extreme::Maximum(_)) => range.low == bounds.low,
            Some(Extreme::Minimum(_)) => range.high == bounds.high,
            None => false,
        }
    }

    /// Two pairs that are both in order just where this one is, if its first is a maximum or its second a minimum.
    pub(super) fn pairs_under(&self, low: Term, high: Term) -> Option<[(Term, Term); 2]> {
        match (self.as_extreme(low), self.as_extreme(high)) {
            (Some(Extreme::Maximum(lows)), _) => Some(lows.map(|low| (low, high))),
            (_, Some(Extreme::Minimum(highs))) => Some(highs.map(|high| (low, high))),
            _ => None,
        }
    }

    fn as_extreme(&self, term: Term) -> Option<Extreme> {
        let &Node::Select(condition, yes, no) = self.node(term)? else { return None };
        let &Node::Apply(Op::Less | Op::LessOrEqual, less, more) = self.node(condition)? else { return None };
        match [yes, no] {
            both if both == [more, less] => Some(Extreme::Maximum(both)),
            both => (both == [less, more]).then_some(Extreme::Minimum(both)),
        }
    }
}
