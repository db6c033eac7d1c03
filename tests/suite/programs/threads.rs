//! Searches of a random program that are long enough for a second thread to join in.
//!
//! Most random programs soon end or fail, so each is unfolded into a binary tree of a fixed size.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use spacec::search::{Costs, Described, Facts, Problem, State, Successors, Word};
use spacec::{Halt, Kind, Model, Options, Watch};

use crate::support::solve;

pub const NODES: Word = (1 << 16) - 1;

#[derive(Default)]
pub struct Log {
    /// For each node, the costs of the program's moves there, or the code of its error.
    pub moves: BTreeMap<Word, Result<Vec<f64>, &'static str>>,
    pub threads: HashSet<ThreadId>,
}

/// A state is the number of a node, and then a state of the program. The children of a node make the program's first
/// and last moves, or keep its state if it has none. There is no goal, so a search expands every node.
struct Unfolded {
    program: Box<dyn Problem + Send>,
    facts: Facts,
    log: Arc<Mutex<Log>>,
}

/// Returns the report of a search, and what it expanded on which threads.
pub fn search(model: &Model, strategy: &str, threads: usize) -> (String, Log) {
    let program = model.problem(None, &Watch::unlimited()).unwrap();
    let facts = Facts { costs: Costs::Constant(1.0), ..Facts::new(Kind::Path, 1 + program.facts().width) };
    let mut problem = Unfolded { program, facts, log: Arc::default() };
    let outcome = solve(&mut problem, &Options { threads: NonZeroUsize::new(threads), ..Options::using(strategy) });
    let report = format!("{outcome} {} {}", outcome.stats.expanded, outcome.stats.generated);
    (report, std::mem::take(&mut problem.log.lock().unwrap()))
}

impl Problem for Unfolded {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(self.program.start()?.map(|start| [&[1], &*start].concat().into()))
    }

    fn is_goal(&mut self, _: &[Word]) -> Result<bool, Halt> {
        Ok(false)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let (&node, state) = state.split_first().unwrap();
        let mut moves = Successors::new(state.len());
        let costs = match self.program.successors(state, &mut moves) {
            Ok(()) => Ok(moves.iter().map(|successor| successor.cost).collect()),
            Err(Halt::Error(error)) if error.code != "internal" => Err(error.code),
            Err(halt) => panic!("{halt:?}"),
        };
        for (child, made) in [(2 * node, moves.iter().next()), (2 * node + 1, moves.iter().next_back())] {
            if child <= NODES {
                let next = made.filter(|_| costs.is_ok()).map_or(state, |made| made.state);
                out.push(1.0, &[&[child], next].concat());
            }
        }
        let mut log = self.log.lock().unwrap();
        assert_eq!(*log.moves.entry(node).or_insert_with(|| costs.clone()), costs, "node {node}");
        log.threads.insert(thread::current().id());
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        self.program.describe(&state[1..])
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(Self { program: self.program.fork()?, facts: self.facts.clone(), log: self.log.clone() }))
    }
}
