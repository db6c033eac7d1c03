//! A* and uniform-cost search, with a dozen bytes beside each state.
//!
//! Where most successors are new and many are never taken, as in the large puzzles, a successor is not even stored
//! until its bucket comes up; the move is then made again.

use super::agenda::{Agenda, Bucket, Entry, Next, Scale};
use crate::limits::{Halt, Limit};
use crate::search::path::bound::Bound;
use crate::search::path::plain::Order;
use crate::search::path::replay::{Parallel, path_through};
use crate::search::store::{Interned, StateId, StateTable, prefetch, words};
use crate::search::{Cost, Costs, Run, Successors, Word, is_cheaper};

pub fn best_first(run: &mut Run, order: Order) -> Result<Bound, Halt> {
    let mut search = BestFirst::new(run, order);
    let goal = match run.problem.facts().width {
        1 => search.run::<1>(run),
        2 => search.run::<2>(run),
        _ => search.run::<0>(run),
    };
    run.stats.stored = run.stats.stored.max(search.table.len() as u64);
    run.bound = order.floor(search.floor);
    let mut bound = Bound { met_dead_end: search.met_dead_end, ..Bound::NONE };
    if let Some(goal) = goal? {
        let parent = |&id: &StateId| (id != START).then(|| search.nodes[id.index()].parent);
        let mut states: Vec<_> =
            std::iter::successors(Some(goal), parent).map(|id| search.table.get(id).into()).collect();
        drop(search);
        states.reverse();
        let start = states.remove(0);
        let path = path_through(run, start, states, Parallel::Cheapest)?;
        bound.improve(run, path);
    }
    Ok(bound)
}

const START: StateId = StateId(0);

struct BestFirst {
    order: Order,
    /// Whether f is g + h, and a whole number.
    is_whole: bool,
    table: StateTable,
    nodes: Vec<Node>,
    /// Each node's h, unless its bucket tells that.
    estimates: Vec<Cost>,
    agenda: Agenda,
    defers: bool,
    /// The greatest f taken so far.
    floor: Cost,
    met_dead_end: bool,
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Node {
    g: Cost,
    parent: StateId,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    InBucket,
    Ordered,
    /// It never changes again, so its children can rely on it. A cheaper path to its state makes a new node.
    Closed,
}

impl BestFirst {
    fn new(run: &Run, order: Order) -> Self {
        let facts = run.problem.facts();
        let order = if facts.has_heuristic { order } else { Order::Cost };
        let whole_costs = match facts.costs {
            Costs::Constant(cost) => cost.fract() == 0.0,
            costs => costs == Costs::Whole,
        };
        Self {
            order,
            is_whole: whole_costs && (order == Order::Cost || order == Order::TOTAL && facts.whole_measures),
            table: StateTable::for_problem(facts, run.watch),
            nodes: Vec::new(),
            estimates: Vec::new(),
            agenda: Agenda::default(),
            defers: false,
            floor: 0.0,
            met_dead_end: false,
        }
    }

    /// A `WIDTH` of 0 stands for any.
    fn run<const WIDTH: usize>(&mut self, run: &mut Run) -> Result<Option<StateId>, Halt> {
        let start = run.start()?;
        let (width, is_informed) = (if WIDTH == 0 { start.len() } else { WIDTH }, self.order.is_informed());
        let h = if is_informed { run.problem.estimate(&start)? } else { 0.0 };
        self.reach(&start, START, 0.0, h)?;
        let (mut moves, mut expanded) = (Successors::new(width), 0u64);
        while let Some(entry @ Entry { id, h, .. }) = self.take(run, &mut moves)? {
            self.floor = self.floor.max(entry.f());
            let state = self.table.get(id);
            if run.problem.is_goal(state)? {
                return Ok(Some(id));
            }
            run.count_expansion()?;
            moves.clear();
            match is_informed {
                true => run.problem.estimated_successors(state, h, &mut moves)?,
                false => run.problem.successors(state, &mut moves)?,
            }
            run.stats.generated += (moves.words.len() / (Successors::HEADER + width)) as u64;
            self.add_successors(id, &moves.words, width)?;
            expanded += 1;
            if expanded >= 64 && expanded.is_power_of_two() {
                self.adapt(expanded, run.stats.generated);
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn take(&mut self, run: &mut Run, moves: &mut Successors) -> Result<Option<Entry>, Halt> {
        loop {
            match self.agenda.next() {
                Next::Nothing => return Ok(None),
                Next::Bucket(bucket, f) => self.open(run, bucket, f, moves)?,
                Next::Node(entry) => {
                    if std::mem::replace(&mut self.nodes[entry.id.index()].stage, Stage::Closed) != Stage::Closed {
                        self.look_ahead();
                        return Ok(Some(entry));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn look_ahead(&self) {
        if let (true, Some(id)) = (self.table.is_large(), self.agenda.peek(3)) {
            prefetch(&self.table.get(id)[0]);
            prefetch(&self.table.get(self.nodes[id.index()].parent)[0]);
        }
    }

    #[inline(always)]
    fn add_successors(&mut self, id: StateId, moves: &[Word], width: usize) -> Result<(), Limit> {
        let Node { g, parent, .. } = self.nodes[id.index()];
        let moves = moves.chunks_exact(Successors::HEADER + width).map(|record| record.split_at(Successors::HEADER));
        if self.table.is_large() && !self.defers {
            moves.clone().for_each(|(_, state)| self.table.prefetch(state));
        }
        for (choice, (header, state)) in (0..).zip(moves) {
            let (g, h) = (g + Cost::from_bits(header[0]), Cost::from_bits(header[1]));
            if self.defers {
                if words::same(state, self.table.get(parent)) {
                    continue;
                }
                if let Some(bucket) = self.agenda.later_bucket(g + h, h) {
                    bucket.deferred.push((id, choice));
                    continue;
                }
            }
            self.reach(state, id, g, h)?;
        }
        Ok(())
    }

    /// Puts a state on the agenda, if it is new or reached more cheaply than before.
    #[inline(always)]
    fn reach(&mut self, state: &[Word], parent: StateId, g: Cost, h: Cost) -> Result<(), Limit> {
        if h == Cost::INFINITY {
            self.met_dead_end = true;
        } else if let Some(id) = self.relax(state, parent, g)? {
            if !matches!(self.agenda.scale, Scale::Exact { .. }) && id.index() == self.estimates.len() {
                self.estimates.push(h);
            }
            let f = self.order.measure(g, h);
            if let Some(bucket) = self.agenda.later_bucket(f, h) {
                bucket.stored.push(id);
            } else {
                self.nodes[id.index()].stage = Stage::Ordered;
                self.agenda.push(id, f, h);
            }
        }
        Ok(())
    }

    /// Records a path to a state, if it is the first or the cheapest yet, and returns its node.
    #[inline(always)]
    fn relax(&mut self, state: &[Word], parent: StateId, g: Cost) -> Result<Option<StateId>, Limit> {
        let (Interned { mut id, is_new }, node) =
            (self.table.intern(state)?, Node { g, parent, stage: Stage::InBucket });
        if !is_new {
            let known = &mut self.nodes[id.index()];
            if !is_cheaper(g, known.g) {
                return Ok(None);
            } else if known.stage != Stage::Closed {
                *known = node;
                return Ok(Some(id));
            }
            id = self.table.renumber(state)?;
        }
        self.nodes.push(node);
        Ok(Some(id))
    }

    fn open(&mut self, run: &mut Run, mut bucket: Bucket, level: Cost, moves: &mut Successors) -> Result<(), Halt> {
        self.store_deferred(run, &mut bucket, moves)?;
        let (nodes, is_exact) = (&mut self.nodes, matches!(self.agenda.scale, Scale::Exact { .. }));
        // A node that a cheaper path has moved is listed twice; the newer listing counts.
        let live = bucket.stored.iter().rev().filter_map(|&id| {
            let node @ Node { stage: Stage::InBucket, .. } = &mut nodes[id.index()] else { return None };
            node.stage = Stage::Ordered;
            let h = if is_exact { level - node.g } else { self.estimates[id.index()] };
            Some((id, self.order.measure(node.g, h), h))
        });
        self.agenda.open(bucket.stored.len(), live);
        self.agenda.recycle(bucket);
        Ok(())
    }

    /// Makes the moves again, some at a time so that their look-ups overlap.
    fn store_deferred(&mut self, run: &mut Run, bucket: &mut Bucket, moves: &mut Successors) -> Result<(), Halt> {
        const TOGETHER: usize = 32;
        for deferred in bucket.deferred.chunks(TOGETHER) {
            run.watch.poll()?;
            for &(parent, _) in deferred {
                prefetch(&self.table.get(parent)[0]);
                prefetch(&self.nodes[parent.index()]);
            }
            moves.clear();
            let mut chosen = [0; TOGETHER];
            for (&(parent, choice), chosen) in deferred.iter().zip(&mut chosen) {
                *chosen = moves.len() + choice as usize;
                run.problem.successors(self.table.get(parent), moves)?;
                self.table.prefetch(moves.get(*chosen).state);
            }
            for (&(parent, _), successor) in deferred.iter().zip(chosen.map(|index| moves.get(index))) {
                bucket.stored.extend(self.relax(
                    successor.state,
                    parent,
                    self.nodes[parent.index()].g + successor.cost,
                )?);
            }
        }
        Ok(())
    }

    /// Chooses the ways that suit the search, from how it has gone so far.
    #[cold]
    fn adapt(&mut self, expanded: u64, generated: u64) {
        self.agenda.calibrate(self.is_whole);
        let stored = self.table.len() as u64;
        // Each expansion may lead back to its parent, which deferring spots without a look-up.
        let is_mostly_new = 5 * stored > 3 * generated.saturating_sub(expanded);
        let tells_h = matches!(self.agenda.scale, Scale::Exact { h_bits: 1.. });
        self.defers |= tells_h && self.table.is_large() && is_mostly_new && 2 * stored > 3 * expanded;
    }
}
