//! A new strategy that runs on any `.space` file: always take the cheapest move to a state not yet visited.

use std::collections::HashSet;
use std::path::Path;

use spacec::search::{self, Choice, Conclusion, PathStep, Run, Solution, State, Strategy, Successors, as_paths};
use spacec::{Halt, Inputs, Kind, Model, Optimal, Options, Watch};

const NEAREST: Strategy = Strategy {
    name: "nearest",
    aliases: &[],
    kinds: &[Kind::Path, Kind::Reduction],
    settings: &[],
    summary: "Takes the cheapest move to a new state",
    complete: "no",
    optimal: "no",
    memory: "the path",
    search: |run| as_paths(run, nearest),
};

fn nearest(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut path = search::Path { start: run.start()?, steps: Vec::new() };
    let (mut state, mut visited) = (path.start.clone(), HashSet::<State>::new());
    while !run.problem.is_goal(&state)? {
        run.count_expansion()?;
        let mut moves = Successors::new(state.len());
        run.problem.successors(&state, &mut moves)?;
        visited.insert(state);
        let new = moves.iter().enumerate().filter(|(_, next)| !visited.contains(next.state));
        let Some((choice, next)) = new.min_by(|(_, a), (_, b)| a.cost.total_cmp(&b.cost)) else {
            return Ok(Conclusion::GaveUp);
        };
        state = next.state.into();
        path.steps.push(PathStep { by: Choice(choice), cost: next.cost, state: state.clone() });
    }
    run.solutions.push(Solution::Path(path));
    Ok(Conclusion::Solved(Optimal::Unknown))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (file, watch) = (std::env::args().nth(1), Watch::unlimited());
    let file = file.as_deref().unwrap_or("examples/paths/romania.space");
    let model = Model::open(Path::new(file), &Inputs::default(), &watch)?;
    print!("{}", NEAREST.run(&mut *model.problem(None, &watch)?, &Options::default(), &watch, None)?);
    Ok(())
}
