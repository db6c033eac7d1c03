//! What is known at one point inside a declaration.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::items::ItemId;
use super::shapes::join;
use super::{Checker, Checking};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Local, LocalId, Type};
use crate::value::Name;

#[derive(Default)]
pub struct Scope {
    /// The item whose code is being checked.
    pub owner: ItemId,
    pub context: Context,
    /// The innermost binding comes last. No local hides another.
    pub bindings: IndexMap<Name, Binding>,
    /// The locals round a type, which its bounds cannot use.
    pub inaccessible_locals: Vec<Name>,
    pub in_loop: bool,
    /// Whether the names that are being bound can only be meant as new locals, and never as values to compare with.
    pub is_declaring: bool,
    /// Whether a `for` goes through a collection that nothing is ever put in.
    pub never_runs: bool,
    /// What the function says that it returns.
    pub result: Option<Checking<Type>>,
    pub diagnostics: Vec<Diagnostic>,
    inferred: HashMap<TypeVariable, Type>,
    /// Whether a type variable has been widened since code was checked with it.
    has_changed: bool,
    may_retry: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Context {
    /// The code runs before the search, with no state at hand.
    #[default]
    Constant,
    Function,
    /// A rule, goal, constraint or measure.
    State,
    /// A game's payoff or heuristic.
    Position,
    /// The statements of an operator.
    Operator,
}

#[derive(Clone, Copy)]
pub struct Binding {
    /// This is an error if the local's type is not known.
    pub local: Checking<LocalId>,
    pub span: Span,
    /// Whether the local has not been read yet, and deserves a warning if it never is.
    pub is_unused: bool,
}

/// A type that is inferred from several places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeVariable {
    Answer,
    Result,
    /// The type of a `let` that declares none.
    Local(Span),
}

impl Scope {
    pub fn inferred(&self, variable: TypeVariable) -> Option<&Type> {
        self.inferred.get(&variable)
    }

    /// Widens a type variable to cover `ty` too, if it can, and gives its type.
    pub fn widen(&mut self, variable: TypeVariable, ty: &Type) -> Type {
        let known = self.inferred.entry(variable).or_insert_with(|| ty.clone());
        if let Some(wider) = join(known, ty).filter(|wider| self.may_retry && wider != known) {
            *known = wider;
            self.has_changed = true;
        }
        known.clone()
    }

    /// Asks for another round, and says whether there will be one.
    pub fn retry(&mut self) -> bool {
        self.has_changed = true;
        self.may_retry
    }
}

impl Checker<'_> {
    /// Checks another item's code, from wherever it is first needed.
    pub(super) fn within<T>(&mut self, owner: ItemId, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, Scope { owner, context, ..Scope::default() });
        let checked = check(self);
        self.diagnostics.extend(std::mem::replace(&mut self.scope, outer).diagnostics);
        checked
    }

    pub(super) fn in_context<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.context, context);
        let checked = check(self);
        self.scope.context = outer;
        checked
    }

    /// Binds names that may hide a constant or a function which the file declares further down.
    pub(super) fn declaring<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_declaring, true);
        let bound = bind(self);
        self.scope.is_declaring = outer;
        bound
    }

    /// Forgets the names that `check` binds.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.bindings.len();
        let checked = check(self);
        for (name, binding) in self.scope.bindings.split_off(outer) {
            if binding.is_unused && !name.starts_with('_') {
                self.report(super::lints::unused(&name, binding.span));
            }
        }
        checked
    }

    /// Checks a scope that has `for`s. Gives nothing if one goes through a `[]` or `{}` whose items have no type: the
    /// code then never runs, and only the mistakes that do not depend on that type are reported.
    pub(super) fn looped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = std::mem::take(&mut self.scope.never_runs);
        let checked = self.scoped(check);
        (!std::mem::replace(&mut self.scope.never_runs, outer)).then_some(checked)
    }

    /// Checks the same code again until no type variable changes. Only the last round's messages count.
    pub(super) fn until_fixed_point<T>(&mut self, mut check: impl FnMut(&mut Self) -> T) -> T {
        const RETRIES: usize = 6;
        let earlier = self.scope.diagnostics.len();
        let mut retries = 0..RETRIES;
        loop {
            self.scope.has_changed = false;
            self.scope.may_retry = retries.next().is_some();
            let checked = check(self);
            if !(self.scope.has_changed && self.scope.may_retry) {
                return checked;
            }
            self.scope.diagnostics.truncate(earlier);
        }
    }

    pub(super) fn new_local(&mut self, name: &Name, ty: Type, span: Span) -> LocalId {
        self.locals.push(Local { name: name.clone(), ty, span });
        LocalId(self.locals.len() - 1)
    }

    /// Puts a name in scope, whatever it hides.
    pub(super) fn bind(&mut self, name: &Name, ty: Checking<Type>, span: Span) -> Checking<LocalId> {
        let local = ty.and_then(|ty| self.limit_size(ty, span)).map(|ty| self.new_local(name, ty, span));
        self.scope.bindings.insert(name.clone(), Binding { local, span, is_unused: false });
        self.index_value(name, span);
        local
    }

    pub(super) fn warn_if_unused(&mut self, name: &str) {
        if let Some(binding) = self.scope.bindings.get_mut(name) {
            binding.is_unused = true;
        }
    }
}
