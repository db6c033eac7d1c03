//! Patterns, and the clauses of comprehensions and rules.

use std::rc::Rc;

use itertools::Itertools;
use spacec::Value;

use super::author::{Author, bracketed};
use super::places::field;
use super::scalars::compared;
use super::term::{Env, Outcome, Term};
use super::types::{Length, Ty};
use super::values::items;

#[derive(Clone)]
pub struct Pattern {
    pub text: String,
    test: Test,
}

type Test = Rc<dyn Fn(&Value, &mut Env) -> bool>;

impl Pattern {
    fn new(text: String, test: impl Fn(&Value, &mut Env) -> bool + 'static) -> Self {
        Self { text, test: Rc::new(test) }
    }

    pub fn bind(&self, value: &Value, env: &mut Env) -> bool {
        (self.test)(value, env)
    }
}

#[derive(Clone, Default)]
pub struct Clauses(pub Vec<Clause>);

#[derive(Clone)]
pub enum Clause {
    For(Pattern, Term),
    /// With its keyword.
    Guard(&'static str, Term),
}

impl Author {
    pub fn binder(&mut self, ty: &Ty) -> Pattern {
        let name = self.declare(ty, false);
        Pattern::new(name.clone(), move |value, env| {
            env.insert(name.clone(), value.clone());
            true
        })
    }

    pub fn pattern(&mut self, ty: &Ty, may_fail: bool) -> Pattern {
        let parts = |author: &mut Self, types: &[Ty]| -> (Vec<_>, Vec<_>) {
            let part = |ty| {
                let may_fail = may_fail && author.chance(30);
                author.pattern(ty, may_fail)
            };
            types.iter().map(part).map(|part| (part.text.clone(), part)).unzip()
        };
        match ty {
            Ty::Tuple(fields) if self.chance(70) => {
                let (texts, parts) = parts(self, fields);
                Pattern::new(bracketed(&texts), move |value, env| bind_all(&parts, &items(value), env))
            }
            Ty::Record(fields) if self.chance(70) => {
                let (texts, parts) = parts(self, fields);
                let text = texts.iter().enumerate().map(|(at, text)| format!("f{at}: {text}")).join(", ");
                Pattern::new(format!("{{ {text} }}"), move |value, env| bind_all(&parts, &items(value), env))
            }
            Ty::Enum(id) if may_fail => {
                let (name, payload) = self.variant(*id);
                let (texts, parts) = parts(self, &payload);
                Pattern::new(
                    format!("{name}{}", bracketed(&texts)),
                    move |value, env| matches!(value, Value::Variant(own, payload) if **own == name && bind_all(&parts, payload, env)),
                )
            }
            Ty::List(item, length) if may_fail && length.serves_as_list() => {
                let types = self.several(0, 2, |_| (**item).clone());
                let (texts, parts) = parts(self, &types);
                self.list_pattern(texts, parts, item)
            }
            Ty::Bool | Ty::Int | Ty::Range(..) | Ty::Str if may_fail => {
                let wanted = self.value(ty);
                Pattern::new(wanted.to_string(), move |value, _| *value == wanted)
            }
            _ => self.binder(ty),
        }
    }

    fn list_pattern(&mut self, mut texts: Vec<String>, mut parts: Vec<Pattern>, item: &Ty) -> Pattern {
        let (fixed, rest) = (parts.len(), self.chance(75).then(|| self.below(parts.len() + 1)));
        if let Some(at) = rest {
            parts.insert(at, self.binder(&item.clone().list()));
            texts.insert(at, format!("..{}", parts[at].text));
        }
        Pattern::new(format!("[{}]", texts.join(", ")), move |value, env| {
            let mut all = items(value);
            if let Some((at, spare)) = rest.zip(all.len().checked_sub(fixed)) {
                let middle = all.drain(at..at + spare).collect();
                all.insert(at, Value::List(middle));
            }
            all.len() == parts.len() && bind_all(&parts, &all, env)
        })
    }

    /// Their names stay in scope.
    pub fn clauses(&mut self, guard: &'static str) -> Clauses {
        if self.chance(12) {
            return self.look_up(guard);
        }
        let mut clauses = Clauses::default();
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            let ((all, item), may_fail) = (self.collection(), self.chance(15));
            clauses = clauses.each(self.pattern(&item, may_fail), all);
        }
        if self.chance(40) { clauses.guarded(guard, self.expr(&Ty::Bool)) } else { clauses }
    }

    /// The rows of a constant table that have a certain key.
    fn look_up(&mut self, guard: &'static str) -> Clauses {
        let key = self.some_ty(|ty| ty.parts().len() <= 3);
        let (row, probe) = (Ty::Tuple(vec![key.clone(), self.ty(0)]), self.loosely(&key));
        let ty = Ty::List(row.clone().into(), Length::From(0, 26));
        let (rows, binder) = (self.known(&ty), self.binder(&row));
        let key = field(&Term::variable(&binder.text), &row, 0);
        Clauses::default().each(binder, rows).guarded(guard, compared("==", &key, &probe))
    }
}

impl Clauses {
    pub fn each(mut self, pattern: Pattern, all: Term) -> Self {
        self.0.push(Clause::For(pattern, all));
        self
    }

    pub fn guarded(mut self, keyword: &'static str, guard: Term) -> Self {
        self.0.push(Clause::Guard(keyword, guard));
        self
    }

    pub fn text(&self) -> String {
        let written = |clause: &Clause| match clause {
            Clause::For(pattern, all) => format!(" for {} in {all}", pattern.text),
            Clause::Guard(keyword, guard) => format!(" {keyword} {guard}"),
        };
        self.0.iter().map(written).collect()
    }

    /// Runs `body` for each way through the clauses, until it gives true.
    pub fn any(&self, env: &mut Env, body: &mut dyn FnMut(&mut Env) -> Outcome<bool>) -> Outcome<bool> {
        any_way(&self.0, env, body)
    }
}

fn any_way(clauses: &[Clause], env: &mut Env, body: &mut dyn FnMut(&mut Env) -> Outcome<bool>) -> Outcome<bool> {
    match clauses {
        [] => body(env),
        [Clause::Guard(_, guard), rest @ ..] => Ok(guard.holds(env)? && any_way(rest, env, body)?),
        [Clause::For(pattern, all), rest @ ..] => {
            for item in items(&all.run(env)?) {
                if pattern.bind(&item, env) && any_way(rest, env, body)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}

pub fn comprehension(clauses: Clauses, item: Term) -> Term {
    Term::new(format!("[{item}{}]", clauses.text()), move |env| {
        let mut all = Vec::new();
        clauses.any(env, &mut |env| item.run(env).map(|item| all.push(item)).map(|()| false))?;
        Ok(Value::List(all))
    })
}

fn bind_all(patterns: &[Pattern], values: &[Value], env: &mut Env) -> bool {
    patterns.iter().zip(values).all(|(pattern, value)| pattern.bind(value, env))
}
