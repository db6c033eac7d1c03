//! Evaluates Datalog rules semi-naively: each pass finds only the matches that use an atom which is new to the rule.

use std::ops::Range;

use itertools::Itertools;

use crate::limits::{Limit, Watch};
use crate::pddl::lifted::{Atom, LiftedTask, ObjectId, Variable, bind};
use crate::pddl::query::{ALL_ROWS, ConjunctiveQuery, Database, Join, JoinPlanner, Matches, Row, Tuples};

/// The heads hold wherever the body does.
pub struct Rule<'a> {
    heads: Vec<&'a Atom>,
    /// The variables of the heads.
    outputs: Vec<Variable>,
    /// The atoms of the body that have no variables and are not yet known to hold. The rule waits for them.
    awaited: Vec<&'a Atom>,
    /// The rest of the body.
    body: ConjunctiveQuery<'a>,
    /// How many rows each atom of the body had in the last pass; None before the first.
    seen: Option<Vec<Row>>,
    /// For each atom of the body, the join that starts with it, and the sum of the rows when that was planned.
    joins: Vec<Option<(Join<'a>, Row)>>,
    instances: Row,
}

/// Adds to the database all that the rules derive.
pub fn saturate<'a>(
    task: &'a LiftedTask,
    mut rules: Vec<Rule<'a>>,
    database: &mut Database,
    watch: &Watch,
) -> Result<(), Limit> {
    let mut evaluator = Evaluator { task, database, watch, binding: vec![ObjectId::default(); task.slots] };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        watch.poll()?;
        for rule in &mut rules {
            has_changed |= evaluator.pass(rule)?;
        }
    }
    Ok(())
}

impl<'a> Rule<'a> {
    /// `variables` are all that are free in the heads and the body.
    pub fn new(heads: Vec<&'a Atom>, mut body: ConjunctiveQuery<'a>, variables: &[Variable]) -> Self {
        let is_output = |variable: &Variable| heads.iter().flat_map(|head| head.variables()).contains(variable);
        let outputs = variables.iter().copied().filter(is_output).collect();
        let awaited = body.present.extract_if(.., |atom| atom.variables().next().is_none()).collect();
        body.existential.extend(variables);
        let joins = body.present.iter().map(|_| None).collect();
        Self { heads, outputs, awaited, body, seen: None, joins, instances: 0 }
    }
}

struct Evaluator<'a, 'b> {
    task: &'a LiftedTask,
    database: &'b mut Database,
    watch: &'b Watch,
    binding: Vec<ObjectId>,
}

impl<'a> Evaluator<'a, '_> {
    /// Applies a rule to what is new, and says whether it matched anything.
    fn pass(&mut self, rule: &mut Rule<'a>) -> Result<bool, Limit> {
        while rule.awaited.pop_if(|atom| self.database.find(atom, &[]).is_some()).is_some() {}
        let rows = rule.body.present.iter().map(|atom| self.database[atom.predicate].tuples().len());
        let is_stale = rule.seen.as_ref().is_some_and(|seen| rows.clone().eq(seen.iter().copied()));
        if !rule.awaited.is_empty() || is_stale || rows.clone().contains(&0) {
            return Ok(false);
        }
        let rows = rows.collect_vec();
        let found = match rule.seen.replace(rows.clone()) {
            Some(seen) => self.new_matches(rule, &seen, &rows)?,
            None => {
                let join = self.plan(rule, None)?;
                self.run(rule, &join, ALL_ROWS, Tuples::new(rule.outputs.len()))?
            }
        };
        self.add_heads(rule, &found)?;
        Ok(found.len() > 0)
    }

    /// Each match is found once, by the first of its atoms that is new.
    fn new_matches(&mut self, rule: &mut Rule<'a>, seen: &[Row], now: &[Row]) -> Result<Tuples, Limit> {
        let mut found = Tuples::new(rule.outputs.len());
        let mut rows = now.iter().map(|&count| 0..count).collect_vec();
        let size = now.iter().fold(0, |sum: Row, &count| sum.saturating_add(count));
        for position in (0..now.len()).filter(|&position| seen[position] < now[position]) {
            // The best order depends on the sizes of the relations, so it is chosen again when they have doubled.
            let (join, planned_at) = match rule.joins[position].take().filter(|&(_, planned_at)| size / 2 < planned_at)
            {
                Some(current) => current,
                None => (self.plan(rule, Some(position))?, size),
            };
            rows[position] = seen[position]..now[position];
            found = self.run(rule, &join, &rows, found)?;
            rows[position] = 0..seen[position];
            rule.joins[position] = Some((join, planned_at));
        }
        Ok(found)
    }

    fn plan(&mut self, rule: &Rule<'a>, first: Option<usize>) -> Result<Join<'a>, Limit> {
        let planner = JoinPlanner::new(self.task, self.database, &rule.body, &rule.outputs);
        first.into_iter().fold(planner, JoinPlanner::starting_with).plan(self.watch)
    }

    fn run(&mut self, rule: &Rule, join: &Join, rows: &[Range<Row>], found: Tuples) -> Result<Tuples, Limit> {
        let Self { task, database, watch, binding } = self;
        let mut matches = Matches { task, database, watch, binding, found, earlier: rule.instances };
        matches.add(join, rows)?;
        Ok(matches.found)
    }

    fn add_heads(&mut self, rule: &mut Rule, found: &Tuples) -> Result<(), Limit> {
        let first = rule.heads[0].predicate;
        let before = self.database[first].tuples().len();
        for values in found.iter() {
            self.watch.poll()?;
            bind(&mut self.binding, &rule.outputs, values);
            rule.heads.iter().for_each(|head| self.database[head.predicate].insert(&head.arguments(&self.binding)));
        }
        rule.instances += self.database[first].tuples().len() - before;
        Ok(())
    }
}
