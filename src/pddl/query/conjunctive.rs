//! Relaxes a formula to a union of conjunctive queries, which holds wherever the formula does.

use itertools::Itertools;

use crate::limits::deeper;
use crate::pddl::lifted::{Atom, Formula, FormulaKind, LiftedTask, PredicateKind, Quantifier, Sign, Variable};

/// Holds where, for some values of the existential variables, some atoms are present and others absent.
#[derive(Clone, Debug, Default)]
pub struct ConjunctiveQuery<'a> {
    pub existential: Vec<Variable>,
    pub present: Vec<&'a Atom>,
    /// Their predicates are static.
    pub absent: Vec<&'a Atom>,
}

/// A conjunct is left out if it would multiply the number of queries past this.
const MOST_QUERIES: usize = 32;

/// Relaxes the formula, or with a negative sign its negation. Universal conditions are taken to hold, and so are the
/// negations of atoms that can change.
pub fn relax<'a>(task: &LiftedTask, formula: &'a Formula, sign: Sign) -> Vec<ConjunctiveQuery<'a>> {
    let relaxed = |part| deeper(|| relax(task, part, sign));
    match &formula.kind {
        FormulaKind::Literal(own, atom) => {
            let mut query = ConjunctiveQuery::default();
            if *own == sign {
                query.present.push(atom);
            } else if task.kind(atom.predicate) == PredicateKind::Static {
                query.absent.push(atom);
            }
            vec![query]
        }
        FormulaKind::Junction(quantifier, parts) => match quantifier.under(sign) {
            Quantifier::All => parts.iter().map(relaxed).fold(always(), product),
            Quantifier::Any => union(parts.iter().flat_map(relaxed).collect()),
        },
        FormulaKind::Quantified(quantifier, variables, body) => match quantifier.under(sign) {
            Quantifier::All => always(),
            Quantifier::Any => relaxed(body).into_iter().update(|query| query.existential.extend(variables)).collect(),
        },
    }
}

fn always<'a>() -> Vec<ConjunctiveQuery<'a>> {
    vec![ConjunctiveQuery::default()]
}

fn union(queries: Vec<ConjunctiveQuery>) -> Vec<ConjunctiveQuery> {
    if queries.iter().any(|query| query.present.is_empty() && query.absent.is_empty()) { always() } else { queries }
}

fn product<'a>(mut left: Vec<ConjunctiveQuery<'a>>, right: Vec<ConjunctiveQuery<'a>>) -> Vec<ConjunctiveQuery<'a>> {
    if let [only] = &right[..] {
        left.iter_mut().for_each(|query| query.extend(only));
    } else if left.len() == 1 || left.len() * right.len() <= MOST_QUERIES {
        left = left
            .into_iter()
            .cartesian_product(&right)
            .update(|(query, more)| query.extend(more))
            .map(|(query, _)| query)
            .collect();
    }
    left
}

impl ConjunctiveQuery<'_> {
    fn extend(&mut self, other: &Self) {
        self.existential.extend(&other.existential);
        self.present.extend(&other.present);
        self.absent.extend(&other.absent);
    }
}
