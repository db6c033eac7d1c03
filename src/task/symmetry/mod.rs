//! Structural symmetries: permutations of the facts that map the operators and the goal to themselves (Shleyfman, Katz,
//! Helmert, Sievers and Wehrle, 2015). A search need store only one state of each orbit.

mod colour_refinement;
mod generators;
mod permutation;
mod verification;

use foldhash::HashSet;
use permutation::{FactPermutation, StatePermutation};

use super::analysis::Analysed;
use super::{FactNumbering, Task};
use crate::effort::{Effort, Work};
use crate::kernel::Word;
use crate::limits::Limit;

/// Some symmetries of a task, with which a state is mapped to a representative of its orbit.
#[derive(Clone, Debug, Default)]
pub struct Symmetries {
    on_facts: Vec<FactPermutation>,
    on_states: Vec<StatePermutation>,
    /// Whether they are all the elements of a group but its identity, rather than only generators.
    is_closed: bool,
}

impl Symmetries {
    /// Generators of the group, as many as the allowance is enough to find.
    pub fn find(analysed: &Analysed, allowance: Work, effort: &mut Effort) -> Result<Self, Limit> {
        let mut found = Vec::new();
        if analysed.task.is_exact() {
            effort.within(allowance, |effort| generators::find(analysed, &mut found, effort))?;
        }
        Ok(Self::of(&analysed.task, found, false))
    }

    fn of(task: &Task, on_facts: Vec<FactPermutation>, is_closed: bool) -> Self {
        let numbering = FactNumbering::of_all(task);
        let on_states =
            on_facts.iter().map(|permutation| StatePermutation::new(task, &numbering, permutation)).collect();
        Self { on_facts, on_states, is_closed }
    }

    pub fn len(&self) -> usize {
        self.on_states.len()
    }

    pub fn is_empty(&self) -> bool {
        self.on_states.is_empty()
    }

    /// The work of one pass over them.
    pub fn work(&self) -> usize {
        self.on_states.iter().map(StatePermutation::work).sum()
    }

    /// A small subgroup that leaves a state as it is, listed in full. With it, a whole orbit has one representative.
    pub fn stabiliser(&self, task: &Task, state: &[Word]) -> Self {
        const MOST_LISTED: usize = 256;
        const MOST_KEPT: usize = 24;
        let numbering = FactNumbering::of_all(task);
        let fixes = |it: &&FactPermutation| *it.of_state(task, &numbering, state) == *state;
        let listed = closure(&self.on_facts, MOST_LISTED).unwrap_or_else(|| self.on_facts.clone());
        let mut elements = Vec::new();
        for candidate in listed.iter().filter(fixes) {
            elements =
                closure(&[&elements[..], std::slice::from_ref(candidate)].concat(), MOST_KEPT).unwrap_or(elements);
        }
        Self::of(task, elements, true)
    }

    /// Replaces a state by the least that the permutations lead to. From generators alone that is found greedily, so an
    /// orbit may have several representatives.
    #[inline(always)]
    pub fn canonicalise(&self, state: &mut [Word]) {
        if let ([word], true) = (&mut *state, self.is_closed) {
            *word = self.on_states.iter().map(|permutation| permutation.of_word(*word)).fold(*word, Word::min);
            return;
        }
        self.canonicalise_generally(state);
    }

    #[inline(never)]
    fn canonicalise_generally(&self, state: &mut [Word]) {
        self.descend(state, |_| {});
    }

    #[inline(always)]
    fn descend(&self, state: &mut [Word], mut applied: impl FnMut(usize)) {
        let mut image = smallvec::SmallVec::<[Word; 8]>::from_slice(state);
        let original = self.is_closed.then(|| image.clone());
        let mut unchanged_for = 0;
        for (tried, position) in (0..self.len()).cycle().enumerate() {
            self.on_states[position].apply(original.as_deref().unwrap_or(state), &mut image);
            unchanged_for += 1;
            if image.iter().rev().lt(state.iter().rev()) {
                state.copy_from_slice(&image);
                applied(position);
                unchanged_for = 0;
            }
            if unchanged_for == self.len() || self.is_closed && tried + 1 == self.len() {
                break;
            }
        }
    }

    /// Maps a path back from representatives to real states. `arrivals` has, for each move, the successor that was
    /// generated from the representative before it.
    pub fn real_states(&self, task: &Task, start: &[Word], arrivals: &[Box<[Word]>]) -> Vec<Box<[Word]>> {
        let numbering = FactNumbering::of_all(task);
        let mut to_real = FactPermutation::identity(numbering.len());
        let mut before = start;
        let real = |arrival| {
            let mut applied = Vec::new();
            self.descend(&mut before.to_vec(), |position| applied.push(position));
            // The elements of a whole group are each applied to the original state, so only the last counts.
            let counted = &applied[if self.is_closed { applied.len().saturating_sub(1) } else { 0 }..];
            counted.iter().for_each(|&position| to_real = self.on_facts[position].inverse().then(&to_real));
            before = arrival;
            to_real.of_state(task, &numbering, arrival)
        };
        arrivals.iter().map(|arrival| &**arrival).map(real).collect()
    }
}

/// All that some permutations generate but the identity, unless that is more than `most`.
fn closure(generators: &[FactPermutation], most: usize) -> Option<Vec<FactPermutation>> {
    let mut elements = vec![FactPermutation::identity(generators.first()?.len())];
    let mut seen: HashSet<_> = elements.iter().cloned().collect();
    let mut next = 0;
    while let Some(element) = elements.get(next).cloned() {
        elements.extend(
            generators.iter().map(|generator| element.then(generator)).filter(|product| seen.insert(product.clone())),
        );
        next += 1;
        if elements.len() > most {
            return None;
        }
    }
    Some(elements.split_off(1))
}
