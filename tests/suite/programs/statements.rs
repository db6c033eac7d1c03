//! Statements.

use itertools::Itertools;
use spacec::Value;

use super::author::Author;
use super::collections::reversed;
use super::expressions::returning;
use super::places::{Place, assignment};
use super::scalars::{compared, connected, length, operation};
use super::term::{Env, Outcome, Stop, Term, ensure, run_all};
use super::types::{Length, Ty};
use super::values::items;

type Statement = Term<()>;

/// The ways out that statements have.
#[derive(Clone, Copy)]
pub struct Exits<'a> {
    /// What `return` gives; an operator has `require` instead.
    pub result: Option<&'a Ty>,
    pub in_loop: bool,
}

impl Author {
    /// Their names stay in scope.
    pub fn statements(&mut self, exits: Exits) -> Vec<Statement> {
        self.several(1, 3, |author| match author.below(if author.depth == 0 { 8 } else { 13 }) {
            0 | 1 => author.definition(),
            2..7 => author.change().unwrap_or_else(|| author.definition()),
            7 => author.nested(|author| author.exit(exits)),
            8 | 9 => author.nested(|author| {
                branch(author.expr(&Ty::Bool), author.block(exits), author.chance(50).then(|| author.block(exits)))
            }),
            10 | 11 => author.nested(|author| author.for_loop(exits)),
            _ => author.nested(|author| author.while_loop(exits)),
        })
    }

    fn block(&mut self, exits: Exits) -> Statement {
        let variables = self.scope.len();
        let block = sequence(self.statements(exits));
        self.scope.truncate(variables);
        block
    }

    fn definition(&mut self) -> Statement {
        let ty = self.some_ty(|_| true);
        let value = self.nested(|author| author.expr(&ty));
        self.binding(value, &ty)
    }

    /// A `let`, with or without its type.
    pub fn binding(&mut self, value: Term, ty: &Ty) -> Statement {
        let (ty, declared) =
            if self.chance(50) { (ty.clone(), format!(": {ty}")) } else { (ty.plain(), String::new()) };
        let name = self.declare(&ty, true);
        Term::new(format!("let {name}{declared} = {value}"), move |env| {
            let value = value.run(env)?;
            ensure(ty.holds(&value)).map(|()| _ = env.insert(name.clone(), value))
        })
    }

    fn exit(&mut self, exits: Exits) -> Statement {
        let condition = self.expr(&Ty::Bool);
        let leave = match exits.result {
            _ if exits.in_loop && self.chance(75) => {
                let (text, stop) = self.pick(&[("break", Stop::Break), ("continue", Stop::Continue)]);
                Term::new(text, move |_| Err(stop.clone()))
            }
            Some(result) => returning(self.expr(result)),
            None => {
                let text = format!("require {condition}");
                return Term::new(text, move |env| if condition.holds(env)? { Ok(()) } else { Err(Stop::Refused) });
            }
        };
        branch(condition, leave, None)
    }

    fn for_loop(&mut self, exits: Exits) -> Statement {
        let ((all, item), may_fail) = (self.collection(), self.chance(15));
        let (pattern, body) = (self.pattern(&item, may_fail), self.block(Exits { in_loop: true, ..exits }));
        Term::new(format!("for {} in ({all}) {{\n{body}\n}}", pattern.text), move |env| {
            for item in items(&all.run(env)?) {
                if pattern.bind(&item, env) && !goes_on(&body, env)? {
                    break;
                }
            }
            Ok(())
        })
    }

    fn while_loop(&mut self, exits: Exits) -> Statement {
        let name = self.declare(&Ty::Range(0, 4), false);
        let (counter, rounds) = (Place::of(&name, Ty::Int), self.between(1, 4));
        let mut condition = compared("<", &counter.term, &Term::int(rounds));
        if self.chance(40) {
            condition = connected(false, condition, self.expr(&Ty::Bool));
        }
        let body = sequence(vec![compound(counter, "+", Term::int(1)), self.block(Exits { in_loop: true, ..exits })]);
        Term::new(format!("let {name} = 0\nwhile {condition} {{\n{body}\n}}"), move |env| {
            env.insert(name.clone(), Value::Int(0));
            while condition.holds(env)? && goes_on(&body, env)? {}
            Ok(())
        })
    }

    /// An assignment of some kind, if anything can be assigned.
    pub fn change(&mut self) -> Option<Statement> {
        let place = self.place(true, |_| true)?;
        Some(self.nested(|author| author.change_of(place)))
    }

    pub fn change_of(&mut self, place: Place) -> Statement {
        let (ty, guard) = (place.ty.clone(), place.guard.clone());
        let change = match &ty {
            Ty::Int | Ty::Float | Ty::Str if self.chance(50) => compound(place, "+", self.expr(&ty)),
            Ty::Set(item) if self.chance(70) => {
                let more = if self.chance(70) { self.small_set(item) } else { self.expr(&ty) };
                compound(place, self.pick(&["+", "-"]), more)
            }
            Ty::List(item, Length::Any) if self.chance(40) => {
                compound(place, "+", if self.chance(70) { self.few(item) } else { self.expr(&ty) })
            }
            Ty::List(item, Length::AtMost(most)) if self.chance(40) => {
                let has_room = compared("<", &length(&place.term), &Term::int(*most as i64 - 1));
                branch(has_room, compound(place, "+", self.few(item)), None)
            }
            Ty::Str | Ty::List(_, Length::Any | Length::AtMost(_)) if self.chance(35) => {
                let shorter = self.rearranged(&place.term, 0);
                assignment(vec![place], vec![shorter])
            }
            Ty::List(_, Length::ByEnum(..)) => assignment(vec![place], vec![self.expr(&ty)]),
            Ty::List(_, len) if self.chance(35) => self.slice_change(&place, len.first()),
            Ty::List(..) if self.chance(50) => {
                let (a, b) = (self.some_item(&place), self.some_item(&place));
                guarded(a.guard.clone(), swap(a, b))
            }
            _ => match self.chance(25).then(|| self.place(true, |other| *other == ty)).flatten() {
                Some(other) => guarded(other.guard.clone(), swap(place, other)),
                None => assignment(vec![place], vec![self.expr(&ty)]),
            },
        };
        guarded(guard, change)
    }

    fn slice_change(&mut self, list: &Place, first: i64) -> Statement {
        let part = list.slice(self.cut(&list.term, first), self.cut(&list.term, first));
        let new = if self.chance(60) {
            reversed(&part.term)
        } else {
            super::collections::slice(&reversed(&list.term), &Term::int(0), &length(&part.term), 0)
        };
        assignment(vec![part], vec![new])
    }
}

pub fn swap(a: Place, b: Place) -> Statement {
    let values = vec![b.term.clone(), a.term.clone()];
    assignment(vec![a, b], values)
}

/// `+=` or `-=`.
fn compound(place: Place, op: &'static str, operand: Term) -> Statement {
    let (text, value) = (format!("{} {op}= {operand}", place.term), operation(op, &place.term, &operand));
    let mut statement = assignment(vec![place], vec![value]);
    statement.text = text;
    statement
}

fn guarded(guard: Option<Term>, statement: Statement) -> Statement {
    guard.into_iter().fold(statement, |statement, guard| branch(guard, statement, None))
}

pub fn branch(condition: Term, yes: Statement, no: Option<Statement>) -> Statement {
    let otherwise = no.iter().map(|no| format!(" else {{\n{no}\n}}")).join("");
    Term::new(format!("if ({condition}) {{\n{yes}\n}}{otherwise}"), move |env| {
        if condition.holds(env)? { yes.run(env) } else { no.as_ref().map_or(Ok(()), |no| no.run(env)) }
    })
}

pub fn sequence(statements: Vec<Statement>) -> Statement {
    Term::new(statements.iter().join("\n"), move |env| run_all(&statements, env).map(drop))
}

/// Runs the body of a loop once.
fn goes_on(body: &Statement, env: &mut Env) -> Outcome<bool> {
    match body.run(env) {
        Ok(()) | Err(Stop::Continue) => Ok(true),
        Err(Stop::Break) => Ok(false),
        Err(other) => Err(other),
    }
}
