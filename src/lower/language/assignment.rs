//! Lowers assignment to a variable, or to a part of one.

use std::rc::Rc;
use std::sync::Arc;

use super::collections::item_type;
use super::indexing::Ends;
use crate::dataflow::declared_type;
use crate::ir::{Binary, Expr, ExprKind, SliceBounds, Type, Unary};
use crate::kernel::BinaryOp::{Add, Equal};
use crate::kernel::Reg;
use crate::layout::{Collection, Order, Shape};
use crate::lower::control::Slot;
use crate::lower::failure::ErrorKind;
use crate::lower::values::{Access, Edited, Val};
use crate::lower::{Flow, Lowerer};

/// A place whose indices have been evaluated.
struct Place<'e> {
    slot: Slot,
    steps: Vec<Descent>,
    /// The declared type of what the steps lead to.
    ty: &'e Type,
    /// The shape that it is kept in, if it is part of the state.
    shape: Option<Shape>,
}

#[derive(Clone, Copy)]
enum Descent {
    Field(usize),
    /// An index, and the first index of its sequence.
    Index(Reg, i64),
}

/// Makes the new value of a place from the old, which it may change in place.
type Change<'b, L> = &'b mut dyn FnMut(&mut L, Val) -> Flow<Val>;

impl<'a> Lowerer<'a> {
    pub(super) fn assign(&mut self, places: &[Expr], values: &[Expr]) -> Flow {
        match (places, values) {
            ([place], [value]) if let Some(done) = self.assign_in_place(place, value) => done,
            ([a, b], [c, d])
                if a == d
                    && b == c
                    && let Some(sequence) = common_sequence(a, b) =>
            {
                let order = self.expr(sequence).map(|val| self.collection_of(&val).order)?;
                self.assign_each(places, values)?;
                let place = self.place(sequence)?;
                self.update(&place, &mut |_, swapped| Ok(reordered(swapped, order)))
            }
            _ => self.assign_each(places, values),
        }
    }

    fn assign_each(&mut self, places: &[Expr], values: &[Expr]) -> Flow {
        let vals = values
            .iter()
            .map(|value| self.expr(value).and_then(|val| self.snapshot(&val)))
            .collect::<Flow<Vec<_>>>()?;
        let targets = places.iter().map(|place| self.target(place)).collect::<Flow<Vec<_>>>()?;
        for ((place, ends), val) in targets.iter().zip(vals) {
            match ends {
                Some(ends) => {
                    self.update(place, &mut |this, sequence| this.with_slice(sequence, place, *ends, &val))?
                }
                None => self.update(place, &mut |this, _| this.admit(val.clone(), place))?,
            }
        }
        Ok(())
    }

    /// Lowers the assignments that need not copy what they change: `xs += …`, `xs = xs[a..b]` and `xs[a..b] =
    /// reversed(xs[a..b])`.
    fn assign_in_place(&mut self, place: &Expr, value: &Expr) -> Option<Flow> {
        match &value.kind {
            ExprKind::Unary(Unary::Reversed, same) if **same == *place && matches!(place.kind, ExprKind::Slice(..)) => {
                Some(self.reverse_slice(place))
            }
            ExprKind::Binary(op @ (Binary::Concat | Binary::Union | Binary::Difference), same, more)
                if same.kind == place.kind && !matches!(place.kind, ExprKind::Slice(..)) =>
            {
                Some(self.grow(place, *op, more))
            }
            ExprKind::Slice(same, bounds)
                if same.kind == place.kind && self.nesting.depth > 0 && !matches!(place.kind, ExprKind::Slice(..)) =>
            {
                Some(self.shrink(place, bounds))
            }
            _ => None,
        }
    }

    fn shrink(&mut self, place: &Expr, bounds: &SliceBounds) -> Flow {
        self.expr(place)?;
        let ends = self.ends(bounds)?;
        let place = self.place(place)?;
        self.update(&place, &mut |this, old| {
            let (start, len) = this.segment(&old, ends, this.types.first_index(place.ty))?;
            let part = this.trimmed(&old, start, len)?;
            this.admit(part, &place)
        })
    }

    fn reverse_slice(&mut self, slice: &Expr) -> Flow {
        let (place, Some(ends)) = self.target(slice)? else { unreachable!("the place is a slice") };
        self.update(&place, &mut |this, sequence| {
            let (start, len) = this.segment(&sequence, ends, this.types.first_index(place.ty))?;
            this.with_reversal(&sequence, start, len)
        })
    }

    fn grow(&mut self, place: &Expr, op: Binary, more: &Expr) -> Flow {
        self.expr(place)?;
        let mut more = self.expr(more).and_then(|more| self.snapshot(&more))?;
        let place = self.place(place)?;
        if op == Binary::Concat && *place.ty != Type::Str {
            // Checked now, the new items spare a check of the whole list.
            more = self.check(more, &Type::list(item_type(place.ty).clone()))?;
        } else if op == Binary::Union {
            more = self.check_members(more, place.ty)?;
        }
        self.update(&place, &mut |this, old| {
            let grown = match op {
                Binary::Concat if place.shape.is_some() => this.concat(old.disowned(Access::Borrowed), more.clone())?,
                Binary::Concat => this.append(&old, &more)?,
                Binary::Union if this.growing_sets.contains(&place.slot) => this.add_to_growing_set(&old, &more)?,
                _ => this.combine(op, &old, &more)?,
            };
            let grown = if grown.access() == Access::Borrowed { this.snapshot(&grown)? } else { grown };
            this.admit(grown, &place)
        })
    }

    /// Checks a value for a place. The state is kept in its declared form, which is how it will be stored.
    fn admit(&mut self, val: Val, place: &Place) -> Flow<Val> {
        match &place.shape {
            Some(shape) if !self.may_outgrow_guess(place, shape) => self.check_and_conform(val, place.ty, shape),
            _ => self.check(val, place.ty),
        }
    }

    /// A list that grows at one end and then shrinks at the other need fit its guess only when the move is over. A loop
    /// relies on the shape, though.
    fn may_outgrow_guess(&self, place: &Place, shape: &Shape) -> bool {
        let is_variable = place.steps.iter().all(|step| matches!(step, Descent::Field(_)));
        let is_list = shape.collection().is_some_and(|list| list.order == Order::Sequence);
        is_variable && is_list && self.nesting.depth == 0 && *shape != self.types.shape(place.ty)
    }

    fn with_slice(&mut self, sequence: Val, place: &Place, ends: Ends, items: &Val) -> Flow<Val> {
        let ty = place.ty;
        let shape = place.shape.clone().unwrap_or_else(|| self.types.shape(ty));
        let (start, len) = self.segment(&sequence, ends, self.types.first_index(ty))?;
        let given = self.len(items);
        let same = self.code.binary(Equal, len, given);
        self.ensure(same, ErrorKind("wrong-length", None), "a slice of {} items is given {}", &[len, given])?;
        self.scoped(|this| {
            let whole = this.accumulator(sequence, shape.clone());
            this.counted(len, std::slice::from_ref(&whole), &mut |this, offset| {
                let item = this
                    .item(items, offset)
                    .and_then(|item| this.test_fit(item, item_type(ty), item_shape(&shape), None))?;
                let position = this.code.binary(Add, start, offset);
                let changed = this.change_item(&this.get(&whole), position, &mut |_, _| Ok(item.clone()))?;
                this.set(&whole, changed);
                Ok(())
            })?;
            Ok(this.get(&whole))
        })
    }

    /// Returns a place, and the ends of a slice of it if that is what is assigned.
    fn target<'e>(&mut self, place: &'e Expr) -> Flow<(Place<'e>, Option<Ends>)>
    where
        'a: 'e,
    {
        match &place.kind {
            ExprKind::Slice(of, bounds) => Ok((self.place(of)?, Some(self.ends(bounds)?))),
            _ => Ok((self.place(place)?, None)),
        }
    }

    fn place<'e>(&mut self, expr: &'e Expr) -> Flow<Place<'e>>
    where
        'a: 'e,
    {
        let (ExprKind::Field(of, _) | ExprKind::Index(of, _)) = &expr.kind else {
            let slot = self.root_slot(expr).expect("an assigned variable is in scope");
            let ty = declared_type(self.program, expr);
            let shape = (expr.kind == ExprKind::State).then(|| self.state_shape(ty));
            return Ok(Place { slot, steps: Vec::new(), ty, shape });
        };
        let mut place = self.place(of)?;
        match &expr.kind {
            ExprKind::Index(_, index) => {
                place.steps.push(Descent::Index(self.expr(index)?.reg(), self.types.first_index(place.ty)));
                place.ty = item_type(place.ty);
                place.shape = place.shape.map(|shape| item_shape(&shape).clone());
            }
            ExprKind::Field(_, field) => {
                place.steps.push(Descent::Field(*field));
                place.ty = place.ty.field(*field);
                place.shape = place.shape.map(|shape| shape.fields()[*field].clone());
            }
            _ => {}
        }
        Ok(place)
    }

    fn update(&mut self, place: &Place, change: Change<Self>) -> Flow {
        self.scope[place.slot.0] = self.update_part(self.scope[place.slot.0].clone(), &place.steps, change)?;
        Ok(())
    }

    fn update_part(&mut self, val: Val, steps: &[Descent], change: Change<Self>) -> Flow<Val> {
        match steps.split_first() {
            None => change(self, val),
            Some((&Descent::Field(field), rest)) => {
                let changed = self.update_part(val.fields()[field].clone(), rest, change)?;
                Ok(val.with_path(&[field], changed))
            }
            Some((&Descent::Index(index, first), rest)) => {
                let position = self.position(&val, index, first)?;
                self.change_item(&val, position, &mut |this, item| this.update_part(item, rest, change))
            }
        }
    }
}

/// Returns the sequence that two places are both items of, if no assignment to them can change which that is.
fn common_sequence<'e>(a: &'e Expr, b: &Expr) -> Option<&'e Expr> {
    let (ExprKind::Index(ours, _), ExprKind::Index(theirs, _)) = (&a.kind, &b.kind) else { return None };
    let is_fixed =
        ours.walk().all(|part| matches!(part.kind, ExprKind::Field(..) | ExprKind::Local(_) | ExprKind::State));
    (ours == theirs && is_fixed).then_some(ours)
}

fn item_shape(sequence: &Shape) -> &Shape {
    &sequence.collection().expect("the checker lets only a sequence be indexed").item
}

fn reordered(sequence: Val, order: Order) -> Val {
    match sequence {
        Val::Stored(stored) => Val::Stored(stored.reordered(order)),
        Val::Edited(edited) => {
            let shape = Arc::new(Collection { order, ..(*edited.shape).clone() });
            Val::Edited(Rc::new(Edited { shape, ..(*edited).clone() }))
        }
        other => other,
    }
}
