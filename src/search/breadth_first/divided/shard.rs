//! The states that one member owns, each with its serial.

use std::ops::Range;

use super::router::Router;
use super::serials::Serials;
use crate::limits::Limit;
use crate::search::distributed::{Front, Member, Serial};
use crate::search::store::{ReachedSet, packed};
use crate::search::{Successors, Word};

pub struct Shard {
    pub reached: ReachedSet,
    serials: Serials,
    states: Vec<Word>,
}

impl Shard {
    /// A state is dealt with its serial.
    pub const HEADER: usize = 1;

    pub fn new(member: &Member) -> Self {
        let reached = ReachedSet::share(member.generator.problem.facts(), member.members(), member.watch);
        Self { reached, serials: Serials::default(), states: Vec::new() }
    }

    /// Takes in the successors that a member has sent, whose numbers count from the serial `first`.
    pub fn add(&mut self, member: &mut Member, from: usize, first: Serial, router: &Router) -> Result<(), Limit> {
        let mut moves = Successors::new(member.width);
        std::mem::swap(&mut moves.words, &mut member.mail[from]);
        if !(router.sends_ranks() && matches!(self.reached, ReachedSet::Bitmap(_))) {
            self.reached.prepare(&mut moves)?;
        }
        let result = self.reached.add_prepared(&mut moves, |number| self.serials.push(first + number));
        member.mail[from] = moves.words;
        result
    }

    pub fn front(&self, serials: Range<Serial>, chunk_size: usize) -> Option<Front<impl Fn(usize) -> Serial>> {
        let waiting = self.positions(serials);
        let serial_at = move |position| self.serials.get(waiting.start + position);
        (!waiting.is_empty()).then_some(Front { class: [0, 0], waiting: waiting.len(), serial_at, chunk_size })
    }

    /// Makes the states with some serials the message for a member.
    pub fn post(&mut self, member: &mut Member, to: usize, serials: Range<Serial>) {
        let positions = self.positions(serials);
        let width = member.width;
        self.reached.read(positions.clone(), width, &mut self.states);
        let message = &mut member.mail[to];
        message.resize(positions.len() * (Self::HEADER + width), 0);
        if width == 1 {
            let records = message.as_chunks_mut().0.iter_mut().zip(&self.states);
            return self.serials.zip(positions, records, |serial, (record, &state)| *record = [serial, state]);
        }
        let records = message.chunks_exact_mut(Self::HEADER + width).zip(self.states.chunks_exact(width));
        self.serials.zip(positions, records, |serial, (record, state)| {
            record[0] = serial;
            packed::copy(&mut record[Self::HEADER..], state);
        });
    }

    /// Replaces `out` with the states of some records that were posted.
    pub fn unpack(records: &[Word], width: usize, out: &mut Vec<Word>) {
        out.clear();
        match width {
            1 => out.extend(records.as_chunks().0.iter().map(|&[_, state]| state)),
            _ => records.chunks_exact(Self::HEADER + width).for_each(|it| packed::append(out, &it[Self::HEADER..])),
        }
    }

    fn positions(&self, serials: Range<Serial>) -> Range<usize> {
        self.serials.count_below(serials.start)..self.serials.count_below(serials.end)
    }
}
