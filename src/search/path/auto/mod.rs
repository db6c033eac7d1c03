//! Chooses a strategy that finds the cheapest path.

mod cyclic_open_list;
mod labelling;
mod named_states;

use named_states::Verdict;

use super::best_first::{astar, ucs};
use super::idastar::idastar;
use super::portfolio::alongside;
use super::uninformed::bfs_with;
use crate::limits::{Halt, Limit};
use crate::search::breadth_first::EarlyGoalTest;
use crate::search::{Assumption, Conclusion, Costs, Optimal, Run, admissibility};

pub fn auto(run: &mut Run) -> Result<Conclusion, Halt> {
    if run.heuristic.is_blind() {
        let conclusion = within_memory(run, guided_by_rules)?;
        return admissibility::confirm(run, conclusion, guided_by_rules);
    }
    run.strategy = "astar";
    let verdict = if run.heuristic.is_admissible() { Verdict::Undecided } else { named_states::verify(run)? };
    if verdict == Verdict::Overestimates {
        return blind(run);
    }
    let is_proved = verdict == Verdict::Admissible && !run.has_unproved_pruning();
    match within_memory(run, |run| beginning_with(run, astar))? {
        Conclusion::Solved(Optimal::IfAdmissible) if is_proved => Ok(Conclusion::Solved(Optimal::Yes)),
        Conclusion::Unsolvable(_) if is_proved => Ok(Conclusion::Unsolvable(Optimal::Yes)),
        conclusion => admissibility::confirm(run, conclusion, guided_by_rules),
    }
}

fn guided_by_rules(run: &mut Run) -> Result<Conclusion, Halt> {
    beginning_with(run, blind)
}

/// Runs a plain search, and whatever suits the problem if that shows it to be hard.
fn beginning_with(run: &mut Run, plain: fn(&mut Run) -> Result<Conclusion, Halt>) -> Result<Conclusion, Halt> {
    let has_dominance = run.assumes.contains(&Assumption::Prefer);
    if has_dominance && run.options.ties.is_none() && run.options.repeats.is_none() {
        labelling::after_plain(run, plain)
    } else {
        alongside(run, plain)
    }
}

/// The quickest search for the cheapest path that uses no heuristic.
fn blind(run: &mut Run) -> Result<Conclusion, Halt> {
    if matches!(run.problem.facts().costs, Costs::Constant(_)) && run.options.solutions.is_none() {
        run.strategy = "bfs";
        bfs_with(run, EarlyGoalTest::WhileGrowing)
    } else {
        run.strategy = "ucs";
        ucs(run)
    }
}

/// Goes on with `idastar` if the search runs out of memory. The bound that was proved by then still holds.
fn within_memory(run: &mut Run, search: fn(&mut Run) -> Result<Conclusion, Halt>) -> Result<Conclusion, Halt> {
    match search(run) {
        Err(Halt::Limit(Limit::Memory)) if run.options.solutions.is_none() && !run.is_recovering_path => {
            run.notes.push(format!("{} ran out of memory, so idastar went on", run.strategy));
            run.pruning.take_if(|method| !method.is_proved()).into_iter().for_each(|method| method.restart());
            run.watch.recover_memory();
            run.strategy = "idastar";
            idastar(run)
        }
        result => result,
    }
}
