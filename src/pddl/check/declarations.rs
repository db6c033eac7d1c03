//! Types, objects, predicates and functions.
//!
//! Requirements are not read. Competition files often use a feature without asking for it, or ask for one that they do
//! not use.

use super::names::declared_twice;
use super::numbers::unsupported;
use super::types::{TypeNames, typed_list};
use super::{Checker, Definition};
use crate::diagnostic::{Diagnostic, Span};
use crate::pddl::lifted::{GroundAtom, ObjectId, Predicate, PredicateId, PredicateKind, TypeId};
use crate::pddl::syntax::{Expr, Items};

const EQUALITY: PredicateId = PredicateId(0);

impl<'a> Checker<'a> {
    pub(super) fn declarations(&mut self, domain: &Definition<'a>, problem: Option<&Definition<'a>>) {
        let equality = self.add_predicate("=", vec![None; 2]);
        self.predicates.insert("=", equality, Span::default());
        self.each(domain.sections(":types"), |checker, list| checker.types.declare(list));
        let objects = problem.into_iter().flat_map(|problem| problem.sections(":objects"));
        self.each(domain.sections(":constants").chain(objects), Self::objects);
        self.each(domain.sections(":predicates").flatten(), Self::predicate);
        self.each(domain.sections(":functions"), Self::functions);
        self.task.types = self.types.with_members();
    }

    fn objects(&mut self, list: Items<'a>) -> Result<(), Diagnostic> {
        // Objects that share a misspelt type get one error between them.
        typed_list(list)?.into_iter().try_for_each(|(item, ty)| self.object(item, &ty))
    }

    /// Problems often repeat the constants of their domains, which does no harm if the type is the same.
    fn object(&mut self, item: &'a Expr<'a>, ty: &TypeNames) -> Result<(), Diagnostic> {
        let name = item.name("the name of an object")?;
        let types = self.types.alternatives(ty)?;
        match self.objects.get(name) {
            Some((earlier, _)) if self.types.of_object(earlier) == types => {}
            Some((_, at)) => return Err(declared_twice("object", item).label(at, "it has another type here")),
            None => {
                let object = ObjectId(self.task.objects.len() as u32);
                self.objects.insert(name, object, item.span);
                self.types.add_object(types);
                self.task.objects.push(name.into());
                self.task.init.push(GroundAtom { predicate: EQUALITY, arguments: [object; 2][..].into() });
            }
        }
        Ok(())
    }

    fn predicate(&mut self, expr: &'a Expr<'a>) -> Result<(), Diagnostic> {
        let (head, types) = self.signature(expr, "a predicate, such as `(on ?x ?y)`")?;
        let name = head.name("the name of a predicate")?;
        match self.predicates.get(name) {
            Some((earlier, _)) if self.task.predicates[earlier.0].arity == types.len() => {}
            Some((EQUALITY, _)) => return Err(head.unexpected("the name of a predicate")),
            Some((_, at)) => return Err(declared_twice("predicate", head).label(at, "it has other arguments here")),
            None => {
                let predicate = self.add_predicate(name, types);
                self.predicates.insert(name, predicate, expr.span);
            }
        }
        Ok(())
    }

    fn functions(&mut self, list: Items<'a>) -> Result<(), Diagnostic> {
        for (expr, ty) in typed_list(list)? {
            if let Some(&(_, at)) = ty.iter().find(|(name, _)| *name != "number") {
                return Err(unsupported("object fluents", at));
            }
            let (head, types) = self.signature(expr, "a function, such as `(total-cost)`")?;
            let name = head.name("the name of a function")?;
            let function = self.add_predicate(name, types);
            self.functions.insert(name, function, expr.span);
        }
        Ok(())
    }

    /// The name and the types of the arguments. Those restrict nothing, so an unknown one is only a warning.
    fn signature(&mut self, expr: &'a Expr<'a>, what: &str) -> Result<(&'a Expr<'a>, Vec<Option<TypeId>>), Diagnostic> {
        let mut items = expr.list(what)?;
        let head = items.expect("a name")?;
        let arguments = typed_list(items)?;
        arguments.iter().try_for_each(|(argument, _)| argument.variable().map(drop))?;
        let types: Vec<_> = arguments.into_iter().map(|(_, names)| self.types.resolve(names)).collect();
        if let Some(Err(error)) = types.iter().find(|ty| ty.is_err()) {
            self.report(error.clone().into_warning());
        }
        Ok((head, types.into_iter().map(Result::ok).collect()))
    }

    fn add_predicate(&mut self, name: &str, types: Vec<Option<TypeId>>) -> PredicateId {
        self.task.predicates.push(Predicate { name: name.into(), arity: types.len(), kind: PredicateKind::Static });
        self.argument_types.push(types);
        PredicateId(self.task.predicates.len() - 1)
    }

    /// Refuses an atom that an effect or `:init` cannot make true or false.
    pub(super) fn check_settable(&self, predicate: PredicateId, at: Span) -> Result<(), Diagnostic> {
        let reason = match self.task.kind(predicate) {
            _ if predicate == EQUALITY => "equality is built in",
            PredicateKind::Derived { .. } => "this predicate is derived by rules",
            _ => return Ok(()),
        };
        Err(Diagnostic::error("not-settable", format!("{reason}, so it cannot be made true or false")).at(at))
    }
}
