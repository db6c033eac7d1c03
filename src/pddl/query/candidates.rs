//! The instances of a quantifier that are worth trying, so that nobody goes through all combinations of objects.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use itertools::Itertools;

use super::{ALL_ROWS, Database, Join, JoinPlanner, Matches, Row, Tuples, relax};
use crate::limits::{Limit, Watch};
use crate::pddl::lifted::{Atom, Formula, LiftedTask, ObjectId, Sign, Variable, bind};

/// A set of atoms, with a binding under which formulas are read.
pub struct Candidates<'a> {
    task: &'a LiftedTask,
    pub database: Database,
    pub binding: Vec<ObjectId>,
    pub watch: &'a Watch,
    /// The joins for each body, by its address.
    joins: HashMap<*const Formula, Vec<Join<'a>>>,
}

/// Values for some variables. With no variables there is one instance, which is empty.
pub struct Instances(Option<Tuples>);

impl<'a> Candidates<'a> {
    pub fn new(task: &'a LiftedTask, database: Database, watch: &'a Watch) -> Self {
        Self { task, database, binding: vec![ObjectId::default(); task.slots], watch, joins: HashMap::default() }
    }

    /// Values for the variables, among which are all those that make the body true, or with a negative sign false.
    /// The body's other free variables must be bound.
    pub fn of(&mut self, variables: &[Variable], body: &'a Formula, sign: Sign) -> Result<Instances, Limit> {
        if variables.is_empty() {
            return Ok(Instances(None));
        }
        let key = std::ptr::from_ref(body);
        let Self { task, database, binding, watch, joins } = self;
        if let Entry::Vacant(entry) = joins.entry(key) {
            let plan = |query| JoinPlanner::new(task, database, &query, variables).plan(watch);
            entry.insert(relax(task, body, sign).into_iter().map(plan).try_collect()?);
        }
        let found = Tuples::new(variables.len());
        let mut matches = Matches { task, database, watch, binding, found, earlier: 0 };
        joins[&key].iter().try_for_each(|join| matches.add(join, ALL_ROWS))?;
        Ok(Instances(Some(matches.found)))
    }

    pub fn bind(&mut self, variables: &[Variable], values: &[ObjectId]) {
        bind(&mut self.binding, variables, values);
    }

    #[inline]
    pub fn find(&self, atom: &Atom) -> Option<Row> {
        self.database.find(atom, &self.binding)
    }
}

impl Instances {
    pub fn iter(&self) -> impl Iterator<Item = &[ObjectId]> {
        self.0.iter().flat_map(Tuples::iter).chain(self.0.is_none().then_some(&[][..]))
    }
}
