//! What follows from which item uses which: the order of evaluation, cycles, recursion, and who reads the state.

use itertools::Itertools;

use super::Checker;
use super::items::{ItemId, ItemKind};
use crate::diagnostic::Diagnostic;
use crate::ir::ConstantId;

impl Checker<'_> {
    /// Gives the constants, each after all that it needs.
    pub(super) fn order_items(&mut self) -> Vec<ConstantId> {
        let uses = self.items.iter().map(|item| item.uses.iter().map(|(used, _)| used.0).collect_vec()).collect_vec();
        let reads_state = self.state_readers(&uses);
        let mut order = Vec::new();
        for component in components(&uses) {
            let is_cycle = component.len() > 1 || uses[component[0]].contains(&component[0]);
            let constants = order.len();
            let mut misuses_state = false;
            for &item in &component {
                match self.items[item].kind {
                    ItemKind::Constant(_, id) | ItemKind::Bound(id) => order.push(id),
                    ItemKind::Function(_, id) => {
                        self.functions[id.0].recursive = is_cycle;
                        self.functions[id.0].reads_state = reads_state[item];
                        continue;
                    }
                    _ if ItemId(item) != ItemId::SETUP => continue,
                    _ => {}
                }
                misuses_state |= self.refuse_state_readers(item, &reads_state);
            }
            let is_faulty =
                is_cycle && order.len() > constants || component.iter().any(|&item| self.items[item].circular);
            if is_faulty && !misuses_state {
                self.report_cycle(&component);
            }
        }
        order
    }

    /// For each item, whether it is a function that reads the state, or calls one that does.
    fn state_readers(&self, uses: &[Vec<usize>]) -> Vec<bool> {
        let users = reversed(uses);
        let mut reads = vec![false; uses.len()];
        let mut pending = vec![ItemId::STATE.0];
        while let Some(item) = pending.pop() {
            for &user in &users[item] {
                if matches!(self.items[user].kind, ItemKind::Function(..)) && !std::mem::replace(&mut reads[user], true)
                {
                    pending.push(user);
                }
            }
        }
        reads
    }

    fn refuse_state_readers(&mut self, item: usize, reads_state: &[bool]) -> bool {
        let calls = self.items[item].uses.iter().filter(|(used, _)| reads_state[used.0]).copied().collect_vec();
        for &(function, span) in &calls {
            let read =
                self.items[function.0].uses.iter().find(|(used, _)| *used == ItemId::STATE || reads_state[used.0]);
            let message = format!("{} reads the state, and there is none here", self.quote(span));
            let error = Diagnostic::error("state-in-constant", message).at(span);
            let error = read.into_iter().fold(error, |error, (_, read)| error.label(*read, "it reads the state here"));
            self.report(
                error.help("constants, types and the start are worked out before the search; pass it what it needs"),
            );
        }
        !calls.is_empty()
    }

    fn report_cycle(&mut self, component: &[usize]) {
        const MOST_NAMED: usize = 5;
        let members = component.iter().map(|&item| &self.items[item]).filter(|item| item.name.is_some());
        let members = members.sorted_by_key(|item| (!item.circular, item.span)).collect_vec();
        let Some((first, others)) = members.split_first() else { return };
        let name = self.quote(first.span);
        let error = if component.iter().all(|&item| matches!(self.items[item].kind, ItemKind::Function(..))) {
            Diagnostic::error("missing-type", format!("{name} is recursive, so it must state the type of its result"))
                .help(format!("write it after the parameters, as in `fn {}(…): int`", self.text(first.span)))
        } else {
            let error = Diagnostic::error("circular-definition", format!("{name} is defined in terms of itself"));
            match first.kind {
                ItemKind::Alias(_) => error.help("only an `enum` may contain itself"),
                _ => error,
            }
        };
        let error = others
            .iter()
            .take(MOST_NAMED)
            .fold(error.at(first.span), |error, other| error.label(other.span, "by way of this"));
        self.report(error);
    }
}

/// The strongly connected components of a graph, each after all that it leads to, by Kosaraju's algorithm.
fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let backwards = reversed(edges);
    let mut seen = vec![false; edges.len()];
    let finished = (0..edges.len()).rev().flat_map(|root| postorder(&backwards, root, &mut seen)).collect_vec();
    seen.fill(false);
    finished.into_iter().rev().map(|root| postorder(edges, root, &mut seen)).filter(|found| !found.is_empty()).collect()
}

/// The nodes not yet seen that `root` leads to.
fn postorder(edges: &[Vec<usize>], root: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut path = Vec::new();
    let mut next = Some(root);
    loop {
        if let Some(node) = next.filter(|&node| !std::mem::replace(&mut seen[node], true)) {
            path.push((node, edges[node].iter()));
        }
        let Some((node, rest)) = path.last_mut() else { return order };
        next = rest.next().copied();
        if next.is_none() {
            order.push(*node);
            path.pop();
        }
    }
}

fn reversed(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    edges.iter().enumerate().for_each(|(from, targets)| targets.iter().for_each(|&to| reversed[to].push(from)));
    reversed
}
