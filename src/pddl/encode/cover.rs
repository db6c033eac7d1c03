//! Covers the atoms with mutex groups, the largest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use foldhash::HashSet;
use itertools::Itertools;

use crate::pddl::ground::{AtomId, GroundAction, GroundTask};
use crate::pddl::lifted::Sign;
use crate::pddl::mutex::{Group, GroupId, Holders, Mutexes};

/// Disjoint groups that have all of the atoms in `uncovered`. An atom in no mutex group is a group of its own.
pub fn cover(task: &GroundTask, mutexes: &Mutexes, mut uncovered: FixedBitSet) -> Vec<Group> {
    let members = usable_members(task, mutexes);
    let mut largest: BinaryHeap<_> = members.iter().enumerate().map(|(id, atoms)| (atoms.len(), Reverse(id))).collect();
    let mut chosen = Vec::new();
    while let Some((size, Reverse(id))) = largest.pop().filter(|&(size, _)| size > 1) {
        let atoms = members[id].iter().copied().filter(|atom| uncovered.contains(atom.index())).collect_vec();
        if atoms.len() < size {
            largest.push((atoms.len(), Reverse(id)));
        } else {
            atoms.iter().for_each(|atom| uncovered.remove(atom.index()));
            chosen.push(Group { subject: mutexes.groups[id].subject.clone(), atoms });
        }
    }
    let alone = task.atoms.ids().filter(|atom| uncovered.contains(atom.index()));
    chosen.extend(alone.map(|atom| Group { subject: task.atoms.arguments(atom).into(), atoms: vec![atom] }));
    chosen
}

/// The members of each group, without those that would need a conditional effect in an action that has none. Such
/// effects weaken heuristics more than small variables do.
fn usable_members(task: &GroundTask, mutexes: &Mutexes) -> Vec<Vec<AtomId>> {
    let unusable: HashSet<_> = task.actions.iter().flat_map(|action| blind_deletes(action, mutexes)).collect();
    let usable = |(group, id): (&Group, u32)| {
        group.atoms.iter().copied().filter(|&atom| !unusable.contains(&(GroupId(id), atom))).collect()
    };
    mutexes.groups.iter().zip(0..).map(usable).collect()
}

/// The atoms that an action deletes without knowing whether they are true, in each group whose value then depends on it.
fn blind_deletes(action: &GroundAction, mutexes: &Mutexes) -> Vec<(GroupId, AtomId)> {
    let certain = |sign| action.changes(sign).filter(|(_, condition)| condition.is_true()).map(|(atom, _)| atom);
    let memberships = |atom| mutexes.groups_of(atom).iter().map(move |&group| (group, atom));
    let Some(holders) = Holders::of(action.precondition.required_atoms(), mutexes) else { return Vec::new() };
    let mut blind =
        certain(Sign::Negative).filter(|&atom| !holders.decide(atom, mutexes)).flat_map(memberships).collect_vec();
    if !blind.is_empty() {
        let added: HashSet<_> = certain(Sign::Positive).flat_map(memberships).map(|(group, _)| group).collect();
        let deleted = certain(Sign::Negative).unique().flat_map(memberships).counts_by(|(group, _)| group);
        blind.retain(|(group, _)| !added.contains(group) && deleted[group] < mutexes.groups[group.index()].atoms.len());
    }
    blind
}
