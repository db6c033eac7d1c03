//! A problem written in Rust, on which every path strategy runs: reach a number by doubling and subtracting one.

use spacec::search::{Described, Facts, Problem, State, Successors, Word, solve};
use spacec::{Halt, Kind, Options, Value, Watch};

struct Reach {
    target: Word,
    facts: Facts,
}

/// A state is a fixed number of words; here, one.
impl Problem for Reach {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some([1].into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(state[0] == self.target)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        if state[0] < self.target {
            out.push(3.0, &[2 * state[0]]);
        }
        if state[0] > 1 {
            out.push(1.0, &[state[0] - 1]);
        }
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut problem = Reach { target: 100, facts: Facts::new(Kind::Path, 1) };
    for strategy in ["bfs", "ucs", "ids"] {
        println!("{}", solve(&mut problem, &Options::using(strategy), &Watch::unlimited(), None)?.summary());
    }
    Ok(())
}
