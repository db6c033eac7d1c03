//! All that a divided search needs of threads or of a network.

use crate::search::Word;

pub type Message = Vec<Word>;

/// The member that began the search, and reports it.
pub const LEADER: usize = 0;

/// One member's connections to all the others. Messages between two members arrive in order. No method fails: if a member
/// is lost, the transport ends the others.
pub trait Transport: Send {
    /// This member's number, from 0.
    fn own(&self) -> usize;

    fn members(&self) -> usize;

    /// It does not wait for the receiver.
    fn send(&mut self, to: usize, message: Message);

    fn try_receive(&mut self, from: usize) -> Option<Message>;

    fn receive(&mut self, from: usize) -> Message;

    /// Waits until what has been sent can arrive without this member's help.
    fn flush(&mut self) {}
}
