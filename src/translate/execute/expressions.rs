//! Expressions of every kind, and those of numbers and truths in particular.

use super::{Executor, Flow, Need, Stop, items_of};
use crate::ir::{Arm, Binary, Expr, ExprKind, LIBRARY, LibraryBody, Type, Unary};
use crate::limits::deeper;
use crate::translate::terms::{Junction, Op, Term, float_bits};
use crate::translate::value::{Item, Symbolic};

impl Executor<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Flow {
        self.spend(40)?;
        let outer = std::mem::replace(&mut self.span, expr.span);
        let result = match deeper(|| self.evaluate(expr)) {
            Err(Stop::Error) => Ok(Symbolic::Error),
            Err(Stop::Unknown) => Ok(self.unknown_here()),
            other => other,
        };
        self.span = outer;
        result
    }

    pub fn term(&mut self, expr: &Expr) -> Flow<Term> {
        Ok(self.expr(expr)?.term())
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Flow<Vec<Symbolic>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn evaluate(&mut self, expr: &Expr) -> Flow {
        Ok(match &expr.kind {
            ExprKind::Bool(truth) => Symbolic::int((*truth).into()),
            ExprKind::Int(number) => Symbolic::int(*number),
            ExprKind::Float(number) => Symbolic::Float(Term::of(float_bits(*number))),
            ExprKind::Str(text) => super::constants::text(text),
            ExprKind::Local(id) => self.frame.locals.iter().rfind(|(own, _)| own == id).ok_or(Stop::Error)?.1.clone(),
            ExprKind::Constant(id) => self.constant(*id)?,
            ExprKind::State => self.frame.state.clone(),
            ExprKind::MaxToMove => unreachable!("only a path problem is translated"),
            ExprKind::Tuple(fields) => Symbolic::Tuple(self.exprs(fields)?.into()),
            ExprKind::List(items) => Symbolic::list(self.exprs(items)?),
            ExprKind::Variant(position, payload) => {
                self.exprs(payload).and_then(|it| self.variant(&expr.ty, *position, it))?
            }
            ExprKind::Format(parts) => self.format(parts)?,
            ExprKind::Range(low, high, end) => self.range(low, high, *end)?,
            ExprKind::Values(ty) => self.values_of(ty)?,
            ExprKind::Comprehension(clauses, item) => {
                self.remembered(expr, |this| this.comprehension(clauses, item, Need::Items))?
            }
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Slice(..) => self.read(expr)?,
            ExprKind::Unary(op, operand) if operand.ty.item().is_some() => self.of_collection(*op, operand)?,
            ExprKind::Unary(op, operand) => self.expr(operand).map(|number| self.of_number(*op, &number))?,
            ExprKind::Binary(op, a, b) => self.binary(*op, a, b)?,
            ExprKind::Compare(first, links) => Symbolic::Int(self.chain(first, links)?),
            ExprKind::And(parts) => Symbolic::Int(self.junction(Junction::All, parts)?),
            ExprKind::Or(parts) => Symbolic::Int(self.junction(Junction::Any, parts)?),
            ExprKind::If(condition, yes, no) => {
                let condition = self.term(condition)?;
                self.either(condition, |this| this.expr(yes), |this| this.expr(no))?
            }
            ExprKind::Match(subject, arms) => {
                self.expr(subject).and_then(|value| self.arms(&value, &subject.ty, arms))?
            }
            ExprKind::Reachable(_) | ExprKind::Distances(_) => return Err(Stop::Unknown),
            ExprKind::Call(id, arguments) => self.remembered(expr, |this| this.call(*id, arguments))?,
            ExprKind::Library(function, arguments) => match function.body {
                LibraryBody::Values { .. } => self.library(function, arguments)?,
                LibraryBody::Real(_) => {
                    let position = LIBRARY.iter().position(|it| it == *function).expect("it is in the library");
                    let operand = self.term(&arguments[0])?;
                    Symbolic::Float(self.terms.apply(Op::Real(position), operand, Term::FALSE))
                }
            },
        })
    }

    fn junction(&mut self, junction: Junction, parts: &[Expr]) -> Flow<Term> {
        let mut truths = Vec::new();
        for part in parts {
            let truth = self.term(part)?;
            let truth = self.terms.simplify(truth);
            truths.push(truth);
            if if junction == Junction::All { truth.is_false() } else { truth == Term::TRUE } {
                break;
            }
        }
        Ok(self.terms.junction(junction, truths))
    }

    /// The value of one branch or the other.
    fn either(
        &mut self,
        condition: Term,
        yes: impl FnOnce(&mut Self) -> Flow,
        no: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        match self.branch_condition(condition)? {
            Term::TRUE => yes(self),
            condition if condition.is_false() => no(self),
            condition => {
                let yes = yes(self)?;
                let no = no(self)?;
                self.select(condition, &yes, &no)
            }
        }
    }

    fn arms(&mut self, value: &Symbolic, ty: &Type, arms: &[Arm]) -> Flow {
        let Some((arm, later)) = arms.split_first() else { return Ok(Symbolic::Error) };
        self.scoped(|this| {
            let mut fits = this.bind(&arm.pattern, value, ty)?;
            if let Some(guard) = arm.guard.as_ref().filter(|_| !fits.is_false()) {
                let holds = this.term(guard)?;
                fits = this.terms.all([fits, holds]);
            }
            this.either(fits, |this| this.expr(&arm.value), |this| deeper(|| this.arms(value, ty, later)))
        })
    }

    /// The value that is `yes` where the condition holds, and `no` elsewhere.
    pub(super) fn select(&mut self, condition: Term, yes: &Symbolic, no: &Symbolic) -> Flow {
        use Symbolic::*;
        self.spend(20)?;
        Ok(match (yes, no) {
            _ if condition == Term::TRUE || yes == no => yes.clone(),
            _ if condition.is_false() => no.clone(),
            (Int(_), _) | (_, Int(_)) => Int(self.terms.select(condition, yes.term(), no.term())),
            (Float(_), _) | (_, Float(_)) => Float(self.terms.select(condition, yes.term(), no.term())),
            (Error, other) | (other, Error) => other.clone(),
            (Unknown, _) | (_, Unknown) => Unknown,
            (Tuple(a), Tuple(b)) if super::constants::are_one_variant(a, b) => {
                Tuple(a.iter().zip(b.iter()).map(|(a, b)| self.select(condition, a, b)).collect::<Flow<_>>()?)
            }
            (Tuple(_), _) => if self.decide_truth(condition)? { yes } else { no }.clone(),
            (List(a), List(b)) if a.len() == b.len() && a.is_definite() && b.is_definite() => {
                let items = a.values().zip(b.values()).map(|(a, b)| self.select(condition, a, b));
                Symbolic::list(items.collect::<Flow<Vec<_>>>()?)
            }
            (Set(a), Set(b)) => self.combine_sets(a, b, |terms, a, b| terms.select(condition, a, b)),
            _ => {
                let otherwise = self.terms.not(condition);
                let [yes, no] = [items_of(yes)?, items_of(no)?];
                // A loop that appends under a condition would otherwise double its list in each round.
                let shared = yes.iter().zip(no.iter()).take_while(|(a, b)| a == b).count();
                let mut items = yes[..shared].to_vec();
                for (guard, rest) in [(condition, &yes[shared..]), (otherwise, &no[shared..])] {
                    items.extend(rest.iter().map(|it| Item { guard: self.terms.all([guard, it.guard]), ..it.clone() }));
                }
                List(items.into_iter().collect())
            }
        })
    }

    fn of_number(&mut self, op: Unary, number: &Symbolic) -> Symbolic {
        let term = number.term();
        let mut apply = |op| self.terms.apply(op, term, Term::FALSE);
        match op {
            Unary::ToFloat => Symbolic::Float(apply(Op::ToFloat)),
            Unary::Sqrt => Symbolic::Float(apply(Op::Sqrt)),
            Unary::Truncate => Symbolic::Int(apply(Op::Truncate)),
            Unary::Floor => Symbolic::Int(apply(Op::Floor)),
            Unary::Ceil => Symbolic::Int(apply(Op::Ceil)),
            Unary::Round => Symbolic::Int(apply(Op::Round)),
            Unary::Not => Symbolic::Int(self.terms.not(term)),
            // These two do not say whether they stand for an integer or a float.
            _ if matches!(number, Symbolic::Error | Symbolic::Unknown) => number.clone(),
            _ => {
                let is_float = matches!(number, Symbolic::Float(_));
                let negated =
                    self.terms.apply(if is_float { Op::FloatSubtract } else { Op::Subtract }, Term::FALSE, term);
                // The bits of a negative float are a negative integer.
                let negates = if op == Unary::Abs { self.terms.apply(Op::Less, term, Term::FALSE) } else { Term::TRUE };
                let result = self.terms.select(negates, negated, term);
                if is_float { Symbolic::Float(result) } else { Symbolic::Int(result) }
            }
        }
    }

    fn binary(&mut self, op: Binary, a: &Expr, b: &Expr) -> Flow {
        let left = self.expr(a)?;
        let right = self.expr(b)?;
        let (int, float) = match op {
            Binary::Add => (Op::Add, Some(Op::FloatAdd)),
            Binary::Subtract => (Op::Subtract, Some(Op::FloatSubtract)),
            Binary::Multiply => (Op::Multiply, Some(Op::FloatMultiply)),
            Binary::Divide => (Op::FloatDivide, Some(Op::FloatDivide)),
            Binary::FloorDivide => (Op::FloorDivide, None),
            Binary::Modulo => (Op::Modulo, None),
            Binary::Power => (Op::Power, Some(Op::FloatPower)),
            _ => return self.of_collections(op, &left, &a.ty, &right),
        };
        if let Type::Int(_) = a.ty {
            return Ok(Symbolic::Int(self.terms.apply(int, left.term(), right.term())));
        }
        let right = if let Type::Int(_) = b.ty { self.of_number(Unary::ToFloat, &right) } else { right };
        Ok(Symbolic::Float(self.terms.apply(float.ok_or(Stop::Unknown)?, left.term(), right.term())))
    }
}
