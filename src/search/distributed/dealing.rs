//! Gives each member a run of the states that are next in order, by a sample sort (Shi and Schaeffer, "Parallel sorting by
//! regular sampling", 1992). An owner's states are a random sample of all, so its quantiles are near the true ones.

use std::ops::Range;

use itertools::Itertools;
use smallvec::smallvec;

use super::{Lifetime, Member};
use crate::limits::Halt;
use crate::search::Word;
use crate::search::store::packed;

/// It rises with the order in which one thread would have generated the states, and has gaps.
pub type Serial = u64;

/// States of a lower class come first, whatever their serials.
pub type Class = [i64; 2];

/// The states of the lowest class that one owner has waiting.
pub struct Front<F> {
    pub class: Class,
    pub waiting: usize,
    /// The serial at a position among them.
    pub serial_at: F,
    /// About how many states a member should be dealt.
    pub chunk_size: usize,
}

/// What all members have agreed on.
pub struct Survey<const N: usize> {
    /// `None` if nothing is waiting.
    pub class: Option<Class>,
    /// For each member, the serial at which its chunk ends.
    pub splitters: Vec<Serial>,
    /// The sums of the members' counts.
    pub totals: [u64; N],
}

/// The records that a member has been dealt, by their serials, with which they begin.
#[derive(Default)]
pub struct Chunk {
    pub records: Vec<Word>,
    /// How many went to the members before it.
    pub before: u64,
    /// For each serial of a range, how many records have a lower one.
    places: Vec<u32>,
}

/// What a member's successors should come to. A round is then long beside its exchanges, and fits in the second cache.
const WORDS_A_ROUND: usize = 96 << 10;

/// How many states have about that many words of successors.
pub fn chunk_size(expanded: u64, generated: u64, words_a_successor: usize) -> usize {
    (WORDS_A_ROUND / ((generated / expanded.max(1) + 1) as usize * words_a_successor)).clamp(16, 1 << 13)
}

impl Member<'_> {
    /// Somewhat more states than any member is likely to own after the next round. If all make room for this many, they
    /// grow their tables in the same round, and none waits while another does.
    pub fn even_share(&self, stored: usize, header: usize) -> usize {
        let share = stored / self.members();
        share + share / 128 + share.min(2 * WORDS_A_ROUND / (header + self.width))
    }

    /// No chunk reaches past the serial `end`.
    pub fn survey<const N: usize>(
        &mut self,
        front: Option<Front<impl Fn(usize) -> Serial>>,
        end: Serial,
        counts: [u64; N],
    ) -> Result<Survey<N>, Halt> {
        self.watch.poll()?;
        let mut report = counts.to_vec();
        front.into_iter().for_each(|front| front.propose(self.members(), end, &mut report));
        self.broadcast(&report)?;
        let totals = std::array::from_fn(|count| self.mail.iter().map(|report| report[count]).sum());
        let proposals = self.mail.iter().filter_map(|report| report[N..].split_first_chunk());
        let proposals = proposals.map(|(class, quantiles)| (class.map(|word| word as i64), quantiles));
        let lowest = proposals.min_set_by_key(|&(class, _)| class);
        let mut candidates = Vec::new();
        let median = |member| {
            candidates.clear();
            candidates.extend(lowest.iter().map(|(_, quantiles)| quantiles[member]));
            if lowest.is_empty() { end } else { middle(&mut candidates) }
        };
        let splitters = (0..self.members()).map(median).collect();
        Ok(Survey { class: lowest.first().map(|&(class, _)| class), splitters, totals })
    }

    /// Exchanges the mail, in which each record is `header` words and a state, and merges what arrives into a chunk.
    pub fn deal(&mut self, header: usize, lifetime: Lifetime, chunk: &mut Chunk) -> Result<(), Halt> {
        let stride = header + self.width;
        let counts = self.mail.iter().map(|message| (message.len() / stride) as Word);
        let before = counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect_vec();
        let notes = self.exchange_states(header, lifetime, |to| smallvec![before[to]])?;
        chunk.before = notes.iter().map(|note| note[0]).sum();
        chunk.merge(&self.mail, stride);
        Ok(())
    }
}

impl<F: Fn(usize) -> Serial> Front<F> {
    /// The last states are spread over the rounds before, so that no round is much smaller than the others.
    fn propose(&self, members: usize, end: Serial, report: &mut Vec<Word>) {
        let rounds = ((self.waiting + self.chunk_size / 2) / self.chunk_size).max(1);
        let positions = (1..=members).map(|chunks| (self.waiting / rounds * chunks).div_ceil(members));
        report.extend(self.class.map(|word| word as Word));
        report.extend(positions.map(|at| if at < self.waiting { (self.serial_at)(at) } else { end }));
    }
}

/// The median, which of an even number lies between the two in the middle.
fn middle(serials: &mut [Serial]) -> Serial {
    let is_even = serials.len().is_multiple_of(2);
    let (lower, &mut upper, _) = serials.select_nth_unstable(serials.len() / 2);
    lower.iter().max().filter(|_| is_even).map_or(upper, |lower| lower.midpoint(upper))
}

impl Chunk {
    fn merge(&mut self, runs: &[Vec<Word>], stride: usize) {
        const SPARSEST: usize = 16;
        let count = runs.iter().map(Vec::len).sum::<usize>() / stride;
        let ends = runs.iter().filter(|run| !run.is_empty()).flat_map(|run| [run[0], run[run.len() - stride]]);
        let Some((first, last)) = ends.minmax().into_option() else { return self.records.clear() };
        if last - first < (SPARSEST * count) as Serial {
            let merge = if stride == 2 { Self::merge_dense::<2> } else { Self::merge_dense::<0> };
            return merge(self, runs, stride, first..last + 1);
        }
        self.records.clear();
        let records = runs.iter().flat_map(|run| run.chunks_exact(stride)).map(|record| (record[0], record));
        records.sorted_by_key(|&(serial, _)| serial).for_each(|(_, record)| packed::append(&mut self.records, record));
    }

    /// A counting sort, which has no branch that could be mispredicted. A `STRIDE` of 0 stands for any.
    fn merge_dense<const STRIDE: usize>(&mut self, runs: &[Vec<Word>], stride: usize, serials: Range<Serial>) {
        let stride = if STRIDE == 0 { stride } else { STRIDE };
        let span = (serials.end - serials.start) as usize;
        self.places.clear();
        self.places.resize(span + 1, 0);
        let buckets = |run| <[Word]>::chunks_exact(run, stride).map(|it| ((it[0] - serials.start) as usize, it));
        for run in runs {
            buckets(run).for_each(|(bucket, _)| self.places[bucket + 1] = 1);
        }
        let mut count = 0;
        for place in &mut self.places {
            count += *place;
            *place = count;
        }
        self.records.resize(count as usize * stride, 0);
        for run in runs {
            for (bucket, record) in buckets(run) {
                packed::copy(&mut self.records[self.places[bucket] as usize * stride..][..stride], record);
            }
        }
    }
}
