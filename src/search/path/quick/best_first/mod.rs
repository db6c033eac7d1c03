//! A* and uniform-cost search, with a dozen bytes beside each state.
//!
//! Where most successors are never taken, as in the large puzzles, a successor is not even stored until its bucket
//! comes up; the move is then made again.

mod agenda;
mod bucket;
mod foresight;
mod nodes;
mod successors;

use crate::limits::Halt;
use crate::search::path::bound::Bound;
use crate::search::path::plain::Order;
use crate::search::path::replay::{Parallel, path_through};
use crate::search::store::{Ranking, StateId, StateTable};
use crate::search::{Cost, Problem, Run, State, Successors, Word};
use agenda::{Agenda, Entry};
use foresight::Foresight;
use nodes::{Dense, Hashed, NO_PARENT, Nodes};
use successors::Pace;

/// Begins with [`Hashed`] nodes, which cost nothing to set up. Where the states are small numbers and the search grows
/// large, it begins again with [`Dense`] ones; and if those fail it, once more with hashed ones, now to the end.
pub fn best_first(run: &mut Run, order: Order) -> Result<Bound, Halt> {
    let facts = run.problem.facts();
    let order = if facts.has_heuristic { order } else { Order::Cost };
    let mut dense_states = Ranking::new(facts).filter(Ranking::is_identity).map(|ranking| ranking.size);
    let before = run.stats.clone();
    loop {
        // The first round takes `dense_states`, so in a second the hashed nodes are never too many.
        if let Some(bound) = search_hashed(run, order, dense_states.map_or(usize::MAX, Dense::worth))? {
            return Ok(bound);
        }
        run.stats = before.clone();
        if let Some(Ok(nodes)) = dense_states.take().map(|states| Dense::new(states, run.watch))
            && let Some(bound) = BestFirst::<_, 1>::search(run, order, nodes)?
        {
            return Ok(bound);
        }
        // There was no memory for dense nodes, or a closed state was reopened.
        run.stats = before.clone();
    }
}

/// None, if it comes to `most` nodes.
fn search_hashed(run: &mut Run, order: Order, most: usize) -> Result<Option<Bound>, Halt> {
    let nodes = Hashed { table: StateTable::for_problem(run.problem.facts(), run.watch), nodes: Vec::new(), most };
    match run.problem.facts().width {
        1 => BestFirst::<_, 1>::search(run, order, nodes),
        2 => BestFirst::<_, 2>::search(run, order, nodes),
        _ => BestFirst::<_, 0>::search(run, order, nodes),
    }
}

/// A `WIDTH` of 0 stands for any.
struct BestFirst<N, const WIDTH: usize> {
    order: Order,
    /// That of h in f.
    weight: Cost,
    nodes: N,
    agenda: Agenda,
    pace: Pace,
    foresight: Foresight,
    /// How many deferred moves have been made again.
    redone: u64,
    /// The successors of the last node that could not be deferred.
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
            weight: order.measure(0.0, 1.0),
            nodes,
            agenda: Agenda::default(),
            pace: Pace::Eager,
            foresight: Foresight::new(run.problem.facts().width),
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
        self.nodes.reserve(1)?;
        if let Some(id) = self.nodes.relax(&start, NO_PARENT, 0.0) {
            self.offer(id, 0.0, if is_informed { run.problem.estimate(&start)? } else { 0.0 });
        }
        let (mut moves, mut expanded, before) = (Successors::new(width), 0u64, run.stats.generated);
        while !self.nodes.is_unfit()
            && let Some(entry @ Entry { id, .. }) = self.take(run, &mut moves, width)?
        {
            if entry.f() > self.floor {
                self.floor = entry.f();
            }
            if run.problem.is_goal(self.nodes.state(id).as_ref())? {
                return Ok(Some(id));
            }
            run.count_expansion()?;
            run.stats.generated += self.list_moves(run.problem, &entry, &mut moves, width)? as u64;
            self.admit_successors(run, id, &moves, width)?;
            expanded += 1;
            if expanded & (expanded - 1) == 0 {
                self.adapt(run, expanded, run.stats.generated - before);
            }
        }
        Ok(None)
    }

    /// Counts all the moves of a node, and leaves in `moves` at least those that may be of use.
    #[inline(always)]
    fn list_moves(
        &mut self,
        problem: &mut dyn Problem,
        entry: &Entry,
        moves: &mut Successors,
        width: usize,
    ) -> Result<usize, Halt> {
        let estimates = self.order.is_informed() && self.pace != Pace::Sifting;
        let mut list = |state: &[Word], entry: &Entry, out: &mut Successors| match estimates {
            true => problem.estimated_successors(state, entry.h(), out),
            false => problem.successors(state, out),
        };
        moves.clear();
        let recalled = self.nodes.large().and_then(|nodes| self.foresight.recall(nodes, entry.id, moves));
        if recalled.is_none() {
            list(self.nodes.state(entry.id).as_ref(), entry, moves)?;
        }
        if let Some(nodes) = self.nodes.large() {
            if recalled.is_none() && self.pace != Pace::Deferring {
                nodes.prefetch(moves.iter_of(width).map(|successor| successor.state));
            }
            if self.foresight.is_spent() {
                self.foresight.look((nodes, width, self.pace), self.agenda.coming(Foresight::NODES), list);
            }
        }
        Ok(recalled.unwrap_or(moves.iter_of(width).len()))
    }

    #[inline(always)]
    fn take(&mut self, run: &mut Run, moves: &mut Successors, width: usize) -> Result<Option<Entry>, Halt> {
        loop {
            let Some(entry) = self.agenda.pop() else {
                let Some(deferred) = self.agenda.advance() else { return Ok(None) };
                if !deferred.is_empty() {
                    self.redo(run, &deferred, moves, width)?;
                }
                self.agenda.sort(|id| !self.nodes.is_closed(id));
                continue;
            };
            // A node that a cheaper path has moved forward has been closed by the time its old entry comes up.
            if self.nodes.close(entry.id) {
                return Ok(Some(entry));
            }
        }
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
