//! A number or a truth that depends on a few variables, in a form that outlasts its terms.

use std::sync::Arc;

use itertools::Itertools;

use crate::collections::FastIndexMap;
use crate::limits::deeper;
use crate::translate::terms::{Junction, Node, Number, Op, Term, Terms};

#[derive(Clone)]
pub struct Factor {
    /// Its variables, in ascending order.
    pub scope: Vec<usize>,
    /// It is never outside this.
    pub range: [f64; 2],
    body: Body,
}

#[derive(Clone)]
enum Body {
    /// An entry for each value of its only variable.
    Table(Arc<[f64]>),
    /// The last step gives the result, which is then multiplied by `scale`.
    Formula { steps: Arc<[Step]>, number: Number, scale: f64 },
}

/// Operands are the positions of earlier steps.
enum Step {
    Constant(Option<i64>),
    Lookup(usize, Box<[Option<i64>]>),
    Apply(Op, usize, usize),
    Select(usize, usize, usize),
    Junction(Junction, Box<[usize]>),
}

/// Room for the results of a formula's steps.
#[derive(Default)]
pub struct Registers(Vec<Option<i64>>);

/// The steps so far, by the term that each works out.
type Steps = FastIndexMap<Term, Step>;

impl Factor {
    /// NaN stands for a run-time error.
    pub fn table(variable: usize, entries: Arc<[f64]>) -> Self {
        let range = [
            entries.iter().copied().fold(f64::INFINITY, f64::min),
            entries.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        ];
        Self { scope: vec![variable], range, body: Body::Table(entries) }
    }

    /// Whether a list's length is above the position of a slot, or else a variable of the slot is 0.
    pub fn slot_is_used_or_empty(length: (usize, u32), position: usize, variable: (usize, u32)) -> Self {
        let lookup = |(variable, size): (usize, u32), test: &dyn Fn(u32) -> bool| {
            Step::Lookup(variable, (0..size).map(|value| Some(test(value).into())).collect())
        };
        let steps = [
            lookup(length, &|length| length as usize > position),
            lookup(variable, &|value| value == 0),
            Step::Junction(Junction::Any, Box::new([0, 1])),
        ];
        let scope = [length.0, variable.0].into_iter().sorted().collect();
        Self { scope, range: [0.0, 1.0], body: Body::Formula { steps: steps.into(), number: Number::Int, scale: 1.0 } }
    }

    /// A term times a scale. None if a part of it is unknown.
    pub(super) fn of(terms: &mut Terms, term: Term, number: Number, scale: f64) -> Option<Self> {
        if let Some((variable, entries)) = terms.as_table(term) {
            return Some(Self::table(variable.index(), entries.iter().map(|&it| scale * read(it, number)).collect()));
        }
        let mut steps = Steps::default();
        add_step(terms, term, &mut steps)?;
        let variables =
            steps.values().filter_map(|step| if let Step::Lookup(variable, _) = step { Some(*variable) } else { None });
        let bounds = terms.bounds(term);
        let ends = match [bounds.low, bounds.high] {
            [..0, _] | [_, i64::MAX] if number == Number::Float => [f64::NEG_INFINITY, f64::INFINITY],
            ends => ends.map(|end| scale * number.read(end)),
        };
        Some(Self {
            scope: variables.sorted().dedup().collect(),
            range: [ends[0].min(ends[1]), ends[0].max(ends[1])],
            body: Body::Formula { steps: steps.into_values().collect(), number, scale },
        })
    }

    /// The variable and the entries of a function of one variable.
    pub fn as_table(&self) -> Option<(usize, &Arc<[f64]>)> {
        if let Body::Table(entries) = &self.body { Some((self.scope[0], entries)) } else { None }
    }

    /// Roughly the work of one [`value`](Self::value).
    pub fn work(&self) -> usize {
        if let Body::Formula { steps, .. } = &self.body { 5 * steps.len() } else { 1 }
    }

    /// `values` has one for each variable of the network. NaN stands for a run-time error.
    pub fn value(&self, values: &[u32], Registers(results): &mut Registers) -> f64 {
        let (steps, number, scale) = match &self.body {
            Body::Table(entries) => return entries[values[self.scope[0]] as usize],
            Body::Formula { steps, number, scale } => (steps, *number, scale),
        };
        results.clear();
        for step in steps.iter() {
            let holds = |&operand: &usize| results[operand] == Some(1);
            let result = match step {
                Step::Constant(value) => *value,
                Step::Lookup(variable, entries) => entries[values[*variable] as usize],
                Step::Apply(op, a, b) => results[*a].zip(results[*b]).and_then(|(a, b)| op.apply(a, b)),
                Step::Select(condition, yes, no) => results[*if holds(condition) { yes } else { no }],
                Step::Junction(Junction::All, parts) => Some(parts.iter().all(holds).into()),
                Step::Junction(Junction::Any, parts) => Some(parts.iter().any(holds).into()),
            };
            results.push(result);
        }
        scale * read(results[results.len() - 1], number)
    }
}

fn read(bits: Option<i64>, number: Number) -> f64 {
    bits.map_or(f64::NAN, |bits| number.read(bits))
}

fn add_step(terms: &mut Terms, term: Term, steps: &mut Steps) -> Option<usize> {
    if let Some(position) = steps.get_index_of(&term) {
        return Some(position);
    }
    terms.add_work(100);
    let node = terms.node(term).cloned();
    let mut operand = |term| deeper(|| add_step(terms, term, steps));
    let step = match node {
        None if term == Term::Unknown => return None,
        None => Step::Constant(term.constant()),
        Some(Node::Table(variable, entries)) => Step::Lookup(variable.index(), (*entries).into()),
        Some(Node::Apply(op, a, b)) => Step::Apply(op, operand(a)?, operand(b)?),
        Some(Node::Select(condition, yes, no)) => Step::Select(operand(condition)?, operand(yes)?, operand(no)?),
        Some(Node::Junction(junction, parts)) => {
            Step::Junction(junction, parts.iter().map(|&part| operand(part)).collect::<Option<_>>()?)
        }
    };
    Some(steps.insert_full(term, step).0)
}
