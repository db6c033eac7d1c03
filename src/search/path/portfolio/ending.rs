//! Brings a portfolio to its verdict once the plain search has ended, and reports that.

use super::components::Method;
use super::engine::Incumbent;
use super::last_resort;
use super::turns::{Pause, Portfolio};
use crate::effort::{MILLISECOND, Work};
use crate::limits::{Halt, Limit};
use crate::search::{Conclusion, Cost, Optimal, Run, Solution, is_cheaper};

/// `pause` is why the turns stopped last.
pub fn conclude(run: &mut Run, portfolio: &mut Portfolio, pause: Result<Pause, Halt>) -> Result<Conclusion, Halt> {
    let assumed_bound = run.bound;
    portfolio.components.retain(|component| component.method != Method::Plain);
    portfolio.plain_stored = 0;
    let optimal = pause.and_then(|pause| finish(run, portfolio, pause));
    if portfolio.is_file_refuted {
        let unused = match run.assumes.is_empty() {
            true => "the heuristic was not used: there is a path that costs less than it allows",
            false => "the file's claims were not used: they hide a solution",
        };
        run.notes.push(unused.into());
    }
    let bound = assumed_bound
        .filter(|_| !portfolio.is_file_refuted)
        .into_iter()
        .chain(portfolio.components.iter().map(|it| it.bound()));
    run.bound =
        optimal.is_err().then(|| bound.fold(portfolio.proved_bound, Cost::max).min(portfolio.shared.best_cost()));
    let has_derived = !portfolio.shared.knowledge.task().variables.is_empty();
    if has_derived && (run.solutions.is_empty() || portfolio.shared.best.is_some()) {
        run.notes.push(portfolio.shared.knowledge.summary());
    }
    portfolio.shared.report(run);
    optimal.map(|optimal| run.conclusion(optimal))
}

/// Takes what the plain search has concluded from the file's heuristic, unless a cheaper path is known.
pub fn take_answer(run: &mut Run, portfolio: &mut Portfolio) -> Pause {
    let cost = run.solutions.first().map_or(Cost::INFINITY, Solution::cost);
    let solution = run.solutions.pop();
    if is_cheaper(portfolio.shared.best_cost(), cost) {
        portfolio.is_file_refuted = true;
        portfolio.distrust_file();
        return Pause::PlainDropped;
    }
    if let Some(Solution::Path(path)) = solution {
        portfolio.shared.best = Some(Incumbent { path, cost, strategy: run.strategy });
    }
    Pause::Decided(Optimal::IfAdmissible)
}

/// Brings the portfolio to a verdict without the plain search.
fn finish(run: &mut Run, portfolio: &mut Portfolio, mut pause: Pause) -> Result<Optimal, Halt> {
    loop {
        pause = match pause {
            Pause::Decided(Optimal::IfAdmissible) => match confirm(portfolio) {
                Some(pause) => pause,
                None => return Ok(Optimal::IfAdmissible),
            },
            Pause::Decided(optimal) => return Ok(optimal),
            Pause::OutOfMemory if portfolio.file_helps && !portfolio.is_file_refuted => {
                return Err(Limit::Memory.into());
            }
            Pause::OutOfMemory => return last_resort::idastar(run, portfolio),
            Pause::PlainDropped | Pause::PlainsTurn(_) | Pause::AllowanceSpent => portfolio.take_turns(Work::MAX)?,
        };
    }
}

/// Spends a little more on proving the answer without the file's heuristic. None if that shows nothing.
fn confirm(portfolio: &mut Portfolio) -> Option<Pause> {
    let assumed = portfolio.shared.best_cost();
    let until = portfolio.shared.effort.spent() + portfolio.total_work() / 16 + 2 * MILLISECOND;
    portfolio.distrust_file();
    let pause = portfolio.take_turns(until).ok().filter(|&pause| pause == Pause::Decided(Optimal::Yes));
    portfolio.is_file_refuted |= is_cheaper(portfolio.shared.best_cost(), assumed);
    pause.or(portfolio.is_file_refuted.then_some(Pause::AllowanceSpent))
}
