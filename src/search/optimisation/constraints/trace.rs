//! Tells an observer of each decision, and of the domains that it leaves.

use super::tree::{Aim, Branching, Decision, Tree};
use crate::limits::Halt;
use crate::search::optimisation::OptimisationRun;
use crate::search::optimisation::candidates::{best, sign};
use crate::search::{Action, Domain, Event, List, Node, Nodes, Step};
use crate::translate::network::Network;
use crate::value::Value;

#[derive(Default)]
pub struct Tracer {
    /// The decision that led to the present node, and its number. The root has none.
    current: Option<(u64, usize, Decision)>,
    numbered: u64,
}

/// A step shows at most this many domains, and this many values of each.
const MOST_DOMAINS: usize = 100;
const MOST_VALUES: usize = 64;

impl Tracer {
    pub fn enter(&mut self, number: u64, variable: usize, decision: Decision) {
        self.current = Some((number, variable, decision));
    }

    /// Gives the number of the first branch below the node.
    #[inline]
    pub fn step(
        &mut self,
        run: &mut OptimisationRun,
        tree: &Tree,
        action: Action,
        branching: &Branching,
    ) -> Result<u64, Halt> {
        let first = self.numbered + 1;
        if run.is_observed() {
            let branches = if let Branching::On(variable, all) = branching {
                all.iter().map(|&it| (*variable, it)).collect()
            } else {
                Vec::new()
            };
            self.numbered += branches.len() as u64;
            let bound = best(run).filter(|_| tree.aim == Aim::Optimum).map(|(_, loss)| sign(run) * loss);
            let successors = branches
                .into_iter()
                .zip(first..)
                .map(|((variable, it), id)| node(tree.network, Some((id, variable, it))));
            let step = Step {
                action,
                node: node(tree.network, self.current),
                successors: successors.collect(),
                dropped: Vec::new(),
                sorted: None,
                frontier: Nodes::default(),
                list: List::Main,
                closes: false,
                bound,
                domains: domains(tree),
            };
            run.emit(|_| Ok(Event::Step(Box::new(step))))?;
        }
        Ok(first)
    }
}

fn node(network: &Network, branch: Option<(u64, usize, Decision)>) -> Node {
    let (id, text) = branch.map_or((0, "start".into()), |(id, variable, decision)| {
        let (sign, code) = match decision {
            Decision::Is(code) => ("=", code),
            Decision::IsNot(code) => ("≠", code),
            Decision::AtMost(code) => ("≤", code),
            Decision::Above(code) => (">", code),
        };
        let (name, value) = (network.naming)(network.variables[variable].field, code);
        (id, format!("{name} {sign} {value}"))
    });
    Node { id, state: Value::str(text).into(), by: None, g: None, h: None, f: None }
}

/// Those of the variables that have not been assigned.
fn domains(Tree { network, propagation, .. }: &Tree) -> Vec<Domain> {
    let domains = &propagation.space.domains;
    let is_open = |&variable: &usize| !propagation.is_assigned[variable] || domains.size(variable) > 1;
    let domain = |variable: usize| {
        let named = |code| (network.naming)(network.variables[variable].field, code);
        let values: Vec<_> = domains.values(variable).take(MOST_VALUES).map(|code| named(code).1).collect();
        Domain { variable: named(0).0, omitted: domains.size(variable) as usize - values.len(), values }
    };
    (0..domains.len()).filter(is_open).take(MOST_DOMAINS).map(domain).collect()
}
