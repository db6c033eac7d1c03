//! A factor whose values are put in a table as they are first needed, and what it says of the present domains.

use smallvec::SmallVec;

use super::domains::{Conflict, Consistent, Domains};
use crate::effort::Work;
use crate::translate::network::{Factor, Registers};

/// What all the propagators work with.
pub struct Workspace {
    pub domains: Domains,
    pub work: Work,
    /// A value for each variable, of which a formula reads its own.
    values: Vec<u32>,
    registers: Registers,
    /// How many more entries may be put in tables.
    room: usize,
}

pub struct Relation {
    pub factor: Factor,
    /// For each variable, one more than its greatest value.
    radices: SmallVec<[usize; 2]>,
    /// It is empty until it is needed, and for ever if it would be large.
    table: Vec<f64>,
    /// Whether it reads one variable, and never falls or never rises with it.
    is_monotone: bool,
}

/// A binary test, as the values of each variable that go with each value of the other.
pub struct Supports {
    factor: Factor,
    /// For each variable and value, the bits of the other's values; none until they are needed.
    rows: [Vec<Option<SmallVec<[u64; 2]>>>; 2],
    values: [Vec<u32>; 2],
}

/// No float that the language makes is this.
const UNKNOWN: f64 = -0.0;
const MOST_ENTRIES: usize = 1 << 16;
/// More combinations of values than this are not gone through.
const MOST_TUPLES: u64 = 1 << 12;

impl Workspace {
    pub fn new(domains: Domains) -> Self {
        Self { values: vec![0; domains.len()], domains, work: 0, registers: Registers::default(), room: 1 << 24 }
    }

    fn evaluate(&mut self, factor: &Factor) -> f64 {
        self.work += factor.work() as Work;
        factor.value(&self.values, &mut self.registers) + 0.0
    }
}

impl Relation {
    pub fn new(factor: &Factor, domains: &Domains) -> Self {
        let is_monotone = factor.as_table().is_some_and(|(_, it)| it.is_sorted() || it.iter().rev().is_sorted());
        let radices = factor.scope.iter().map(|&variable| domains.greatest(variable) as usize + 1).collect();
        Self { factor: factor.clone(), radices, table: Vec::new(), is_monotone }
    }

    /// The least and the most that it can be. The first is the greater if it is always an error.
    #[inline]
    pub fn range(&mut self, space: &mut Workspace) -> [f64; 2] {
        let widened = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        let domains = &space.domains;
        match self.factor.as_table() {
            Some((variable, entries)) if self.is_monotone => {
                let ends = [domains.least(variable), domains.greatest(variable)];
                ends.into_iter().map(|value| entries[value as usize]).fold(range, widened)
            }
            Some((variable, entries)) => {
                space.work += Work::from(domains.size(variable));
                domains.values(variable).map(|value| entries[value as usize]).fold(range, widened)
            }
            None => {
                if self.each_tuple(space, |_, value| range = widened(range, value)) {
                    range
                } else {
                    self.factor.range
                }
            }
        }
    }

    /// Removes the values that are in no combination which passes a test.
    pub fn filter(&mut self, space: &mut Workspace, passes: impl Fn(f64) -> bool) -> Consistent {
        if let Some((variable, entries)) = self.factor.as_table() {
            space.work += Work::from(space.domains.size(variable));
            return space.domains.retain(variable, |value| passes(entries[value as usize]));
        }
        if !self.is_within_reach(&space.domains) {
            return Ok(());
        }
        let open: SmallVec<[usize; 4]> =
            self.factor.scope.iter().copied().filter(|&it| space.domains.size(it) > 1).collect();
        let mut kept: SmallVec<[SmallVec<[u64; 2]>; 4]> =
            open.iter().map(|&it| SmallVec::from_elem(0, space.domains.words(it).len())).collect();
        let mut is_met = false;
        self.each_tuple(space, |values, value| {
            if passes(value) {
                is_met = true;
                open.iter()
                    .zip(&mut kept)
                    .for_each(|(&it, kept)| kept[values[it] as usize / 64] |= 1 << (values[it] % 64));
            }
        });
        open.iter().zip(&kept).try_for_each(|(&variable, kept)| space.domains.narrow(variable, |at, _| kept[at]))?;
        if is_met { Ok(()) } else { Err(Conflict) }
    }

    fn is_within_reach(&self, domains: &Domains) -> bool {
        let grown = |count: u64, &variable: &usize| {
            Some(count * u64::from(domains.size(variable))).filter(|&it| it <= MOST_TUPLES)
        };
        self.factor.scope.iter().try_fold(1, grown).is_some()
    }

    /// Says whether the combinations were few enough to go through.
    fn each_tuple(&mut self, space: &mut Workspace, mut visit: impl FnMut(&[u32], f64)) -> bool {
        if !self.is_within_reach(&space.domains) {
            return false;
        }
        let entries =
            self.radices.iter().try_fold(1, |count, radix| Some(count * radix).filter(|&it| it <= MOST_ENTRIES));
        if let Some(entries) = entries.filter(|&entries| self.table.is_empty() && entries <= space.room) {
            space.room -= entries;
            self.table = vec![UNKNOWN; entries];
        }
        let scope = &self.factor.scope;
        scope.iter().for_each(|&variable| space.values[variable] = space.domains.least(variable));
        loop {
            let place = || {
                scope.iter().zip(&self.radices).fold(0, |place, (&it, radix)| place * radix + space.values[it] as usize)
            };
            let value = match (!self.table.is_empty()).then(place).map(|place| &mut self.table[place]) {
                Some(entry) if entry.to_bits() != UNKNOWN.to_bits() => *entry,
                Some(entry) => {
                    *entry = space.evaluate(&self.factor);
                    *entry
                }
                None => space.evaluate(&self.factor),
            };
            space.work += 4 * scope.len() as Work;
            visit(&space.values, value);
            let Workspace { domains, values, .. } = space;
            let advance = |&variable: &usize| {
                let next = domains.after(variable, values[variable]);
                values[variable] = next.unwrap_or_else(|| domains.least(variable));
                next.is_some()
            };
            if !scope.iter().rev().any(advance) {
                return true;
            }
        }
    }
}

impl Supports {
    pub fn new(factor: &Factor, domains: &Domains) -> Self {
        let variables = [factor.scope[0], factor.scope[1]];
        let rows = variables.map(|variable| vec![None; domains.greatest(variable) as usize + 1]);
        Self { factor: factor.clone(), rows, values: variables.map(|variable| domains.values(variable).collect()) }
    }

    /// Makes both arcs consistent.
    pub fn revise(&mut self, space: &mut Workspace) -> Consistent {
        let is_first_smaller = space.domains.size(self.factor.scope[0]) <= space.domains.size(self.factor.scope[1]);
        let from = usize::from(!is_first_smaller);
        self.project(space, from)?;
        if space.domains.size(self.factor.scope[from]) > 1 { self.project(space, 1 - from) } else { Ok(()) }
    }

    /// Removes the values of the other variable that go with no value of this one.
    fn project(&mut self, space: &mut Workspace, side: usize) -> Consistent {
        let [from, to] = [side, 1 - side].map(|side| self.factor.scope[side]);
        let mut lacking: SmallVec<[u64; 2]> = space.domains.words(to).into();
        let mut next = Some(space.domains.least(from));
        while let Some(value) = next {
            let row = self.rows[side][value as usize].get_or_insert_with(|| {
                let mut row = SmallVec::from_elem(0, lacking.len());
                space.values[from] = value;
                for &other in &self.values[1 - side] {
                    space.values[to] = other;
                    row[other as usize / 64] |= u64::from(space.evaluate(&self.factor) == 1.0) << (other % 64);
                }
                row
            });
            space.work += 6;
            lacking.iter_mut().zip(row.iter()).for_each(|(lacking, supported)| *lacking &= !supported);
            if lacking.iter().all(|&word| word == 0) {
                return Ok(());
            }
            next = space.domains.after(from, value);
        }
        space.domains.narrow(to, |at, _| !lacking[at])
    }
}
