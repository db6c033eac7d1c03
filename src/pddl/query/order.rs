//! Orders a join greedily: tests as soon as their variables are bound, and next the atom that should match fewest rows.

use itertools::Itertools;

use super::join::{Column, Join, Step};
use super::{ConjunctiveQuery, Database};
use crate::limits::{Limit, Watch};
use crate::pddl::lifted::{Atom, LiftedTask, Term, Variable};

pub struct JoinPlanner<'a, 'b> {
    task: &'a LiftedTask,
    database: &'b mut Database,
    outputs: Vec<Variable>,
    /// For each slot, whether it has a value after the steps so far.
    is_bound: Vec<bool>,
    /// The atoms that have no step yet, with their positions in the query.
    present: Vec<(usize, &'a Atom)>,
    absent: Vec<&'a Atom>,
    steps: Vec<Step<'a>>,
}

/// An atom that shares no variable with the earlier ones repeats all later work for each of its rows.
const CROSS_PRODUCT_PENALTY: f64 = 8.0;

impl<'a, 'b> JoinPlanner<'a, 'b> {
    /// Plans to find the values of the outputs. Any other free variable must be bound when the join is run.
    pub fn new(
        task: &'a LiftedTask,
        database: &'b mut Database,
        query: &ConjunctiveQuery<'a>,
        outputs: &[Variable],
    ) -> Self {
        let mut is_bound = vec![true; task.slots];
        outputs.iter().chain(&query.existential).for_each(|variable| is_bound[variable.slot] = false);
        let present = query.present.iter().copied().enumerate().collect();
        Self {
            task,
            database,
            outputs: outputs.to_vec(),
            is_bound,
            present,
            absent: query.absent.clone(),
            steps: Vec::new(),
        }
    }

    /// Begins with the atom at a position in the query. Only that one may be given rows that do not start at 0.
    pub fn starting_with(mut self, position: usize) -> Self {
        let (_, atom) = self.present.remove(position);
        let columns = self.match_columns(atom, &[]);
        self.steps.push(Step::Scan { position, atom, index: None, columns });
        self
    }

    pub fn plan(mut self, watch: &Watch) -> Result<Join<'a>, Limit> {
        let mut deciding_steps = None;
        loop {
            watch.poll()?;
            let unbound = self.outputs.iter().copied().find(|output| !self.is_bound[output.slot]);
            if unbound.is_none() {
                deciding_steps.get_or_insert(self.steps.len());
            }
            self.add_tests();
            if let Some(best) =
                self.present.iter().map(|(_, atom)| self.expected_rows(atom)).position_min_by(f64::total_cmp)
            {
                self.add_scan(best);
            } else if let Some(variable) = self.unbound_in_tests().or(unbound) {
                self.is_bound[variable.slot] = true;
                self.steps.push(Step::Enumerate(variable));
            } else {
                let deciding_steps = deciding_steps.expect("every output is bound");
                return Ok(Join { steps: self.steps, deciding_steps, outputs: self.outputs });
            }
        }
    }

    fn add_tests(&mut self) {
        let is_ground = |atom: &Atom| atom.variables().all(|variable| self.is_bound[variable.slot]);
        self.steps.extend(self.absent.extract_if(.., |atom| is_ground(atom)).map(Step::Absent));
        let present = self.present.extract_if(.., |(_, atom)| is_ground(atom));
        self.steps.extend(present.map(|(position, atom)| Step::Present { position, atom }));
    }

    fn unbound_in_tests(&self) -> Option<Variable> {
        self.absent.iter().flat_map(|atom| atom.variables()).find(|variable| !self.is_bound[variable.slot])
    }

    fn add_scan(&mut self, choice: usize) {
        let (position, atom) = self.present.remove(choice);
        let known = atom.terms.iter().positions(|&term| self.unbound(term).is_none()).collect_vec();
        let columns = self.match_columns(atom, &known);
        let index = (!known.is_empty()).then(|| self.database[atom.predicate].index_on(known));
        self.steps.push(Step::Scan { position, atom, index, columns });
    }

    /// What to do with each column that no index has matched.
    fn match_columns(&mut self, atom: &Atom, indexed: &[usize]) -> Vec<(usize, Column)> {
        let others = atom.terms.iter().enumerate().filter(|(column, _)| !indexed.contains(column));
        let matched = others.map(|(column, &term)| match self.unbound(term) {
            Some(variable) => {
                self.is_bound[variable.slot] = true;
                (column, Column::Bind(variable))
            }
            None => (column, Column::Compare(term)),
        });
        matched.collect()
    }

    fn unbound(&self, term: Term) -> Option<Variable> {
        match term {
            Term::Variable(variable) if !self.is_bound[variable.slot] => Some(variable),
            _ => None,
        }
    }

    /// The estimate takes the columns to be independent.
    fn expected_rows(&self, atom: &Atom) -> f64 {
        let relation = &self.database[atom.predicate];
        let selectivity = |(column, &term): (usize, &Term)| {
            let objects = relation.objects_in(column);
            let fitting = |variable: Variable| objects.intersection_count(&self.task.types[variable.ty.0].members);
            self.unbound(term).map_or(1, fitting) as f64 / objects.count_ones(..).max(1) as f64
        };
        let rows = f64::from(relation.tuples().len()) * atom.terms.iter().enumerate().map(selectivity).product::<f64>();
        let is_connected = atom.variables().any(|variable| self.is_bound[variable.slot]);
        if is_connected || rows <= 1.0 { rows } else { rows * CROSS_PRODUCT_PENALTY }
    }
}
