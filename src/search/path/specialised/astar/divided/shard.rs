//! The nodes that one member owns, and its part of the open list.

use std::collections::VecDeque;

use super::Plan;
use super::cells::Cells;
use super::node_table::{Node, NodeName, NodeTable, Probe, Status};
use super::queues::{Entry, Queues};
use super::rounds::HEADER;
use crate::limits::Halt;
use crate::search::distributed::{Class, Member, Serial};
use crate::search::store::StateId;
use crate::search::{Cost, Word, is_cheaper};

pub struct Shard {
    plan: Plan,
    pub nodes: NodeTable,
    pub open: Queues,
    /// Under a horizon, the closed nodes that the next sweep will take, and those that the present one has yet to.
    closed: Queues,
    pub unswept: Queues,
    /// The nodes that have been taken, of which one thread may not have expanded all. The latest are last.
    pub recent: Vec<(Class, Entry)>,
    /// In an exact search by ranges, the other parents that have given a node the cost that it had.
    pub ties: Vec<(StateId, NodeName)>,
    /// How often f has fallen along a move, an estimate was negative, or that of a goal was not 0.
    pub inconsistencies: u64,
    pub reopened: u64,
    pub dead_ends: u64,
}

impl Shard {
    /// Marks the name of a node that is dealt for a second time, and is not to be counted again.
    pub const AGAIN: Word = 1 << 63;

    pub fn new(plan: Plan, width: usize) -> Self {
        Self {
            plan,
            nodes: NodeTable::new(width),
            open: Queues::default(),
            closed: Queues::default(),
            unswept: Queues::default(),
            recent: Vec::new(),
            ties: Vec::new(),
            inconsistencies: 0,
            reopened: 0,
            dead_ends: 0,
        }
    }

    #[inline(always)]
    pub fn f(&self, Node { g, h, .. }: Node) -> Cost {
        self.plan.f(g, h)
    }

    /// Takes in a message of successors, whose numbers count from the serial `first`.
    pub fn add(&mut self, member: &mut Member, from: usize, first: Serial) -> Result<(), Halt> {
        let message = std::mem::take(&mut member.mail[from]);
        let result = match member.width {
            1 => self.add_all::<1>(member, &message, first),
            2 => self.add_all::<2>(member, &message, first),
            _ => self.add_all::<0>(member, &message, first),
        };
        member.mail[from] = message;
        result
    }

    /// The steps of a look-up are some records apart. A `WIDTH` of 0 stands for any.
    fn add_all<const WIDTH: usize>(
        &mut self,
        member: &mut Member,
        message: &[Word],
        first: Serial,
    ) -> Result<(), Halt> {
        const LAG: usize = 24;
        let stride = HEADER + if WIDTH == 0 { member.width } else { WIDTH };
        let count = message.len() / stride;
        let record = |at: usize| &message[at * stride..][..stride];
        let mut probes = [Probe::default(); (2 * LAG + 1).next_power_of_two()];
        let ring = probes.len();
        self.nodes.expect(self.nodes.len() + count, member.watch)?;
        for step in 0..count + 2 * LAG {
            let behind = |lag| Some(step.wrapping_sub(lag)).filter(|&at| at < count);
            if let Some(at) = behind(0) {
                probes[at % ring] = self.nodes.begin(&record(at)[HEADER..]);
            }
            if let Some(at) = behind(LAG) {
                self.nodes.approach(&mut probes[at % ring]);
            }
            if let Some(at) = behind(2 * LAG) {
                self.relax(member, probes[at % ring], record(at), first)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn relax(&mut self, member: &mut Member, mut probe: Probe, record: &[Word], first: Serial) -> Result<(), Halt> {
        let (&[number, parent, g, parents_f], state) = record.split_first_chunk().expect("a record has a header");
        let mut node = Node { g: Cost::from_bits(g), h: 0.0, parent: NodeName::within(parent), status: Status::Open };
        let id = match self.nodes.find(&mut probe, state) {
            Some(id) if self.improve(id, &mut node) => id,
            Some(_) => return Ok(()),
            None => {
                if self.plan.weight.is_some() {
                    node.h = member.generator.heuristic.estimate(member.generator.problem, state)?;
                }
                self.nodes.insert(probe, state, node)
            }
        };
        let f = self.f(node);
        self.inconsistencies += u64::from(is_cheaper(f, Cost::from_bits(parents_f)) || node.h < 0.0);
        match node.h {
            Cost::INFINITY => self.dead_ends += 1,
            h => self.open.push(self.plan.cells.of(f, h), Entry { serial: first + number, id }),
        }
        Ok(())
    }

    /// Gives a node a new path if that is cheaper, and says whether it was.
    #[inline(always)]
    fn improve(&mut self, id: StateId, node: &mut Node) -> bool {
        let known = self.nodes.get(id);
        if !is_cheaper(node.g, known.g) {
            if self.plan.is_exact && self.plan.cells != Cells::Single && !is_cheaper(known.g, node.g) {
                self.ties.push((id, node.parent));
            }
            return false;
        }
        self.reopened += u64::from(known.status == Status::Closed);
        node.status = if known.status == Status::Open { Status::Open } else { Status::Reopened };
        node.h = known.h;
        self.nodes.set(id, *node);
        true
    }

    /// Closes the open nodes of a cell that are below the last splitter, and posts each to the member of its chunk.
    pub fn post(&mut self, member: &mut Member, cell: Class, splitters: &[Serial]) {
        // One thread would have finished with these by now.
        let is_single = self.plan.cells == Cells::Single;
        while self.recent.pop_if(|(old, _)| *old < cell || is_single && *old == cell).is_some() {}
        let is_remembered = self.plan.is_exact && (!is_single || self.plan.weight.is_some());
        let mut open = self.open.take(cell);
        let mut closed = self.closed.take(cell);
        deal_out(&mut self.nodes, &mut open, splitters, |nodes, to, entry| {
            let status = nodes.mark(entry.id, Status::Closed).status;
            if status != Status::Closed {
                post_node(member, to, nodes, entry, status == Status::Reopened && self.plan.is_exact);
            }
            if status == Status::Open && is_remembered {
                self.recent.push((cell, entry));
            }
            if status == Status::Open && self.plan.horizon.is_some() {
                closed.push_back(entry);
            }
        });
        self.open.put(cell, open);
        self.closed.put(cell, closed);
    }

    pub fn begin_sweep(&mut self) {
        self.unswept = self.closed.clone();
    }

    /// As [`post`](Self::post), for a sweep.
    pub fn post_again(&mut self, member: &mut Member, cell: Class, splitters: &[Serial]) {
        let mut unswept = self.unswept.take(cell);
        deal_out(&mut self.nodes, &mut unswept, splitters, |nodes, to, entry| {
            post_node(member, to, nodes, entry, true)
        });
        self.unswept.put(cell, unswept);
    }
}

/// Takes the entries below the last splitter, and gives each to `visit` with the member whose chunk it is in.
#[inline(always)]
fn deal_out(
    nodes: &mut NodeTable,
    entries: &mut VecDeque<Entry>,
    splitters: &[Serial],
    mut visit: impl FnMut(&mut NodeTable, usize, Entry),
) {
    const AHEAD: usize = 32;
    entries.iter().take(AHEAD).for_each(|entry| nodes.prefetch(entry.id));
    for (to, &end) in splitters.iter().enumerate() {
        while let Some(entry) = entries.pop_front_if(|entry| { entry.serial } < end) {
            entries.get(AHEAD - 1).inspect(|later| nodes.prefetch(later.id));
            visit(nodes, to, entry);
        }
    }
}

#[inline(always)]
fn post_node(member: &mut Member, to: usize, nodes: &NodeTable, Entry { serial, id }: Entry, is_again: bool) {
    let Node { g, h, .. } = nodes.get(id);
    let name = NodeName::new(member.own(), id).0 | if is_again { Shard::AGAIN } else { 0 };
    member.post(to, [serial, name, g.to_bits(), h.to_bits()], nodes.state(id));
}
