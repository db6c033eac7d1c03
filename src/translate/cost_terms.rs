//! Keeps a cost that adds up over many variables, such as a rent for each item in store, as a table for each.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::split::FEW_VARIABLES;
use super::terms::{Addend, Node, Number, Op, Term, Terms};
use crate::task::{CostTerm, VariableId};

/// The least entry of each term is 0, among the values that its variable may have.
pub struct AdditiveCost {
    pub constant: f64,
    pub terms: Vec<CostTerm>,
}

impl AdditiveCost {
    /// A sum with no more cases is split instead, since then every heuristic counts all of it.
    const MOST_CASES: usize = if cfg!(test) { 4 } else { 256 };
    const MOST_PARTS: usize = 1 << 12;

    /// None unless a simplified float is a sum of functions of single variables, with many cases.
    pub fn of(terms: &mut Terms, cost: Term) -> Option<Self> {
        let mut constant = 0.0;
        let mut tables = BTreeMap::<VariableId, Vec<f64>>::new();
        let addends =
            terms.addends(vec![Addend { term: cost, number: Number::Float, scale: 1.0 }], Self::MOST_PARTS)?;
        for Addend { term, number, scale } in addends {
            match terms.as_table(term) {
                _ if scale < 0.0 => return None,
                Some((variable, entries)) => {
                    let table = tables.entry(variable).or_insert_with(|| vec![0.0; entries.len()]);
                    let parts = entries.iter().map(|entry| scale * entry.map_or(0.0, |bits| number.read(bits)));
                    table.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
                }
                None => constant += scale * number.read(term.constant()?),
            }
        }
        Self::normalised(terms, constant, tables)
    }

    /// The operand that reads few variables, of a product in a cost whose other operand reads many. Once that is known,
    /// the cost may be additive, as a distance times the load is.
    pub fn coefficient(terms: &mut Terms, cost: Term) -> Option<Term> {
        let addends =
            terms.addends(vec![Addend { term: cost, number: Number::Float, scale: 1.0 }], Self::MOST_PARTS)?;
        addends.into_iter().find_map(|addend| {
            let &Node::Apply(Op::Multiply | Op::FloatMultiply, a, b) = terms.node(addend.term)? else { return None };
            let is_small = [a, b].map(|operand| terms.variables(operand, FEW_VARIABLES).is_some());
            (is_small[0] != is_small[1]).then_some(if is_small[0] { a } else { b })
        })
    }

    /// Parts that are negative, or huge, could cancel with a rounding error that is large beside the cost.
    fn normalised(terms: &Terms, constant: f64, tables: BTreeMap<VariableId, Vec<f64>>) -> Option<Self> {
        let is_safe = |part: f64| (0.0..1e15).contains(&part);
        let mut cost = Self { constant: Some(constant).filter(|&it| is_safe(it))?, terms: Vec::new() };
        let mut cases = 1_usize;
        for (variable, table) in tables {
            let possible = terms.domain(variable).iter().map(|value| table[value as usize]).collect_vec();
            let least = possible.iter().copied().reduce(f64::min).filter(|_| possible.iter().all(|&it| is_safe(it)))?;
            cases = cases.saturating_mul(possible.iter().map(|it| it.to_bits()).unique().count());
            cost.constant += least;
            let entry =
                |(value, entry): (u32, &f64)| if terms.domain(variable).contains(value) { entry - least } else { 0.0 };
            cost.terms.push(CostTerm { variable, table: (0..).zip(&table).map(entry).collect() });
        }
        (cases > Self::MOST_CASES && cost.terms.len() > 2).then_some(cost)
    }
}
