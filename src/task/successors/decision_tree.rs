//! Finds the applicable operators of a large task, by the successor generator of Helmert, "The Fast Downward planning
//! system" (2006): a tree that switches on one variable at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::test::Test;
use crate::kernel::Word;
use crate::task::{BitField, Fact, Operator, OperatorId, Task, VariableId};

#[derive(Debug, Default)]
pub struct DecisionTree {
    /// The first is empty, and stands for every branch that has no operators. The second is the root.
    nodes: Vec<Node>,
    switches: Vec<Switch>,
    children: Vec<u32>,
    /// Each with the conditions that the way to its node has not tested.
    operators: Vec<(OperatorId, Test)>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    operators: Range<u32>,
    switches: Range<u32>,
}

/// Leads to the child for the value of a field. Only the values from `first_value` on, `len` of them, have one.
#[derive(Debug)]
struct Switch {
    field: BitField,
    first_value: u32,
    len: u32,
    first_child: u32,
}

/// A node that is still to be filled, with the number of facts that the way to it has tested.
struct Pending {
    node: usize,
    depth: usize,
    operators: Vec<OperatorId>,
}

impl DecisionTree {
    /// The largest domains come first, since they rule out the most. If a walk is still long, the variables that most
    /// operators test are tried first instead, since they branch least.
    pub fn new(task: &Task) -> Self {
        const LONG_WALK: usize = 1500;
        let by_size = Self::in_order(task, |variable| task[variable].size as usize);
        if by_size.work(&task.start) < LONG_WALK {
            return by_size;
        }
        let tests = task.operators.iter().flat_map(|operator| &operator.conditions).counts_by(|it| it.variable);
        std::cmp::min_by_key(by_size, Self::in_order(task, |variable| tests[&variable]), |tree| tree.work(&task.start))
    }

    fn in_order(task: &Task, priority: impl Fn(VariableId) -> usize) -> Self {
        let in_order = |operator: &Operator| {
            let facts = operator.conditions.iter().filter_map(|condition| condition.fact());
            facts.sorted_by_key(|fact| (std::cmp::Reverse(priority(fact.variable)), fact.variable)).collect()
        };
        let facts = task.operators.iter().map(in_order).collect_vec();
        let mut tree = Self { nodes: vec![Node::default(); 2], ..Self::default() };
        let mut pending = vec![Pending { node: 1, depth: 0, operators: task.operator_ids().collect() }];
        while let Some(next) = pending.pop() {
            tree.fill(task, &facts, next, &mut pending);
        }
        tree
    }

    fn fill(&mut self, task: &Task, facts: &[Vec<Fact>], node: Pending, pending: &mut Vec<Pending>) {
        const MOST_TESTED_SINGLY: usize = 2;
        let Pending { node, depth, operators } = node;
        let first_operator = self.operators.len() as u32;
        let first_switch = self.switches.len() as u32;
        let mut branches: BTreeMap<VariableId, BTreeMap<u32, Vec<OperatorId>>> = BTreeMap::new();
        for &operator in &operators {
            let (tested, untested) = facts[operator.index()].split_at(depth);
            match untested.first().filter(|_| operators.len() > MOST_TESTED_SINGLY) {
                Some(fact) => branches.entry(fact.variable).or_default().entry(fact.value).or_default().push(operator),
                None => {
                    let rest = task[operator]
                        .conditions
                        .iter()
                        .filter(|it| tested.iter().all(|fact| fact.variable != it.variable));
                    self.operators.push((operator, Test::new(task, rest)));
                }
            }
        }
        for (variable, by_value) in branches {
            let (&first_value, &last_value) = by_value.keys().minmax().into_option().expect("a branch has a value");
            let first_child = self.children.len() as u32;
            let len = last_value - first_value + 1;
            self.switches.push(Switch { field: task[variable].field, first_value, len, first_child });
            self.children.resize((first_child + len) as usize, 0);
            for (value, operators) in by_value {
                self.children[(first_child + value - first_value) as usize] = self.nodes.len() as u32;
                pending.push(Pending { node: self.nodes.len(), depth: depth + 1, operators });
                self.nodes.push(Node::default());
            }
        }
        self.nodes[node] = Node {
            operators: first_operator..self.operators.len() as u32,
            switches: first_switch..self.switches.len() as u32,
        };
    }

    /// The work of a walk through it for a state, which is taken to be typical.
    pub fn work(&self, state: &[Word]) -> usize {
        self.for_each(state, drop)
    }

    /// Gives the work that it did.
    #[inline(always)]
    pub fn for_each(&self, state: &[Word], mut found: impl FnMut(OperatorId)) -> usize {
        let mut work = 0;
        let positions = |range: &Range<u32>| range.start as usize..range.end as usize;
        let mut pending: SmallVec<[u32; 64]> = SmallVec::from_slice(&[1]);
        while let Some(node) = pending.pop() {
            let node = &self.nodes[node as usize];
            work += 15 + 4 * (node.operators.len() + node.switches.len());
            for (operator, test) in &self.operators[positions(&node.operators)] {
                if test.holds(state) {
                    found(*operator);
                }
            }
            for switch in &self.switches[positions(&node.switches)] {
                let position = (switch.field.get(state) as u32).wrapping_sub(switch.first_value);
                if position < switch.len {
                    pending.extend(Some(self.children[(switch.first_child + position) as usize]).filter(|&it| it != 0));
                }
            }
        }
        work
    }
}
