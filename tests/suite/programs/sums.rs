//! Measures that are sums over a part of the state, and the moves that change few of their terms.

use spacec::Value;

use super::author::Author;
use super::collections::{range, reversed};
use super::expressions::{Function, returning};
use super::patterns::Clauses;
use super::places::{Place, assignment};
use super::scalars::{compared, connected, extreme, operation, quantified, total};
use super::statements::{sequence, swap};
use super::term::{Term, strict};
use super::types::{Length, Ty};
use super::values::int;

impl Author {
    /// An array of small numbers, a permutation or a set.
    pub fn board(&mut self) -> Ty {
        let (len, low) = (self.pick(&[3, 4, 7, 9, 12, 17, 20]), self.pick(&[0, 0, 1, -2]));
        match self.below(5) {
            0 => Ty::Set(Ty::Range(low, low + self.pick(&[5, 63, 69])).into()),
            1 | 2 => self.permutation(len),
            _ => Ty::List(
                Ty::Range(low, low + self.pick(&[1, 2, 8, 20])).into(),
                Length::From(self.pick(&[0, 0, 1]), len),
            ),
        }
    }

    pub fn board_measure(&mut self, board: &Place) -> Term {
        let sum = self.nested(|author| author.sum_over(board));
        match self.below(6) {
            0 => operation("*", &Term::int(3), &sum),
            1 => operation(self.pick(&["+", "-"]), &sum, &self.board_measure(board)),
            2 => operation("+", &self.leaf(&Ty::Range(0, 9)), &sum),
            _ => sum,
        }
    }

    fn sum_over(&mut self, board: &Place) -> Term {
        let (item, ty) = (board.ty.item().unwrap(), self.pick(&[Ty::Bool, Ty::Range(-3, 9), Ty::Range(0, 9)]));
        let (&Ty::List(_, length), true) = (&board.ty, self.chance(85)) else {
            let clauses = Clauses::default().each(self.binder(item), board.term.clone());
            let member = Term::variable(&self.scope.last().unwrap().name);
            return total(clauses, self.term_of(vec![(member, item.clone())], &ty), &ty);
        };
        let (first, len, shape) = (length.first(), length.exact().unwrap() as i64, self.below(5));
        let (clauses, i) = self.index(Clauses::default(), Term::int(first), first + len - i64::from(shape == 1), board);
        let (cell, next) =
            (|index: &Term| (board.item(index.clone()).term, item.clone()), operation("+", &i, &Term::int(1)));
        let (clauses, term) = match shape {
            0 => {
                let (clauses, j) = self.index(clauses, next, first + len, board);
                (clauses, self.term_of(vec![cell(&i), cell(&j), (operation("-", &j, &i), Ty::Int)], &ty))
            }
            1 | 2 => {
                let wrapped = operation("%", &operation("-", &next, &Term::int(first)), &Term::int(len));
                let next = if shape == 1 { next } else { operation("+", &wrapped, &Term::int(first)) };
                return total(clauses, self.distance(cell(&i).0, cell(&next).0, item), &Ty::Int);
            }
            _ => (clauses, self.term_of(vec![cell(&i), (i.clone(), length.index().unwrap())], &ty)),
        };
        let guard = self.chance(30).then(|| self.term_of(vec![cell(&i)], &Ty::Bool));
        total(guard.into_iter().fold(clauses, |clauses, guard| clauses.guarded("if", guard)), term, &ty)
    }

    fn index(&mut self, clauses: Clauses, from: Term, past: i64, board: &Place) -> (Clauses, Term) {
        let Ty::List(_, length) = board.ty else { unreachable!() };
        let binder = self.binder(&length.index().unwrap());
        let index = Term::variable(&binder.text);
        (clauses.each(binder, range(&from, &Term::int(past))), index)
    }

    /// A function of some values.
    fn term_of(&mut self, inputs: Vec<(Term, Ty)>, ty: &Ty) -> Term {
        let (inputs, types): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
        if self.chance(40) {
            let other = if inputs.len() > 1 { inputs[1].clone() } else { self.leaf(&types[0]) };
            return if *ty == Ty::Bool {
                compared(self.pick(&["==", "<", "!="]), &inputs[0], &other)
            } else {
                operation("*", &inputs[0], &other)
            };
        }
        self.function(&types, &ty.plain(), |author, _| returning(author.expr(ty))).call(inputs)
    }

    /// From a constant table, which is the same in both directions or is not.
    fn distance(&mut self, a: Term, b: Term, item: &Ty) -> Term {
        let (&Ty::Range(low, high), name) = (item, self.name("c")) else { unreachable!() };
        let (high, salt, skew) = (high + self.pick(&[0, 0, 30]), self.between(1, 9), self.pick(&[1, 1, 2]));
        let (all, formula) = (Ty::Range(low, high), format!("(i * j * {salt} + i + {skew} * j) % 23"));
        self.declarations.push(format!(
            "const {name}: array[{all}] of array[{all}] of int = [[{formula} for j in {all}] for i in {all}]"
        ));
        let look_up = |a: &Term, b: &Term| {
            let ty = Ty::Tuple(vec![all.clone(); 2]);
            strict(&format!("{name}[$][$]"), &[a, b], move |v| {
                let (i, j) = (int(&v[0]), int(&v[1]));
                ty.holds(&Value::Tuple(v.to_vec())).then(|| Value::Int((i * j * salt + i + skew * j).rem_euclid(23)))
            })
        };
        if self.chance(60) {
            return look_up(&a, &b);
        }
        let body = |_: &mut Self, itself: &Function| returning(look_up(&itself.parameter(0), &itself.parameter(1)));
        self.function(&[all.clone(), all.clone()], &Ty::Int, body).call(vec![a, b])
    }

    /// A condition on the cells of an array, and on some indices.
    fn board_guard(&mut self, board: &Place, indices: &[Term]) -> Term {
        let Ty::List(item, length) = &board.ty else { return self.expr(&Ty::Bool) };
        let (first, past) = (length.first(), length.first() + length.exact().unwrap() as i64);
        let value = |author: &mut Self| match author.below(4) {
            0 => author.leaf(item),
            1 => author.pick(indices),
            _ => board.item(author.pick(indices)).term,
        };
        let values = self.several(1, 2, value);
        let (from, past) = (Term::int(self.between(first, past - 2)), past - self.pick(&[0, 0, 1]));
        match self.below(6) {
            0 => compared(self.pick(&["in", "not in"]), &operation("+", &values[0], &Term::int(1)), &board.term),
            1 => compared(self.pick(&["!=", "<="]), &values[0], &self.pick(indices)),
            2 => connected(false, self.board_guard(board, indices), self.board_guard(board, indices)),
            _ => self.nested(|author| {
                let (decisive, op) =
                    author.pick(&[(false, "!="), (false, "!="), (true, "=="), (true, "!="), (false, "==")]);
                let (clauses, cell) = author.index(Clauses::default(), from, past, board);
                let tests = values.iter().map(|value| compared(op, &board.item(cell.clone()).term, value));
                quantified(decisive, clauses, tests.reduce(|a, b| connected(decisive, a, b)).unwrap())
            }),
        }
    }

    pub fn board_move(&mut self, board: &Place) -> (Clauses, Term<()>) {
        let Ty::List(item, length) = &board.ty else {
            let ty = board.ty.item().unwrap();
            let members = self.few(ty);
            let clauses = Clauses::default().each(self.binder(ty), members);
            return (clauses, self.change_of(board.clone()));
        };
        let (first, past) = (length.first(), length.first() + length.exact().unwrap() as i64);
        let (clauses, i) = self.index(Clauses::default(), Term::int(first.max(past - 12)), past, board);
        let (clauses, j) = if past < 8 {
            self.index(clauses, Term::int(first), past, board)
        } else {
            (clauses, self.leaf(&length.index().unwrap()))
        };
        let edit = |author: &mut Self| match author.below(if let Length::Permutation(_) = length { 2 } else { 4 }) {
            0 => swap(board.item(i.clone()), board.item(j.clone())),
            1 => {
                let ends = [i.clone(), j.clone()];
                let part = board.slice(extreme(false, &ends), operation("+", &extreme(true, &ends), &Term::int(1)));
                assignment(vec![part.clone()], vec![reversed(&part.term)])
            }
            _ => assignment(vec![board.item(author.pick(&[i.clone(), j.clone()]))], vec![author.leaf(item)]),
        };
        let guard = self.chance(50).then(|| self.board_guard(board, &[i.clone(), j.clone()]));
        let clauses = guard.into_iter().fold(clauses, |clauses, guard| clauses.guarded("when", guard));
        let most = self.pick(&[1, 1, 3]);
        (clauses, sequence(self.several(1, most, edit)))
    }
}
