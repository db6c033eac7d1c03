//! How the states of a task are worked out from those of its problem, where the two differ.

use std::sync::Arc;

use super::{BitField, Task};
use crate::kernel::Word;

/// A function from the problem's states to the task's. It may give one result for states that behave alike.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Encoding {
    /// Each reads the result of the one before. With none, the task shares the problem's states.
    stages: Vec<Stage>,
}

/// Whether a task may have states of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum States {
    Shared,
    Encoded,
}

#[derive(Clone, Debug, PartialEq)]
struct Stage {
    width: usize,
    features: Vec<(BitField, Feature)>,
}

/// The value of a variable, as a function of a packed state.
#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    Field(BitField),
    /// The sum of some tables, each of which has an entry for every value of its field.
    Sum(Vec<(BitField, Arc<[u32]>)>),
    /// One more than an item of a list, or 0 if the list has none there.
    Item(Arc<PackedList>, Place),
    /// Whether a list has an item.
    Contains(Arc<PackedList>, u32),
}

/// Where a bounded list lies in a packed state.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedList {
    pub len: BitField,
    pub slots: Vec<BitField>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    At(usize),
    Last,
}

impl Encoding {
    pub fn states(&self) -> States {
        if self.stages.is_empty() { States::Shared } else { States::Encoded }
    }

    pub fn encode(&self, state: &[Word]) -> Box<[Word]> {
        self.stages.iter().fold(state.into(), |state, stage| stage.apply(&state))
    }

    /// Roughly the work of encoding a state.
    pub fn work(&self) -> usize {
        self.stages.iter().map(|stage| 30 + stage.features.iter().map(|(_, it)| it.work()).sum::<usize>()).sum()
    }
}

impl Stage {
    fn apply(&self, state: &[Word]) -> Box<[Word]> {
        let mut encoded = vec![0; self.width].into_boxed_slice();
        self.features.iter().for_each(|(field, feature)| field.set(&mut encoded, feature.of(state)));
        encoded
    }
}

impl Feature {
    pub const ZERO: Self = Self::Sum(Vec::new());

    fn of(&self, state: &[Word]) -> u64 {
        match self {
            Self::Field(field) => field.get(state),
            Self::Sum(tables) => tables.iter().map(|(field, table)| u64::from(table[field.get(state) as usize])).sum(),
            Self::Item(list, Place::At(position)) => list.items(state).nth(*position).map_or(0, |item| item + 1),
            Self::Item(list, Place::Last) => list.items(state).next_back().map_or(0, |item| item + 1),
            Self::Contains(list, wanted) => list.items(state).any(|item| item == u64::from(*wanted)).into(),
        }
    }

    fn work(&self) -> usize {
        match self {
            Self::Field(_) | Self::Item(..) => 3,
            Self::Sum(tables) => 3 + 2 * tables.len(),
            Self::Contains(list, _) => 3 + list.slots.len(),
        }
    }
}

impl PackedList {
    fn items(&self, state: &[Word]) -> impl DoubleEndedIterator<Item = u64> {
        self.slots[..self.len.get(state) as usize].iter().map(|slot| slot.get(state))
    }
}

impl Task {
    /// The features that leave each variable as it is.
    pub fn present_features(&self) -> Vec<Feature> {
        self.variables.iter().map(|variable| Feature::Field(variable.field)).collect()
    }

    /// Packs the variables anew, by their sizes. For each, a feature of the present states gives its value.
    pub fn repack(&mut self, features: Vec<Feature>) {
        assert_eq!(features.len(), self.variables.len());
        let mut end = 0_usize;
        for variable in &mut self.variables {
            let bits = variable.size.next_power_of_two().ilog2().max(1);
            let offset = if end % 64 + bits as usize > 64 { end.next_multiple_of(64) } else { end };
            variable.field = BitField { offset, bits };
            end = offset + bits as usize;
        }
        self.width = end.div_ceil(64).max(1);
        let fields = self.variables.iter().map(|variable| variable.field);
        let stage = Stage { width: self.width, features: fields.zip(features).collect() };
        self.start = stage.apply(&self.start);
        self.encoding.stages.push(stage);
    }
}
