//! The transport between threads: a queue for each pair, through which a message passes without being copied.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;

use itertools::Itertools;

use super::{Message, Transport};
use crate::platform::Instant;

pub struct Channels {
    own: usize,
    senders: Vec<Sender<Message>>,
    receivers: Vec<Receiver<Message>>,
    /// For how many waits it will sleep at once.
    sleeps: u32,
    /// What that became when it last spun in vain, less one for each spin that has paid since.
    backoff: u32,
}

const LOST: &str = "another thread of the search has panicked";

impl Channels {
    /// Waking a thread takes longer than most waits in a round.
    const SPIN: Duration = Duration::from_micros(500);
    const MOST_BACKOFF: u32 = 1 << 10;

    /// The ends of this many members, in order.
    pub fn among(members: usize) -> Vec<Self> {
        let end = |own| Self { own, senders: Vec::new(), receivers: Vec::new(), sleeps: 0, backoff: 0 };
        let mut ends = (0..members).map(end).collect_vec();
        for (from, to) in (0..members).cartesian_product(0..members) {
            let (sender, receiver) = channel();
            ends[from].senders.push(sender);
            ends[to].receivers.push(receiver);
        }
        ends
    }

    /// On a busy machine the sender may be waiting for this very core, so a spin that fails makes the next ones rarer.
    fn spin_for(&mut self, from: usize) -> Option<Message> {
        if self.sleeps > 0 {
            self.sleeps -= 1;
            return None;
        }
        let began = Instant::now();
        while began.elapsed() < Self::SPIN {
            if let Some(message) = self.try_receive(from) {
                self.backoff = self.backoff.saturating_sub(1);
                return Some(message);
            }
            std::hint::spin_loop();
        }
        self.backoff = (2 * self.backoff + 1).min(Self::MOST_BACKOFF);
        self.sleeps = self.backoff;
        None
    }
}

impl Transport for Channels {
    fn own(&self) -> usize {
        self.own
    }

    fn members(&self) -> usize {
        self.senders.len()
    }

    fn send(&mut self, to: usize, message: Message) {
        self.senders[to].send(message).expect(LOST);
    }

    fn try_receive(&mut self, from: usize) -> Option<Message> {
        match self.receivers[from].try_recv() {
            Err(TryRecvError::Empty) => None,
            received => Some(received.expect(LOST)),
        }
    }

    fn receive(&mut self, from: usize) -> Message {
        let soon = self.try_receive(from).or_else(|| self.spin_for(from));
        soon.unwrap_or_else(|| self.receivers[from].recv().expect(LOST))
    }
}
