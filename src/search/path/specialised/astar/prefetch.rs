//! Lists the moves of the next few nodes before their turns, so that all their waits for memory overlap.
//!
//! It changes no result: a node is still tested, counted and relaxed when it is taken, and may be overtaken until then.

use std::ops::Range;

use super::generation::Generation;
use super::open_list::BucketEntry;
use super::search_space::HashedSpace;
use crate::limits::Halt;
use crate::search::store::{Place, StateId, packed, prefetch};
use crate::search::{Cost, Successor, Successors, Word};

pub struct SuccessorPrefetcher {
    moves: Successors,
    /// The next one last.
    listed: Vec<Listed>,
    /// For each move, where the registry looks for its state, and the node that it most likely has.
    homes: Vec<Place>,
    guesses: Vec<StateId>,
    /// The moves that may be of use, while they are being picked out.
    useful: Vec<Word>,
}

struct Listed {
    id: StateId,
    /// The node's cost at the time, on which it depends which of its moves are of no use.
    g: Cost,
    generated: usize,
    words: Range<usize>,
}

impl SuccessorPrefetcher {
    pub const NODES: usize = 24;

    pub fn new(width: usize) -> Self {
        Self {
            moves: Successors::new(width),
            listed: Vec::new(),
            homes: Vec::new(),
            guesses: Vec::new(),
            useful: Vec::new(),
        }
    }

    /// If it has listed the moves of the node just taken, appends those that may be of use, and counts them all.
    #[inline(always)]
    pub fn take_listed(
        &mut self,
        HashedSpace { nodes, .. }: &HashedSpace,
        taken: StateId,
        width: usize,
        out: &mut Successors,
    ) -> Option<usize> {
        while let Some(Listed { id, g, generated, words }) = self.listed.pop_if(|next| nodes[next.id.index()].is_closed)
        {
            if id == taken && g == { nodes[id.index()].g } {
                let records = self.moves.words[words].chunks_exact(Successors::HEADER + width);
                for record in records {
                    packed::append(&mut out.words, record);
                }
                return Some(generated);
            }
        }
        None
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn forget(&mut self) {
        self.listed.clear();
    }

    /// Generates the successors of the next nodes on the open list, and prefetches their hash buckets. `upcoming` has the
    /// next node last.
    ///
    /// A run-time error is ignored here. It is reported if the search really expands that node.
    #[inline(always)]
    pub fn prefetch_successors(
        &mut self,
        hashed: &HashedSpace,
        width: usize,
        generation: Generation,
        upcoming: &[BucketEntry],
        mut list: impl FnMut(&[Word], &BucketEntry, &mut Successors) -> Result<(), Halt>,
    ) {
        let HashedSpace { registry, nodes, .. } = hashed;
        let stride = Successors::HEADER + width;
        upcoming.iter().for_each(|entry| hashed.prefetch_node(entry.id));
        self.moves.clear();
        self.homes.clear();
        for entry in upcoming.iter().filter(|entry| !nodes[entry.id.index()].is_closed) {
            let first = self.moves.words.len();
            let node = nodes[entry.id.index()];
            if list(registry.get(entry.id), entry, &mut self.moves).is_err() {
                return self.forget();
            }
            let words = first..self.moves.words.len();
            let successors = self.moves.words[words.clone()].chunks_exact(stride).map(Successor::read);
            if generation == Generation::Deferred {
                successors.filter(|it| it.cost + it.measure <= entry.h()).for_each(|it| registry.prefetch(it.state));
            } else {
                for successor in successors {
                    self.homes.push(registry.prefetch_home(successor.state));
                }
            }
            registry.prefetch_words(node.parent);
            self.listed.push(Listed { id: entry.id, g: node.g, generated: words.len() / stride, words });
        }
        // A move that may be deferred is known by its position, so then none is dropped.
        if matches!(generation, Generation::Eager | Generation::LazyEstimates) {
            self.drop_useless(hashed, width);
        }
    }

    /// Drops, without a branch, most of the moves to states that have as cheap a path already.
    #[inline(always)]
    fn drop_useless(&mut self, HashedSpace { registry, nodes, .. }: &HashedSpace, width: usize) {
        let (states, nodes, guess) = (registry.words(), &nodes[..], registry.guesser());
        self.guesses.resize(self.homes.len(), StateId(0));
        for (id, &home) in self.guesses.iter_mut().zip(&self.homes) {
            *id = guess(home);
            prefetch(states, id.index() * width);
            if width > 1 {
                prefetch(states, (id.index() + 1) * width - 1);
            }
            prefetch(nodes, id.index());
        }
        let stride = Successors::HEADER + width;
        self.useful.resize(self.moves.words.len(), 0);
        let (moves, useful) = (&self.moves.words[..], &mut self.useful[..]);
        let mut kept = 0;
        for Listed { g, words, .. } in &mut self.listed {
            let first = kept;
            for (record, id) in moves[words.clone()].chunks_exact(stride).zip(&self.guesses[words.start / stride..]) {
                let Successor { cost, state, .. } = Successor::read(record);
                let is_known = packed::same(&states[id.index() * width..][..width], state);
                useful[kept..][..stride].copy_from_slice(record);
                kept += usize::from(!(is_known & (*g + cost >= nodes[id.index()].g))) * stride;
            }
            *words = first..kept;
        }
        std::mem::swap(&mut self.moves.words, &mut self.useful);
    }
}
