//! Evaluates stratified axioms in linear time, by counting the conditions that each still lacks (Dowling and Gallier).

use std::cell::RefCell;

use itertools::Itertools;

use crate::kernel::Word;
use crate::task::{BitField, Role, Task, VariableId};

#[derive(Debug)]
pub struct AxiomEvaluator {
    fields: Vec<BitField>,
    /// The basic variables that any axiom reads.
    inputs: Vec<VariableId>,
    /// The derived variables, from the lowest layer up.
    layers: Vec<Vec<VariableId>>,
    /// For each variable and value, the axioms that have a condition which it meets.
    readers: Vec<Vec<Vec<u32>>>,
    condition_counts: Vec<u32>,
    heads: Vec<VariableId>,
    /// The variables that an axiom derives with no condition.
    always: Vec<VariableId>,
}

/// Memory that one evaluation hands on to the next.
#[derive(Default)]
struct Scratch {
    lacking: Vec<u32>,
    derived: Vec<VariableId>,
}

impl AxiomEvaluator {
    /// None if the task has no axioms.
    pub fn new(task: &Task) -> Option<Self> {
        if task.axioms.is_empty() {
            return None;
        }
        let mut readers = task.variables.iter().map(|variable| vec![Vec::new(); variable.size as usize]).collect_vec();
        for (axiom, position) in task.axioms.iter().zip(0..) {
            for fact in axiom.conditions.iter().flat_map(|condition| condition.facts()) {
                readers[fact.variable.index()][fact.value as usize].push(position);
            }
        }
        let mut inputs = Vec::new();
        let mut layers: Vec<Vec<_>> = Vec::new();
        for variable in task.variable_ids() {
            match task[variable].role {
                Role::Basic if readers[variable.index()].iter().all(Vec::is_empty) => {}
                Role::Basic => inputs.push(variable),
                Role::Derived { layer } => {
                    layers.resize(layers.len().max(layer as usize + 1), Vec::new());
                    layers[layer as usize].push(variable);
                }
            }
        }
        Some(Self {
            fields: task.variables.iter().map(|variable| variable.field).collect(),
            inputs,
            layers,
            readers,
            condition_counts: task.axioms.iter().map(|axiom| axiom.conditions.len() as u32).collect(),
            heads: task.axioms.iter().map(|axiom| axiom.variable).collect(),
            always: task
                .axioms
                .iter()
                .filter(|axiom| axiom.conditions.is_empty())
                .map(|axiom| axiom.variable)
                .collect(),
        })
    }

    pub fn evaluate(&self, state: &mut [Word]) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.lacking.clone_from(&self.condition_counts);
            scratch.derived.clone_from(&self.always);
            self.layers.iter().flatten().for_each(|variable| self.fields[variable.index()].set(state, 0));
            for &variable in &self.inputs {
                self.establish(variable, self.fields[variable.index()].get(state), scratch);
            }
            // A variable is known to be 0 only once its own layer can derive nothing more.
            for layer in &self.layers {
                self.propagate(state, scratch);
                for &variable in layer.iter().filter(|variable| self.fields[variable.index()].get(state) == 0) {
                    self.establish(variable, 0, scratch);
                }
            }
        });
    }

    fn propagate(&self, state: &mut [Word], scratch: &mut Scratch) {
        while let Some(variable) = scratch.derived.pop() {
            let field = self.fields[variable.index()];
            if field.get(state) == 0 {
                field.set(state, 1);
                self.establish(variable, 1, scratch);
            }
        }
    }

    /// Notes the final value of a variable, and what the axioms then derive.
    #[inline]
    fn establish(&self, variable: VariableId, value: u64, scratch: &mut Scratch) {
        for &axiom in &self.readers[variable.index()][value as usize] {
            scratch.lacking[axiom as usize] -= 1;
            if scratch.lacking[axiom as usize] == 0 {
                scratch.derived.push(self.heads[axiom as usize]);
            }
        }
    }
}
