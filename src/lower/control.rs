//! Lowers scopes and branches, and merges values where branches meet.

use itertools::Itertools;

use super::values::{Access, Val};
use super::{Diverged, Flow, Lowerer, Variable};
use crate::diagnostic::Span;
use crate::kernel::{BlockId, Interval, Reg};
use crate::layout::Shape;
use crate::optimise::Checkpoint;

/// A place that control can be sent to before it is built.
#[derive(Clone, Copy)]
pub struct Label(usize);

/// A position in the scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub usize);

pub struct Join {
    /// How many variables are in scope there.
    depth: usize,
    edges: Vec<Edge>,
}

/// A block that is left open until it is known what form the values must take where the edges meet.
struct Edge {
    block: BlockId,
    /// The variables, and then any result.
    values: Vec<Val>,
}

/// A value that differs between the edges.
struct Phi {
    vals: Vec<Val>,
    shape: Shape,
    access: Access,
}

/// Everything that is needed to roll back code that was lowered on trial.
pub struct Savepoint {
    checkpoint: Checkpoint,
    scope: Vec<Val>,
}

impl Lowerer<'_> {
    pub(super) fn declare(&mut self, name: Variable, val: Val) -> Slot {
        self.names.push(name);
        self.scope.push(val);
        Slot(self.scope.len() - 1)
    }

    pub(super) fn slot_of(&self, name: Variable) -> Option<Slot> {
        self.names.iter().rposition(|&declared| declared == name).map(Slot)
    }

    /// Forgets afterwards whatever `body` declares.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.names.len();
        let result = body(self);
        self.names.truncate(depth);
        self.scope.truncate(depth);
        result
    }

    pub(super) fn at<T>(&mut self, span: Span, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = body(self);
        self.span = outer;
        result
    }

    pub(super) fn savepoint(&mut self) -> Savepoint {
        Savepoint { checkpoint: self.code.checkpoint(), scope: self.scope.clone() }
    }

    pub(super) fn roll_back(&mut self, savepoint: Savepoint) {
        self.code.roll_back(savepoint.checkpoint);
        self.names.truncate(savepoint.scope.len());
        self.scope = savepoint.scope;
    }

    /// Lowers `body`, which may leave early through the label, and goes on after it.
    pub(super) fn block(&mut self, body: impl FnOnce(&mut Self, Label) -> Flow) -> Flow {
        let end = self.label();
        if body(self, end).is_ok() {
            self.leave(end, None);
        }
        self.enter(end).map(drop)
    }

    /// Does as [`block`](Self::block) does, for a body that gives a value.
    pub(super) fn block_giving(&mut self, body: impl FnOnce(&mut Self, Label) -> Flow<Val>) -> Flow<Val> {
        let end = self.label();
        if let Ok(val) = body(self, end) {
            self.leave(end, Some(val));
        }
        Ok(self.enter(end)?.expect("every way out of the block gives a value"))
    }

    /// Returns the value of `yes` if `test` goes on, and that of `no` if it leaves.
    pub(super) fn either(
        &mut self,
        test: impl FnOnce(&mut Self, Label) -> Flow,
        yes: impl FnOnce(&mut Self) -> Flow<Val>,
        no: impl FnOnce(&mut Self) -> Flow<Val>,
    ) -> Flow<Val> {
        self.block_giving(|this, end| {
            this.block(|this, otherwise| {
                test(this, otherwise)?;
                let val = yes(this)?;
                Err(this.leave(end, Some(val)))
            })?;
            no(this)
        })
    }

    /// Returns whether `test` goes on.
    pub(super) fn passes(&mut self, test: impl FnOnce(&mut Self, Label) -> Flow) -> Flow<Reg> {
        Ok(self.either(test, |this| Ok(this.int(1)), |this| Ok(this.int(0)))?.reg())
    }

    /// Goes on if the truth holds, and leaves if not.
    pub(super) fn require(&mut self, truth: Reg, otherwise: Label) -> Flow {
        self.require_else(truth, |this| this.leave(otherwise, None))
    }

    pub(super) fn forbid(&mut self, truth: Reg, otherwise: Label) -> Flow {
        let opposite = self.code.not(truth);
        self.require(opposite, otherwise)
    }

    pub(super) fn require_else(&mut self, truth: Reg, otherwise: impl FnOnce(&mut Self) -> Diverged) -> Flow {
        match self.code.known(truth) {
            Some(0) => Err(otherwise(self)),
            Some(_) => Ok(()),
            None => {
                let [yes, no] = self.code.branch(truth);
                self.code.resume(no);
                self.scoped(otherwise);
                self.code.resume(yes);
                Ok(())
            }
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.joins.push(Join { depth: self.names.len(), edges: Vec::new() });
        Label(self.joins.len() - 1)
    }

    pub(super) fn leave(&mut self, label: Label, result: Option<Val>) -> Diverged {
        let join = &mut self.joins[label.0];
        let values = self.scope[..join.depth].iter().cloned().chain(result).collect();
        join.edges.push(Edge { block: self.code.current(), values });
        Diverged
    }

    /// Goes on at a label, with the result that was sent there.
    pub(super) fn enter(&mut self, label: Label) -> Flow<Option<Val>> {
        let depth = self.joins[label.0].depth;
        let mut edges = std::mem::take(&mut self.joins[label.0].edges);
        edges.retain(|edge| !self.code.is_discarded(edge.block));
        self.names.truncate(depth);
        self.scope.truncate(depth);
        let mut values = match edges.len() {
            0 => return Err(Diverged),
            1 => {
                self.code.resume(edges[0].block);
                edges.remove(0).values
            }
            _ => self.merge(&edges, depth)?,
        };
        let result = values.split_off(depth).pop();
        self.scope = values;
        Ok(result)
    }

    fn merge(&mut self, edges: &[Edge], variables: usize) -> Flow<Vec<Val>> {
        let columns = (0..edges[0].values.len()).map(|at| edges.iter().map(|edge| &edge.values[at]).collect_vec());
        let columns = columns.collect_vec();
        let mut phis = Vec::new();
        for (position, column) in columns.iter().enumerate() {
            map_differing(column, &mut |vals| {
                phis.push(self.plan(edges, vals, position < variables));
                vals[0].clone()
            });
        }
        let mut ends = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            self.code.resume(edge.block);
            let words = phis.iter().map(|phi| self.word_as(&phi.vals[index], &phi.shape, phi.access));
            if let Ok(args) = words.collect::<Flow<Vec<_>>>() {
                ends.push((self.code.current(), args));
            }
        }
        if ends.is_empty() {
            return Err(Diverged);
        }
        let meeting = self.code.block_after(ends.iter().map(|&(block, _)| block));
        for (block, args) in ends {
            self.code.resume(block);
            self.code.jump(meeting, args);
        }
        self.code.resume(meeting);
        let merged = phis.iter().map(|phi| self.parameter(meeting, &phi.shape, phi.access)).collect_vec();
        let mut merged = merged.into_iter();
        let mut next = |_: &[&Val]| merged.next().expect("there is a parameter for each part that differs");
        Ok(columns.iter().map(|column| map_differing(column, &mut next)).collect())
    }

    fn plan(&mut self, edges: &[Edge], vals: &[&Val], is_variable: bool) -> Phi {
        let mut shape = Shape::Never;
        for (edge, val) in edges.iter().zip(vals) {
            self.code.resume(edge.block);
            shape = shape.join(&self.shape_of(val));
        }
        let has = |access| vals.iter().any(|val| val.access() == access);
        // A variable that is changed in place on one side stays so, or a loop would copy it on every round.
        let access = match (has(Access::Owned) && is_variable, has(Access::Owned) || has(Access::Borrowed)) {
            (true, _) => Access::Owned,
            (_, true) => Access::Borrowed,
            _ => Access::Frozen,
        };
        Phi { vals: vals.iter().copied().cloned().collect(), shape, access }
    }

    /// Adds a parameter to a block, for a value of a shape other than a tuple.
    pub(super) fn parameter(&mut self, block: BlockId, shape: &Shape, access: Access) -> Val {
        let range = if let Shape::Int(range) = shape { *range } else { Interval::ALL };
        Val::of_word(self.code.parameter(block, range), shape, access)
    }
}

/// Returns the first of some values of one type, with each part in which they differ replaced.
fn map_differing(vals: &[&Val], replace: &mut dyn FnMut(&[&Val]) -> Val) -> Val {
    match vals[0] {
        first if vals.iter().all(|val| *val == first) => first.clone(),
        Val::Tuple(fields) => {
            let column = |field| vals.iter().map(|val| &val.fields()[field]).collect_vec();
            Val::Tuple((0..fields.len()).map(|field| map_differing(&column(field), replace)).collect())
        }
        _ => replace(vals),
    }
}
