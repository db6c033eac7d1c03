//! Complete anytime beam search (Zhang, 1998). It keeps the best few states of each depth, and twice as many in each
//! pass. Where every plan has about as many moves, as in routing and scheduling, it finds far better ones than a greedy
//! search does.

use super::engine::{Engine, Shared, Space, finite};
use crate::effort::Work;
use crate::limits::Halt;
use crate::search::derived::Lookup;
use crate::search::path::general::exact_key;
use crate::search::store::{StateId, StateRegistry};
use crate::search::{Cost, State, Successors, Word, is_cheaper};

pub struct Beam {
    space: Space,
    pass: Pass,
    moves: Successors,
    bound: Cost,
}

struct Pass {
    width: usize,
    depth: usize,
    lookup: Lookup,
    registry: StateRegistry,
    nodes: Vec<Node>,
    /// The states of this depth that are still to be expanded.
    layer: Vec<StateId>,
    candidates: Vec<Candidate>,
    /// The states of the candidates, one after another.
    words: Vec<Word>,
    /// The least estimated cost of a path that has been given up.
    dropped: Cost,
}

#[derive(Clone, Copy)]
struct Node {
    g: Cost,
    parent: Option<StateId>,
}

struct Candidate {
    node: Node,
    /// It is not rounded, and so tells more states apart.
    estimate: Cost,
    first_word: usize,
}

impl Beam {
    pub fn new(shared: &mut Shared) -> Result<Self, Halt> {
        let mut space = shared.space(false)?;
        if space.problem.is_goal(&space.start)? {
            shared.offer(Vec::new(), "any")?;
        }
        let pass = Pass::new(1, &space.start, shared)?;
        Ok(Self { moves: Successors::new(space.start.len()), space, pass, bound: 0.0 })
    }

    fn expand(&mut self, id: StateId, shared: &mut Shared) -> Result<(), Halt> {
        shared.count_expansion()?;
        let Self { space, pass, moves, .. } = self;
        moves.clear();
        space.problem.successors(pass.registry.get(id), moves)?;
        shared.stats.generated += moves.len() as u64;
        pass.lookup.rebase(pass.registry.get(id));
        moves.iter().for_each(|successor| pass.lookup.announce(successor.state));
        for (position, successor) in moves.iter().enumerate() {
            let g = finite(pass.nodes[id.index()].g + successor.cost);
            let estimate = pass.lookup.estimate_announced(position);
            if !shared.would_improve(g + estimate) {
                continue;
            }
            if estimate == 0.0 && space.problem.is_goal(successor.state)? {
                shared.offer(pass.states_to(id, successor.state), "any")?;
            } else {
                let estimate = pass.lookup.unrounded();
                pass.candidates.push(Candidate {
                    node: Node { g, parent: Some(id) },
                    estimate,
                    first_word: pass.words.len(),
                });
                pass.words.extend(successor.state);
            }
        }
        let work = space.step_work.per_state + moves.len() * (space.step_work.per_move + 80);
        Ok(shared.effort.spend(work + pass.lookup.take_work())?)
    }
}

impl Pass {
    fn new(width: usize, start: &[Word], shared: &mut Shared) -> Result<Self, Halt> {
        let mut registry = StateRegistry::new(start.len(), shared.effort.watch());
        Ok(Self {
            width,
            depth: 0,
            lookup: Lookup::new(shared.knowledge.tables.get(&mut shared.effort)?),
            layer: vec![registry.intern(start)?.id],
            registry,
            nodes: vec![Node { g: 0.0, parent: None }],
            candidates: Vec::new(),
            words: Vec::new(),
            dropped: Cost::INFINITY,
        })
    }

    /// Makes the best candidates that are new, or cheaper than before, the next layer.
    fn descend(&mut self, state_width: usize) -> Result<(), Halt> {
        // A beam that is led astray would wander for as long as it finds new states.
        let is_too_deep = self.depth > 1000 + 16 * self.width;
        // Cheap moves that achieve nothing may fill the beam, so every other pass leans towards progress.
        let weight = if self.width.ilog2().is_multiple_of(2) { 1.5 } else { 1.0 + 1e-6 };
        self.candidates.sort_unstable_by_key(|it| exact_key(it.node.g + weight * it.estimate));
        for Candidate { node, estimate, first_word } in self.candidates.drain(..) {
            if self.layer.len() == self.width || is_too_deep {
                self.dropped = self.dropped.min(node.g + estimate);
                continue;
            }
            let id = self.registry.intern(&self.words[first_word..][..state_width])?.id;
            match self.nodes.get_mut(id.index()) {
                None => self.nodes.push(node),
                Some(known) if is_cheaper(node.g, known.g) => *known = node,
                Some(_) => continue,
            }
            self.layer.push(id);
        }
        self.words.clear();
        self.depth += 1;
        Ok(())
    }

    /// The states after the start on the way through a node to a goal.
    fn states_to(&self, last: StateId, goal: &[Word]) -> Vec<State> {
        let branch = super::branch(&self.registry, last, |id| self.nodes[id.index()].parent);
        branch.into_iter().skip(1).chain([goal.into()]).collect()
    }
}

impl Engine for Beam {
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt> {
        while shared.effort.spent() < until && shared.would_improve(self.bound) {
            if let Some(id) = self.pass.layer.pop() {
                self.expand(id, shared)?;
            } else if self.pass.candidates.is_empty() {
                self.bound = self.bound.max(self.pass.dropped);
                self.pass = Pass::new(2 * self.pass.width, &self.space.start, shared)?;
            } else {
                self.pass.descend(self.space.start.len())?;
            }
        }
        Ok(())
    }

    fn bound(&self) -> Cost {
        self.bound
    }

    fn stored(&self) -> usize {
        self.pass.nodes.len() + self.pass.candidates.len()
    }
}
