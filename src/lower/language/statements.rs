//! Lowers statements.

use itertools::Itertools;

use super::collections::item_type;
use crate::dataflow::{Write, declared_type};
use crate::ir::{Expr, ExprKind, Pattern, Statement, Type};
use crate::limits::deeper;
use crate::lower::control::{Label, Slot};
use crate::lower::loops::Carry;
use crate::lower::shortcuts::TailLoop;
use crate::lower::values::{Access, Val};
use crate::lower::{Flow, Lowerer, Variable};

/// Where the statements that leave go.
#[derive(Clone, Copy)]
pub struct Exits<'a> {
    /// This is where `return` goes, and a `require` that fails.
    pub end: Label,
    pub result: &'a Type,
    pub innermost_loop: Option<LoopExits>,
    pub tail_loop: Option<TailLoop<'a>>,
}

#[derive(Clone, Copy)]
pub struct LoopExits {
    on_break: Label,
    on_continue: Label,
}

impl Exits<'_> {
    fn of_loop(self) -> LoopExits {
        self.innermost_loop.expect("the checker lets `break` and `continue` stand only in a loop")
    }

    fn within_loop(self, on_break: Label, on_continue: Label) -> Self {
        Self { innermost_loop: Some(LoopExits { on_break, on_continue }), ..self }
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn statements(&mut self, block: &[Statement], exits: Exits) -> Flow {
        deeper(|| self.scoped(|this| block.iter().try_for_each(|statement| this.statement(statement, exits))))
    }

    fn statement(&mut self, statement: &Statement, exits: Exits) -> Flow {
        match statement {
            Statement::Let(pattern, declared, value) => {
                let val = match declared {
                    Some(ty) => self.expr_as(value, ty).and_then(|val| self.held_as(val, ty))?,
                    None => self.expr(value)?,
                };
                let val = self.snapshot(&val)?;
                self.at(value.span, |this| this.bind_or_fail(pattern, val, &value.ty))
            }
            Statement::Assign { places, values, span } => self.at(*span, |this| this.assign(places, values)),
            Statement::If(condition, yes, no) => self.block(|this, end| {
                this.block(|this, otherwise| {
                    this.test(condition, otherwise)?;
                    this.statements(yes, exits)?;
                    Err(this.leave(end, None))
                })?;
                this.statements(no, exits)
            }),
            Statement::For(pattern, items, body) => {
                self.with_growing_sets(statement, |this| this.for_statement(pattern, items, body, exits))
            }
            Statement::While(condition, body) => {
                self.with_growing_sets(statement, |this| this.while_statement(condition, body, exits))
            }
            Statement::Break => Err(self.leave(exits.of_loop().on_break, None)),
            Statement::Continue => Err(self.leave(exits.of_loop().on_continue, None)),
            Statement::Require(condition) => self.test(condition, exits.end),
            Statement::Return(value) => match exits.tail_loop {
                Some(tail_loop) => self.tail_call(value, tail_loop, &|this, value| this.return_value(value, exits)),
                None => self.return_value(value, exits),
            },
        }
    }

    fn return_value(&mut self, value: &Expr, exits: Exits) -> Flow {
        // A local that is returned is never changed again, so it need not be copied.
        let is_local = matches!(value.kind, ExprKind::Local(_));
        let val = self.expr_owning(value)?.disowned(if is_local { Access::Frozen } else { Access::Borrowed });
        let val = self.at(value.span, |this| this.check(val, exits.result))?;
        Err(self.leave(exits.end, Some(val)))
    }

    fn while_statement(&mut self, condition: &Expr, body: &[Statement], exits: Exits) -> Flow {
        self.block(|this, end| {
            Err(this.repeat(&this.assigned_in(body), i64::MAX, &mut |this, ()| {
                this.test(condition, end)?;
                this.block(|this, next| this.statements(body, exits.within_loop(end, next)))
            }))
        })
    }

    fn for_statement(&mut self, pattern: &Pattern, items: &Expr, body: &[Statement], exits: Exits) -> Flow {
        let carried = self.assigned_in(body);
        let changes =
            |expr: &Expr| self.root_slot(expr).is_some_and(|slot| carried.iter().any(|carry| carry.slot == slot));
        let may_change = items.walk().any(|part| changes(part) || matches!(part.kind, ExprKind::Call(..)));
        let val = self.expr(items)?;
        let val = if may_change { self.snapshot(&val)? } else { val };
        self.block(|this, end| {
            this.each_of(&val, &items.ty, &carried, &mut |this, item| {
                this.block(|this, next| {
                    this.bind(pattern, item, item_type(&items.ty), next)?;
                    this.statements(body, exits.within_loop(end, next))
                })
            })
        })
    }

    /// Returns the variables now in scope, or their fields, that some statements assign to.
    fn assigned_in(&self, body: &[Statement]) -> Vec<Carry> {
        let carry = |Write { variable, path, declared }| {
            let declared = match variable.kind {
                ExprKind::State => self.state_shape(declared_type(self.program, variable)).at_path(&path).clone(),
                _ => self.types.shape(declared),
            };
            Some(Carry { slot: self.root_slot(variable)?, path, declared })
        };
        let mut carried = self.dataflow.writes_of(body).into_iter().filter_map(carry).collect_vec();
        carried.sort_by(|a, b| (a.slot.0, &a.path).cmp(&(b.slot.0, &b.path)));
        carried.dedup_by(|inner, outer| inner.slot == outer.slot && inner.path.starts_with(&outer.path));
        carried
    }

    pub(super) fn root_slot(&self, root: &Expr) -> Option<Slot> {
        match root.kind {
            ExprKind::Local(id) => self.slot_of(Variable::Local(id)),
            ExprKind::State => self.slot_of(Variable::State),
            _ => None,
        }
    }

    /// Returns a checked value in the form that suits a variable of its type: a set of a bounded type is bits.
    fn held_as(&mut self, val: Val, ty: &Type) -> Flow<Val> {
        if let Type::Set(_) = ty { self.conform(&val, &self.types.shape(ty)) } else { Ok(val) }
    }
}
