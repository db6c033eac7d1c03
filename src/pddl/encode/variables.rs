//! Which variable and value stand for each atom.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cover::cover;
use crate::pddl::draft::DraftVariable;
use crate::pddl::ground::{AtomId, GroundTask};
use crate::pddl::lifted::{LiftedTask, Sign};
use crate::pddl::mutex::Mutexes;
use crate::task::{Condition, Fact, Role, VariableId};

/// The value of a variable when none of its atoms is true. It is removed later where it cannot be reached.
pub const NONE: u32 = 0;

pub struct Variables {
    pub list: Vec<DraftVariable>,
    pub always_true: Vec<AtomId>,
    meanings: Vec<Meaning>,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Constant(bool),
    Fact(Fact),
}

impl Variables {
    /// The variables of one object are neighbours, and derived variables come last.
    pub fn choose(lifted: &LiftedTask, task: &GroundTask, mutexes: &Mutexes) -> Self {
        let atoms = &task.atoms;
        let changing = changing_atoms(task);
        let is_initial = |atom: &AtomId| task.init.contains(atom.index());
        let mut variables = Self {
            list: Vec::new(),
            always_true: atoms.ids().filter(|atom| is_initial(atom) && !changing.contains(atom.index())).collect(),
            meanings: atoms.ids().map(|atom| Meaning::Constant(is_initial(&atom))).collect(),
        };
        let mut groups = cover(task, mutexes, changing);
        groups.iter_mut().for_each(|group| group.atoms.sort_by_key(|&atom| atoms.sort_key(atom)));
        groups.sort_by_cached_key(|group| (group.subject.first().copied(), atoms.sort_key(group.atoms[0])));
        for group in groups {
            let start = group.atoms.iter().position(is_initial).map_or(NONE, |position| position as u32 + 1);
            variables.add(group.atoms.into_iter().map(Some), start, Role::Basic);
        }
        for &(atom, _) in &task.definitions {
            let layer = lifted.layer(atoms.predicate(atom)).expect("only a derived atom has a definition");
            variables.add([Some(atom)], NONE, Role::Derived { layer });
        }
        variables
    }

    /// A variable with these values, after [`NONE`].
    pub fn add(&mut self, values: impl IntoIterator<Item = Option<AtomId>>, start: u32, role: Role) -> VariableId {
        let variable = VariableId(self.list.len() as u32);
        let values = std::iter::once(None).chain(values).collect_vec();
        for (atom, value) in values.iter().zip(0..) {
            atom.iter().for_each(|atom| self.meanings[atom.index()] = Meaning::Fact(Fact { variable, value }));
        }
        self.list.push(DraftVariable { values, start, role });
        variable
    }

    #[inline]
    pub fn meaning(&self, atom: AtomId) -> Meaning {
        self.meanings[atom.index()]
    }

    #[inline]
    pub fn atom(&self, fact: Fact) -> Option<AtomId> {
        self.list[fact.variable.index()].values[fact.value as usize]
    }

    pub fn values(&self, variable: VariableId) -> std::ops::Range<u32> {
        0..self.list[variable.index()].values.len() as u32
    }

    /// The atoms that are true wherever the conditions hold.
    pub fn required_atoms(&self, conditions: &[Condition]) -> impl Iterator<Item = AtomId> {
        conditions.iter().filter_map(|condition| self.atom(condition.fact()?))
    }
}

/// Those that are false at the start and that some action adds, and those that are true and that some action deletes.
fn changing_atoms(task: &GroundTask) -> FixedBitSet {
    let mut changing = FixedBitSet::with_capacity(task.atoms.len());
    for literal in task.actions.iter().flat_map(|action| &action.effects).flat_map(|effect| &effect.literals) {
        if task.init.contains(literal.atom.index()) == (literal.sign == Sign::Negative) {
            changing.insert(literal.atom.index());
        }
    }
    changing
}
