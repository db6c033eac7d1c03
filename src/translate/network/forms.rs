//! Recognises sums and differences by the form of their terms.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Factor, Form, Sum};
use crate::translate::terms::{Addend, Node, Number, Op, Term, Terms};

/// Floats tell whole numbers apart below this, also in a sum of two.
const MOST_EXACT: f64 = (1u64 << 52) as f64;

/// The form of a truth that is no conjunction.
pub fn form_of(terms: &mut Terms, truth: Term) -> Form {
    let special = match terms.node(truth) {
        Some(&Node::Apply(Op::NotEqual, a, b)) => different(terms, &[a, b]),
        Some(&Node::Apply(op, a, b)) => comparison(terms, op, a, b).filter(|form| !is_small_pair(form)),
        _ => None,
    };
    special.or_else(|| Factor::of(terms, truth, Number::Int, 1.0).map(Form::Test)).unwrap_or(Form::Unknown)
}

/// None unless each term is a function of one variable that tells all its values apart.
pub fn different(terms: &mut Terms, members: &[Term]) -> Option<Form> {
    let member = |&term: &Term| {
        let (variable, entries) = terms.as_table(term)?;
        let values: Vec<_> =
            terms.domain(variable).iter().map(|value| entries[value as usize]).collect::<Option<_>>()?;
        let is_exact = values.iter().all(|value| (value.unsigned_abs() as f64) < MOST_EXACT);
        let is_injective = values.is_sorted_by(|a, b| a < b) || values.iter().all_unique();
        (is_exact && is_injective).then(|| Factor::of(terms, term, Number::Int, 1.0))?
    };
    members.iter().map(member).collect::<Option<_>>().map(Form::Different)
}

/// A table rules out more values than the bounds of a sum do.
fn is_small_pair(form: &Form) -> bool {
    const MOST_VALUES: usize = 64;
    let is_small = |addend: &Factor| addend.as_table().is_none_or(|(_, entries)| entries.len() <= MOST_VALUES);
    form.factors().iter().flat_map(|addend| &addend.scope).unique().nth(2).is_none()
        && form.factors().iter().all(is_small)
}

fn comparison(terms: &mut Terms, op: Op, a: Term, b: Term) -> Option<Form> {
    let is_float = matches!(op, Op::FloatLess | Op::FloatLessOrEqual);
    // Equal floats have equal bits, which are no whole sum, so the equality of floats is never taken for one.
    let low = match op {
        Op::Equal => 0.0,
        Op::Less | Op::LessOrEqual | Op::FloatLess | Op::FloatLessOrEqual => f64::NEG_INFINITY,
        _ => return None,
    };
    let number = if is_float { Number::Float } else { Number::Int };
    let sum = sum_of(terms, [(a, 1.0), (b, -1.0)].map(|(term, scale)| Addend { term, number, scale }).into())?;
    let high = if op == Op::Less { -1.0 } else { 0.0 };
    (sum.addends.len() > 1 && (is_float || sum.is_whole)).then_some(Form::Within(sum, low, high))
}

pub fn sum_of(terms: &mut Terms, wholes: Vec<Addend>) -> Option<Sum> {
    const MOST_TERMS: usize = 1 << 18;
    let is_whole = wholes.iter().all(|whole| whole.number == Number::Int);
    let mut sum = Sum { constant: 0.0, addends: Vec::new(), is_whole };
    let mut tables = BTreeMap::<usize, Vec<f64>>::new();
    for Addend { term, number, scale } in terms.addends(wholes, MOST_TERMS)? {
        if terms.node(term).is_none() {
            sum.constant += Some(scale * number.read(term.constant()?)).filter(|it| it.is_finite())?;
            continue;
        }
        let addend = Factor::of(terms, term, number, scale)?;
        match addend.as_table() {
            Some((_, entries)) if entries.iter().any(|entry| entry.is_infinite()) => return None,
            Some((variable, entries)) => {
                let table = tables.entry(variable).or_insert_with(|| vec![0.0; entries.len()]);
                table.iter_mut().zip(entries.iter()).for_each(|(sum, entry)| *sum += entry);
            }
            None => sum.addends.push(addend.clone()),
        }
        sum.is_whole &= addend.range.iter().all(|end| end.abs() < MOST_EXACT);
    }
    Some(completed(sum, tables))
}

fn completed(mut sum: Sum, tables: BTreeMap<usize, Vec<f64>>) -> Sum {
    sum.addends.extend(tables.into_iter().map(|(variable, entries)| Factor::table(variable, entries.into())));
    sum.is_whole &= sum.magnitude() < MOST_EXACT;
    sum
}
