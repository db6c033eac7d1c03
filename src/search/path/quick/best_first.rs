//! A* and uniform-cost search, with a dozen bytes beside each state.
//!
//! Where most successors are never taken, as in the large puzzles, a successor is not even stored until its bucket
//! comes up; the move is then made again.

use super::agenda::{Agenda, Entry};
use super::bucket::Deferred;
use super::nodes::{Dense, Hashed, NO_PARENT, Node, Nodes};
use crate::limits::{Halt, Limit};
use crate::search::path::bound::Bound;
use crate::search::path::plain::Order;
use crate::search::path::replay::{Parallel, path_through};
use crate::search::store::{Ranking, StateId, StateTable, prefetch, words};
use crate::search::{Cost, Costs, Run, State, Successor, Successors};

pub fn best_first(run: &mut Run, order: Order) -> Result<Bound, Halt> {
    let facts = run.problem.facts();
    let order = if facts.has_heuristic { order } else { Order::Cost };
    let mut dense_states = Ranking::new(facts).filter(Ranking::is_identity).map(|ranking| ranking.size);
    let before = run.stats.clone();
    loop {
        let table = StateTable::for_problem(run.problem.facts(), run.watch);
        let nodes = Hashed { table, nodes: Vec::new(), most: dense_states.map_or(usize::MAX, Dense::worth) };
        let ending = match run.problem.facts().width {
            1 => BestFirst::<_, 1>::search(run, order, nodes),
            2 => BestFirst::<_, 2>::search(run, order, nodes),
            _ => BestFirst::<_, 0>::search(run, order, nodes),
        };
        if let Some(bound) = ending? {
            return Ok(bound);
        }
        run.stats = before.clone();
        if let Some(Ok(nodes)) = dense_states.take().map(|states| Dense::new(states, run.watch))
            && let Some(bound) = BestFirst::<_, 1>::search(run, order, nodes)?
        {
            return Ok(bound);
        }
        run.stats = before.clone();
    }
}

/// How much is done for a successor when it is generated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// It is estimated and looked up.
    Eager,
    /// Most are repeats, so it is looked up, and estimated only if it is kept.
    Sifting,
    /// Most are never taken, so it is estimated, and looked up only when its bucket comes up.
    Deferring,
    /// As `Eager`, after deferring did not pay.
    Relapsed,
}

/// A `WIDTH` of 0 stands for any.
struct BestFirst<N, const WIDTH: usize> {
    order: Order,
    nodes: N,
    agenda: Agenda,
    pace: Pace,
    /// How many deferred moves have been made again.
    redone: u64,
    urgent: Vec<usize>,
    /// The greatest f taken so far.
    floor: Cost,
    bound: Bound,
}

impl<N: Nodes, const WIDTH: usize> BestFirst<N, WIDTH> {
    /// None, if the nodes turn out to be unfit for it.
    fn search(run: &mut Run, order: Order, nodes: N) -> Result<Option<Bound>, Halt> {
        let mut search = Self {
            order,
            nodes,
            agenda: Agenda::default(),
            pace: Pace::Eager,
            redone: 0,
            urgent: Vec::new(),
            floor: 0.0,
            bound: Bound::NONE,
        };
        let goal = search.first_goal(run);
        run.stats.stored = run.stats.stored.max(search.nodes.len() as u64);
        run.bound = order.floor(search.floor);
        let mut bound = search.bound;
        match goal? {
            None if search.nodes.is_unfit() => return Ok(None),
            None => {}
            Some(goal) => {
                let (start, states) = search.into_states(goal);
                let path = path_through(run, start, states, Parallel::Cheapest)?;
                bound.improve(run, path);
            }
        }
        Ok(Some(bound))
    }

    fn first_goal(&mut self, run: &mut Run) -> Result<Option<StateId>, Halt> {
        let start = run.start()?;
        let (width, is_informed) = (if WIDTH == 0 { start.len() } else { WIDTH }, self.order.is_informed());
        if let Some(id) = self.nodes.relax(&start, NO_PARENT, 0.0)? {
            self.offer(id, 0.0, if is_informed { run.problem.estimate(&start)? } else { 0.0 });
        }
        let (mut moves, mut expanded, before) = (Successors::new(width), 0u64, run.stats.generated);
        while !self.nodes.is_unfit()
            && let Some(entry @ Entry { id, .. }) = self.take(run, &mut moves)?
        {
            if entry.f() > self.floor {
                self.floor = entry.f();
            }
            {
                let state = self.nodes.state(id);
                if run.problem.is_goal(state.as_ref())? {
                    return Ok(Some(id));
                }
                run.count_expansion()?;
                moves.clear();
                match is_informed && self.pace != Pace::Sifting {
                    true => run.problem.estimated_successors(state.as_ref(), entry.h(), &mut moves)?,
                    false => run.problem.successors(state.as_ref(), &mut moves)?,
                }
            }
            run.stats.generated += moves.iter_of(width).len() as u64;
            match self.pace {
                Pace::Sifting => self.sift_successors(run, id, &moves, width)?,
                Pace::Eager => self.add_successors(id, &moves, width)?,
                Pace::Deferring | Pace::Relapsed => self.defer_successors(id, &moves, width)?,
            }
            expanded += 1;
            if expanded & (expanded - 1) == 0 {
                self.adapt(run, expanded, run.stats.generated - before);
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn take(&mut self, run: &mut Run, moves: &mut Successors) -> Result<Option<Entry>, Halt> {
        loop {
            let Some(entry) = self.agenda.pop() else {
                let Some(deferred) = self.agenda.advance() else { return Ok(None) };
                if !deferred.is_empty() {
                    self.redo(run, &deferred, moves)?;
                }
                self.agenda.sort();
                continue;
            };
            // A node that a cheaper path has moved forward has been closed by the time its old entry comes up.
            if self.nodes.close(entry.id) {
                if let (Some(Hashed { table, nodes, .. }), Some(soon)) = (self.nodes.large(), self.agenda.peek(3)) {
                    prefetch(&table.get(soon)[0]);
                    prefetch(&table.get(nodes[soon.index()].parent)[0]);
                }
                return Ok(Some(entry));
            }
        }
    }

    #[inline(always)]
    fn sift_successors(&mut self, run: &mut Run, id: StateId, moves: &Successors, width: usize) -> Result<(), Halt> {
        let Node { g, .. } = self.nodes.node(id);
        self.nodes.large().inspect(|nodes| nodes.prefetch(moves.iter_of(width)));
        for Successor { cost, state, .. } in moves.iter_of(width) {
            if let Some(child) = self.nodes.relax(state, id, g + cost)? {
                self.offer(child, g + cost, run.problem.estimate(state)?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_successors(&mut self, id: StateId, moves: &Successors, width: usize) -> Result<(), Limit> {
        let Node { g, .. } = self.nodes.node(id);
        self.nodes.large().inspect(|nodes| nodes.prefetch(moves.iter_of(width)));
        moves.iter_of(width).try_for_each(|successor| self.add(id, g, successor))
    }

    /// The look-ups that cannot be put off come last, so that the rest is done while they wait for memory.
    #[inline(always)]
    fn defer_successors(&mut self, id: StateId, moves: &Successors, width: usize) -> Result<(), Limit> {
        let (Node { g, parent, .. }, is_willing) = (self.nodes.node(id), self.pace == Pace::Deferring);
        let Some(Hashed { table, .. }) = self.nodes.large() else { return self.add_successors(id, moves, width) };
        self.urgent.clear();
        for (choice, Successor { cost, measure: h, state }) in moves.iter_of(width).enumerate() {
            let f = self.order.measure(g + cost, h);
            if !words::same(state, table.get(parent)) && !self.agenda.defer((id, choice as u32), f, h, is_willing) {
                table.prefetch(state);
                self.urgent.push(choice);
            }
        }
        (0..self.urgent.len()).try_for_each(|index| self.add(id, g, moves.get(self.urgent[index])))
    }

    #[inline(always)]
    fn add(&mut self, parent: StateId, g: Cost, Successor { cost, measure, state }: Successor) -> Result<(), Limit> {
        if let Some(child) = self.nodes.relax(state, parent, g + cost)? {
            self.offer(child, g + cost, measure);
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, id: StateId, g: Cost, h: Cost) {
        match h {
            Cost::INFINITY => self.bound.met_dead_end = true,
            _ => self.agenda.push(id, self.order.measure(g, h), h),
        }
    }

    /// Makes deferred moves again, some at a time so that their look-ups overlap.
    fn redo(&mut self, run: &mut Run, deferred: &Deferred, moves: &mut Successors) -> Result<(), Halt> {
        const TOGETHER: usize = 32;
        let (mut deferred, mut group, level) = (deferred.iter(), Vec::new(), self.agenda.level());
        while let Some(Hashed { table, nodes, .. }) = self.nodes.large() {
            run.watch.poll()?;
            group.extend(deferred.by_ref().take(TOGETHER));
            if group.is_empty() {
                break;
            }
            for &(parent, _) in &group {
                prefetch(&table.get(parent)[0]);
                prefetch(&nodes[parent.index()]);
            }
            moves.clear();
            for (parent, choice) in &mut group {
                *choice += moves.len() as u32;
                run.problem.successors(table.get(*parent), moves)?;
                table.prefetch(moves.get(*choice as usize).state);
            }
            self.redone += group.len() as u64;
            for (parent, index) in group.drain(..) {
                let successor = moves.get(index as usize);
                let g = self.nodes.node(parent).g + successor.cost;
                if let Some(id) = self.nodes.relax(successor.state, parent, g)? {
                    let h = level.map_or_else(|| run.problem.estimate(successor.state), |f| Ok(f - g))?;
                    self.agenda.push_current(id, self.order.measure(g, h), h);
                }
            }
        }
        Ok(())
    }

    /// Chooses the ways that suit the search, from how it has gone so far.
    #[cold]
    fn adapt(&mut self, run: &Run, expanded: u64, generated: u64) {
        let facts = run.problem.facts();
        let whole_costs = match facts.costs {
            Costs::Constant(cost) => cost.fract() == 0.0,
            costs => costs == Costs::Whole,
        };
        self.agenda.calibrate(
            whole_costs && (self.order == Order::Cost || self.order == Order::TOTAL && facts.whole_measures),
        );
        let stored = self.nodes.len() as u64;
        self.pace = match self.pace {
            _ if !self.order.is_informed() => Pace::Eager,
            // Each move that is made again lists all its siblings, so that must stay rare.
            Pace::Deferring if self.redone < 2 * expanded => Pace::Deferring,
            Pace::Deferring | Pace::Relapsed => Pace::Relapsed,
            _ if self.nodes.large().is_some() && 2 * stored > 3 * expanded => Pace::Deferring,
            _ if 5 * stored < 2 * generated => Pace::Sifting,
            _ => Pace::Eager,
        };
    }

    /// The start, and the states after it.
    fn into_states(self, mut id: StateId) -> (State, Vec<State>) {
        let mut states = Vec::new();
        loop {
            let (parent, state) = (self.nodes.node(id).parent, self.nodes.state(id).as_ref().into());
            if parent == NO_PARENT {
                states.reverse();
                return (state, states);
            }
            states.push(state);
            id = parent;
        }
    }
}
