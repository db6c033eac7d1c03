//! Lists the moves of the next few nodes before their turns, so that all their waits for memory overlap.
//!
//! It changes no result: a node is still tested, counted and relaxed when it is taken, and may be overtaken until then.

use std::ops::Range;

use super::agenda::Entry;
use super::nodes::Hashed;
use super::successors::Pace;
use crate::limits::Halt;
use crate::search::store::StateId;
use crate::search::{Cost, Successor, Successors, Word};

pub struct Foresight {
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

impl Foresight {
    pub const NODES: usize = 24;

    pub fn new(width: usize) -> Self {
        Self { moves: Successors::new(width), listed: Vec::new(), guesses: Vec::new() }
    }

    /// If it has listed the moves of the node just taken, appends those that may be of use, and counts them all.
    #[inline(always)]
    pub fn recall(&mut self, Hashed { nodes, .. }: &Hashed, taken: StateId, out: &mut Successors) -> Option<usize> {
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
    pub fn is_spent(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn forget(&mut self) {
        self.listed.clear();
    }

    /// `coming` has the next node last. A mistake is left to be met again in its node's turn, if that comes.
    #[inline(always)]
    pub fn look(
        &mut self,
        (hashed, width, pace): (&Hashed, usize, Pace),
        coming: &[Entry],
        mut list: impl FnMut(&[Word], &Entry, &mut Successors) -> Result<(), Halt>,
    ) {
        let (Hashed { table, nodes, .. }, stride) = (hashed, Successors::HEADER + width);
        coming.iter().for_each(|entry| hashed.prefetch_node(entry.id));
        self.moves.clear();
        for entry in coming.iter().filter(|entry| !nodes[entry.id.index()].is_closed) {
            let (first, node) = (self.moves.words.len(), nodes[entry.id.index()]);
            if list(table.get(entry.id), entry, &mut self.moves).is_err() {
                return self.forget();
            }
            let words = first..self.moves.words.len();
            for Successor { cost, measure, state } in
                self.moves.words[words.clone()].chunks_exact(stride).map(Successor::read)
            {
                if pace != Pace::Deferring || cost + measure <= entry.h() {
                    table.prefetch(state);
                }
            }
            table.prefetch_words(node.parent);
            self.listed.push(Listed { id: entry.id, g: node.g, generated: words.len() / stride, words });
        }
        // A move that may be deferred is known by its position, so then none is dropped.
        if matches!(pace, Pace::Eager | Pace::Sifting) {
            self.drop_useless(hashed, width);
        }
    }

    /// Drops, without a branch, most of the moves to states that have as cheap a path already.
    #[inline(always)]
    fn drop_useless(&mut self, hashed: &Hashed, width: usize) {
        self.guesses.clear();
        for successor in self.moves.iter_of(width) {
            let guess = hashed.table.guess(successor.state);
            hashed.prefetch_node(guess);
            self.guesses.push(guess);
        }
        let (stride, mut guesses) = (Successors::HEADER + width, self.guesses.iter());
        for Listed { g, words, .. } in &mut self.listed {
            let (records, mut kept) = (&mut self.moves.words[words.clone()], 0);
            for (index, &guess) in (0..records.len() / stride).zip(&mut guesses) {
                let Successor { cost, state, .. } = Successor::read(&records[index * stride..][..stride]);
                let is_useless = hashed.table.has_at(guess, state) & (*g + cost >= hashed.nodes[guess.index()].g);
                records.copy_within(index * stride..(index + 1) * stride, kept);
                kept += usize::from(!is_useless) * stride;
            }
            words.end = words.start + kept;
        }
    }
}
