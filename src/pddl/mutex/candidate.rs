//! Lifted claims such as "for each x, at most one of `(at x *)` and `(in x *)` is true".

use itertools::Itertools;
use smallvec::SmallVec;

use crate::pddl::lifted::{ObjectId, PredicateId, Tuple};

/// Its parts have different predicates, in ascending order, and the positions of the first ascend. So two candidates
/// that claim the same are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate(Vec<Part>);

/// A predicate, and the position of each of the candidate's parameters among its arguments. The others are counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub predicate: PredicateId,
    positions: SmallVec<[usize; 4]>,
}

/// The most counted arguments in the part that a candidate starts from.
const MOST_COUNTED: usize = 3;

impl Candidate {
    /// Those with one part. Their number would explode with many arguments, and then only one is counted.
    pub fn seeds(predicate: PredicateId, arity: usize) -> impl Iterator<Item = Self> {
        let most_counted = if arity <= 2 * MOST_COUNTED { MOST_COUNTED } else { 1 };
        let positions = (0..=most_counted.min(arity)).flat_map(move |counted| (0..arity).combinations(arity - counted));
        positions.map(move |positions| Self(vec![Part { predicate, positions: positions.into() }]))
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    pub fn parameter_count(&self) -> usize {
        self.0[0].positions.len()
    }

    pub fn position(&self, predicate: PredicateId) -> Option<usize> {
        self.0.binary_search_by_key(&predicate, |part| part.predicate).ok()
    }

    /// The ways to add a predicate so that one of its atoms joins the group of the subject.
    pub fn extensions(
        &self,
        subject: &[ObjectId],
        predicate: PredicateId,
        arguments: &[ObjectId],
    ) -> impl Iterator<Item = Self> {
        const MOST_TRIED: usize = 256;
        let places = subject.iter().map(|&object| arguments.iter().positions(move |&argument| argument == object));
        let placements =
            places.multi_cartesian_product().take(MOST_TRIED).filter(|positions| positions.iter().all_unique());
        placements.map(move |positions| self.with(Part { predicate, positions: positions.into() }))
    }

    fn with(&self, part: Part) -> Self {
        let mut parts = self.0.clone();
        parts.insert(parts.partition_point(|other| other.predicate < part.predicate), part);
        let order =
            (0..parts[0].positions.len()).sorted_by_key(|&parameter| parts[0].positions[parameter]).collect_vec();
        for part in &mut parts {
            part.positions = order.iter().map(|&parameter| part.positions[parameter]).collect();
        }
        Self(parts)
    }
}

impl Part {
    /// The values of the parameters in an atom. Atoms with the same subject form a group.
    pub fn subject(&self, arguments: &[ObjectId]) -> Tuple {
        self.positions.iter().map(|&position| arguments[position]).collect()
    }
}
