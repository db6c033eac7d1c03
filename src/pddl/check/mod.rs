//! Resolves the names in a domain and a problem, and gives the lifted task or every mistake.

mod actions;
mod atoms;
mod declarations;
mod definition;
mod derived;
mod formulas;
mod names;
mod numbers;
mod problem;
mod types;

pub use definition::{Definition, Part};
use names::Names;
pub use names::{unknown, wrong_arity};
use types::TypeHierarchy;

use super::lifted::{LiftedTask, ObjectId, PredicateId, TypeId, Variable};
use super::syntax::Items;
use crate::diagnostic::Diagnostic;
use crate::limits::{Limit, Watch};

pub struct Checked {
    /// None if there is an error.
    pub task: Option<LiftedTask>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A domain can be checked without a problem.
pub fn check<'a>(
    domain: &Definition<'a>,
    problem: Option<&Definition<'a>>,
    watch: &'a Watch,
) -> Result<Checked, Limit> {
    let mut checker = Checker::new(watch);
    checker.declarations(domain, problem);
    // A faulty declaration would make an error of each use of its name.
    if !checker.has_errors() {
        checker.each(domain.sections(":derived"), Checker::derivation_rule);
        checker.each(domain.sections(":action"), Checker::action);
        checker.stratify();
        problem.into_iter().for_each(|problem| checker.problem(problem, domain));
    }
    watch.poll()?;
    checker.diagnostics.sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| label.span));
    let task = (!checker.has_errors()).then(|| checker.task());
    Ok(Checked { task, diagnostics: checker.diagnostics })
}

struct Checker<'a> {
    task: LiftedTask,
    types: TypeHierarchy<'a>,
    objects: Names<'a, ObjectId>,
    predicates: Names<'a, PredicateId>,
    functions: Names<'a, PredicateId>,
    /// For each predicate and function, the declared types of its arguments. An unknown type is left out.
    argument_types: Vec<Vec<Option<TypeId>>>,
    /// The variables that can be named, the innermost last.
    scope: Vec<(&'a str, Variable)>,
    /// How many variables the current action, rule or goal has declared.
    slots: usize,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    watch: &'a Watch,
}

/// Checking stops after this many errors, and so does the recording of warnings.
const MOST_REPORTED: usize = 100;

impl<'a> Checker<'a> {
    fn new(watch: &'a Watch) -> Self {
        Self {
            task: LiftedTask::default(),
            types: TypeHierarchy::new(),
            objects: Names::new("object"),
            predicates: Names::new("predicate"),
            functions: Names::new("function"),
            argument_types: Vec::new(),
            scope: Vec::new(),
            slots: 0,
            diagnostics: Vec::new(),
            errors: 0,
            watch,
        }
    }

    /// Checks the items one by one, so that a mistake in one hides none in another.
    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, check: impl Fn(&mut Self, T) -> Result<(), Diagnostic>) {
        for item in items {
            if self.errors >= MOST_REPORTED || self.watch.poll().is_err() {
                return;
            }
            self.scope.clear();
            self.slots = 0;
            check(self, item).unwrap_or_else(|error| self.report(error));
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        if diagnostic.is_error() || self.diagnostics.len() < MOST_REPORTED {
            self.diagnostics.push(diagnostic);
        }
    }

    fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Brings the variables of a typed list into scope.
    fn declare_variables(&mut self, list: Items<'a>) -> Result<Vec<Variable>, Diagnostic> {
        let outer = self.scope.len();
        for (item, ty) in types::typed_list(list)? {
            let name = item.variable()?;
            if self.scope[outer..].iter().any(|(other, _)| *other == name) {
                return Err(names::declared_twice("variable", item));
            }
            self.scope.push((name, Variable { slot: self.slots, ty: self.types.resolve(ty)? }));
            self.slots += 1;
        }
        self.task.slots = self.task.slots.max(self.slots);
        Ok(self.scope[outer..].iter().map(|&(_, variable)| variable).collect())
    }

    fn task(&mut self) -> LiftedTask {
        LiftedTask { types: self.types.with_members(), ..std::mem::take(&mut self.task) }
    }
}
