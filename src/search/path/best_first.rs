//! Best-first searches: uniform-cost search (Dijkstra, 1959), greedy search, A* (Hart, Nilsson and Raphael, 1968) and
//! weighted A* (Pohl, 1970).

use super::cost_bound::{CostBound, if_costs_are_equal};
use super::general::{BestFirstOpenList, Order, Reopening, SearchConfig};
use super::uninformed::first_goal;
use super::{k_shortest, specialised};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Conclusion, Optimal, Repeats, Run};

pub const fn config(order: Order) -> SearchConfig {
    SearchConfig::new(order, Repeats::All, Reopening::IfCheaper)
}

pub fn ucs(run: &mut Run) -> Result<Conclusion, Halt> {
    let optimal = if run.options.tests_generated() { if_costs_are_equal(run) } else { Optimal::Yes };
    least_first(run, Order::Cost, optimal)
}

pub fn greedy(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(first_goal(run, config(Order::Estimate), &mut BestFirstOpenList::default())?.conclude(run, Optimal::Unknown))
}

pub fn astar(run: &mut Run) -> Result<Conclusion, Halt> {
    let weight = run.options.weight.unwrap_or(1.0);
    if !(weight.is_finite() && weight >= 0.0) {
        return Err(
            Diagnostic::error("bad-option", format!("--weight must be a number from 0 up, not {weight}")).into()
        );
    }
    let is_hasty = weight > 1.0 && !run.heuristic.is_blind() || run.options.tests_generated();
    least_first(run, Order::Total { weight }, if is_hasty { Optimal::Unknown } else { run.if_admissible() })
}

/// `optimal` is what can be claimed if every cheaper path to a state was followed.
fn least_first(run: &mut Run, order: Order, optimal: Optimal) -> Result<Conclusion, Halt> {
    let offered: &[_] = if run.options.tests_generated() { &[] } else { &[Repeats::All] };
    let bound = specialised::or_general(run, config(order), least_first_generally, offered, &mut |run| {
        specialised::best_first(run, order)
    })?;
    run.bound = None;
    k_shortest::add_next_cheapest(run, order)?;
    Ok(bound.conclude(run, if bound.has_ignored_cheaper { Optimal::Unknown } else { optimal }))
}

fn least_first_generally(run: &mut Run, config: SearchConfig) -> Result<CostBound, Halt> {
    first_goal(run, config, &mut BestFirstOpenList::default())
}
