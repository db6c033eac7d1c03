//! The meaning of conditions, effects and derived predicates, on a state that is a set of atoms.

use foldhash::HashSet;
use itertools::Itertools;

use crate::diagnostic::Span;
use crate::limits::{Limit, Watch, deeper};
use crate::pddl::lifted::{
    DerivationRule, Effect, Formula, FormulaKind, GroundAtom, LiftedTask, ObjectId, Quantifier, Sign, Variable,
};
use crate::pddl::query::{Candidates, Database};

pub struct Interpreter<'a> {
    task: &'a LiftedTask,
    /// Its database is the current state.
    state: Candidates<'a>,
}

impl<'a> Interpreter<'a> {
    pub fn start(task: &'a LiftedTask, watch: &'a Watch) -> Result<Self, Limit> {
        let mut interpreter = Self { task, state: Candidates::new(task, Database::initial(task), watch) };
        interpreter.derive()?;
        Ok(interpreter)
    }

    pub fn bind(&mut self, variables: &[Variable], values: &[ObjectId]) {
        self.state.bind(variables, values);
    }

    /// The smallest part that makes a formula false, with a remark on it. None if the formula holds.
    pub fn fault(&mut self, formula: &'a Formula) -> Result<Option<(Span, String)>, Limit> {
        Ok(self.false_part(formula)?.map(|part| match &part.kind {
            FormulaKind::Literal(sign, atom) => {
                let name = &self.task.predicates[atom.predicate.0].name;
                let atom = self.task.written(name, &atom.arguments(&self.state.binding));
                (part.span, format!("{atom} {}", if *sign == Sign::Positive { "does not hold" } else { "holds" }))
            }
            _ => (part.span, "this does not hold".into()),
        }))
    }

    /// The binding is left as it was where the part was found to be false.
    fn false_part(&mut self, formula: &'a Formula) -> Result<Option<&'a Formula>, Limit> {
        self.state.watch.poll()?;
        let (quantifier, variables, parts) = match &formula.kind {
            FormulaKind::Literal(sign, atom) => {
                return Ok((!sign.holds(self.state.find(atom).is_some())).then_some(formula));
            }
            FormulaKind::Junction(quantifier, parts) => (*quantifier, &[][..], &parts[..]),
            FormulaKind::Quantified(quantifier, variables, body) => {
                (*quantifier, &variables[..], std::slice::from_ref(&**body))
            }
        };
        for part in parts {
            for values in self.state.of(variables, part, quantifier.deciding_sign())?.iter() {
                self.state.bind(variables, values);
                match (quantifier, deeper(|| self.false_part(part))?) {
                    (Quantifier::All, Some(fault)) => return Ok(Some(fault)),
                    (Quantifier::Any, None) => return Ok(None),
                    _ => {}
                }
            }
        }
        Ok((quantifier == Quantifier::Any).then_some(formula))
    }

    /// Every effect reads the old state, and an atom that is both deleted and added stays true.
    pub fn apply(&mut self, effects: &'a [Effect]) -> Result<(), Limit> {
        let mut added = Vec::new();
        let mut deleted = HashSet::default();
        for effect in effects {
            for values in self.state.of(&effect.variables, &effect.condition, Sign::Positive)?.iter() {
                self.state.bind(&effect.variables, values);
                if self.false_part(&effect.condition)?.is_none() {
                    added.extend(effect.atoms(Sign::Positive).map(|atom| atom.ground(&self.state.binding)));
                    deleted.extend(effect.atoms(Sign::Negative).map(|atom| atom.ground(&self.state.binding)));
                }
            }
        }
        for predicate in deleted.iter().map(|atom| atom.predicate).unique() {
            self.state.database[predicate]
                .retain(|tuple| !deleted.contains(&GroundAtom { predicate, arguments: tuple.into() }));
        }
        added.iter().for_each(|atom| self.state.database[atom.predicate].insert(&atom.arguments));
        self.derive()
    }

    /// Works out the derived atoms afresh, a layer at a time.
    fn derive(&mut self) -> Result<(), Limit> {
        let task = self.task;
        task.rules.iter().for_each(|rule| self.state.database[rule.predicate].retain(|_| false));
        let rules = task.rules.iter().sorted_by_key(|rule| task.layer(rule.predicate)).collect_vec();
        for layer in rules.chunk_by(|a, b| task.layer(a.predicate) == task.layer(b.predicate)) {
            while layer.iter().try_fold(false, |has_grown, rule| self.fire(rule).map(|grew| has_grown || grew))? {}
        }
        Ok(())
    }

    /// Whether the rule derives anything new.
    fn fire(&mut self, rule: &'a DerivationRule) -> Result<bool, Limit> {
        let known = self.state.database[rule.predicate].tuples().len();
        for values in self.state.of(&rule.parameters, &rule.body, Sign::Positive)?.iter() {
            self.state.bind(&rule.parameters, values);
            if self.state.database[rule.predicate].tuples().find(values).is_none()
                && self.false_part(&rule.body)?.is_none()
            {
                self.state.database[rule.predicate].insert(values);
            }
        }
        Ok(self.state.database[rule.predicate].tuples().len() > known)
    }
}
