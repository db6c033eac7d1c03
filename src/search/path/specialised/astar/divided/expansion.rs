//! Expands a member's chunk, and tells the others what came of it.

use smallvec::smallvec;

use super::cells::Cells;
use super::node_table::NodeName;
use super::rounds::{HEADER, Part};
use super::shard::Shard;
use crate::limits::{Halt, Limit};
use crate::search::distributed::{Member, Note};
use crate::search::{Cost, Successor, is_cheaper};

#[derive(Clone, Copy)]
pub struct Goal {
    pub g: Cost,
    pub name: NodeName,
}

pub struct Report {
    pub sent: u64,
    pub expanded: u64,
    pub generated: u64,
    pub goal: Option<Goal>,
    /// The least f that was beyond the horizon.
    pub withheld: Cost,
    pub is_cut: bool,
}

impl Part<'_> {
    /// Posts the successors of the chunk. A sweep leaves out those that have been sent before.
    pub fn expand(&mut self, member: &mut Member, report: &mut Report) -> Result<(), Halt> {
        let allowed = self.plan.allowed.filter(|_| self.swept.is_none()).unwrap_or(u64::MAX);
        let allowed = allowed.saturating_sub(self.summary.stats.expanded + self.chunk.before);
        let horizon = self.plan.horizon.map(|horizon| horizon.f);
        let swept = self.swept.unwrap_or(Cost::NEG_INFINITY);
        member.clear_mail();
        for (index, record) in (0..).zip(self.chunk.records.chunks_exact(HEADER + member.width)) {
            let (&[_, name, g, h], state) = record.split_first_chunk().expect("a record has a header");
            let [g, h] = [g, h].map(Cost::from_bits);
            if member.generator.problem.is_goal(state)? {
                self.shard.inconsistencies += u64::from(h != 0.0);
                report.goal = cheaper(report.goal, Some(Goal { g, name: NodeName::within(name) }));
                report.is_cut = self.plan.cells == Cells::Single;
                if report.is_cut { break } else { continue }
            }
            if index >= allowed {
                return Err(Limit::Nodes.into());
            }
            member.watch.poll()?;
            self.moves.clear();
            member.generator.append(state, horizon.map(|_| h), &mut self.moves)?;
            let own_f = self.plan.f(g, h).to_bits();
            let mut generated = 0;
            for Successor { cost, measure, state } in self.moves.iter() {
                generated += 1;
                if let Some(horizon) = horizon {
                    let f = self.plan.f(g + cost, measure);
                    self.shard.dead_ends += u64::from(measure == Cost::INFINITY);
                    let withheld = if f > horizon { f } else { Cost::INFINITY };
                    report.withheld = if withheld < report.withheld { withheld } else { report.withheld };
                    if (f <= swept) | (f > horizon) {
                        continue;
                    }
                }
                let owner = member.owner_of(state);
                member.post(owner, [report.sent, name, (g + cost).to_bits(), own_f], state);
                report.sent += 1;
            }
            if name & Shard::AGAIN == 0 {
                report.expanded += 1;
                report.generated += generated;
            }
        }
        Ok(())
    }
}

impl Report {
    pub const EMPTY: Self =
        Self { sent: 0, expanded: 0, generated: 0, goal: None, withheld: Cost::INFINITY, is_cut: false };

    pub fn note(&self) -> Note {
        let [g, name] = self.goal.map_or([0, NodeName::NONE.0], |goal| [goal.g.to_bits(), goal.name.0]);
        smallvec![self.sent, self.expanded, self.generated, g, name, self.withheld.to_bits(), self.is_cut.into()]
    }

    pub fn read(note: &Note) -> Self {
        let [sent, expanded, generated, g, name, withheld, is_cut] = note[..] else {
            unreachable!("the note is a report")
        };
        let goal = Some(Goal { g: Cost::from_bits(g), name: NodeName(name) }).filter(|it| it.name != NodeName::NONE);
        Self { sent, expanded, generated, goal, withheld: Cost::from_bits(withheld), is_cut: is_cut != 0 }
    }
}

pub fn cheaper(first: Option<Goal>, second: Option<Goal>) -> Option<Goal> {
    first.into_iter().chain(second).reduce(|first, second| if is_cheaper(second.g, first.g) { second } else { first })
}
