//! Lists the moves of the next few nodes before their turns, so that all their waits for memory overlap.
//!
//! It changes no result: a node is still tested, counted and relaxed when it is taken, and may be overtaken until then.

use std::ops::Range;

use super::generation::Generation;
use super::open_list::BucketEntry;
use super::search_space::HashedSpace;
use crate::limits::Halt;
use crate::search::store::StateId;
use crate::search::{Cost, Successor, Successors, Word};

pub struct SuccessorPrefetcher {
    moves: Successors,
    /// The next one last.
    listed: Vec<Listed>,
    /// For each move, the node that its state most likely has.
    guesses: Vec<StateId>,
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
        Self { moves: Successors::new(width), listed: Vec::new(), guesses: Vec::new() }
    }

    /// If it has listed the moves of the node just taken, appends those that may be of use, and counts them all.
    #[inline(always)]
    pub fn take_listed(
        &mut self,
        HashedSpace { nodes, .. }: &HashedSpace,
        taken: StateId,
        out: &mut Successors,
    ) -> Option<usize> {
        while let Some(Listed { id, g, generated, words }) = self.listed.pop_if(|next| nodes[next.id.index()].is_closed)
        {
            if id == taken && g == { nodes[id.index()].g } {
                out.words.extend_from_slice(&self.moves.words[words]);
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
        for entry in upcoming.iter().filter(|entry| !nodes[entry.id.index()].is_closed) {
            let first = self.moves.words.len();
            let node = nodes[entry.id.index()];
            if list(registry.get(entry.id), entry, &mut self.moves).is_err() {
                return self.forget();
            }
            let words = first..self.moves.words.len();
            for Successor { cost, measure, state } in
                self.moves.words[words.clone()].chunks_exact(stride).map(Successor::read)
            {
                if generation != Generation::Deferred || cost + measure <= entry.h() {
                    registry.prefetch(state);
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
    fn drop_useless(&mut self, hashed: &HashedSpace, width: usize) {
        self.guesses.clear();
        for successor in self.moves.iter_of(width) {
            let guess = hashed.registry.guess(successor.state);
            hashed.prefetch_node(guess);
            self.guesses.push(guess);
        }
        let stride = Successors::HEADER + width;
        let mut guesses = self.guesses.iter();
        for Listed { g, words, .. } in &mut self.listed {
            let records = &mut self.moves.words[words.clone()];
            let mut kept = 0;
            for (index, &guess) in (0..records.len() / stride).zip(&mut guesses) {
                let Successor { cost, state, .. } = Successor::read(&records[index * stride..][..stride]);
                let is_useless = hashed.registry.has_at(guess, state) & (*g + cost >= hashed.nodes[guess.index()].g);
                records.copy_within(index * stride..(index + 1) * stride, kept);
                kept += usize::from(!is_useless) * stride;
            }
            words.end = words.start + kept;
        }
    }
}
