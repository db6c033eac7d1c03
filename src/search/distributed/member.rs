//! One thread or rank of a divided search, and the exchange in which every member sends a message to every other.

use smallvec::SmallVec;

use super::wire::{decode, encode};
use super::{Message, SentHalt, Transport};
use crate::limits::{Halt, Watch};
use crate::search::store::packed;
use crate::search::{PortableStates, SuccessorGenerator, Word};

pub struct Member<'a> {
    pub generator: SuccessorGenerator<'a>,
    pub watch: &'a Watch,
    pub width: usize,
    /// A message for each member. An exchange replaces it with the one from that member.
    pub mail: Vec<Message>,
    own: usize,
    transport: &'a mut dyn Transport,
    /// Whether states hold handles that mean nothing to the other members.
    sends_content: bool,
    content: Vec<Word>,
    /// Whether an exchange has told every member of a halt.
    has_halted: bool,
}

/// A few numbers that go with a message of states.
pub type Note = SmallVec<[Word; 16]>;

/// For how long the receiver needs the unbounded parts of some states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// They, and their successors, are freed by the next exchange of states.
    Round,
    Search,
}

/// The last word of every message.
const GOING_ON: Word = 0;
const HALTED: Word = 1;

impl<'a> Member<'a> {
    pub(super) fn thread(generator: SuccessorGenerator<'a>, watch: &'a Watch, ends: &'a mut dyn Transport) -> Self {
        Self {
            width: generator.problem.facts().width,
            generator,
            watch,
            mail: vec![Message::new(); ends.members()],
            own: ends.own(),
            transport: ends,
            sends_content: false,
            content: Vec::new(),
            has_halted: false,
        }
    }

    pub(super) fn rank(generator: SuccessorGenerator<'a>, watch: &'a Watch, ends: &'a mut dyn Transport) -> Self {
        Self { sends_content: generator.problem.as_portable().is_some(), ..Self::thread(generator, watch, ends) }
    }

    pub fn own(&self) -> usize {
        self.own
    }

    pub fn members(&self) -> usize {
        self.mail.len()
    }

    /// It goes by the low half of the hash, since the owner's tables go by the high half.
    #[inline(always)]
    pub fn owner_of(&mut self, state: &[Word]) -> usize {
        let hash = if self.sends_content { self.hash_of_content(state) } else { packed::hash(state) };
        ((u64::from(hash as u32) * self.members() as u64) >> u32::BITS) as usize
    }

    pub fn clear_mail(&mut self) {
        self.mail.iter_mut().for_each(Message::clear);
    }

    /// Adds a record to the message for a member.
    #[inline(always)]
    pub fn post<const HEADER: usize>(&mut self, to: usize, header: [Word; HEADER], state: &[Word]) {
        let message = &mut self.mail[to];
        message.extend_from_slice(&header);
        packed::append(message, state);
    }

    /// Sends the same words to all, and leaves theirs in the mail.
    pub fn broadcast(&mut self, words: &[Word]) -> Result<(), Halt> {
        self.clear_mail();
        self.mail.iter_mut().for_each(|message| message.extend_from_slice(words));
        self.exchange()
    }

    /// Exchanges the mail. If any member has halted, so does every other here.
    pub fn exchange(&mut self) -> Result<(), Halt> {
        self.exchange_with(GOING_ON)
    }

    /// Exchanges records of `header` words and a state each, and returns the note that came with each message.
    pub fn exchange_states(
        &mut self,
        header: usize,
        lifetime: Lifetime,
        note_for: impl Fn(usize) -> Note,
    ) -> Result<Vec<Note>, Halt> {
        self.export(header);
        for (to, message) in self.mail.iter_mut().enumerate() {
            let note = note_for(to);
            message.extend(note.iter().copied().chain([note.len() as Word]));
        }
        self.exchange()?;
        let notes = self.mail.iter_mut().map(take_note).collect();
        self.import(header, lifetime)?;
        Ok(notes)
    }

    /// Does this member's part of a search. A halt takes the place of its next message, so nobody waits for it in vain.
    pub(super) fn take_part<T>(mut self, part: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let result = part(&mut self);
        self.portable().into_iter().for_each(|states| states.keep_states());
        match &result {
            Ok(_) => self.broadcast(&[])?,
            Err(_) if self.has_halted => {}
            Err(halt) => {
                self.mail.fill(encode(&SentHalt::from(halt)));
                _ = self.exchange_with(HALTED);
            }
        }
        result
    }

    fn exchange_with(&mut self, status: Word) -> Result<(), Halt> {
        let own = self.own();
        // Each begins with its neighbour, so that they do not all send to one member at once.
        let others = (own + 1..self.members()).chain(0..own);
        self.mail.iter_mut().for_each(|message| message.push(status));
        others.clone().for_each(|to| self.transport.send(to, std::mem::take(&mut self.mail[to])));
        others.rev().for_each(|from| self.mail[from] = self.transport.receive(from));
        self.transport.flush();
        let halted = self.mail.iter_mut().filter_map(|message| (message.pop() == Some(HALTED)).then_some(message));
        let Some(message) = halted.into_iter().next() else { return Ok(()) };
        self.has_halted = true;
        Err(decode::<SentHalt>(message).into())
    }

    fn portable(&mut self) -> Option<&mut dyn PortableStates> {
        self.generator.problem.as_portable().filter(|_| self.sends_content)
    }

    #[inline(never)]
    fn hash_of_content(&mut self, state: &[Word]) -> u64 {
        self.content.clear();
        self.generator.problem.as_portable().into_iter().for_each(|states| states.export(state, &mut self.content));
        packed::hash(&self.content)
    }

    fn export(&mut self, header: usize) {
        let Some(states) = self.generator.problem.as_portable().filter(|_| self.sends_content) else { return };
        for message in &mut self.mail {
            for record in std::mem::take(message).chunks_exact(header + self.width) {
                message.extend_from_slice(&record[..header]);
                states.export(&record[header..], message);
            }
        }
        states.backtrack(0);
        states.keep_states();
    }

    fn import(&mut self, header: usize, lifetime: Lifetime) -> Result<(), Halt> {
        let Some(states) = self.generator.problem.as_portable().filter(|_| self.sends_content) else { return Ok(()) };
        if lifetime == Lifetime::Round {
            states.backtrack(0);
        }
        for message in &mut self.mail {
            let sent = std::mem::take(message);
            let mut rest = &sent[..];
            while let Some(words) = rest.split_off(..header).filter(|_| !rest.is_empty()) {
                message.extend_from_slice(words);
                states.import(&mut rest, message)?;
            }
        }
        Ok(())
    }
}

fn take_note(message: &mut Message) -> Note {
    let len = message.pop().expect("a note ends in its length") as usize;
    message.drain(message.len() - len..).collect()
}
