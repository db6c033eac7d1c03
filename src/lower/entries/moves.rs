//! Gives a rule its meaning: its moves, what each leads to, and what it costs.

use super::Form;
use crate::engine::runtime::Field;
use crate::ir::{Arity, Effect, Expr, Rule, Space, Statement, Type, TypedSpace};
use crate::kernel::{Interval, Reg};
use crate::lower::control::Label;
use crate::lower::failure::ErrorKind;
use crate::lower::language::{Callee, Draw, Exits};
use crate::lower::loops::{Body, Carry};
use crate::lower::values::Val;
use crate::lower::{Flow, Lowerer, Variable};
use crate::optimise::Mode;

const BAD_COST: ErrorKind = ErrorKind("bad-cost", None);
/// Past this, a float no longer tells whole numbers apart.
pub const MOST_EXACT: i64 = 1 << 53;

/// A move that exists. The locals of its rule are in scope.
pub struct Move {
    pub rule: usize,
    /// An `int` or a `float`.
    pub cost: Val,
    pub parts: Vec<Part>,
    /// A float for each part, if chance picks among them.
    pub chances: Vec<Reg>,
}

pub enum Part {
    One(Val),
    /// A collection of states, with its type.
    Each(Val, Type),
}

impl Move {
    /// Outside a reduction, a move has one.
    pub fn successor(&self) -> &Val {
        let (Part::One(val) | Part::Each(val, _)) = &self.parts[0];
        val
    }
}

impl Lowerer<'_> {
    /// Runs `body` for every move from the state in scope, in order.
    pub(super) fn each_move(&mut self, space: &TypedSpace, carried: &[Carry], body: Body<Self, Move>) -> Flow {
        self.with_memos(&space.rules, |this| {
            this.each_rule(&space.rules, &mut |this, rule| this.moves_of(space, rule, Draw::All, carried, body))
        })
    }

    pub(super) fn moves_of(
        &mut self,
        space: &TypedSpace,
        position: usize,
        draw: Draw,
        carried: &[Carry],
        body: Body<Self, Move>,
    ) -> Flow {
        let rule = &space.rules[position];
        let note = &mut |this: &mut Self, ()| this.note_move(rule, position);
        note(self, ())?;
        // A random draw must not be spread over items that the rule never had.
        let early = if let Draw::All = draw { self.rearranged(&rule.clauses, &space.state) } else { None };
        self.at(rule.span, |this| {
            this.clauses_drawing(early.as_ref().unwrap_or(&rule.clauses), draw, carried, note, &mut |this, ()| {
                this.block(|this, no_move| {
                    let parts = this.effect(space, rule, no_move)?;
                    for part in &parts {
                        this.each_state(part, &[], &mut |this, state| this.test_constraints(space, &state, no_move))?;
                    }
                    let cost = this.cost(rule.cost.as_ref())?;
                    let chances = this.chances(rule, &parts)?;
                    body(this, Move { rule: position, cost, parts, chances })
                })
            })
        })
    }

    pub(super) fn each_state(&mut self, part: &Part, carried: &[Carry], body: Body<Self, Val>) -> Flow {
        match part {
            Part::One(state) => body(self, state.clone()),
            Part::Each(states, ty) => self.each_of(states, ty, carried, &mut |this, state| {
                let state = match &this.program.space {
                    Space::Typed(space) if this.form == Form::Narrow => {
                        this.check_and_conform(state, &space.state, &this.state_shape(&space.state))?
                    }
                    _ => state,
                };
                body(this, state)
            }),
        }
    }

    fn effect(&mut self, space: &TypedSpace, rule: &Rule, no_move: Label) -> Flow<Vec<Part>> {
        let before = self.variable(Variable::State)?;
        let parts = match &rule.effect {
            Effect::Statements(body) => return Ok(vec![Part::One(self.operate(space, &before, body, no_move)?)]),
            Effect::Parts { parts, .. } => parts,
        };
        let shape = self.state_shape(&space.state);
        let mut made = Vec::new();
        for part in parts {
            let val = self.expr(&part.value)?;
            made.push(self.at(part.value.span, |this| match part.arity {
                Arity::One => this.admit_successor(&before, &val, &space.state, &shape, |_| true).map(Part::One),
                Arity::Each => {
                    this.each_of(&val, &part.value.ty, &[], &mut |this, state| {
                        this.check(state, &space.state).map(drop)
                    })?;
                    Ok(Part::Each(val, part.value.ty.clone()))
                }
            })?);
        }
        Ok(made)
    }

    /// Each store has been checked already; only whether a permutation is still one must wait for the end.
    fn operate(&mut self, space: &TypedSpace, before: &Val, body: &[Statement], no_move: Label) -> Flow<Val> {
        self.scoped(|this| {
            this.declare(Variable::State, before.clone());
            this.statements(body, Exits { end: no_move, result: &space.state, innermost_loop: None, tail_loop: None })?;
            let after = this.variable(Variable::State)?;
            this.admit_successor(before, &after, &space.state, &this.state_shape(&space.state), has_permutation)
        })
    }

    pub(super) fn test_constraints(&mut self, space: &TypedSpace, state: &Val, otherwise: Label) -> Flow {
        self.scoped(|this| {
            this.declare(Variable::State, state.clone());
            let test =
                |this: &mut Lowerer, no| space.constraints.iter().try_for_each(|constraint| this.test(constraint, no));
            match this.shared_by_moves(Callee::Constraints, &space.constraints, &Type::Bool, &|this| {
                this.passes(test).map(Val::Int)
            }) {
                Some(truth) => this.require(truth?.reg(), otherwise),
                None => test(this, otherwise),
            }
        })
    }

    fn cost(&mut self, cost: Option<&Expr>) -> Flow<Val> {
        let Some(cost) = cost else { return Ok(self.int(1)) };
        let val = self.expr(cost)?;
        let (sound, wanted) = match val {
            Val::Int(whole) => (self.code.lies_in(whole, Interval::new(0, MOST_EXACT)), "from 0 to 2^53"),
            _ => (self.float_lies_in(val.reg(), 0.0, f64::MAX), "finite and not negative"),
        };
        self.at(cost.span, |this| {
            let message = format_args!("this cost is {{}}, but a cost must be {wanted}");
            this.require_else(sound, |this| this.fail(BAD_COST, message, &[(val.clone(), cost.ty.clone())]))
        })?;
        Ok(match val {
            Val::Int(whole) => Val::Int(self.code.narrow(whole, Interval::new(0, MOST_EXACT))),
            _ => Val::Float(self.without_negative_zero(val.reg())),
        })
    }

    /// Unoptimised code records the move that it is making, for an error to show.
    fn note_move(&mut self, rule: &Rule, position: usize) -> Flow {
        if self.mode == Mode::Unoptimised {
            let block = self.describe_move(rule, position, Vec::new())?;
            self.write_field(Field::Move, block);
        }
        Ok(())
    }

    /// Returns the block that [`Entry::Inspect`](super::Entry::Inspect) gives, with as many locals as are bound by now.
    pub(super) fn describe_move(&mut self, rule: &Rule, position: usize, counts: Vec<Val>) -> Flow<Reg> {
        let head = [self.int(position as i64), Val::Items(counts.into())];
        let locals =
            rule.bound().into_iter().map_while(|id| Some(self.scope[self.slot_of(Variable::Local(id))?.0].clone()));
        let fields: Vec<_> = head.into_iter().chain(locals).collect();
        self.block_of(&fields)
    }
}

fn has_permutation(ty: &Type) -> bool {
    ty.contains(&|part| matches!(part, Type::Permutation(_)))
}
