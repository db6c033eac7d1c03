//! Drops a state if one that has been expanded differs only in having no less of each resource, and cost no more.

use crate::limits::{Limit, Watch};
use crate::search::store::{DominanceTable, Resources};
use crate::search::{Cost, Word};
use crate::task::analysis::{Better, Resource};
use crate::task::{BitField, Task};

pub struct ResourceDominance {
    fields: Vec<(BitField, Better)>,
    expanded: DominanceTable,
    /// The state that was asked about last, without its resources; and then those, with its cost.
    key: Vec<Word>,
    point: Vec<Word>,
}

impl ResourceDominance {
    /// Roughly the work of a look-up.
    pub const WORK: usize = 100;

    pub fn new(task: &Task, resources: &[Resource], watch: &Watch) -> Self {
        let fields = resources.iter().map(|resource| (task[resource.variable].field, resource.better)).collect();
        let expanded = DominanceTable::new(task.width, Resources { numbers: resources.len() + 1, sets: 0 }, watch);
        Self { fields, expanded, key: Vec::new(), point: Vec::new() }
    }

    pub fn is_dominated(&mut self, state: &[Word], g: Cost) -> bool {
        self.read(state, g);
        self.expanded.dominator(&self.key, &self.point).is_some()
    }

    /// Notes that a state is to be expanded, unless it is dominated, and says whether it is to be.
    pub fn admit(&mut self, state: &[Word], g: Cost) -> Result<bool, Limit> {
        self.read(state, g);
        self.expanded.admit(&self.key, &self.point)
    }

    fn read(&mut self, state: &[Word], g: Cost) {
        state.clone_into(&mut self.key);
        self.point.clear();
        for &(field, better) in &self.fields {
            self.point.push(if better == Better::Less { field.get(state) } else { !field.get(state) });
            field.set(&mut self.key, 0);
        }
        self.point.push(Resources::of_float(g));
    }
}
