//! The searches that the rivals share. Each gives the least cost, and expects that there is a solution.

use std::hash::Hash;

use hashbrown::HashMap;

pub type Cost = u32;

pub trait Space {
    type State: Copy + Eq;

    fn successors(&self, state: Self::State, visit: impl FnMut(Self::State, Cost));
}

/// An open list for small whole priorities. Among equals, the last in is the first out.
pub struct BucketQueue<T> {
    buckets: Vec<Vec<T>>,
    lowest: usize,
}

impl<T> BucketQueue<T> {
    pub fn of(first: T) -> Self {
        Self { buckets: vec![vec![first]], lowest: 0 }
    }

    pub fn push(&mut self, priority: Cost, item: T) {
        let priority = priority as usize;
        if priority >= self.buckets.len() {
            self.buckets.resize_with(priority + 1, Vec::new);
        }
        self.buckets[priority].push(item);
        self.lowest = self.lowest.min(priority);
    }

    pub fn pop(&mut self) -> Option<(Cost, T)> {
        while self.buckets.get(self.lowest)?.is_empty() {
            self.buckets[self.lowest].shrink_to_fit();
            self.lowest += 1;
        }
        Some((self.lowest as Cost, self.buckets[self.lowest].pop()?))
    }
}

pub fn astar<S: Space<State: Hash>>(
    space: &S,
    start: S::State,
    goal: S::State,
    heuristic: impl Fn(&S::State) -> Cost,
) -> Cost {
    let mut cheapest: HashMap<_, _> = HashMap::from([(start, 0)]);
    let mut open = BucketQueue::of((start, 0));
    loop {
        let (_, (state, cost)) = open.pop().expect("the goal can be reached");
        if state == goal {
            return cost;
        }
        if cost > cheapest[&state] {
            continue;
        }
        space.successors(state, |next, step| {
            let known = cheapest.entry(next).or_insert(Cost::MAX);
            if cost + step < *known {
                *known = cost + step;
                open.push(cost + step + heuristic(&next), (next, cost + step));
            }
        });
    }
}

/// IDA* that never undoes the last move.
pub fn idastar<S: Space>(space: &S, start: S::State, goal: S::State, heuristic: impl Fn(&S::State) -> Cost) -> Cost {
    let mut iteration = Iteration { space, goal, bound: heuristic(&start), heuristic };
    loop {
        let least = iteration.least_total(start, start, 0);
        if least <= iteration.bound {
            return least;
        }
        iteration.bound = least;
    }
}

struct Iteration<'a, S: Space, H> {
    space: &'a S,
    goal: S::State,
    bound: Cost,
    heuristic: H,
}

impl<S: Space, H: Fn(&S::State) -> Cost> Iteration<'_, S, H> {
    /// The cost of a solution within the bound, or else the least estimate beyond it.
    fn least_total(&self, state: S::State, parent: S::State, cost: Cost) -> Cost {
        if state == self.goal {
            return cost;
        }
        let mut least = Cost::MAX;
        self.space.successors(state, |next, step| {
            if least > self.bound && next != parent {
                let total = cost + step + (self.heuristic)(&next);
                least = least.min(if total > self.bound { total } else { self.least_total(next, state, cost + step) });
            }
        });
        least
    }
}
