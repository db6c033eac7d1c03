//! One member's rounds. All members get the same reports, so they take the same decisions.

use super::cells::Cells;
use super::expansion::{Goal, Report, cheaper};
use super::node_table::NodeName;
use super::shard::Shard;
use super::{Plan, Trial};
use crate::limits::{Halt, Limit};
use crate::search::distributed::{Chunk, Class, Front, Lifetime, Member, Serial, Survey};
use crate::search::{Cost, Progress, SharedScheduler, Stats, Successors, Word};

/// The words before the state in a record. A node that is dealt has its serial, its name, g and h. A successor has its
/// number in the round, its parent's name, its own g and its parent's f.
pub const HEADER: usize = 4;

/// What is reported of a search, however it ends.
#[derive(Default)]
pub struct Summary {
    pub stats: Stats,
    pub floor: Cost,
    pub has_met_goal: bool,
    pub has_met_dead_end: bool,
    pub scheduler: Option<SharedScheduler>,
}

/// Only the leader gets the states.
pub enum Ending {
    /// The states from a goal back to the start, which is left out.
    Path(Vec<Word>),
    /// The states among which one thread finds its path.
    Subgraph(Vec<Word>),
    Exhausted,
    Obstacle(Obstacle),
}

/// Why an exact search has given up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Inconsistency,
    /// A range of f holds much of the search, which one thread may cross in a few steps.
    Plateau,
    /// There are too many ties, reopened nodes or rounds.
    Overhead,
}

pub struct Part<'b> {
    pub plan: Plan,
    pub summary: &'b mut Summary,
    pub shard: Shard,
    pub chunk: Chunk,
    pub moves: Successors,
    /// During a sweep, the horizon before.
    pub swept: Option<Cost>,
    /// The least f of the successors that have not been sent.
    withheld: Cost,
    /// The serial of the next successor.
    made: Serial,
    rounds: u64,
    /// The cell of the last round, and how many nodes had been expanded before that cell.
    cell: Option<(Class, u64)>,
    goal: Option<Goal>,
    /// Whether a chunk has been cut short.
    is_cut: bool,
    halt: Option<Halt>,
}

impl<'b> Part<'b> {
    pub fn new(plan: Plan, member: &Member, summary: &'b mut Summary) -> Self {
        Self {
            plan,
            summary,
            shard: Shard::new(plan, member.width),
            chunk: Chunk::default(),
            moves: Successors::new(member.width),
            swept: None,
            withheld: Cost::INFINITY,
            made: 0,
            rounds: 0,
            cell: None,
            goal: None,
            is_cut: false,
            halt: None,
        }
    }

    /// The leader has the start.
    pub fn run(mut self, member: &mut Member, start: Option<&[Word]>) -> Result<Ending, Halt> {
        member.clear_mail();
        if let Some(start) = start {
            let owner = member.owner_of(start);
            member.post(owner, [0, NodeName::NONE.0, 0, 0], start);
        }
        self.take_successors(member, &Report { sent: start.is_some().into(), ..Report::EMPTY })?;
        loop {
            let Survey { class, splitters, totals } = self.survey(member)?;
            if let Some(obstacle) = self.obstacle(totals, member.members()) {
                return Ok(Ending::Obstacle(obstacle));
            }
            let is_needed = |cell: &Class| self.goal.is_none_or(|goal| *cell <= self.plan.cells.of(goal.g, 0.0));
            let withheld = self.withheld.is_finite().then(|| self.plan.cells.of(self.withheld, Cost::NEG_INFINITY));
            match (class, withheld.filter(is_needed)) {
                _ if self.is_cut => return self.finish(member),
                (Some(cell), _) if self.swept.is_some() => self.play_round(member, cell, &splitters)?,
                (None, _) if self.swept.is_some() => self.swept = None,
                (_, Some(withheld)) if class.is_none_or(|cell| withheld <= cell) => self.begin_sweep(),
                (Some(cell), _) if is_needed(&cell) => {
                    self.enter(cell)?;
                    self.play_round(member, cell, &splitters)?;
                }
                _ => return self.finish(member),
            }
        }
    }

    fn play_round(&mut self, member: &mut Member, cell: Class, splitters: &[Serial]) -> Result<(), Halt> {
        self.rounds += 1;
        self.shard.nodes.expect(member.even_share(self.summary.stats.stored as usize, HEADER), member.watch)?;
        member.clear_mail();
        match self.swept {
            Some(_) => self.shard.post_again(member, cell, splitters),
            None => self.shard.post(member, cell, splitters),
        }
        member.deal(HEADER, Lifetime::Round, &mut self.chunk)?;
        let mut report = Report::EMPTY;
        self.halt = self.expand(member, &mut report).err();
        report.is_cut |= self.halt.is_some();
        self.take_successors(member, &report)
    }

    fn begin_sweep(&mut self) {
        let nearest = std::mem::replace(&mut self.withheld, Cost::INFINITY);
        self.swept = self.plan.horizon.map(|horizon| horizon.f);
        self.plan.horizon = self.plan.horizon.map(|horizon| horizon.next(nearest, self.summary.stats.expanded));
        self.shard.begin_sweep();
    }

    fn finish(mut self, member: &mut Member) -> Result<Ending, Halt> {
        match (self.halt.take(), self.goal) {
            (Some(halt), _) => Err(halt),
            (None, Some(goal)) => self.recover(member, goal),
            // If another member has halted, its next message says so.
            (None, None) => Ok(Ending::Exhausted),
        }
    }

    fn survey(&mut self, member: &mut Member) -> Result<Survey<5>, Halt> {
        let Shard { nodes, ties, inconsistencies, reopened, dead_ends, .. } = &self.shard;
        let waiting = if self.swept.is_some() { &self.shard.unswept } else { &self.shard.open };
        let front = waiting.least().map(|(class, entries)| Front {
            class,
            waiting: entries.len(),
            serial_at: |position: usize| entries[position].serial,
            chunk_size: self.swept.map_or_else(|| self.chunk_size(class, member.members()), |_| self.plan.chunk_size),
        });
        let counts = [nodes.len() as u64, *dead_ends, *inconsistencies, ties.len() as u64, *reopened];
        let survey = member.survey(front, self.made, counts)?;
        self.summary.stats.stored = survey.totals[0];
        self.summary.has_met_dead_end = survey.totals[1] > 0;
        Ok(survey)
    }

    /// On the way down to the goal, most of a round may be expanded in vain at each step. That must stay a small share.
    fn chunk_size(&self, cell: Class, members: usize) -> usize {
        const SHARE: u64 = 8;
        let steps = self.plan.move_cost.map_or(32.0, |cost| Cells::estimate(cell) / cost) as u64;
        let round = self.summary.stats.expanded.max(Trial::EXPANSIONS) / SHARE / steps.max(1);
        (round as usize / members).clamp(8, self.plan.chunk_size)
    }

    fn obstacle(&self, [stored, _, inconsistencies, ties, reopened]: [u64; 5], members: usize) -> Option<Obstacle> {
        const FEW: u64 = 1 << 12;
        let expanded = self.summary.stats.expanded;
        let in_cell = self.cell.map_or(0, |(_, before)| expanded - before);
        let least_round = 48 + 2 * members as u64;
        match self.plan {
            Plan { is_exact: false, .. } => None,
            _ if inconsistencies > 0 => Some(Obstacle::Inconsistency),
            Plan { cells: Cells::Ranges(_), .. } if in_cell > Trial::EXPANSIONS + expanded / 4 => {
                Some(Obstacle::Plateau)
            }
            _ if ties > FEW + stored / 2 || reopened > FEW + expanded / 4 => Some(Obstacle::Overhead),
            Plan { must_gain: true, .. } if self.rounds > FEW + expanded / least_round => Some(Obstacle::Overhead),
            _ => None,
        }
    }

    /// Notes that the search has come to a cell, and lets the scheduler have its turn.
    fn enter(&mut self, cell: Class) -> Result<(), Limit> {
        let Stats { expanded, generated, stored, .. } = self.summary.stats;
        self.cell = self.cell.filter(|&(last, _)| last == cell).or(Some((cell, expanded)));
        self.summary.floor = self.summary.floor.max(self.plan.cells.floor(cell));
        if let Some(scheduler) = self.summary.scheduler.as_ref().filter(|_| expanded > Trial::EXPANSIONS) {
            let progress = Progress { expanded, generated, stored: stored as usize, bound: self.summary.floor };
            scheduler.borrow_mut().pause(progress)?;
        }
        Ok(())
    }

    /// Takes the members' successors in order, as far as the first chunk that was cut short.
    fn take_successors(&mut self, member: &mut Member, own: &Report) -> Result<(), Halt> {
        let note = own.note();
        let notes = member.exchange_states(HEADER, Lifetime::Search, |_| note.clone())?;
        for (from, report) in notes.iter().map(Report::read).enumerate() {
            self.summary.stats.expanded += report.expanded;
            self.summary.stats.generated += report.generated;
            self.goal = cheaper(self.goal, report.goal);
            self.withheld = self.withheld.min(report.withheld);
            self.shard.add(member, from, self.made)?;
            self.made += report.sent;
            if report.is_cut {
                self.is_cut = true;
                self.halt.take_if(|_| from != member.own());
                // A goal in a range is not proved to be the cheapest until the range is done.
                self.goal.take_if(|_| self.plan.cells != Cells::Single);
                break;
            }
        }
        Ok(())
    }
}
