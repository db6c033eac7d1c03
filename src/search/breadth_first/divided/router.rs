//! Sends successors to their owners, as [`Successors`] in which each has its number in the place of its cost.

use crate::limits::Limit;
use crate::search::distributed::Member;
use crate::search::store::{PerfectHash, ZeroedArray, mark_ranks};
use crate::search::{Successors, Word};

pub struct Router {
    /// How many it has sent in this round.
    pub sent: u64,
    /// Where states have ranks, those decide the owner, so that each owner needs only its share of a bitmap.
    perfect_hash: Option<PerfectHash>,
    /// A bit for each rank that this member has sent. To send one again would change nothing, and most are repeats.
    sieve: Option<ZeroedArray<u64>>,
}

impl Router {
    /// Every member has a whole sieve, so it must be small.
    const MOST_SIEVED: usize = 1 << 26;

    pub fn new(member: &Member) -> Result<Self, Limit> {
        let perfect_hash = PerfectHash::new(member.generator.problem.facts());
        let ranks = perfect_hash.as_ref().map(|hash| hash.size).filter(|&ranks| ranks <= Self::MOST_SIEVED);
        let sieve = ranks.map(|ranks| ZeroedArray::zeroed(ranks.div_ceil(64), member.watch)).transpose()?;
        Ok(Self { sent: 0, perfect_hash, sieve })
    }

    /// Whether the records that it sends have their ranks in the owner's share.
    pub fn sends_ranks(&self) -> bool {
        self.perfect_hash.is_some()
    }

    pub fn begin_round(&mut self, member: &mut Member) {
        member.clear_mail();
        self.sent = 0;
    }

    pub fn route(&mut self, member: &mut Member, moves: &mut Successors) {
        let Some(perfect_hash) = &self.perfect_hash else { return self.route_by_hash(member, moves) };
        let records = moves.words.as_chunks_mut().0;
        perfect_hash.rank_all(records);
        let mail = &mut member.mail[..];
        let mut sent = self.sent;
        let mut send = |&[_, rank, state]: &[Word; 3]| {
            let (owner, own_rank) = divide(rank as u32, mail.len() as u32);
            mail[owner].extend_from_slice(&[sent, own_rank.into(), state]);
            sent += 1;
        };
        match &mut self.sieve {
            Some(sieve) => mark_ranks(sieve, records, send),
            None => records.iter().for_each(&mut send),
        }
        self.sent = sent;
    }

    fn route_by_hash(&mut self, member: &mut Member, moves: &Successors) {
        match member.width {
            1 => self.route_all::<1>(member, moves),
            2 => self.route_all::<2>(member, moves),
            _ => self.route_all::<0>(member, moves),
        }
    }

    /// A `WIDTH` of 0 stands for any.
    fn route_all<const WIDTH: usize>(&mut self, member: &mut Member, moves: &Successors) {
        let mut sent = self.sent;
        for successor in moves.iter_of(if WIDTH == 0 { member.width } else { WIDTH }) {
            let owner = member.owner_of(successor.state);
            member.post(owner, [sent, 0], successor.state);
            sent += 1;
        }
        self.sent = sent;
    }
}

/// The ranks that have one quotient go to different owners, beginning at one that the quotient's hash chooses.
#[inline(always)]
fn divide(rank: u32, members: u32) -> (usize, u32) {
    const GOLDEN: u32 = 0x9e37_79b9;
    let quotient = rank / members;
    let first = (u64::from(quotient.wrapping_mul(GOLDEN)) * u64::from(members)) >> u32::BITS;
    let owner = first as u32 + rank % members;
    (owner.min(owner.wrapping_sub(members)) as usize, quotient)
}
