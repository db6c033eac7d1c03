//! Truths, numbers and strings.

use itertools::Itertools;
use spacec::Value::{self, Bool, Float, Int, List};

use super::author::Author;
use super::patterns::{Clauses, comprehension};
use super::term::{Term, choice, listed, strict};
use super::types::{Length, Ty};
use super::values::{binary, compare, float, int, items, real, sorted, whole};

const ORDERS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

impl Author {
    pub fn truth(&mut self) -> Term {
        match self.below(14) {
            0 => strict("(not $)", &[&self.expr(&Ty::Bool)], |v| Some(Bool(v[0] == Bool(false)))),
            1 | 2 => {
                let decisive = self.chance(50);
                connected(decisive, self.expr(&Ty::Bool), self.expr(&Ty::Bool))
            }
            3 => {
                let [a, b, c] = [(); 3].map(|()| self.expr(&Ty::Int));
                let [first, second] = [(); 2].map(|()| self.pick(&ORDERS[2..4]));
                let mut chain = connected(false, compared(first, &a, &b), compared(second, &b, &c));
                chain.text = format!("({a} {first} {b} {second} {c})");
                chain
            }
            4 | 5 => {
                let ty = self.some_ty(|ty| ty.item().is_some());
                compared(self.pick(&["in", "not in"]), &self.loosely(ty.item().unwrap()), &self.expr(&ty))
            }
            6 => {
                let operands = [(); 3].map(|()| self.expr(&Ty::Int));
                strict("($ in $..<$)", &operands.each_ref(), |v| {
                    Some(Bool((int(&v[1])..int(&v[2])).contains(&int(&v[0]))))
                })
            }
            7 => {
                let ty = self.some_ty(|ty| *ty != ty.plain());
                let template = format!("($ in {})", self.type_name(&ty));
                strict(&template, &[&self.loosely(&ty)], move |v| Some(Bool(ty.holds(&v[0]))))
            }
            8 => quantified(self.chance(50), self.clauses("if"), self.expr(&Ty::Bool)),
            9 => compared(self.pick(&ORDERS), &self.expr(&Ty::Int), &self.expr(&Ty::Int)),
            10 => self.shared_truth(),
            _ => {
                let ty = self.some_ty(|_| true);
                compared(self.pick(&ORDERS), &self.expr(&ty), &self.loosely(&ty))
            }
        }
    }

    /// A value of the type, or one outside its ranges.
    pub fn loosely(&mut self, ty: &Ty) -> Term {
        if self.chance(50) { self.expr(ty) } else { self.expr(&ty.plain()) }
    }

    pub fn integer(&mut self) -> Term {
        let [a, b] = [Ty::Int, self.some_ty(|ty| ty.plain() == Ty::Int)];
        match self.below(17) {
            0..5 => operation(self.pick(&["+", "-", "*"]), &self.expr(&a), &self.expr(&b)),
            5 | 6 => {
                let divisors = self.pick(&[Ty::Range(1, 8), Ty::Range(1, 4), Ty::Range(-4, -1), Ty::Range(-1, 30)]);
                operation(self.pick(&["//", "%"]), &self.expr(&a), &self.expr(&divisors))
            }
            7 => operation("^", &self.expr(&Ty::Range(-2, 3)), &self.expr(&Ty::Range(0, 5))),
            8 if self.chance(50) => strict("abs($)", &[&self.expr(&a)], |v| int(&v[0]).checked_abs().map(Int)),
            8 => strict("(-$)", &[&self.expr(&a)], |v| int(&v[0]).checked_neg().map(Int)),
            9 => extreme(self.chance(50), &self.several(2, 3, |author| author.expr(&a))),
            10 | 11 => length(&self.collection().0),
            12 | 13 => sum(&self.expr(&b.list()), Int(0)),
            14 => count(&self.expr(&Ty::Bool.list())),
            15 => self.search(),
            _ => {
                let (template, round) = self.pick(&[
                    ("floor($)", f64::floor as fn(f64) -> f64),
                    ("ceil($)", f64::ceil),
                    ("round($)", f64::round),
                    ("int($)", f64::trunc),
                ]);
                strict(template, &[&self.expr(&Ty::Float)], move |v| whole(round(real(&v[0]))))
            }
        }
    }

    fn search(&mut self) -> Term {
        let ty = self.some_ty(|ty| matches!(ty, Ty::List(_, length) if !matches!(length, Length::ByEnum(..))));
        let Ty::List(item, length) = &ty else { unreachable!() };
        let (all, one, first) = (self.expr(&ty), self.expr(item), length.first());
        let found = strict("index_of($, $)", &[&all, &one], move |v| {
            Some(Int(first + items(&v[0]).iter().position(|item| *item == v[1])? as i64))
        });
        if self.chance(10) { found } else { choice(compared("in", &one, &all), found, Term::int(-1)) }
    }

    pub fn confined(&mut self, number: Term, low: i64, high: i64) -> Term {
        match (self.chance(30), low) {
            (true, _) => extreme(true, &[extreme(false, &[number, Term::int(high)]), Term::int(low)]),
            (_, 0) => operation("%", &number, &Term::int(high + 1)),
            _ => operation("+", &operation("%", &number, &Term::int(high - low + 1)), &Term::int(low)),
        }
    }

    pub fn real(&mut self) -> Term {
        let (a, b) = (self.expr(&Ty::Float), self.pick(&[Ty::Float, Ty::Int]));
        match self.below(10) {
            0..3 => operation(self.pick(&["+", "-", "*"]), &a, &self.expr(&b)),
            3 => operation(self.pick(&["/", "//", "%"]), &a, &self.expr(&b)),
            4 => operation("/", &self.expr(&Ty::Int), &self.expr(&Ty::Range(1, 4))),
            5 => operation("^", &a, &self.expr(&Ty::Range(0, 3))),
            6 => extreme(self.chance(50), &[a, self.expr(&Ty::Float)]),
            7 => sum(&self.expr(&Ty::Float.list()), Float(0.0)),
            _ => {
                let (template, apply) = self.pick(&[
                    ("sqrt(abs($))", (|x: f64| x.abs().sqrt()) as fn(f64) -> f64),
                    ("(-$)", |x| -x),
                    ("exp($)", f64::exp),
                    ("ln($)", f64::ln),
                    ("sin($)", f64::sin),
                    ("acos(cos($))", |x| x.cos().acos()),
                ]);
                strict(template, &[&a], move |v| float(apply(real(&v[0]))))
            }
        }
    }

    pub fn text(&mut self) -> Term {
        match self.below(7) {
            0 => operation("+", &self.expr(&Ty::Str), &self.expr(&Ty::Str)),
            1 | 2 => {
                let text = self.expr(&Ty::Str);
                self.rearranged(&text, 0)
            }
            3 => {
                let words = match self.below(3) {
                    0 => strict("words($)", &[&self.expr(&Ty::Str)], |v| {
                        Some(List(v[0].bare().split_whitespace().map(Value::str).collect()))
                    }),
                    1 => strict("split($, \"a\")", &[&self.expr(&Ty::Str)], |v| {
                        Some(List(v[0].bare().split('a').map(Value::str).collect()))
                    }),
                    _ => self.collection().0,
                };
                strict("join($, \"-\")", &[&words], |v| {
                    Some(Value::str(items(&v[0]).iter().map(Value::bare).join("-")))
                })
            }
            _ => self.printed(),
        }
    }

    pub fn printed(&mut self) -> Term {
        let ty = self.some_ty(|_| true);
        strict("\"<{ $ }\"", &[&self.loosely(&ty)], |v| Some(Value::str(format!("<{}", v[0].bare()))))
    }
}

pub fn operation(op: &'static str, a: &Term, b: &Term) -> Term {
    strict(&format!("($ {op} $)"), &[a, b], move |v| binary(op, &v[0], &v[1]))
}

pub fn compared(op: &'static str, a: &Term, b: &Term) -> Term {
    strict(&format!("($ {op} $)"), &[a, b], move |v| Some(Bool(compare(op, &v[0], &v[1]))))
}

/// `or` if a true operand decides it, and `and` if a false one does.
pub fn connected(decisive: bool, a: Term, b: Term) -> Term {
    Term::new(format!("({a} {} {b})", if decisive { "or" } else { "and" }), move |env| {
        if a.holds(env)? == decisive { Ok(Bool(decisive)) } else { b.run(env) }
    })
}

/// `any` if a true item decides it, and `all` if a false one does.
pub fn quantified(decisive: bool, clauses: Clauses, item: Term) -> Term {
    Term::new(format!("{}({item}{})", if decisive { "any" } else { "all" }, clauses.text()), move |env| {
        let decided = clauses.any(env, &mut |env| Ok(item.holds(env)? == decisive))?;
        Ok(Bool(decided == decisive))
    })
}

pub fn length(collection: &Term) -> Term {
    strict("len($)", &[collection], |v| Some(Int(items(&v[0]).len() as i64)))
}

pub fn extreme(greatest: bool, operands: &[Term]) -> Term {
    listed(if greatest { "max($)" } else { "min($)" }, operands, move |v| {
        Some(sorted(v.to_vec()).swap_remove(if greatest { v.len() - 1 } else { 0 }))
    })
}

pub fn sum(numbers: &Term, zero: Value) -> Term {
    strict("sum($)", &[numbers], move |v| items(&v[0]).iter().try_fold(zero.clone(), |sum, x| binary("+", &sum, x)))
}

fn count(truths: &Term) -> Term {
    strict("count($)", &[truths], |v| Some(Int(items(&v[0]).iter().filter(|x| **x == Bool(true)).count() as i64)))
}

/// A sum of integers, or a count of truths.
pub fn total(clauses: Clauses, item: Term, ty: &Ty) -> Term {
    let terms = comprehension(clauses, item);
    if *ty == Ty::Bool { count(&terms) } else { sum(&terms, Int(0)) }
}
