//! Lists, arrays and sets.

use spacec::Value::{Int, List};

use super::author::Author;
use super::patterns::{Clauses, comprehension};
use super::scalars::{extreme, length, operation};
use super::term::{Term, listed, strict};
use super::types::{Length, Ty};
use super::values::{int, items, like, segment, set, sorted};

impl Author {
    /// Anything that a `for` can go through, and the type of its items.
    pub fn collection(&mut self) -> (Term, Ty) {
        match self.below(6) {
            0 => (range(&self.surely(-2, 2), &self.surely(0, 5)), Ty::Range(-2, 4)),
            1 => {
                let ty = self.some_ty(|_| true);
                self.values_of(&ty).map_or_else(|| self.collection(), |values| (values, ty))
            }
            _ => {
                let ty = self.some_ty(|ty| ty.item().is_some());
                (self.expr(&ty), ty.item().unwrap().clone())
            }
        }
    }

    /// A number that decides how much work there is, and so must not stray from its range.
    fn surely(&mut self, low: i64, high: i64) -> Term {
        let number = self.expr(&Ty::Int);
        self.confined(number, low, high)
    }

    pub fn values_of(&mut self, ty: &Ty) -> Option<Term> {
        let all = self.every_value(ty)?;
        Some(Term::new(self.type_name(ty), move |_| Ok(List(all.clone()))))
    }

    pub fn list(&mut self, item: &Ty, length: Length) -> Term {
        let ty = Ty::List(item.clone().into(), length);
        let made = match length {
            Length::Any => self.any_list(item),
            Length::AtMost(most) => {
                let long = if self.chance(50) {
                    self.any_list(item)
                } else {
                    operation("+", &self.expr(&ty), &self.few(item))
                };
                slice(
                    &long,
                    &Term::int(0),
                    &extreme(false, &[super::scalars::length(&long), Term::int(most as i64)]),
                    0,
                )
            }
            _ if self.chance(25) => reversed(&self.expr(&ty)),
            Length::Permutation(len) => {
                let (whole, cut) = (self.leaf(&ty), self.leaf(&Ty::Range(0, len as i64)));
                operation("+", &slice(&whole, &cut, &Term::int(len as i64), 0), &slice(&whole, &Term::int(0), &cut, 0))
            }
            _ => self.array(item, length.exact().unwrap()),
        };
        if length.serves_as_list() { made } else { self.converted(made, &ty) }
    }

    fn array(&mut self, item: &Ty, len: usize) -> Term {
        match self.below(3) {
            0 if (1..5).contains(&len) => written(&self.several(len, len, |author| author.expr(item))),
            1 => repeated(&self.expr(item), &Term::int(len as i64)),
            _ => {
                let (positions, ty) =
                    (range(&Term::int(0), &Term::int(len as i64)), Ty::Range(0, len.max(1) as i64 - 1));
                let clauses = Clauses::default().each(self.binder(&ty), positions);
                comprehension(clauses, self.expr(item))
            }
        }
    }

    pub fn few(&mut self, item: &Ty) -> Term {
        written(&self.several(1, 3, |author| author.expr(item)))
    }

    fn any_list(&mut self, item: &Ty) -> Term {
        let ty = item.clone().list();
        match self.below(10) {
            0 => self.few(item),
            1 | 2 => operation("+", &self.expr(&ty), &self.expr(&ty)),
            3 => repeated(&self.expr(item), &self.surely(0, 3)),
            4 => strict("sorted($)", &[&self.holding(item).0], |v| Some(List(sorted(items(&v[0]))))),
            5 => strict("list($)", &[&self.holding(item).0], |v| Some(List(items(&v[0])))),
            6 | 7 => match self.holding(item) {
                (all, Ty::List(_, length)) if !matches!(length, Length::ByEnum(..)) => {
                    self.rearranged(&all, length.first())
                }
                (all, _) => reversed(&all),
            },
            _ => comprehension(self.clauses("if"), self.expr(item)),
        }
    }

    /// A list, an array or a set of such items, and its type.
    fn holding(&mut self, item: &Ty) -> (Term, Ty) {
        let near = self.some_ty(|ty| matches!(ty, Ty::List(..) | Ty::Set(_)));
        let others = [item.clone().list(), Ty::Set(item.clone().into())];
        let ty = if near.item().unwrap().within(item) { near } else { self.pick(&others) };
        (self.expr(&ty), ty)
    }

    /// A sequence reversed, or a slice of it.
    pub fn rearranged(&mut self, sequence: &Term, first: i64) -> Term {
        if self.chance(30) {
            return reversed(sequence);
        }
        let (from, past) = (self.cut(sequence, first), self.cut(sequence, first));
        slice(sequence, &from, &past, first)
    }

    /// An index at which a slice may begin or end.
    pub fn cut(&mut self, sequence: &Term, first: i64) -> Term {
        let position = match self.below(12) {
            0 => self.leaf(&Ty::Range(0, 2)),
            1 | 2 => Term::int(0),
            3 | 4 => length(sequence),
            _ => operation("%", &self.leaf(&Ty::Int), &operation("+", &length(sequence), &Term::int(1))),
        };
        if first == 0 { position } else { operation("+", &position, &Term::int(first)) }
    }

    pub fn set(&mut self, item: &Ty) -> Term {
        let ty = Ty::Set(item.clone().into());
        match self.below(8) {
            0 => self.small_set(item),
            1 => strict("set($)", &[&self.holding(item).0], |v| Some(set(items(&v[0])))),
            2 => strict("set($)", &[&comprehension(self.clauses("if"), self.expr(item))], |v| Some(set(items(&v[0])))),
            3 => operation("+", &self.expr(&ty), &self.expr(&ty)),
            4 | 5 => operation(self.pick(&["+", "-"]), &self.expr(&ty), &self.small_set(item)),
            _ => operation(self.pick(&["-", "&"]), &self.expr(&ty), &self.loosely(&ty)),
        }
    }

    pub fn small_set(&mut self, item: &Ty) -> Term {
        listed("{$}", &self.several(1, 3, |author| author.expr(item)), |v| Some(set(v.to_vec())))
    }
}

pub fn range(from: &Term, past: &Term) -> Term {
    strict("($..<$)", &[from, past], |v| Some(List((int(&v[0])..int(&v[1])).map(Int).collect())))
}

pub fn slice(sequence: &Term, from: &Term, past: &Term, first: i64) -> Term {
    strict("$[$..<$]", &[sequence, from, past], move |v| {
        let all = items(&v[0]);
        Some(like(&v[0], all[segment(all.len(), first, int(&v[1]), int(&v[2]))?].to_vec()))
    })
}

pub fn reversed(collection: &Term) -> Term {
    strict("reversed($)", &[collection], |v| Some(like(&v[0], items(&v[0]).into_iter().rev().collect())))
}

fn written(items: &[Term]) -> Term {
    listed("[$]", items, |v| Some(List(v.to_vec())))
}

fn repeated(item: &Term, times: &Term) -> Term {
    strict("repeat($, $)", &[item, times], |v| Some(List(vec![v[0].clone(); int(&v[1]).try_into().ok()?])))
}
