//! Strategies that give the variables of a constraint network their values, one at a time.

mod adaptive;
mod all_different;
mod auto;
mod clash;
mod domains;
mod large_neighbourhoods;
mod propagation;
mod relation;
mod relaxation;
mod simplex;
mod sums;
mod textbook;
mod trace;
mod tree;

use std::sync::Arc;

pub use auto::{lns, optimise, satisfy};
pub use clash::clash;
pub use propagation::Inference;
use propagation::{Propagation, Strength};
pub use textbook::VariableOrder;
use tree::{Aim, Allowance, Tree};

use super::OptimisationRun;
use super::anytime::follows_rules;
use super::first_candidate::seek_errors;
use super::variables::fields;
use crate::diagnostic::Diagnostic;
use crate::effort::{MILLISECOND, Work};
use crate::kind::Kind;
use crate::limits::Halt;
use crate::search::{BitField, Conclusion, Cost, Optimal, SolutionCount, StateVariable};
use crate::translate::network::{Condition, Factor, Form, Network};

/// What translating the constraints may take. Those that are left are tested on whole states.
const TRANSLATION: Work = 3000 * MILLISECOND;

pub fn backtrack(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    let network = required_network(run)?;
    let mut tree = tree(run, &network, Strength::Textbook(run.options.inference.unwrap_or_default()));
    tree.search(run, &mut run.options.variables.unwrap_or_default(), Allowance::ENDLESS)?;
    Ok(proved(run))
}

fn tree<'n>(run: &OptimisationRun, network: &'n Network, strength: Strength) -> Tree<'n> {
    let aim = if run.problem.facts().kind == Kind::Optimisation { Aim::Optimum } else { Aim::Solutions(wanted(run)) };
    let propagation = Propagation::new(&network.variables, &network.conditions, &network.losses, strength);
    Tree { network, propagation, aim, limit: Cost::INFINITY }
}

/// How many solutions are asked for.
fn wanted(run: &OptimisationRun) -> usize {
    run.options.solutions.map_or(1, SolutionCount::most)
}

fn proved(run: &OptimisationRun) -> Conclusion {
    run.conclusion(Optimal::Yes)
}

fn required_network(run: &mut OptimisationRun) -> Result<Network, Halt> {
    let misfit = |why| {
        Diagnostic::error("strategy-misfit", format!("`{}` {why}", run.strategy))
            .help("`auto` chooses a strategy that fits")
    };
    let [has_moves, lacks_variables] = [
        misfit("chooses among all states, but here only those that the rules reach count"),
        misfit("needs a state type in which every part has at most 4,096 values"),
    ];
    if follows_rules(run)? {
        return Err(has_moves.into());
    }
    Ok(network(run, TRANSLATION)?.ok_or(lacks_variables)?)
}

/// The problem's network, with the conditions that its type implies.
fn network(run: &mut OptimisationRun, allowance: Work) -> Result<Option<Network>, Halt> {
    let Some(mut network) = run.problem.network(allowance)? else { return Ok(None) };
    if network.may_fail {
        seek_errors(run)?;
    }
    let implied: Option<Vec<_>> = run.problem.facts().variables.iter().map(|part| implied(&network, part)).collect();
    Ok(implied.map(|forms| {
        network
            .conditions
            .extend(forms.into_iter().flatten().map(|form| Condition { span: None, form: Arc::new(form) }));
        network
    }))
}

/// The items of a permutation differ, and the slots past the end of a list are zero. None if that cannot be said.
fn implied(network: &Network, part: &StateVariable) -> Option<Vec<Form>> {
    let sized = |position: usize| Some((position, network.variables[position].values.last()? + 1));
    let holding =
        |field: BitField| network.variables.partition_point(|it| it.field.offset <= field.offset).checked_sub(1);
    let exactly = |field| holding(field).filter(|&position| network.variables[position].field == field).and_then(sized);
    match part {
        StateVariable::Permutation(items) | StateVariable::Arrangement { items, .. } if items.count > 1 => {
            let member = |index| {
                exactly(items.at(index)).map(|(it, size)| Factor::table(it, (0..size).map(f64::from).collect()))
            };
            Some(vec![Form::Different((0..items.count).map(member).collect::<Option<_>>()?)])
        }
        StateVariable::List { length, slots } => {
            let is_plain = |part: &StateVariable| matches!(part, StateVariable::Choice { .. } | StateVariable::Set(_));
            let length = exactly(*length).filter(|_| slots.iter().flatten().all(is_plain))?;
            let used =
                slots.iter().enumerate().flat_map(|(at, slot)| fields(slot).into_iter().map(move |field| (at, field)));
            let test =
                |(at, field)| Some(Form::Test(Factor::slot_is_used_or_empty(length, at, sized(holding(field)?)?)));
            used.filter(|(_, field)| field.bits > 0).map(test).collect()
        }
        StateVariable::Opaque { .. } => None,
        _ => Some(Vec::new()),
    }
}
