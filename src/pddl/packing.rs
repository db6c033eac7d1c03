//! Gives each variable its bits in a state.

use std::collections::VecDeque;

use super::draft::DraftVariable;
use crate::task::{BitField, Variable};

/// The variables with their fields, and the words in a state. Each word is filled with the widest fields that still fit.
pub fn pack(variables: &[DraftVariable]) -> (Vec<Variable>, usize) {
    let mut packed: Vec<_> = variables.iter().map(unplaced).collect();
    let mut by_bits: Vec<_> = (0..=u32::BITS).map(|_| VecDeque::new()).collect();
    packed.iter_mut().for_each(|variable| by_bits[variable.field.bits as usize].push_back(&mut variable.field));
    let mut width = 0;
    while by_bits.iter().any(|fields| !fields.is_empty()) {
        let mut used = 0;
        while let Some(field) = by_bits.iter_mut().take(64 - used + 1).rev().find_map(VecDeque::pop_front) {
            field.offset = 64 * width + used;
            used += field.bits as usize;
        }
        width += 1;
    }
    (packed, width.max(1))
}

fn unplaced(variable: &DraftVariable) -> Variable {
    let size = variable.values.len() as u32;
    Variable {
        field: BitField { offset: 0, bits: size.next_power_of_two().ilog2().max(1) },
        size,
        role: variable.role,
        item: None,
    }
}
