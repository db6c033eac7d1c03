//! Recovers the path, and works out what one thread would have expanded.
//!
//! Single cells give every node the parent that it has on one thread. They expand more only where a round held an
//! ancestor of the goal and nodes after it, which one thread would have left waiting as it went down.
//!
//! Ranges do not, but they note every tie. The order in which A* takes some nodes depends only on their cheapest paths.
//! So one thread, kept to the ancestors of the nodes with the goal's f, takes those as it would in the whole graph.

use foldhash::HashSet;
use itertools::Itertools;
use smallvec::smallvec;

use super::cells::Cells;
use super::expansion::Goal;
use super::node_table::{NodeName, Status};
use super::queues::Entry;
use super::rounds::{Ending, Part};
use crate::limits::Halt;
use crate::search::distributed::{Class, LEADER, Lifetime, Member};
use crate::search::path::general::Order;
use crate::search::path::replay::fickle;
use crate::search::path::specialised::best_first;
use crate::search::store::StateId;
use crate::search::{Cost, Path, PruningMethod, Run, Solution, Successors, Word, is_cheaper};

impl Part<'_> {
    pub fn recover(mut self, member: &mut Member, goal: Goal) -> Result<Ending, Halt> {
        self.summary.has_met_goal = true;
        if self.plan.is_exact && self.plan.cells != Cells::Single {
            return self.recover_subgraph(member, goal.g).map(Ending::Subgraph);
        }
        let own_goal = (goal.name.owner() == member.own()).then_some(goal.name.id());
        let (_, mut states) = self.trace(member, own_goal.into_iter().collect())?;
        states.truncate(states.len().saturating_sub(member.width));
        let passed = self.passed_over(member)?;
        self.discount(member, passed)?;
        Ok(Ending::Path(states))
    }

    /// The subgraph is searched again, so it is discounted here, with the nodes that are dearer than the goal.
    fn recover_subgraph(&mut self, member: &mut Member, cost: Cost) -> Result<Vec<Word>, Halt> {
        let f = |id: &StateId| self.shard.f(self.shard.nodes.get(*id));
        let late = self.shard.recent.iter().map(|(_, entry)| entry.id).filter(|id| !is_cheaper(f(id), cost));
        let (dearer, level): (Vec<_>, _) = late.partition(|id| is_cheaper(cost, f(id)));
        let (traced, states) = self.trace(member, level)?;
        self.discount(member, traced.into_iter().chain(dearer).unique().collect())?;
        Ok(states)
    }

    /// Follows parents and ties back from some of this member's nodes. It returns those of its own that it met, and gives
    /// the leader all their states, the nearest first.
    fn trace(&mut self, member: &mut Member, mut wanted: Vec<StateId>) -> Result<(Vec<StateId>, Vec<Word>), Halt> {
        let shard = &mut self.shard;
        shard.ties.sort_unstable();
        let mut traced = Vec::new();
        let mut states = Vec::new();
        loop {
            member.watch.poll()?;
            wanted.retain(|&id| shard.nodes.mark(id, Status::Traced).status != Status::Traced);
            member.clear_mail();
            wanted.iter().for_each(|&id| member.post(LEADER, [], shard.nodes.state(id)));
            let notes = member.exchange_states(0, Lifetime::Search, |_| smallvec![wanted.len() as Word])?;
            if notes.iter().all(|note| note[0] == 0) {
                return Ok((traced, states));
            }
            states.extend(member.mail.iter().flatten());
            member.clear_mail();
            for &id in &wanted {
                let ties =
                    shard.ties[shard.ties.partition_point(|tie| tie.0 < id)..].iter().take_while(|tie| tie.0 == id);
                let parents = ties.map(|tie| tie.1).chain([shard.nodes.get(id).parent]);
                parents.filter(|&it| it != NodeName::NONE).for_each(|it| member.mail[it.owner()].push(it.0));
            }
            member.exchange()?;
            traced.append(&mut wanted);
            wanted.extend(member.mail.iter().flatten().map(|&name| NodeName(name).id()));
        }
    }

    /// This member's nodes that came after an ancestor of the goal in a round. The goal's own round was cut short.
    fn passed_over(&self, member: &mut Member) -> Result<Vec<StateId>, Halt> {
        let recent = self.shard.recent.iter().filter(|(cell, _)| Cells::estimate(*cell) > 0.0);
        let ancestors = recent.clone().filter(|(_, entry)| self.shard.nodes.get(entry.id).status == Status::Traced);
        member.broadcast(&ancestors.flat_map(|&([f, h], entry)| [f as Word, h as Word, entry.serial]).collect_vec())?;
        let ancestors = member.mail.iter().flat_map(|message| message.as_chunks().0);
        let serials: foldhash::HashMap<Class, Word> = ancestors.map(|&[f, h, at]| ([f as i64, h as i64], at)).collect();
        let is_passed =
            |&&(cell, Entry { serial, .. }): &&(Class, Entry)| serials.get(&cell).is_some_and(|&at| at < serial);
        Ok(recent.filter(is_passed).map(|(_, entry)| entry.id).collect())
    }

    /// Takes the expansions of these nodes, and of those that the other members name, out of the counts.
    fn discount(&mut self, member: &mut Member, ids: Vec<StateId>) -> Result<(), Halt> {
        let mut moves = Successors::new(member.width);
        let mut expanded = 0;
        let mut generated = 0;
        for state in ids.into_iter().map(|id| self.shard.nodes.state(id)) {
            member.watch.poll()?;
            if !member.generator.problem.is_goal(state)? {
                moves.clear();
                member.generator.append(state, None, &mut moves)?;
                expanded += 1;
                generated += moves.len() as u64;
            }
        }
        member.broadcast(&[expanded, generated])?;
        for counts in &member.mail {
            self.summary.stats.expanded -= counts[0];
            self.summary.stats.generated -= counts[1];
        }
        Ok(())
    }
}

/// The path that one thread finds if it expands only these states. Its work is added to the run's.
pub fn search_within(run: &mut Run, order: Order, states: &[Word]) -> Result<Path, Halt> {
    let mut within = Within(states.chunks_exact(run.problem.facts().width).collect());
    let (options, watch) = (run.options, run.watch);
    let mut child = run.child(options, watch).with_pruning(&mut within);
    best_first(&mut child, order)?;
    let Run { mut solutions, stats, .. } = child;
    run.stats.expanded += stats.expanded;
    run.stats.generated += stats.generated;
    run.is_recovering_path = false;
    if let Some(Solution::Path(path)) = solutions.pop() { Ok(path) } else { Err(fickle()) }
}

struct Within<'a>(HashSet<&'a [Word]>);

impl PruningMethod for Within<'_> {
    fn is_dominated(&mut self, state: &[Word], _: Cost) -> Result<bool, Halt> {
        Ok(!self.0.contains(state))
    }

    fn alters_successors(&self) -> bool {
        false
    }

    fn is_proved(&self) -> bool {
        true
    }
}
