//! Decides whether a heuristic on named states is admissible. They are all in memory, so every one can be tested.

use crate::limits::Halt;
use crate::search::path::bidirectional::Side;
use crate::search::path::general::OnGoal;
use crate::search::{Cost, Options, Run, Successors, Word, is_cheaper};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Admissible,
    Overestimates,
    Undecided,
}

/// Tests the heuristic, where the states are named.
pub fn verify(run: &mut Run) -> Result<Verdict, Halt> {
    let Some(count) = run.problem.facts().named_states else { return Ok(Verdict::Undecided) };
    let estimates = match (0..count as Word).map(|state| run.estimate(&[state])).collect::<Result<Vec<_>, _>>() {
        // The state at fault may never be reached. If it is, the search reports the error.
        Err(Halt::Error(_)) => return Ok(Verdict::Undecided),
        estimates => estimates?,
    };
    if is_consistent(run, &estimates)? {
        return Ok(Verdict::Admissible);
    }
    let Some(reversible) = run.problem.as_reversible() else { return Ok(Verdict::Undecided) };
    let goals = reversible.goals()?;
    let options = Options::default();
    let mut aside = Run::new(run.problem, &options, run.watch, run.strategy);
    let mut from_goals = Side::new(&mut aside, OnGoal::IgnoreBackward, &goals)?;
    while let Some(id) = from_goals.step(&mut aside)? {
        let state = from_goals.search.tree.state(id);
        let cost = from_goals.search.tree[id].g;
        let estimate = estimates[state[0] as usize];
        if is_cheaper(cost, estimate) {
            let name = run.problem.describe(state)?.value.bare();
            run.notes.push(format!(
                "the heuristic was not used: it says {estimate} at {name}, where the true cost is {cost}"
            ));
            return Ok(Verdict::Overestimates);
        }
    }
    Ok(Verdict::Admissible)
}

fn is_consistent(run: &mut Run, estimates: &[Cost]) -> Result<bool, Halt> {
    let mut moves = Successors::new(1);
    for (state, &estimate) in (0..).zip(estimates) {
        run.watch.poll()?;
        moves.clear();
        run.problem.successors(&[state], &mut moves)?;
        let drops = moves.iter().any(|next| is_cheaper(next.cost + estimates[next.state[0] as usize], estimate));
        if drops || estimate > 0.0 && run.problem.is_goal(&[state])? {
            return Ok(false);
        }
    }
    Ok(true)
}
