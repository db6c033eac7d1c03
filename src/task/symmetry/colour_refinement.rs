//! The problem description graph of a task (Pochter, Zohar and Rosenschein, 2011), and colour refinement on it.
//!
//! Colours are hashes. They only guide the search for symmetries, so a collision can lose one but never make one.

use foldhash::HashSet;

use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::{Condition, CostTerm, Fact, FactNumbering, Role, Task};

/// The first vertices are the facts.
pub struct Graph {
    facts: usize,
    initial: Colouring,
    edges: Vec<(u32, u32, Label)>,
}

pub type Colouring = Vec<u64>;

/// What a vertex stands for, or what an edge says of its two ends.
#[derive(Clone, Copy)]
enum Label {
    Value = 1,
    Variable,
    Allows,
    Forbids,
    Makes,
    Part,
    Operator,
    Axiom,
    Goal,
    Chosen,
    Price,
}

struct Builder<'a> {
    task: &'a Task,
    numbering: &'a FactNumbering,
    graph: Graph,
}

impl Graph {
    /// A fact that is not to be moved gets a colour of its own.
    pub fn new(task: &Task, numbering: &FactNumbering, is_movable: impl Fn(Fact) -> bool) -> Self {
        let colour = |fact| if is_movable(numbering.fact(fact)) { Label::Value as u64 } else { mix(0, fact as u64) };
        let graph =
            Self { facts: numbering.len(), initial: (0..numbering.len()).map(colour).collect(), edges: Vec::new() };
        let mut builder = Builder { task, numbering, graph };
        for variable in task.variable_ids() {
            let vertex = builder.vertex(Label::Variable, u64::from(task[variable].role == Role::Basic));
            let facts = numbering.range(variable).filter(|&fact| is_movable(numbering.fact(fact)));
            builder.graph.edges.extend(facts.map(|fact| (vertex, fact as u32, Label::Value)));
        }
        builder.add_operators(&is_movable);
        builder.add_axioms_and_goal(&is_movable);
        builder.graph
    }

    pub fn initial_colouring(&self, effort: &mut Effort) -> Result<Colouring, Limit> {
        self.refined(self.initial.clone(), effort)
    }

    /// The colouring in which a fact has a colour of its own.
    pub fn individualised(&self, colours: &Colouring, fact: usize, effort: &mut Effort) -> Result<Colouring, Limit> {
        let mut colours = colours.clone();
        colours[fact] = mix(colours[fact], Label::Chosen as u64);
        self.refined(colours, effort)
    }

    /// Mixes each colour with those of the neighbours, until that tells no more facts apart.
    fn refined(&self, mut colours: Colouring, effort: &mut Effort) -> Result<Colouring, Limit> {
        let mut classes = 0;
        let mut sums = vec![0_u64; colours.len()];
        loop {
            effort.spend(10 * self.edges.len() + 6 * colours.len() + 15 * self.facts)?;
            // Every edge has a fact or a part at its second end, so this goes from the facts to the operators and back.
            for &(owner, member, label) in self.edges.iter().rev() {
                let colour = colours[member as usize].wrapping_add(sums[member as usize]);
                sums[owner as usize] = sums[owner as usize].wrapping_add(mix(colour, label as u64));
            }
            colours.iter_mut().zip(&mut sums).for_each(|(colour, sum)| *colour = mix(*colour, std::mem::take(sum)));
            for &(owner, member, label) in &self.edges {
                let colour = colours[owner as usize].wrapping_add(sums[owner as usize]);
                sums[member as usize] = sums[member as usize].wrapping_add(mix(colour, label as u64));
            }
            colours.iter_mut().zip(&mut sums).for_each(|(colour, sum)| *colour = mix(*colour, std::mem::take(sum)));
            let before = std::mem::replace(&mut classes, colours[..self.facts].iter().collect::<HashSet<_>>().len());
            if classes <= before || classes == self.facts {
                return Ok(colours);
            }
        }
    }
}

impl Builder<'_> {
    fn add_operators(&mut self, is_movable: &dyn Fn(Fact) -> bool) {
        for operator in &self.task.operators {
            let vertex = self.vertex(Label::Operator, operator.cost.to_bits());
            self.add_conditions(vertex, &operator.conditions, is_movable);
            for (fact, price) in operator.cost_terms.iter().flat_map(CostTerm::prices).filter(|it| is_movable(it.0)) {
                let part = self.part_of(vertex);
                self.graph.initial[part as usize] = mix(Label::Price as u64, price);
                self.link(part, fact, Label::Price);
            }
            for (conditions, fact) in operator.effects.iter().flat_map(|effect| effect.outcomes(self.task, operator)) {
                let owner = if conditions.is_empty() { vertex } else { self.part_of(vertex) };
                self.add_conditions(owner, &conditions, is_movable);
                self.link(owner, fact, Label::Makes);
            }
        }
    }

    fn add_axioms_and_goal(&mut self, is_movable: &dyn Fn(Fact) -> bool) {
        for axiom in &self.task.axioms {
            let vertex = self.vertex(Label::Axiom, 0);
            self.add_conditions(vertex, &axiom.conditions, is_movable);
            self.link(vertex, Fact { variable: axiom.variable, value: 1 }, Label::Makes);
        }
        let goal = self.vertex(Label::Goal, 0);
        self.add_conditions(goal, &self.task.goal.conditions, is_movable);
        for alternatives in &self.task.goal.disjunctions {
            let disjunction = self.part_of(goal);
            for alternative in alternatives {
                let vertex = self.part_of(disjunction);
                self.add_conditions(vertex, alternative, is_movable);
            }
        }
    }

    /// A condition that allows most values is linked to those that it forbids.
    fn add_conditions(&mut self, owner: u32, conditions: &[Condition], is_movable: &dyn Fn(Fact) -> bool) {
        for Condition { variable, values } in conditions {
            let fact = |value| Fact { variable: *variable, value };
            if let Some(value) = values.single() {
                self.link(owner, fact(value), Label::Allows);
                continue;
            }
            let movable = (0..self.task[*variable].size).filter(|&value| is_movable(fact(value)));
            let (allowed, forbidden): (Vec<_>, Vec<_>) = movable.partition(|&value| values.contains(value));
            let (values, label) =
                if allowed.len() <= forbidden.len() { (allowed, Label::Allows) } else { (forbidden, Label::Forbids) };
            values.into_iter().for_each(|value| self.link(owner, fact(value), label));
        }
    }

    fn vertex(&mut self, label: Label, detail: u64) -> u32 {
        self.graph.initial.push(mix(label as u64, detail));
        self.graph.initial.len() as u32 - 1
    }

    fn part_of(&mut self, owner: u32) -> u32 {
        let part = self.vertex(Label::Part, 0);
        self.graph.edges.push((owner, part, Label::Part));
        part
    }

    fn link(&mut self, owner: u32, fact: Fact, label: Label) {
        self.graph.edges.push((owner, self.numbering.number(fact) as u32, label));
    }
}

#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3)
        * u128::from(b.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 0x1319_8a2e_0370_7345);
    product as u64 ^ (product >> 64) as u64
}
