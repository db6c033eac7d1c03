//! What strategies may know of a typed problem beforehand.

use itertools::Itertools;

use super::validate::handles_in;
use crate::ir::{Binary, Expr, ExprKind, Rule, Type, TypedSpace, Unary};
use crate::kernel::Interval;
use crate::kind::Kind;
use crate::layout::{Collection, Home, Order, Shape, Types, field_offsets};
use crate::search::{BitField, Costs, Facts, ItemFields, StateVariable};

pub fn of(space: &TypedSpace, kind: Kind, heuristic: Option<usize>, types: &Types) -> Facts {
    let shape = types.state_shape();
    let measures = heuristic.map(|at| &space.heuristics[at]).into_iter();
    let mut measures = measures.chain(space.objective.as_ref().map(|(_, objective)| objective)).chain(&space.payoff);
    let mut variables = Vec::new();
    add_variables(&space.state, shape, 0, types, &mut variables);
    Facts {
        costs: costs_of(&space.rules),

        has_rules: !space.rules.is_empty(),

        has_whole_measures: measures.all(|measure| is_whole(&measure.value)),

        variables,
        ..Facts::new(kind, shape.storage().words())
    }
}

/// A value that the objective is never below.
pub fn objective_floor(space: &TypedSpace) -> f64 {
    if space.objective.iter().any(|(_, objective)| is_natural(&objective.value)) { 0.0 } else { f64::NEG_INFINITY }
}

fn costs_of(rules: &[Rule]) -> Costs {
    let literal = |rule: &Rule| match rule.cost.as_ref().map(|cost| &cost.kind) {
        None => Some(1.0),
        Some(&ExprKind::Int(cost)) => Some(cost as f64),
        Some(&ExprKind::Float(cost)) => Some(cost),
        Some(_) => None,
    };
    match rules.iter().map(literal).dedup().at_most_one() {
        Ok(None) => Costs::Constant(1.0),
        Ok(Some(Some(cost))) if cost >= 0.0 && cost.is_finite() => Costs::Constant(cost),
        _ if rules.iter().filter_map(|rule| rule.cost.as_ref()).all(is_whole) => Costs::Whole,
        _ => Costs::Real,
    }
}

/// Whether every finite value of a number is whole, as in `if stuck then inf else n`.
fn is_whole(number: &Expr) -> bool {
    match &number.kind {
        ExprKind::Float(literal) => *literal == literal.floor(),
        ExprKind::Unary(Unary::ToFloat, _) => true,
        ExprKind::If(_, yes, no) => is_whole(yes) && is_whole(no),
        ExprKind::Match(_, arms) => arms.iter().all(|arm| is_whole(&arm.value)),
        _ => matches!(number.ty, Type::Int(_)),
    }
}

/// Whether the form of a number shows that it is never negative.
fn is_natural(number: &Expr) -> bool {
    match &number.kind {
        ExprKind::Int(0..) | ExprKind::Float(0.0..) => true,
        ExprKind::Unary(Unary::Count | Unary::Len | Unary::Abs | Unary::Sqrt, _) => true,
        ExprKind::Unary(Unary::ToFloat, whole) => is_natural(whole),
        ExprKind::Unary(function @ (Unary::Sum | Unary::Min | Unary::Max), items) => match &items.kind {
            ExprKind::Comprehension(_, item) => is_natural(item),
            ExprKind::List(items) if *function == Unary::Max => items.iter().any(is_natural),
            ExprKind::List(items) => items.iter().all(is_natural),
            _ => false,
        },
        ExprKind::Binary(Binary::Power, _, power) => power.kind == ExprKind::Int(2),
        ExprKind::Binary(Binary::Add | Binary::Multiply, a, b) | ExprKind::If(_, a, b) => {
            is_natural(a) && is_natural(b)
        }
        _ => false,
    }
}

fn add_variables(ty: &Type, shape: &Shape, offset: usize, types: &Types, variables: &mut Vec<StateVariable>) {
    let word = offset / 64;
    match (shape, ty) {
        (Shape::Int(Interval::ALL), _) => variables.push(StateVariable::Int { word }),
        (Shape::Int(range), _) if range.bits() < 64 && !range.is_empty() => {
            let field = BitField { offset, bits: range.bits() };
            let last = range.count() as u64 - 1;
            variables.push(StateVariable::Choice { field, last, ordered: matches!(ty, Type::Int(_)) });
        }
        (_, Type::Float(bounds)) => {
            let (low, high) = bounds.map_or((f64::NEG_INFINITY, f64::INFINITY), |bounds| types.float_range(bounds));
            variables.push(StateVariable::Float { word, low, high });
        }
        (Shape::Tuple(fields), _) => {
            for ((ty, field), own) in ty.fields().into_iter().zip(fields.iter()).zip(field_offsets(fields)) {
                add_variables(ty, field, offset + own, types, variables);
            }
        }
        (Shape::Collection(packed), _) if let (Home::Packed, Some(item)) = (packed.home, ty.item()) => {
            add_collection_variables(item, packed, offset, types, variables);
        }
        _ => variables.extend((word..word + shape.storage().words()).map(|word| StateVariable::Opaque { word })),
    }
}

fn add_collection_variables(
    item: &Type,
    packed: &Collection,
    offset: usize,
    types: &Types,
    variables: &mut Vec<StateVariable>,
) {
    let fields = |bits: usize| ItemFields { first: BitField { offset, bits: bits as u32 }, count: packed.capacity() };
    let slot = |position: usize| {
        let mut own = Vec::new();
        add_variables(item, &packed.item, offset + position * packed.stride(), types, &mut own);
        own
    };
    match (packed.order, &packed.item) {
        _ if packed.capacity() == 0 => {}
        (Order::Set, _) => variables.push(StateVariable::Set(fields(1))),
        (Order::Permutation, Shape::Int(_)) => variables.push(StateVariable::Permutation(fields(packed.stride()))),
        (Order::Permutation, item) if let Some(values) = packed_values(item) => {
            variables.push(StateVariable::Arrangement { items: fields(packed.stride()), values });
        }
        (Order::Permutation, _) => {
            variables.extend(
                (offset / 64..(offset + packed.storage().bits()).div_ceil(64))
                    .map(|word| StateVariable::Opaque { word }),
            );
        }
        _ if packed.len_bits() == 0 => variables.extend((0..packed.capacity()).flat_map(slot)),
        _ => {
            let length = BitField { offset: offset + packed.len_offset(), bits: packed.len_bits() };
            variables.push(StateVariable::List { length, slots: (0..packed.capacity()).map(slot).collect() });
        }
    }
}

/// The packed form of every value of a shape, in ascending order, if it has few enough bits to try them all.
fn packed_values(shape: &Shape) -> Option<Vec<u64>> {
    const MOST_BITS: usize = 16;
    let bits = shape.storage().bits();
    (bits <= MOST_BITS).then(|| (0..1 << bits).filter(|&word| handles_in(&[word], shape).is_some()).collect())
}
