//! Chooses a strategy that finds the cheapest path.

use super::best_first::{astar, ucs};
use super::bidirectional::Side;
use super::blind::bfs;
use super::deepening::idastar;
use super::plain::Aim;
use crate::limits::{Halt, Limit};
use crate::search::{Conclusion, Cost, Costs, Optimal, Options, Run, Successors, Word, is_cheaper};

pub fn auto(run: &mut Run) -> Result<Conclusion, Halt> {
    let has_heuristic = run.problem.facts().has_heuristic;
    run.strategy = if has_heuristic { "astar" } else { "ucs" };
    let verdict = if has_heuristic { verify(run)? } else { Verdict::Undecided };
    let has_equal_costs = matches!(run.problem.facts().costs, Costs::Constant(_));
    let conclusion = if has_heuristic && verdict != Verdict::Overestimates {
        astar(run)
    } else if has_equal_costs && run.options.solutions.is_none() {
        run.strategy = "bfs";
        bfs(run)
    } else {
        run.strategy = "ucs";
        ucs(run)
    };
    let conclusion = match conclusion {
        Err(Halt::Limit(Limit::Memory)) if run.options.solutions.is_none() && verdict != Verdict::Overestimates => {
            run.notes.push(format!("{} ran out of memory, so idastar went on", run.strategy));
            run.watch.recover_memory();
            run.strategy = "idastar";
            idastar(run)?
        }
        other => other?,
    };
    Ok(match (conclusion, verdict) {
        (Conclusion::Solved(Optimal::IfAdmissible), Verdict::Admissible) => Conclusion::Solved(Optimal::Yes),
        (Conclusion::Unsolvable(_), Verdict::Admissible) => Conclusion::Unsolvable(Optimal::Yes),
        _ => conclusion,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Admissible,
    Overestimates,
    Undecided,
}

/// Tests the heuristic, where the states are named.
fn verify(run: &mut Run) -> Result<Verdict, Halt> {
    let Some(count) = run.problem.facts().named_states else { return Ok(Verdict::Undecided) };
    let estimates = match (0..count as Word).map(|state| run.problem.estimate(&[state])).collect::<Result<Vec<_>, _>>()
    {
        // The state at fault may never be reached. If it is, the search reports the error.
        Err(Halt::Error(_)) => return Ok(Verdict::Undecided),
        estimates => estimates?,
    };
    if is_consistent(run, &estimates)? {
        return Ok(Verdict::Admissible);
    }
    let Some(goals) = run.problem.facts().goals.clone() else { return Ok(Verdict::Undecided) };
    let options = Options::default();
    let mut aside = run.aside(&options);
    let mut from_goals = Side::new(&mut aside, Aim::Backward, &goals)?;
    while let Some(id) = from_goals.step(&mut aside)? {
        let (state, cost) = (from_goals.search.tree.state(id), from_goals.search.tree[id].g);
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
