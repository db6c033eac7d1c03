//! Processes that have loaded the same problem. The leader runs the command, and the others wait for its orders.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::wire::{decode, encode};
use super::{LEADER, Message, Transport};
use crate::platform::lock;

pub struct Cluster(Mutex<Counted>);

/// What has been sent from one rank to another.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Traffic {
    pub messages: u64,
    pub bytes: u64,
}

pub struct Counted {
    transport: Box<dyn Transport>,
    sent: Traffic,
}

impl Cluster {
    #[cfg(any(feature = "mpi", test))]
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self(Mutex::new(Counted { transport: Box::new(transport), sent: Traffic::default() }))
    }

    pub fn ranks(&self) -> usize {
        self.transport().members()
    }

    pub fn is_leader(&self) -> bool {
        self.transport().own() == LEADER
    }

    /// Gives all the others the same order.
    pub fn order(&self, order: &impl Serialize) {
        let message = encode(order);
        let mut transport = self.transport();
        (1..transport.members()).for_each(|rank| transport.send(rank, message.clone()));
        transport.flush();
    }

    /// Waits for a reply from each of the others.
    pub fn replies<R: DeserializeOwned>(&self) -> Vec<R> {
        let mut transport = self.transport();
        (1..transport.members()).map(|rank| decode(&transport.receive(rank))).collect()
    }

    /// Gives each numbered order to the next rank that is idle, until there is none left and all have been answered.
    pub fn hand_out<R: DeserializeOwned>(
        &self,
        mut orders: impl Iterator<Item = (usize, impl Serialize)>,
        mut take_reply: impl FnMut(usize, R),
    ) {
        // The leader's other thread works meanwhile, perhaps on the same core.
        const PAUSE: Duration = Duration::from_micros(100);
        let mut transport = self.transport();
        let mut give = |transport: &mut Counted, rank| {
            let (number, order) = orders.next()?;
            transport.send(rank, encode(&order));
            Some((rank, number))
        };
        let mut busy: Vec<_> = (1..transport.members()).map_while(|rank| give(&mut transport, rank)).collect();
        while !busy.is_empty() {
            std::thread::sleep(PAUSE);
            busy.retain_mut(|(rank, number)| {
                let Some(reply) = transport.try_receive(*rank) else { return true };
                take_reply(*number, decode(&reply));
                give(&mut transport, *rank).map(|(_, next)| *number = next).is_some()
            });
        }
        transport.flush();
    }

    /// Tells the others that there are no more orders, and adds up what all have sent.
    pub fn dismiss(&self) -> Traffic {
        self.order(&None::<()>);
        let others = self.replies();
        let add = |a: Traffic, b: Traffic| Traffic { messages: a.messages + b.messages, bytes: a.bytes + b.bytes };
        others.into_iter().fold(self.transport().sent, add)
    }

    /// Waits for the leader. It gives `None` when that has dismissed the others.
    pub fn next_order<T: DeserializeOwned>(&self) -> Option<T> {
        let order: Option<T> = decode(&self.transport().receive(LEADER));
        if order.is_none() {
            let sent = self.transport().sent;
            self.reply(&sent);
        }
        order
    }

    pub fn reply(&self, reply: &impl Serialize) {
        let mut transport = self.transport();
        transport.send(LEADER, encode(reply));
        transport.flush();
    }

    pub(super) fn transport(&self) -> MutexGuard<'_, Counted> {
        lock(&self.0)
    }
}

impl Transport for Counted {
    fn own(&self) -> usize {
        self.transport.own()
    }

    fn members(&self) -> usize {
        self.transport.members()
    }

    fn send(&mut self, to: usize, message: Message) {
        self.sent.messages += 1;
        self.sent.bytes += size_of_val(&message[..]) as u64;
        self.transport.send(to, message);
    }

    fn try_receive(&mut self, from: usize) -> Option<Message> {
        self.transport.try_receive(from)
    }

    fn receive(&mut self, from: usize) -> Message {
        self.transport.receive(from)
    }

    fn flush(&mut self) {
        self.transport.flush();
    }
}
