//! The expressions that can have any type.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;
use spacec::Value;

use super::author::{Author, Variable};
use super::places::{field, indexed};
use super::scalars::{compared, length, operation};
use super::statements::Exits;
use super::term::{Env, Stop, Term, choice, ensure, listed, run_all, strict};
use super::types::Ty;
use super::values::{items, record, sorted};

impl Author {
    /// An expression whose value nearly always keeps to the ranges and lengths of the type.
    pub fn expr(&mut self, ty: &Ty) -> Term {
        let ty = &if self.below(150) == 0 { ty.plain() } else { ty.clone() };
        if self.depth == 0 || self.chance(22) {
            return self.leaf(ty);
        }
        self.nested(|author| match author.below(22) {
            0 | 1 => choice(author.expr(&Ty::Bool), author.expr(ty), author.expr(ty)),
            2 => author.matching(ty),
            3 | 4 => author.call(ty),
            5 => author.recursion(ty),
            6 | 7 => author.member(ty),
            _ => author.made(ty),
        })
    }

    pub fn leaf(&mut self, ty: &Ty) -> Term {
        if let Some(place) = self.chance(85).then(|| self.place(false, |part| part.within(ty))).flatten() {
            return place.guard.map_or(place.term.clone(), |guard| choice(guard, place.term, self.known(ty)));
        }
        if let (Ty::Range(low, high), true) = (ty, self.chance(50)) {
            let number = self.leaf(&Ty::Int);
            return self.confined(number, *low, *high);
        }
        self.known(ty)
    }

    /// A literal, if that shows its type; or else a constant.
    pub fn known(&mut self, ty: &Ty) -> Term {
        let value = self.value(ty);
        let is_array = |part: &Ty| matches!(part, Ty::List(_, length) if !length.serves_as_list());
        let is_vague =
            ty.parts().iter().any(is_array) || ["[]", "{}"].iter().any(|none| value.to_string().contains(none));
        let rate = if ty.item().is_some() { 50 } else { 6 };
        if is_vague || self.chance(rate) { self.constant(ty, value) } else { Term::literal(value) }
    }

    fn made(&mut self, ty: &Ty) -> Term {
        match ty {
            Ty::Bool => self.truth(),
            Ty::Int => self.integer(),
            Ty::Range(low, high) => {
                let number = self.integer();
                self.confined(number, *low, *high)
            }
            Ty::Float => self.real(),
            Ty::SmallFloat => {
                let number = self.real();
                strict("max(min($, 8.0), -8.0)", &[&number], |v| {
                    Some(Value::Float(super::values::real(&v[0]).clamp(-8.0, 8.0)))
                })
            }
            Ty::Str => self.text(),
            Ty::Enum(id) => {
                let (name, payload) = self.variant(*id);
                let template = if payload.is_empty() { name.clone() } else { format!("{name}($)") };
                listed(&template, &self.exprs(&payload), move |v| {
                    Ty::Tuple(payload.clone())
                        .holds(&Value::Tuple(v.to_vec()))
                        .then(|| Value::Variant(name.as_str().into(), v.to_vec()))
                })
            }
            Ty::Tuple(fields) => listed("($)", &self.exprs(fields), |v| Some(Value::Tuple(v.to_vec()))),
            Ty::Record(fields) => {
                let template = format!("{{ {} }}", (0..fields.len()).map(|at| format!("f{at}: $")).join(", "));
                strict(&template, &self.exprs(fields).iter().collect_vec(), |v| Some(record(v.to_vec())))
            }
            Ty::List(item, length) => self.list(item, *length),
            Ty::Set(item) => self.set(item),
        }
    }

    fn exprs(&mut self, types: &[Ty]) -> Vec<Term> {
        types.iter().map(|ty| self.expr(ty)).collect()
    }

    /// An item or a field of something made for the purpose.
    fn member(&mut self, ty: &Ty) -> Term {
        if self.chance(15) {
            let pair = Ty::Tuple(vec![self.some_ty(|_| true), ty.clone()]);
            return field(&self.expr(&pair), &pair, 1);
        }
        let all = self.expr(&ty.clone().list());
        let is_set = ty.parts().iter().any(|part| matches!(part, Ty::Set(_)));
        let one = match self.below(if is_set { 3 } else { 5 }) {
            0 => strict("last($)", &[&all], |v| items(&v[0]).pop()),
            1 | 2 => indexed(&all, &operation("%", &self.expr(&Ty::Int), &length(&all)), 0),
            3 => strict("min($)", &[&all], |v| sorted(items(&v[0])).into_iter().next()),
            _ => strict("max($)", &[&all], |v| sorted(items(&v[0])).pop()),
        };
        if self.chance(5) { one } else { choice(compared(">", &length(&all), &Term::int(0)), one, self.leaf(ty)) }
    }

    fn matching(&mut self, ty: &Ty) -> Term {
        let of = self.some_ty(|_| true);
        let subject = self.expr(&of);
        let arms = self.several(1, 2, |author| {
            author.nested(|author| {
                (author.pattern(&of, true), author.chance(30).then(|| author.expr(&Ty::Bool)), author.expr(ty))
            })
        });
        let otherwise = self.leaf(ty);
        let written = arms.iter().map(|(pattern, guard, value)| {
            format!("{}{} => {value}, ", pattern.text, guard.iter().map(|guard| format!(" when {guard}")).join(""))
        });
        Term::new(format!("(match ({subject}) {{ {}_ => {otherwise} }})", written.format("")), move |env| {
            let value = subject.run(env)?;
            for (pattern, guard, result) in &arms {
                if pattern.bind(&value, env) && guard.as_ref().map_or(Ok(true), |guard| guard.holds(env))? {
                    return result.run(env);
                }
            }
            otherwise.run(env)
        })
    }

    pub fn call(&mut self, result: &Ty) -> Term {
        let mut types = self.several(0, 2, |author| author.some_ty(|_| true));
        types.extend(self.chance(60).then(|| result.clone()));
        let function = self.function(&types, result, |author, _| match author.chance(35) {
            true => returning(author.expr(result)),
            false => {
                let mut body = author.statements(Exits { result: Some(result), in_loop: false });
                body.push(returning(author.expr(result)));
                super::statements::sequence(body)
            }
        });
        function.call(self.exprs(&types))
    }

    fn recursion(&mut self, result: &Ty) -> Term {
        let types = [Ty::Range(0, 3), self.some_ty(|_| true)];
        let function = self.function(&types, result, |author, itself| {
            let (count, base) = (itself.parameter(0), author.expr(result));
            let inner = itself.call(vec![operation("-", &count, &Term::int(1)), author.expr(&types[1])]);
            let done = super::statements::branch(compared("==", &count, &Term::int(0)), returning(base), None);
            let kept = author.binding(inner, result);
            super::statements::sequence(vec![done, kept, returning(author.expr(result))])
        });
        function.call(self.exprs(&types))
    }

    /// A value as one of the type, by way of a function that declares it.
    pub fn converted(&mut self, value: Term, ty: &Ty) -> Term {
        let body = |_: &mut Self, itself: &Function| returning(itself.parameter(0));
        self.function(std::slice::from_ref(ty), ty, body).call(vec![value])
    }

    pub fn function(
        &mut self,
        types: &[Ty],
        result: &Ty,
        body: impl FnOnce(&mut Self, &Function) -> Term<()>,
    ) -> Function {
        let outer = self.scope.clone();
        let reads_state = self.chance(50);
        self.scope.retain(|variable| reads_state && variable.name == "state");
        self.scope.iter_mut().for_each(|state| state.assignable = false);
        types.iter().for_each(|ty| _ = self.declare(ty, true));
        let parameters = self.scope[self.scope.len() - types.len()..].to_vec();
        let function = Function { name: self.name("g"), parameters, result: result.clone(), body: Rc::default() };
        let made = body(self, &function);
        let parameters = function.parameters.iter().map(|Variable { name, ty, .. }| format!("{name}: {ty}")).join(", ");
        self.declarations.push(format!("fn {}({parameters}): {result} {{\n{made}\n}}", function.name));
        function.body.get_or_init(|| made);
        self.scope = outer;
        function
    }
}

#[derive(Clone)]
pub struct Function {
    name: String,
    parameters: Vec<Variable>,
    result: Ty,
    body: Rc<OnceCell<Term<()>>>,
}

impl Function {
    pub fn parameter(&self, position: usize) -> Term {
        Term::variable(&self.parameters[position].name)
    }

    pub fn call(&self, arguments: Vec<Term>) -> Term {
        let function = self.clone();
        Term::new(format!("{}({})", self.name, arguments.iter().format(", ")), move |env| {
            let mut inner: Env =
                env.get_key_value("state").map(|(name, state)| (name.clone(), state.clone())).into_iter().collect();
            for (parameter, value) in function.parameters.iter().zip(run_all(&arguments, env)?) {
                ensure(parameter.ty.holds(&value))?;
                inner.insert(parameter.name.clone(), value);
            }
            match function.body.get().unwrap().run(&mut inner) {
                Err(Stop::Return(value)) if function.result.holds(&value) => Ok(value),
                _ => Err(Stop::Error),
            }
        })
    }
}

pub fn returning(value: Term) -> Term<()> {
    Term::new(format!("return {value}"), move |env| Err(Stop::Return(value.run(env)?)))
}
