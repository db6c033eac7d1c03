//! The rest of a large breadth-first search, divided among threads or ranks. The leader keeps its counts and layers.

mod path;
mod report;
mod router;
mod serials;
mod shard;

use serde::{Deserialize, Serialize};
use smallvec::smallvec;

use super::batch::{Batch, BatchSettings};
use super::{AtGoal, BreadthFirstSearch, Counts, EarlyGoalTest};
use crate::limits::Halt;
use crate::search::distributed::{Chunk, Job, LEADER, Lifetime, Member, Serial, Team, chunk_size};
use crate::search::store::ReachedSet;
use crate::search::{Run, Successors, Word};
use report::{Ending, Report};
use router::Router;
use shard::Shard;

/// How far the search had come, at the end of a layer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Plan {
    at_goal: AtGoal,
    early_test: EarlyGoalTest,
    allowed: Option<u64>,
    counts: Counts,
    /// That of the next layer.
    depth: usize,
    next: usize,
    stored: usize,
    /// The depth at which it was divided, if it must be quicker than one thread.
    gains_from: Option<usize>,
}

/// One member's part of the search.
struct Part<'s> {
    plan: Plan,
    /// Only the leader has it.
    search: Option<&'s mut BreadthFirstSearch>,
    shard: Shard,
    router: Router,
    chunk: Chunk,
    batch: Batch,
    /// The serials of the states of this layer that have not been dealt.
    waiting: std::ops::Range<Serial>,
    /// The serial of the next successor.
    made: Serial,
    /// The positions of this layer in the queue.
    layer: std::ops::Range<usize>,
    /// What cut this member's chunk short. It counts only if nothing cut an earlier chunk short.
    halt: Option<Halt>,
}

impl BreadthFirstSearch {
    pub(super) fn run_divided(
        &mut self,
        run: &mut Run,
        mut team: Team,
        reached: ReachedSet,
    ) -> Result<Option<Vec<Word>>, Halt> {
        let Self { at_goal, early_test, counts, next, stored, .. } = *self;
        let depth = self.layers.len();
        let gains_from = run.ranks().is_none().then_some(depth);
        let plan = Plan { at_goal, early_test, allowed: run.nodes_left(), counts, depth, next, stored, gains_from };
        team.work(run, Job::BreadthFirst(plan), |member| {
            Part::new(plan, Some(self), member)?.run(member, Some(reached))
        })
    }
}

impl Plan {
    pub fn follow(self, member: &mut Member) -> Result<(), Halt> {
        Part::new(self, None, member)?.run(member, None).map(drop)
    }

    /// Each layer costs some exchanges, however few states it has.
    fn is_too_narrow(&self) -> bool {
        const FEW_LAYERS: usize = 1 << 10;
        const LEAST_MEAN_WIDTH: usize = 1 << 9;
        self.gains_from.is_some_and(|first| self.depth > first + FEW_LAYERS + self.next / LEAST_MEAN_WIDTH)
    }
}

impl<'s> Part<'s> {
    fn new(plan: Plan, search: Option<&'s mut BreadthFirstSearch>, member: &Member) -> Result<Self, Halt> {
        Ok(Self {
            plan: Plan { depth: plan.depth - 1, ..plan },
            search,
            shard: Shard::new(member),
            router: Router::new(member)?,
            chunk: Chunk::default(),
            batch: Batch::new(member.width),
            waiting: plan.next as Serial..plan.next as Serial,
            made: 0,
            layer: plan.next..plan.next,
            halt: None,
        })
    }

    fn run(mut self, member: &mut Member, reached: Option<ReachedSet>) -> Result<Option<Vec<Word>>, Halt> {
        self.hand_over(member, reached)?;
        let mut ending = None;
        loop {
            let is_new_layer = self.waiting.is_empty();
            if is_new_layer {
                self.waiting.end = self.made;
            }
            let splitters = self.survey(member)?;
            match ending {
                Some(Ending::Goal(serial)) => return self.states_back_from(member, serial).map(Some),
                Some(Ending::Halt) => return self.halt.map_or(Ok(None), Err),
                None if is_new_layer && self.plan.stored == self.layer.end => return Ok(None),
                None if is_new_layer && self.plan.is_too_narrow() => {
                    self.search.iter_mut().for_each(|search| search.abandoned_at = Some(self.plan.next));
                    return Ok(None);
                }
                None if is_new_layer => self.begin_layer(member)?,
                None => {}
            }
            self.deal(member, &splitters)?;
            let report = self.expand(member);
            ending = self.take_successors(member, &report, &splitters)?;
        }
    }

    /// The leader sends the states so far to their owners. Their serials are their positions.
    fn hand_over(&mut self, member: &mut Member, reached: Option<ReachedSet>) -> Result<(), Halt> {
        let step = chunk_size(1, 0, member.width);
        for first in (0..self.plan.stored).step_by(step) {
            member.watch.poll()?;
            self.router.begin_round(member);
            if let Some(reached) = &reached {
                let Batch { states, moves, .. } = &mut self.batch;
                reached.read(first..self.plan.stored.min(first + step), member.width, states);
                moves.clear();
                states.chunks_exact(member.width).for_each(|state| moves.push(0.0, state));
                self.router.route(member, moves);
            }
            member.exchange_states(Successors::HEADER, Lifetime::Search, |_| smallvec![])?;
            self.shard.add(member, LEADER, first as Serial, &self.router)?;
        }
        self.made = self.plan.stored as Serial;
        Ok(())
    }

    fn survey(&mut self, member: &mut Member) -> Result<Vec<Serial>, Halt> {
        let chunk_size = chunk_size(self.plan.next as u64, self.made, Successors::HEADER + member.width);
        let front = self.shard.front(self.waiting.clone(), chunk_size);
        let survey = member.survey(front, self.waiting.end, [self.shard.reached.len() as u64])?;
        self.plan.stored = survey.totals[0] as usize;
        self.search.iter_mut().for_each(|search| search.stored = self.plan.stored);
        Ok(survey.splitters)
    }

    fn begin_layer(&mut self, member: &Member) -> Result<(), Halt> {
        let before = self.layer.len();
        self.layer = self.layer.end..self.plan.stored;
        if self.plan.at_goal == AtGoal::StopAtParent
            && self.plan.early_test.for_layer(before, self.layer.len()) == EarlyGoalTest::Never
        {
            self.plan.at_goal = AtGoal::Stop;
            self.search.iter_mut().for_each(|search| search.at_goal = AtGoal::Stop);
        }
        self.plan.depth += 1;
        self.search.iter_mut().for_each(|search| search.begin_layer(self.layer.len() as u64));
        Ok(self.shard.reached.compact_for(self.plan.stored / member.members(), member.watch)?)
    }

    fn deal(&mut self, member: &mut Member, splitters: &[Serial]) -> Result<(), Halt> {
        self.shard.reached.expect(member.even_share(self.plan.stored, Successors::HEADER))?;
        let mut start = self.waiting.start;
        for (to, &end) in splitters.iter().enumerate() {
            self.shard.post(member, to, std::mem::replace(&mut start, end)..end);
        }
        member.deal(Shard::HEADER, Lifetime::Round, &mut self.chunk)
    }

    /// Expands the chunk, and posts its successors.
    fn expand(&mut self, member: &mut Member) -> Report {
        let Plan { at_goal, allowed, counts, depth, next, .. } = self.plan;
        let settings = BatchSettings { at_goal, allowed, depth, watch: member.watch }.after(&counts);
        let stride = Shard::HEADER + member.width;
        let first = next + self.chunk.before as usize;
        let end = first + self.chunk.records.len() / stride;
        let size = Batch::size(&counts, member.width);
        let batch = &mut self.batch;
        let mut report = Report { dealt: end - first, ..Report::default() };
        let mut position = first;
        self.router.begin_round(member);
        while position < end && report.ending.is_none() {
            batch.first = position;
            position = end.min(position + size).min(Batch::next_pause(position));
            let records = &self.chunk.records[(batch.first - first) * stride..(position - first) * stride];
            Shard::unpack(records, member.width, &mut batch.states);
            batch.expand(&mut member.generator, settings);
            self.router.route(member, &mut batch.moves);
            report.counts.include(&batch.counts);
            match std::mem::replace(&mut batch.ending, Ok(None)) {
                Ok(Some(goal)) => report.ending = Some(Ending::Goal(self.chunk.records[(goal - first) * stride])),
                Ok(None) if Batch::is_pause(position) => report.note_pause(position),
                Ok(None) => {}
                Err(halt) => (report.ending, self.halt) = (Some(Ending::Halt), Some(halt)),
            }
        }
        Report { sent: self.router.sent, ..report }
    }

    /// Takes the members' successors in order, as far as the first chunk that was cut short.
    fn take_successors(
        &mut self,
        member: &mut Member,
        own: &Report,
        splitters: &[Serial],
    ) -> Result<Option<Ending>, Halt> {
        let note = own.note();
        let notes = member.exchange_states(Successors::HEADER, Lifetime::Search, |_| note.clone())?;
        let mut pauses = Vec::new();
        let mut ending = None;
        for (from, report) in notes.iter().map(Report::read).enumerate() {
            let first = std::mem::replace(&mut self.waiting.start, splitters[from]);
            let Counts { expanded, moves, .. } = self.plan.counts;
            self.plan.counts.include(&report.counts);
            self.plan.next += report.dealt;
            if let Some(search) = &mut self.search {
                search.begin_run(first as usize, self.made as usize);
                search.counts = self.plan.counts;
                pauses.extend(
                    report.pauses.iter().map(|&[at, more, moved]| (at as usize, expanded + more, moves + moved)),
                );
            }
            self.shard.add(member, from, self.made, &self.router)?;
            self.made += report.sent;
            if report.ending.is_some() {
                self.halt.take_if(|_| from != member.own());
                ending = report.ending;
                break;
            }
        }
        self.pause_at(pauses).map(|()| ending)
    }

    /// If the scheduler ends the search, the counts are those of that pause, as on one thread.
    fn pause_at(&mut self, pauses: Vec<(usize, u64, u64)>) -> Result<(), Halt> {
        let Some(search) = &mut self.search else { return Ok(()) };
        for (position, expanded, moves) in pauses {
            let paused = search.pause(expanded, moves, position - self.layer.start, self.layer.end);
            paused.inspect_err(|_| search.counts = Counts { expanded, moves, ..search.counts })?;
        }
        Ok(())
    }
}
