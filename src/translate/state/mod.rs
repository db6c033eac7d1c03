//! The variables of a state type: one for each leaf, and for each small record that lies in a collection or a field.

mod builder;
mod fixed;
mod scalar;

pub use builder::{Builder, Lists};
pub use fixed::fixed_numbers;
use scalar::Scalar;

use super::execute::{Executor, Flow, Stop, items_of};
use super::symmetry::Parts;
use super::terms::{Op, Term};
use super::value::{Item, Symbolic};
use crate::task::{ArrayItem, Variable, VariableId};

/// A number with more values than this is left unknown, since tables have an entry for each.
pub const LARGEST_DOMAIN: u128 = 1 << 12;

/// A part of the state, with its value before a move.
pub struct Part {
    pub value: Symbolic,
    form: Form,
}

enum Form {
    Variable(VariableId, Scalar),
    Tuple(Vec<Part>),
    Array(Vec<Part>),
    List {
        len: VariableId,
        slots: Vec<Part>,
    },
    /// A variable for each item of the value.
    Set(Vec<(VariableId, Item)>),
    /// The parts are the members, the first item and the last.
    Summary {
        len: VariableId,
        capacity: usize,
        parts: Box<[Part; 3]>,
    },
    Unknown,
}

/// The new value of each variable that may have changed.
pub type Changes = Vec<(VariableId, Term)>;

impl Part {
    /// Makes an `int` field of the state 0 before every move, and ignores what becomes of it.
    pub fn hold_at_zero(&mut self, field: usize) {
        let Form::Tuple(parts) = &mut self.form else { unreachable!("only a tuple has fields") };
        parts[field] = Self { value: Symbolic::int(0), form: Form::Unknown };
        self.value = Symbolic::Tuple(parts.iter().map(|part| part.value.clone()).collect());
    }

    /// Adds the changes that give this part a new value.
    pub fn change(&self, executor: &mut Executor, new: &Symbolic, changes: &mut Changes) -> Flow<()> {
        executor.spend(10)?;
        let first = changes.len();
        match self.try_change(executor, new, changes) {
            Err(Stop::Unknown) => {
                executor.unknown_here();
                changes.truncate(first);
                self.fill(Term::Unknown, changes);
                Ok(())
            }
            other => other,
        }
    }

    fn try_change(&self, executor: &mut Executor, new: &Symbolic, changes: &mut Changes) -> Flow<()> {
        match &self.form {
            _ if *new == self.value => {}
            Form::Unknown => {}
            Form::Variable(variable, scalar) => changes.push((*variable, scalar.code(&mut executor.terms, new))),
            Form::Tuple(parts) => {
                parts
                    .iter()
                    .enumerate()
                    .try_for_each(|(position, part)| part.change(executor, &new.field(position), changes))?;
            }
            Form::Array(slots) | Form::List { slots, .. } => {
                let items = executor.definite(items_of(new)?)?;
                if items.len() > slots.len() || items.len() < slots.len() && matches!(self.form, Form::Array(_)) {
                    return Err(Stop::Error);
                }
                slots.iter().zip(&items).try_for_each(|(slot, item)| slot.change(executor, item, changes))?;
                if let Form::List { len, .. } = self.form {
                    changes.push((len, Term::Constant(items.len() as i64)));
                    // The slots past the length hold zeros, so those that were empty before need no effect.
                    let longest = executor.terms.domain(len).iter().last().expect("a domain has a value") as usize;
                    slots.iter().take(longest).skip(items.len()).for_each(|slot| slot.fill(Term::FALSE, changes));
                }
            }
            Form::Set(members) => {
                let items = items_of(new)?;
                executor.spend(20 * members.len())?;
                let guards =
                    members.iter().map(|(variable, item)| (*variable, item.guard, items.guard_of(&item.value)));
                changes.extend(guards.filter(|(_, old, new)| old != new).map(|(variable, _, new)| (variable, new)));
            }
            Form::Summary { len, capacity, parts } => {
                let Symbolic::Summary(summary) = new else { return items_of(&self.value).map(drop) };
                changes
                    .push((*len, executor.terms.apply(Op::Checked, summary.len, Term::Constant(*capacity as i64 + 1))));
                let values = [&summary.members, &summary.first, &summary.last];
                parts.iter().zip(values).try_for_each(|(part, value)| part.change(executor, value, changes))?;
            }
        }
        Ok(())
    }

    /// The arrays and sets that lie in no other array.
    pub fn arrays(&self) -> Vec<Parts> {
        let count = match &self.form {
            Form::Tuple(parts) => return parts.iter().flat_map(Self::arrays).collect(),
            Form::Array(slots) => slots.len(),
            Form::Set(members) => members.len(),
            _ => 0,
        };
        let mut changes = Changes::new();
        self.fill(Term::FALSE, &mut changes);
        let family: Vec<_> = changes.into_iter().map(|(variable, _)| variable).collect();
        Vec::from_iter((count > 1 && !family.is_empty()).then_some(Parts { family, count }))
    }

    /// Tells the variables of those which item they belong to.
    pub fn note_items(&self, variables: &mut [Variable]) {
        for Parts { family, count } in self.arrays() {
            for (index, own) in family.chunks(family.len().div_ceil(count)).enumerate() {
                own.iter().for_each(|id| variables[id.index()].item = Some(ArrayItem { array_len: count, index }));
            }
        }
    }

    /// Gives every variable of this part the same value.
    pub fn fill(&self, term: Term, changes: &mut Changes) {
        let (own, parts) = match &self.form {
            Form::Variable(variable, _) => (Some(*variable), &[][..]),
            Form::Tuple(parts) | Form::Array(parts) => (None, &parts[..]),
            Form::List { len, slots } => (Some(*len), &slots[..]),
            Form::Summary { len, parts, .. } => (Some(*len), &parts[..]),
            Form::Set(members) => return changes.extend(members.iter().map(|&(variable, _)| (variable, term))),
            Form::Unknown => return,
        };
        changes.extend(own.map(|variable| (variable, term)));
        parts.iter().for_each(|part| part.fill(term, changes));
    }
}
