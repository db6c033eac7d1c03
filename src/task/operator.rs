//! Operators: rules with their arguments fixed.

use std::sync::Arc;

use super::{Conjunction, VariableId};

#[derive(Clone, Debug, PartialEq)]
pub struct Operator {
    pub conditions: Conjunction,
    /// All of them read the state before the move. Those with conditions come last, and of two that set one variable,
    /// the later counts. No variable has two without conditions.
    pub effects: Vec<Effect>,
    /// Finite, and not negative.
    pub cost: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    /// An effect that has any assigns a constant.
    pub conditions: Conjunction,
    pub variable: VariableId,
    pub assignment: Assignment,
}

/// The value that an effect gives to its variable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Assignment {
    Constant(u32),
    /// The entry of a table, which has one for each value of the source. That may be the variable itself.
    Map {
        source: VariableId,
        table: Arc<[u32]>,
    },
    /// Any value. Only a relaxed task has this.
    Unknown,
}
