//! A piece of a program: its text, and what the language says that it means.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::rc::Rc;

use spacec::Value;

#[derive(Clone)]
pub struct Term<T = Value> {
    pub text: String,
    meaning: Meaning<T>,
}

type Meaning<T> = Rc<dyn Fn(&mut Env) -> Outcome<T>>;

pub type Outcome<T = Value> = Result<T, Stop>;

/// The values of the variables, by name.
pub type Env = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Error,
    Break,
    Continue,
    Return(Value),
    /// A `require` is false.
    Refused,
}

thread_local! {
    /// The work that one program may still take. Once it is spent everything fails, and the program is set aside.
    pub static FUEL: Cell<usize> = const { Cell::new(0) };
}

impl<T> Term<T> {
    pub fn new(text: impl Display, meaning: impl Fn(&mut Env) -> Outcome<T> + 'static) -> Self {
        Self { text: text.to_string(), meaning: Rc::new(meaning) }
    }

    pub fn run(&self, env: &mut Env) -> Outcome<T> {
        burn(1)?;
        (self.meaning)(env)
    }
}

impl Term {
    pub fn literal(value: Value) -> Self {
        let text = value.to_string();
        Self::new(if text.starts_with('-') { format!("({text})") } else { text }, move |_| Ok(value.clone()))
    }

    pub fn int(number: i64) -> Self {
        Self::literal(Value::Int(number))
    }

    pub fn variable(name: &str) -> Self {
        let key = name.to_owned();
        Self::new(name, move |env| burn(weight(&env[&key])).map(|()| env[&key].clone()))
    }

    pub fn holds(&self, env: &mut Env) -> Outcome<bool> {
        Ok(self.run(env)? == Value::Bool(true))
    }
}

impl<T> Display for Term<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// An operation that evaluates all its operands. Each stands for one `$` of the template; `None` is an error.
pub fn strict(template: &str, operands: &[&Term], apply: impl Fn(&[Value]) -> Option<Value> + 'static) -> Term {
    let texts = operands.iter().map(|operand| operand.text.as_str());
    let text: String = itertools::interleave(template.split('$'), texts).collect();
    let operands: Vec<Term> = operands.iter().copied().cloned().collect();
    Term::new(text, move |env| apply(&run_all(&operands, env)?).ok_or(Stop::Error))
}

/// The same for any number of operands, which commas separate in place of the `$`.
pub fn listed(template: &str, operands: &[Term], apply: impl Fn(&[Value]) -> Option<Value> + 'static) -> Term {
    let template = template.replace('$', &vec!["$"; operands.len()].join(", "));
    strict(&template, &operands.iter().collect::<Vec<_>>(), apply)
}

pub fn choice(condition: Term, yes: Term, no: Term) -> Term {
    Term::new(format!("(if {condition} then {yes} else {no})"), move |env| {
        if condition.holds(env)? { yes.run(env) } else { no.run(env) }
    })
}

pub fn run_all<T>(terms: &[Term<T>], env: &mut Env) -> Outcome<Vec<T>> {
    terms.iter().map(|term| term.run(env)).collect()
}

pub fn ensure(truth: bool) -> Outcome<()> {
    if truth { Ok(()) } else { Err(Stop::Error) }
}

fn burn(work: usize) -> Outcome<()> {
    FUEL.set(FUEL.get().saturating_sub(work));
    ensure(FUEL.get() > 0)
}

fn weight(value: &Value) -> usize {
    if let Value::Str(text) = value { text.len() } else { 1 + value.parts().into_iter().map(weight).sum::<usize>() }
}
