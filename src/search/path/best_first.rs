//! Searches that take the best node of the whole frontier.

use super::blind::first_goal;
use super::bound::{Bound, if_admissible};
use super::plain::{Merit, Order, Plan, Search, Sorted};
use super::{cheapest, quick};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Action, Conclusion, Optimal, Repeats, Run};

pub const fn plan(order: Order) -> Plan {
    Plan::new(order, Repeats::All, Merit::Cheaper)
}

pub fn ucs(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(least_first(run, Order::Cost)?.conclude(Optimal::Yes))
}

pub fn greedy(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(first_goal(run, plan(Order::Estimate), &mut Sorted::default())?.conclude(Optimal::Unknown))
}

pub fn astar(run: &mut Run) -> Result<Conclusion, Halt> {
    let weight = run.options.weight.unwrap_or(1.0);
    if !(weight.is_finite() && weight >= 0.0) {
        return Err(
            Diagnostic::error("bad-option", format!("--weight must be a number from 0 up, not {weight}")).into()
        );
    }
    let optimal = if weight > 1.0 && run.problem.facts().has_heuristic { Optimal::Unknown } else { if_admissible(run) };
    Ok(least_first(run, Order::Total { weight })?.conclude(optimal))
}

fn least_first(run: &mut Run, order: Order) -> Result<Bound, Halt> {
    let bound = quick::or_plain(run, (plan(order), plain), &[Repeats::All], &mut |run| quick::best_first(run, order))?;
    run.bound = None;
    cheapest::add_runners_up(run, order)?;
    Ok(bound)
}

fn plain(run: &mut Run, plan: Plan) -> Result<Bound, Halt> {
    let mut frontier = Sorted::default();
    let mut search = Search::begin(run, plan, &mut frontier)?;
    while let Some(id) = search.take(&mut frontier) {
        let node = search.tree[id];
        run.bound = plan.order.floor(plan.order.measure(node.g, node.h)).map(|f| f.max(run.bound.unwrap_or(0.0)));
        if search.visit(run, id, &mut frontier)? == Action::Goal {
            break;
        }
    }
    Ok(search.bound)
}
