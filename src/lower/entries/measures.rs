//! Compiles the entries that ask something of one state.

use super::arguments::{Chosen, Turn};
use super::moves::MOST_EXACT;
use crate::diagnostic::Span;
use crate::engine::runtime::routines;
use crate::ir::{Clause, Expr, Pattern, TypedSpace};
use crate::kernel::BinaryOp::Equal;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Shape};
use crate::lower::control::Label;
use crate::lower::failure::ErrorKind;
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer, Variable};

impl Lowerer<'_> {
    /// A measure that the file does not give is 0.
    pub(super) fn measured(&mut self, measure: Option<&Expr>) -> Flow<Val> {
        match measure {
            Some(measure) => self.expr(measure),
            None => Ok(self.int(0)),
        }
    }

    pub(super) fn exact_measure(&mut self, measure: Option<&Expr>) -> Flow<Reg> {
        let value = self.measured(measure)?;
        self.at(measure.map_or(self.span, |measure| measure.span), |this| this.exactly(&value))
    }

    /// Converts an objective or a payoff to a float, which must not be rounded if an optimum is to be proved.
    pub(super) fn exactly(&mut self, value: &Val) -> Flow<Reg> {
        const INEXACT: ErrorKind = ErrorKind("overflow", Some("scale it down, or make it a float"));
        if let Val::Int(whole) = *value {
            let exact = self.code.lies_in(whole, Interval::new(-MOST_EXACT, MOST_EXACT));
            self.ensure(
                exact,
                INEXACT,
                "this is {}, but an objective or payoff that is an int must lie within ±2^53",
                &[whole],
            )?;
        }
        Ok(self.real(value))
    }

    /// The value is packed as a state would be, so that equal values have equal words.
    pub(super) fn canonical_key(&mut self, space: &TypedSpace) -> Flow<Reg> {
        let val = self.measured(space.canonical.as_ref())?;
        let shape = packed(&self.shape_of(&val).boxed());
        let val = self.conform(&val, &shape).and_then(|val| self.with_handles(&val, &shape))?;
        let words = shape.storage().words();
        let len = self.code.int(words as i64);
        let block = self.call(&routines::ALLOCATE, &[len])?;
        let first = self.words_on(block, 1);
        self.write(&val, &shape.with_handles(), first).map(|()| block)
    }

    pub(super) fn with_turn(&mut self) -> &mut Self {
        let Turn { max_to_move } = self.arguments();
        let truth = self.code.narrow(max_to_move, Interval::TRUTH);
        self.declare(Variable::MaxToMove, Val::Int(truth));
        self
    }

    pub(super) fn test_goals(&mut self, space: &TypedSpace, otherwise: Label) -> Flow {
        self.block(|this, found| {
            for goal in &space.goals {
                this.clauses(&goal.clauses, &[], &mut |this, ()| Err(this.leave(found, None)))?;
            }
            Err(this.leave(otherwise, None))
        })
    }

    pub(super) fn goal_answer(&mut self, space: &TypedSpace) -> Flow<Reg> {
        for goal in &space.goals {
            self.clauses(&goal.clauses, &[], &mut |this, ()| {
                let Some(yields) = &goal.yields else { return Err(this.return_int(0)) };
                let block = this.expr(yields).and_then(|answer| this.block_of(&[answer]))?;
                Err(this.emit_return(block))
            })?;
        }
        Ok(self.code.int(0))
    }

    pub(super) fn meets_condition(&mut self, space: &TypedSpace) -> Flow<Reg> {
        let Chosen { position: chosen } = self.arguments();
        for ((_, clauses), position) in goal_conditions(space).iter().zip(0..) {
            self.block(|this, other| {
                let asked = this.code.with(Equal, chosen, position);
                this.require(asked, other)?;
                this.clauses(clauses, &[], &mut |this, ()| Err(this.return_int(1)))
            })?;
        }
        Ok(self.code.int(0))
    }
}

/// Returns a boxed shape with its small collections packed.
fn packed(shape: &Shape) -> Shape {
    const MOST_WORDS: usize = 32;
    match shape {
        Shape::Tuple(fields) => Shape::Tuple(fields.iter().map(packed).collect()),
        Shape::Collection(inner) => {
            Collection { item: packed(&inner.item), ..**inner }.packed_within(MOST_WORDS).into()
        }
        other => other.clone(),
    }
}

/// Returns the parts of the goals that a state can meet on their own: a pattern's literal fields, and a guard's
/// conjuncts.
pub fn goal_conditions(space: &TypedSpace) -> Vec<(Span, Vec<Clause>)> {
    let mut conditions = Vec::new();
    for goal in &space.goals {
        let (patterns, guards): (Vec<_>, Vec<_>) =
            goal.clauses.iter().cloned().partition(|clause| !matches!(clause, Clause::When(_)));
        let before = conditions.len();
        if let [Clause::Match(Pattern::Tuple(fields), state)] = &patterns[..] {
            for (position, field) in fields.iter().enumerate() {
                let Pattern::Literal(literal) = field else { continue };
                let mut alone = vec![Pattern::Any; fields.len()];
                alone[position] = field.clone();
                conditions.push((literal.span, vec![Clause::Match(Pattern::Tuple(alone), state.clone())]));
            }
        }
        for conjunct in guards.iter().flat_map(|guard| guard.expr().conjuncts()) {
            conditions.push((conjunct.span, [&patterns[..], &[Clause::When(conjunct.clone())]].concat()));
        }
        if conditions.len() == before {
            conditions.push((goal.span, patterns));
        }
    }
    conditions
}
