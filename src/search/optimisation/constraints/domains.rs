//! The values that each variable may still take, as bits, with a trail to give them back.

use crate::search::store::packed::set_bits;
use crate::translate::network::Variable;

pub struct Domains {
    words: Vec<u64>,
    /// Where the words of each variable begin, and where those of the last end.
    starts: Vec<usize>,
    sizes: Vec<u32>,
    /// A variable, the position of one of its words, and what that was.
    trail: Vec<(u32, u32, u64)>,
    /// The variables that have lost values since this was last emptied.
    pub changed: Vec<usize>,
}

/// A point on the trail.
#[derive(Clone, Copy)]
pub struct Mark(usize);

/// A variable has no value left, or a condition cannot be met.
pub struct Conflict;

pub type Consistent = Result<(), Conflict>;

impl Domains {
    pub fn new(variables: &[Variable]) -> Self {
        let mut words = Vec::new();
        let mut starts = vec![0];
        for Variable { values, .. } in variables {
            let start = words.len();
            words.resize(start + values.last().map_or(0, |&last| last as usize / 64 + 1), 0);
            values.iter().for_each(|&value| words[start + value as usize / 64] |= 1 << (value % 64));
            starts.push(words.len());
        }
        let sizes = variables.iter().map(|variable| variable.values.len() as u32).collect();
        Self { words, starts, sizes, trail: Vec::new(), changed: Vec::new() }
    }

    /// The number of variables.
    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    #[inline]
    pub fn size(&self, variable: usize) -> u32 {
        self.sizes[variable]
    }

    /// The variables that have several values.
    pub fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&variable| self.size(variable) > 1)
    }

    #[inline]
    pub fn words(&self, variable: usize) -> &[u64] {
        &self.words[self.starts[variable]..self.starts[variable + 1]]
    }

    /// In ascending order.
    #[inline]
    pub fn values(&self, variable: usize) -> impl Iterator<Item = u32> {
        self.words(variable).iter().zip(0..).flat_map(|(&word, at)| set_bits(word).map(move |bit| 64 * at + bit))
    }

    #[inline]
    pub fn least(&self, variable: usize) -> u32 {
        let (word, at) = self.words(variable).iter().zip(0..).find(|(word, _)| **word != 0).expect("it has a value");
        64 * at + word.trailing_zeros()
    }

    #[inline]
    pub fn greatest(&self, variable: usize) -> u32 {
        let words = self.words(variable);
        let at = words.iter().rposition(|&word| word != 0).expect("it has a value");
        64 * at as u32 + words[at].ilog2()
    }

    /// The next greater value that it may take.
    #[inline]
    pub fn after(&self, variable: usize, value: u32) -> Option<u32> {
        let first = value as usize / 64;
        let later = |(&word, at): (&u64, usize)| if at == first { (word & !1 << (value % 64), at) } else { (word, at) };
        let (word, at) = self.words(variable)[first..].iter().zip(first..).map(later).find(|&(word, _)| word != 0)?;
        Some(64 * at as u32 + word.trailing_zeros())
    }

    #[inline]
    pub fn contains(&self, variable: usize, value: u32) -> bool {
        self.words(variable).get(value as usize / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    #[inline]
    pub fn retain(&mut self, variable: usize, mut keeps: impl FnMut(u32) -> bool) -> Consistent {
        self.narrow(variable, |at, word| {
            set_bits(word).filter(|bit| keeps(64 * at as u32 + bit)).fold(0, |kept, bit| kept | 1 << bit)
        })
    }

    /// Keeps of each word the bits that a function of its position and its bits gives.
    #[inline]
    pub fn narrow(&mut self, variable: usize, mut kept: impl FnMut(usize, u64) -> u64) -> Consistent {
        let before = self.sizes[variable];
        for (at, position) in (self.starts[variable]..self.starts[variable + 1]).enumerate() {
            let old = self.words[position];
            let new = old & kept(at, old);
            if new != old {
                self.trail.push((variable as u32, position as u32, old));
                self.words[position] = new;
                self.sizes[variable] -= (old ^ new).count_ones();
            }
        }
        if self.sizes[variable] != before {
            self.changed.push(variable);
        }
        if self.sizes[variable] == 0 { Err(Conflict) } else { Ok(()) }
    }

    pub fn assign(&mut self, variable: usize, value: u32) -> Consistent {
        self.narrow(variable, |at, _| u64::from(at == value as usize / 64) << (value % 64))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub fn undo(&mut self, Mark(len): Mark) {
        for (variable, position, old) in self.trail.drain(len..).rev() {
            self.sizes[variable as usize] +=
                (std::mem::replace(&mut self.words[position as usize], old) ^ old).count_ones();
        }
        self.changed.clear();
    }
}
