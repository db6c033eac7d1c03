//! Checks a plan in the competitions' format. It is replayed on the lifted task, so it may use actions that translating
//! has dropped, and a fault in the later stages cannot make it pass.

mod interpreter;

use foldhash::HashMap;
use interpreter::Interpreter;
use itertools::Itertools;

use super::Translation;
use super::check::{unknown, wrong_arity};
use super::lifted::{Action, LiftedTask, ObjectId, Tuple};
use super::syntax::{Expr, parse};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::limits::{Halt, Watch};
use crate::text::quoted;

/// The code of the error that says why a solution is none.
pub const INVALID: &str = "invalid-solution";

/// The cost of the plan.
pub fn validate(translation: &Translation, plan: &Source, watch: &Watch) -> Result<f64, Halt> {
    let task = &translation.lifted;
    let objects = task.objects.iter().map(String::as_str).zip((0..).map(ObjectId)).collect();
    let actions = task.actions.iter().into_group_map_by(|action| action.name.as_str());
    let mut replay = Replay { task, objects, actions, interpreter: Interpreter::start(task, watch)? };
    let mut cost = 0.0;
    for (step, number) in parse(plan, watch)?.iter().filter(|item| !is_timing(item)).zip(1..) {
        cost += replay.step(step, number)?;
    }
    match replay.interpreter.fault(&task.goal)? {
        Some((at, fault)) => {
            Err(Diagnostic::error(INVALID, "the plan does not reach the goal").label(at, fault).into())
        }
        None => Ok(cost),
    }
}

/// Some planners write a step as `3: (move a b) [1]`.
fn is_timing(item: &Expr) -> bool {
    let number = |word: &str| word.trim_matches([':', '[', ']']).parse::<f64>().is_ok();
    item.as_word().is_some_and(|word| word == ":" || number(word))
}

struct Replay<'a> {
    task: &'a LiftedTask,
    objects: HashMap<&'a str, ObjectId>,
    /// Domains that were generated often have several actions of one name.
    actions: std::collections::HashMap<&'a str, Vec<&'a Action>>,
    interpreter: Interpreter<'a>,
}

impl<'a> Replay<'a> {
    /// Applies the cheapest action of the step's name that applies, and gives its cost.
    fn step(&mut self, step: &Expr, number: usize) -> Result<f64, Halt> {
        let mut items = step.list("an action in brackets")?;
        let head = items.expect("the name of an action")?;
        let name = head.name("the name of an action")?;
        let words: Vec<_> = items.map(|item| item.name("an object").map(|name| (name, item.span))).try_collect()?;
        let invalid = |error: Diagnostic| at_step(number, &error);
        let arguments: Tuple = words.iter().map(|&(name, at)| self.object(name, at)).try_collect().map_err(invalid)?;
        let no_action = || invalid(unknown("action", name, head.span, self.task.actions.iter().map(|it| &*it.name)));
        let mut faults = Vec::new();
        let mut applicable = Vec::new();
        for action in self.actions.get(name).ok_or_else(no_action)?.clone() {
            match self.fault(action, &arguments, step.span)? {
                Some(fault) => faults.push(fault),
                None => applicable.push((self.task.cost(action, &arguments), action)),
            }
        }
        let (cost, action) =
            applicable.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or_else(|| invalid(faults.remove(0)))?;
        self.interpreter.bind(&action.parameters, &arguments);
        self.interpreter.apply(&action.effects)?;
        Ok(cost)
    }

    fn object(&self, name: &str, at: Span) -> Result<ObjectId, Diagnostic> {
        self.objects
            .get(name)
            .copied()
            .ok_or_else(|| unknown("object", name, at, self.task.objects.iter().map(String::as_str)))
    }

    /// Why the action does not apply, if it does not.
    fn fault(&mut self, action: &'a Action, arguments: &[ObjectId], at: Span) -> Result<Option<Diagnostic>, Halt> {
        let task = self.task;
        if arguments.len() != action.parameters.len() {
            return Ok(Some(wrong_arity(&action.name, action.parameters.len(), arguments.len(), at)));
        }
        if let Some((object, parameter)) =
            arguments.iter().zip(&action.parameters).find(|&(&it, to)| !task.is_of_type(it, to.ty))
        {
            let object = quoted(&task.objects[object.0 as usize]);
            let message = format!("{object} is not of the type {}", quoted(&task.types[parameter.ty.0].name));
            return Ok(Some(Diagnostic::error(INVALID, message).at(at)));
        }
        self.interpreter.bind(&action.parameters, arguments);
        let unmet = |(condition, fault)| {
            Diagnostic::error(INVALID, "the precondition does not hold").at(at).label(condition, fault)
        };
        Ok(self.interpreter.fault(&action.precondition)?.map(unmet))
    }
}

/// The error as a verdict on the plan.
fn at_step(number: usize, error: &Diagnostic) -> Diagnostic {
    let verdict = Diagnostic::error(INVALID, format!("step {number}: {error}"));
    let labelled = error.labels.iter().fold(verdict, |verdict, label| verdict.label(label.span, &label.text));
    error.help.iter().fold(labelled, Diagnostic::help)
}
