//! Statements and calls, by predicated execution: every statement runs, and takes effect where control reaches it.

use super::{Executor, Flow, Stop, Undecided, items_of};
use crate::ir::{Expr, ExprKind, FunctionId, Pattern, Statement};
use crate::limits::deeper;
use crate::translate::terms::{Junction, Term};
use crate::translate::value::Symbolic;

/// Where control is. Each truth tells the states in which it has gone that way.
struct Control {
    active: Term,
    broken: Term,
    continued: Term,
    result: Symbolic,
}

impl Executor<'_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Flow {
        const DEEPEST_RECURSION: usize = 500;
        let function = &self.source.types.program[id];
        if self.recursions > DEEPEST_RECURSION {
            return Err(Stop::Unknown);
        }
        let parameters = function.parameters.iter().copied().zip(self.exprs(arguments)?).collect();
        let callers = std::mem::replace(&mut self.frame.locals, parameters);
        self.recursions += usize::from(function.recursive);
        let result = self.run(&function.body);
        self.recursions -= usize::from(function.recursive);
        self.frame.locals = callers;
        result
    }

    /// Runs the body of a function, and gives its result; or that of an operator, which changes the frame's state.
    pub fn run(&mut self, body: &[Statement]) -> Flow {
        let mut control =
            Control { active: Term::TRUE, broken: Term::FALSE, continued: Term::FALSE, result: Symbolic::Error };
        self.block(body, &mut control)?;
        Ok(control.result)
    }

    fn block(&mut self, body: &[Statement], control: &mut Control) -> Flow<()> {
        self.scoped(|this| {
            for statement in body {
                if control.active.is_false() {
                    break;
                }
                let reached = control.active;
                match deeper(|| this.statement(statement, control)) {
                    Err(Stop::Unknown) => this.skip(statement, reached, control)?,
                    other => other?,
                }
            }
            Ok(())
        })
    }

    fn statement(&mut self, statement: &Statement, control: &mut Control) -> Flow<()> {
        let active = control.active;
        match statement {
            Statement::Let(pattern, _, value) => {
                _ = self.expr(value).and_then(|it| self.bind(pattern, &it, &value.ty))?
            }
            Statement::Assign { places, values, .. } => self.assign(places, values, active)?,
            Statement::If(condition, yes, no) => {
                let condition = self.term(condition).and_then(|truth| self.branch_condition(truth))?;
                let otherwise = self.terms.not(condition);
                let after =
                    [self.block_if(condition, yes, active, control)?, self.block_if(otherwise, no, active, control)?];
                control.active = if jumps(statement) { self.terms.any(after) } else { active };
            }
            Statement::For(pattern, items, body) => {
                self.in_loop(statement, control, |this, control| this.rounds_of_for(pattern, items, body, control))?
            }
            Statement::While(condition, body) => {
                self.in_loop(statement, control, |this, control| this.rounds_of_while(condition, body, control))?
            }
            Statement::Break => control.broken = self.terms.any([control.broken, active]),
            Statement::Continue => control.continued = self.terms.any([control.continued, active]),
            Statement::Return(value) => {
                control.result = self.expr(value).and_then(|it| self.select(active, &it, &control.result))?
            }
            Statement::Require(condition) => {
                let holds = self.term(condition)?;
                let is_allowed = self.terms.implies(active, holds);
                self.require(is_allowed)?;
            }
        }
        if is_jump(statement) {
            control.active = Term::FALSE;
        }
        Ok(())
    }

    /// Runs a block where a condition holds, and gives where control leaves it at its end.
    fn block_if(&mut self, condition: Term, body: &[Statement], active: Term, control: &mut Control) -> Flow<Term> {
        control.active = self.terms.all([active, condition]);
        self.block(body, control)?;
        Ok(control.active)
    }

    fn in_loop(
        &mut self,
        whole: &Statement,
        control: &mut Control,
        rounds: impl FnOnce(&mut Self, &mut Control) -> Flow<()>,
    ) -> Flow<()> {
        let before = control.active;
        let outer = [&mut control.broken, &mut control.continued].map(|exit| std::mem::replace(exit, Term::FALSE));
        let result = rounds(self, control);
        control.active = if returns(whole) { self.terms.any([control.active, control.broken]) } else { before };
        [control.broken, control.continued] = outer;
        result
    }

    fn rounds_of_for(
        &mut self,
        pattern: &Pattern,
        collection: &Expr,
        body: &[Statement],
        control: &mut Control,
    ) -> Flow<()> {
        let items = self.expr(collection)?;
        if items == Symbolic::Error {
            return Ok(());
        }
        for item in items_of(&items)?.iter() {
            self.scoped(|this| {
                let is_taken =
                    this.take(pattern, item, &collection.ty).and_then(|truth| this.branch_condition(truth))?;
                this.round(is_taken, body, control)
            })?;
        }
        Ok(())
    }

    fn rounds_of_while(&mut self, condition: &Expr, body: &[Statement], control: &mut Control) -> Flow<()> {
        if self.counted_rounds(condition, body, control)? {
            return Ok(());
        }
        while self.decide_round(control.active)? && self.term(condition).and_then(|truth| self.decide_round(truth))? {
            control.active = Term::TRUE;
            self.round(Term::TRUE, body, control)?;
        }
        Ok(())
    }

    /// Runs the rounds that are sure to come unless the loop is left, as those of a `for` are run, and says whether they were
    /// all. A loop that relates variables and returns early then needs no case for each of their values.
    fn counted_rounds(&mut self, condition: &Expr, body: &[Statement], control: &mut Control) -> Flow<bool> {
        const MOST_ROUNDS: usize = 256;
        if !(matches!(condition.kind, ExprKind::Compare(..)) && body.iter().any(jumps)) {
            return Ok(false);
        }
        for _ in 0..MOST_ROUNDS {
            // A loop that has only tested single variables is better split on those.
            let conjuncts = self.terms.parts(Junction::All, control.active);
            if control.active != Term::TRUE && conjuncts.iter().all(|&it| self.terms.operands(it).is_empty()) {
                break;
            }
            let goes_on = self.only_where(control.active, |this| {
                let goes_on = this.term(condition).map(|truth| this.terms.simplify(truth))?;
                if goes_on == Term::TRUE {
                    this.round(Term::TRUE, body, control)?;
                }
                Ok(goes_on)
            })?;
            if goes_on != Term::TRUE {
                return Ok(goes_on == Term::FALSE);
            }
        }
        Ok(false)
    }

    /// Runs `body` on the values that the locals have where a truth holds. Elsewhere they keep their own.
    fn only_where<T>(&mut self, truth: Term, body: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let outside = self.frame.locals.clone();
        for (_, value) in &mut self.frame.locals {
            if let Symbolic::Int(term) = value {
                *term = self.terms.given(*term, truth);
            }
        }
        let result = body(self);
        let inside = std::mem::replace(&mut self.frame.locals, outside);
        for (position, (_, value)) in inside.iter().enumerate() {
            let before = self.frame.locals[position].1.clone();
            self.frame.locals[position].1 = self.select(truth, value, &before)?;
        }
        result
    }

    fn round(&mut self, is_taken: Term, body: &[Statement], control: &mut Control) -> Flow<()> {
        let before = control.active;
        let at_end = self.block_if(is_taken, body, before, control)?;
        let is_passed_over = self.terms.not(is_taken);
        let passed_over = self.terms.all([before, is_passed_over]);
        let continued = std::mem::replace(&mut control.continued, Term::FALSE);
        let ends_loop = Statement::walk(body).any(|inner| matches!(inner, Statement::Break | Statement::Return(_)));
        control.active = if ends_loop { self.terms.any([at_end, continued, passed_over]) } else { before };
        if ends_loop && self.is_long_search(control.active) {
            self.decide(control.active)?;
        }
        Ok(())
    }

    /// Whether a loop is still going only if none of many variables has been what it looks for. Merging all its ways
    /// out would take time that grows with the cube of their number, so it is split instead.
    fn is_long_search(&self, active: Term) -> bool {
        const LONG: usize = 8;
        let parts = self.terms.parts(Junction::All, active);
        self.undecided != Undecided::LeaveUnknown
            && parts.len() > LONG
            && parts.iter().all(|&it| self.terms.as_table(it).is_some())
    }

    fn assign(&mut self, places: &[Expr], values: &[Expr], active: Term) -> Flow<()> {
        let values = self.exprs(values)?;
        let paths = places.iter().map(|place| self.path(place)).collect::<Flow<Vec<_>>>()?;
        for ((root, steps), value) in paths.iter().zip(&values) {
            let whole = self.expr(root).and_then(|whole| self.with_part(&whole, steps, active, value))?;
            self.store(root, whole);
        }
        Ok(())
    }

    fn store(&mut self, root: &Expr, value: Symbolic) {
        match root.kind {
            ExprKind::Local(id) => self
                .frame
                .locals
                .iter_mut()
                .rfind(|(own, _)| *own == id)
                .into_iter()
                .for_each(|local| local.1 = value.clone()),
            _ => self.frame.state = value,
        }
    }

    /// Passes over a statement that cannot be followed. All that it might change is unknown afterwards.
    fn skip(&mut self, statement: &Statement, reached: Term, control: &mut Control) -> Flow<()> {
        let unknown = self.unknown_here();
        control.active = reached;
        for inner in Statement::walk(std::slice::from_ref(statement)) {
            match inner {
                Statement::Assign { places, .. } => places.iter().try_for_each(|place| self.forget(place))?,
                Statement::Return(_) => control.result = unknown.clone(),
                _ => {}
            }
        }
        let is_loop = matches!(statement, Statement::For(..) | Statement::While(..));
        if returns(statement) || !is_loop && jumps(statement) {
            let perhaps = self.terms.all([reached, Term::Unknown]);
            control.active = perhaps;
            control.broken = self.terms.any([control.broken, perhaps]);
            control.continued = self.terms.any([control.continued, perhaps]);
        }
        Ok(())
    }

    /// Makes unknown the local or the field of the state that a place lies in.
    fn forget(&mut self, place: &Expr) -> Flow<()> {
        let outermost =
            std::iter::successors(Some(place), |part| part.children().first().copied()).find_map(Expr::state_path);
        let steps: Vec<_> = outermost.into_iter().flatten().map(super::access::Step::Field).collect();
        let whole =
            self.expr(place.root()).and_then(|whole| self.with_part(&whole, &steps, Term::TRUE, &Symbolic::Unknown))?;
        self.store(place.root(), whole);
        Ok(())
    }
}

fn is_jump(statement: &Statement) -> bool {
    matches!(statement, Statement::Break | Statement::Continue | Statement::Return(_))
}

fn jumps(statement: &Statement) -> bool {
    Statement::walk(std::slice::from_ref(statement)).any(is_jump)
}

fn returns(statement: &Statement) -> bool {
    Statement::walk(std::slice::from_ref(statement)).any(|inner| matches!(inner, Statement::Return(_)))
}
