//! Several open lists that take turns (Röger and Helmert, 2010), with more turns for those of preferred moves after each
//! sign of progress (Richter and Helmert, 2009).

use std::ops::Range;

use crate::search::path::portfolio::open_list::{Key, OpenList};
use crate::search::store::StateId;

/// Some moves from a state, as positions in the list of all moves.
pub type Siblings = (StateId, Range<usize>);

#[derive(Default)]
pub struct Alternation(Vec<Queue>);

struct Queue {
    open_list: OpenList<Siblings>,
    turns: i64,
    is_preferred: bool,
}

impl Alternation {
    /// Each ordering has one list of all moves, and one of the preferred.
    pub fn push(&mut self, ordering: usize, key: Key, parent: StateId, moves: Range<usize>, preferred: usize) {
        while self.0.len() < 2 * (ordering + 1) {
            self.0.push(Queue { open_list: OpenList::new(), turns: 0, is_preferred: self.0.len() % 2 == 1 });
        }
        let lists = [moves.clone(), moves.start..moves.start + preferred];
        for (queue, moves) in self.0[2 * ordering..].iter_mut().zip(lists).filter(|(_, moves)| !moves.is_empty()) {
            queue.open_list.push(key, (parent, moves));
        }
    }

    /// The next move, as its state and its position.
    pub fn pop(&mut self) -> Option<(StateId, usize)> {
        let waiting = self.0.iter_mut().filter_map(|queue| queue.open_list.least().is_some().then_some(queue));
        let queue = waiting.min_by_key(|queue| queue.turns)?;
        queue.turns += 1;
        let (_, bucket) = queue.open_list.least()?;
        let (parent, moves) = bucket.front_mut()?;
        let next = (*parent, moves.next()?);
        bucket.pop_front_if(|(_, moves)| Range::is_empty(moves));
        Some(next)
    }

    pub fn boost_preferred(&mut self) {
        const TURNS: i64 = 1000;
        self.0.iter_mut().filter(|queue| queue.is_preferred).for_each(|queue| queue.turns -= TURNS);
    }
}
