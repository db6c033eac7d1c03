//! Finds the parts of a state that no rule assigns, such as the weight in the record of a parcel. They are constants.

use crate::ir::{Effect, Expr, ExprKind, Statement, TypedSpace};
use crate::translate::terms::Term;
use crate::translate::value::Symbolic;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Field(usize),
    AnyItem,
}

/// The numbers of the symbolic state that keep the values that they have at the start.
pub fn fixed_numbers(space: &TypedSpace, state: &Symbolic) -> Vec<Term> {
    let mut assigned = Vec::new();
    for rule in &space.rules {
        let Effect::Statements(body) = &rule.effect else { return Vec::new() };
        for statement in Statement::walk(body) {
            if let Statement::Assign { places, .. } = statement {
                assigned.extend(places.iter().filter_map(steps_to));
            }
        }
    }
    let mut numbers = Vec::new();
    add_fixed(state, &assigned.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut numbers);
    numbers
}

/// None for a place in a local. A slice stands for its whole collection.
fn steps_to(place: &Expr) -> Option<Vec<Step>> {
    let (of, step) = match &place.kind {
        ExprKind::Local(_) => return None,
        ExprKind::Field(of, position) => (of, Step::Field(*position)),
        ExprKind::Index(of, _) => (of, Step::AnyItem),
        ExprKind::Slice(of, _) => return steps_to(of),
        _ => return Some(Vec::new()),
    };
    let is_in_slice = std::iter::successors(Some(&**of), |it| it.children().first().copied())
        .any(|it| matches!(it.kind, ExprKind::Slice(..)));
    steps_to(of).map(|steps| steps.into_iter().chain((!is_in_slice).then_some(step)).collect())
}

/// `assigned` has the steps from this value to each place that is assigned within it.
fn add_fixed(value: &Symbolic, assigned: &[&[Step]], numbers: &mut Vec<Term>) {
    let within = |step| assigned.iter().filter_map(|steps| steps.strip_prefix(&[step])).collect::<Vec<_>>();
    match value {
        _ if assigned.iter().any(|steps| steps.is_empty()) => {}
        Symbolic::Int(number) if assigned.is_empty() => numbers.push(*number),
        Symbolic::Tuple(fields) => {
            fields.iter().enumerate().for_each(|(at, field)| add_fixed(field, &within(Step::Field(at)), numbers))
        }
        Symbolic::List(items) => items.iter().for_each(|item| add_fixed(&item.value, &within(Step::AnyItem), numbers)),
        Symbolic::Set(items) if assigned.is_empty() => numbers.extend(items.iter().map(|item| item.guard)),
        _ => {}
    }
}
