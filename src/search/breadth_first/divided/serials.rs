//! A rising list of serials in two bytes each, which is the coding of Elias and Fano with whole bytes.

use std::ops::Range;

use crate::search::distributed::Serial;

#[derive(Default)]
pub struct Serials {
    low: Vec<u16>,
    /// For each value of the high bits, the position of the first serial that has it or a greater one.
    starts: Vec<usize>,
}

impl Serials {
    #[inline(always)]
    pub fn push(&mut self, serial: Serial) {
        while self.starts.len() <= high(serial) {
            self.starts.push(self.low.len());
        }
        self.low.push(serial as u16);
    }

    pub fn get(&self, position: usize) -> Serial {
        join(self.starts.partition_point(|&start| start <= position) - 1, self.low[position])
    }

    /// How many are below this.
    pub fn count_below(&self, serial: Serial) -> usize {
        let alike = self.with_high(high(serial));
        alike.start + self.low[alike].partition_point(|&low| low < serial as u16)
    }

    /// Gives `visit` each of those at some positions, with the next of some other items.
    #[inline(always)]
    pub fn zip<T>(
        &self,
        mut positions: Range<usize>,
        mut items: impl Iterator<Item = T>,
        mut visit: impl FnMut(Serial, T),
    ) {
        while !positions.is_empty() {
            let high = high(self.get(positions.start));
            let end = positions.end.min(self.with_high(high).end);
            for (&low, item) in self.low[std::mem::replace(&mut positions.start, end)..end].iter().zip(&mut items) {
                visit(join(high, low), item);
            }
        }
    }

    fn with_high(&self, high: usize) -> Range<usize> {
        let start = |high: usize| self.starts.get(high).copied().unwrap_or(self.low.len());
        start(high)..start(high + 1)
    }
}

fn high(serial: Serial) -> usize {
    (serial >> u16::BITS) as usize
}

fn join(high: usize, low: u16) -> Serial {
    (high as Serial) << u16::BITS | Serial::from(low)
}
