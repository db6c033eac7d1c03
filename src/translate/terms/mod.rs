//! Numbers and truths as functions of the state, simplified as they are built.
//!
//! Whatever depends on a single variable collapses into a table with an entry for each of its values. So the loops,
//! functions and constant data of a model leave no trace, and what remains composite relates several variables.

mod addends;
mod conjuncts;
mod domains;
mod extremes;
mod float_bounds;
mod leaves;
mod logic;
mod lower_bounds;
mod ops;

use std::rc::Rc;

pub use addends::{Addend, Number};
use domains::Domains;
pub use domains::{Epoch, Mark};
use foldhash::HashMap;
pub use leaves::Split;
pub use ops::{Op, float_bits};
use smallvec::{SmallVec, smallvec};

use crate::collections::FastIndexMap;
use crate::kernel::{BinaryOp, Interval};
use crate::layout::Arithmetic;
use crate::limits::deeper;
use crate::task::VariableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(i64),
    /// Working it out is a run-time error. No solution passes through one, so any value may stand in for it.
    Error,
    /// It may have any value. Two unknown terms need not be equal.
    Unknown,
    Node(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// An entry for each value of a variable; `None` where there is an error.
pub type Entries = Rc<[Option<i64>]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Table(VariableId, Entries),
    Apply(Op, Term, Term),
    Select(Term, Term, Term),
    Junction(Junction, Rc<[Term]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Junction {
    All,
    Any,
}

/// Holds each distinct term once, and the values that the variables may have in the case being analysed.
pub struct Terms {
    nodes: FastIndexMap<Node, Interval>,
    domains: Domains,
    /// For each node, what it last simplified to, and under which version of the domains.
    simplified: Vec<(u64, Term)>,
    /// The table that each operation on tables has given, whatever the domains were.
    tabulated: HashMap<Node, Term>,
    /// The work done since it was last [taken](Self::take_work).
    work: usize,
}

impl Term {
    pub const FALSE: Self = Self::Constant(0);
    pub const TRUE: Self = Self::Constant(1);

    pub fn of(entry: Option<i64>) -> Self {
        entry.map_or(Self::Error, Self::Constant)
    }

    pub fn constant(self) -> Option<i64> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    /// As a truth. An error counts as false.
    pub fn is_false(self) -> bool {
        matches!(self, Self::FALSE | Self::Error)
    }
}

impl Terms {
    pub fn new() -> Self {
        let (nodes, domains, simplified, tabulated) = Default::default();
        Self { nodes, domains, simplified, tabulated, work: 0 }
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn add_work(&mut self, work: usize) {
        self.work += work;
    }

    pub fn node(&self, term: Term) -> Option<&Node> {
        let Term::Node(NodeId(position)) = term else { return None };
        self.nodes.get_index(position).map(|(node, _)| node)
    }

    pub fn operands(&self, term: Term) -> SmallVec<[Term; 3]> {
        match self.node(term) {
            Some(&Node::Apply(_, a, b)) => smallvec![a, b],
            Some(&Node::Select(condition, yes, no)) => smallvec![condition, yes, no],
            Some(Node::Junction(_, parts)) => parts.iter().copied().collect(),
            Some(Node::Table(..)) | None => SmallVec::new(),
        }
    }

    /// The term, built again from the images of its operands.
    pub fn with_operands(&mut self, term: Term, mut image: impl FnMut(&mut Self, Term) -> Term) -> Term {
        let operands: SmallVec<[Term; 3]> = self.operands(term).into_iter().map(|it| image(self, it)).collect();
        self.rebuilt(term, &operands)
    }

    fn rebuilt(&mut self, term: Term, operands: &[Term]) -> Term {
        match self.node(term) {
            Some(&Node::Apply(op, ..)) => self.apply(op, operands[0], operands[1]),
            Some(Node::Select(..)) => self.select(operands[0], operands[1], operands[2]),
            Some(&Node::Junction(junction, _)) => self.junction(junction, operands.iter().copied()),
            Some(Node::Table(..)) | None => self.narrowed(term),
        }
    }

    pub fn as_table(&self, term: Term) -> Option<(VariableId, Entries)> {
        if let Some(Node::Table(variable, entries)) = self.node(term) {
            Some((*variable, entries.clone()))
        } else {
            None
        }
    }

    /// Bounds on its value, whatever the domains are.
    pub fn bounds(&self, term: Term) -> Interval {
        match term {
            Term::Constant(value) => Interval::only(value),
            Term::Error | Term::Unknown => Interval::ALL,
            Term::Node(NodeId(position)) => self.nodes[position],
        }
    }

    pub fn table(&mut self, variable: VariableId, entries: Entries) -> Term {
        self.work += 12 * entries.len();
        self.only_entry(variable, &entries).unwrap_or_else(|| self.intern_table(variable, entries))
    }

    fn intern_table(&mut self, variable: VariableId, entries: Entries) -> Term {
        let bounds = Interval::spanning(entries.iter().flatten().copied());
        self.intern(Node::Table(variable, entries), bounds)
    }

    pub fn apply(&mut self, op: Op, a: Term, b: Term) -> Term {
        let [a, b] = [a, b].map(|operand| self.narrowed(operand));
        match (op, a, b) {
            (_, Term::Error, _) | (_, _, Term::Error) => return Term::Error,
            (_, Term::Unknown, _) | (_, _, Term::Unknown) => return Term::Unknown,
            (_, Term::Constant(a), Term::Constant(b)) => return Term::of(op.apply(a, b)),
            (Op::Add, Term::Constant(0), same) | (Op::Add | Op::Subtract, same, Term::Constant(0)) => return same,
            (Op::Multiply, same, Term::Constant(1)) => return same,
            _ => {}
        }
        self.tabulated(Node::Apply(op, a, b), [a, b], |[a, b]| op.apply(a?, b?)).unwrap_or_else(|| {
            let bounds = op.bounds(self.bounds(a), self.bounds(b));
            bounds.single().map_or_else(|| self.intern(Node::Apply(op, a, b), bounds), Term::Constant)
        })
    }

    pub fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        let [condition, yes, no] = [condition, yes, no].map(|operand| self.narrowed(operand));
        match (condition, yes, no) {
            (Term::TRUE, ..) => yes,
            _ if condition.is_false() || yes == no => no,
            (Term::Unknown, ..) => Term::Unknown,
            (_, Term::TRUE, Term::FALSE) => condition,
            // A total that a loop adds to under conditions is still a sum.
            _ if let Some(&Node::Apply(Op::Add, total, part)) = self.node(yes)
                && total == no =>
            {
                let added = self.select(condition, part, Term::FALSE);
                self.apply(Op::Add, total, added)
            }
            _ => self
                .tabulated(Node::Select(condition, yes, no), [condition, yes, no], |[truth, yes, no]| {
                    if truth == Some(1) { yes } else { no }
                })
                .unwrap_or_else(|| {
                    let bounds_of = |term| if term == Term::Error { Interval::EMPTY } else { self.bounds(term) };
                    let bounds = bounds_of(yes).hull(bounds_of(no));
                    self.intern(Node::Select(condition, yes, no), bounds)
                }),
        }
    }

    /// The term, built again under the present domains.
    pub fn simplify(&mut self, term: Term) -> Term {
        let Term::Node(NodeId(position)) = term else { return term };
        if let (version, known) = self.simplified[position]
            && version == self.domains.version()
        {
            return known;
        }
        self.work += 60;
        let simpler = deeper(|| match self.node(term) {
            Some(&Node::Select(condition, yes, no)) => match self.simplify(condition) {
                Term::TRUE => self.simplify(yes),
                condition if condition.is_false() => self.simplify(no),
                _ => self.with_operands(term, Self::simplify),
            },
            _ => self.with_operands(term, Self::simplify),
        });
        self.simplified[position] = (self.domains.version(), simpler);
        simpler
    }

    /// A table is a constant once its variable can only have values that share an entry.
    fn narrowed(&self, term: Term) -> Term {
        match self.node(term) {
            Some(Node::Table(variable, entries)) => self.only_entry(*variable, entries).unwrap_or(term),
            _ => term,
        }
    }

    fn only_entry(&self, variable: VariableId, entries: &[Option<i64>]) -> Option<Term> {
        let mut possible = self.domain(variable).iter().map(|value| entries[value as usize]);
        let first = possible.next().flatten();
        possible.all(|entry| entry == first).then(|| Term::of(first))
    }

    /// A function of some operands as a table, if between them they depend on just one variable.
    fn tabulated<const N: usize>(
        &mut self,
        whole: Node,
        operands: [Term; N],
        function: impl Fn([Option<i64>; N]) -> Option<i64>,
    ) -> Option<Term> {
        let tables = operands.map(|operand| self.as_table(operand));
        let (variable, first) = tables.iter().flatten().next()?;
        let fits = |(operand, table): (&Term, &Option<(VariableId, Entries)>)| match table {
            Some((own, _)) => own == variable,
            None => matches!(operand, Term::Constant(_) | Term::Error),
        };
        if !operands.iter().zip(&tables).all(fits) {
            return None;
        }
        self.work += 30;
        if let Some(&known) = self.tabulated.get(&whole) {
            return Some(self.narrowed(known));
        }
        let entry = |value: usize, at: usize| {
            tables[at].as_ref().map_or(operands[at].constant(), |(_, entries)| entries[value])
        };
        let entries = (0..first.len()).map(|value| function(std::array::from_fn(|at| entry(value, at)))).collect();
        self.work += 12 * first.len();
        let table = self.intern_table(*variable, entries);
        self.tabulated.insert(whole, table);
        Some(self.narrowed(table))
    }

    fn intern(&mut self, node: Node, bounds: Interval) -> Term {
        self.work += 100;
        let (position, _) = self.nodes.insert_full(node, bounds);
        self.simplified.resize(self.nodes.len(), (0, Term::Unknown));
        Term::Node(NodeId(position))
    }
}

/// Ranks are made of natural numbers, for which the kernel's operations and the language's agree.
impl Arithmetic for Terms {
    type Number = Term;

    fn int(&mut self, value: i64) -> Term {
        Term::Constant(value)
    }

    fn binary(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        let op = match op {
            BinaryOp::And => return self.all([a, b]),
            BinaryOp::Add => Op::Add,
            BinaryOp::Subtract => Op::Subtract,
            BinaryOp::Multiply => Op::Multiply,
            BinaryOp::Divide => Op::FloorDivide,
            BinaryOp::Remainder => Op::Modulo,
            _ => unreachable!("ranks are not made with {op:?}"),
        };
        self.apply(op, a, b)
    }

    fn lies_in(&mut self, number: Term, range: Interval) -> Term {
        let above = self.apply(Op::LessOrEqual, Term::Constant(range.low), number);
        let below = self.apply(Op::LessOrEqual, number, Term::Constant(range.high));
        self.all([above, below])
    }

    fn narrow(&mut self, number: Term, _: Interval) -> Term {
        number
    }
}
