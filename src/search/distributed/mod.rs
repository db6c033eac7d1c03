//! One search divided among threads, or among the ranks of a cluster.
//!
//! Each state has an owner, which its hash decides (Kishimoto, Fukunaga and Botea, "Scalable, parallel best-first search
//! for optimal sequential planning", 2009). The members of a [`Team`] share no table and only exchange messages, in the
//! rounds of the bulk-synchronous model (Valiant, "A bridging model for parallel computation", 1990):
//!
//! 1. They [`survey`](Member::survey) what waits to be expanded, and agree on a range of it for each member.
//! 2. The owners deal those states out, and each member expands its [`Chunk`] in order.
//! 3. The successors go to their owners, who take the messages in the order of their senders.
//!
//! So every owner meets its states in the order in which one thread would have generated them, and the same parent wins.
//! No message is under way during a survey, so one that finds nothing waiting proves that the search has ended.

mod channels;
mod cluster;
mod dealing;
mod member;
mod orders;
mod team;
mod transport;
mod wire;

pub use channels::Channels;
pub use cluster::{Cluster, Traffic};
pub use dealing::{Chunk, Class, Front, Serial, Survey, chunk_size};
pub use member::{Lifetime, Member, Note};
pub use orders::{Job, Order, Task, serve};
pub use team::Team;
pub use transport::{LEADER, Message, Transport};
pub(crate) use wire::{Bits, SentHalt};
