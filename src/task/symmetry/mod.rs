//! Structural symmetries: permutations of the facts that map the operators and the goal to themselves (Shleyfman, Katz,
//! Helmert, Sievers and Wehrle, 2015). A search need store only one state of each orbit.

mod colour_refinement;
mod equivalence;
mod generators;
mod interchangeable;
mod permutation;
mod renaming;
mod verification;

use std::sync::Arc;

pub use equivalence::{Equivalence, Family};
use foldhash::HashSet;
use interchangeable::Interchangeable;
use itertools::Itertools;
pub use permutation::FactPermutation;
use permutation::StatePermutation;
use verification::Verifier;

use super::analysis::Analysed;
use super::{Fact, FactNumbering, Task};
use crate::effort::{Effort, Work};
use crate::kernel::Word;
use crate::limits::Limit;

/// Some symmetries of a task, with which a state is mapped to a representative of its orbit.
#[derive(Clone, Debug, Default)]
pub struct Symmetries {
    /// They are sorted first, and again after each other permutation.
    sorted: Vec<Interchangeable>,
    on_facts: Vec<FactPermutation>,
    on_states: Vec<StatePermutation>,
    /// Whether they are all the elements of a group but its identity, rather than only generators.
    is_closed: bool,
}

impl Symmetries {
    /// Generators of the group, as many as the allowance is enough to find.
    pub fn find(analysed: &Analysed, allowance: Work, effort: &mut Effort) -> Result<Self, Limit> {
        let task = &analysed.task;
        if !task.is_exact() {
            return Ok(Self::default());
        }
        let numbering = FactNumbering::of_all(task);
        let mut verifier = Verifier::new(analysed, &numbering);
        let sorted =
            effort.within(allowance, |effort| interchangeable::find(task, &mut verifier, effort))?.unwrap_or_default();
        let mut found = Vec::new();
        let allowance = if sorted.is_empty() { allowance } else { allowance / 4 };
        effort.within(allowance, |effort| generators::find(task, &mut verifier, &mut found, effort))?;
        let is_sorted = |from: Fact, to: Fact| {
            from.value == to.value && sorted.iter().any(|it| it.has(from.variable) && it.has(to.variable))
        };
        found.retain(|it| !it.moved().all(|fact| is_sorted(numbering.fact(fact), numbering.fact(it.0[fact]))));
        Ok(Self { sorted, ..Self::of(task, found, false) })
    }

    fn of(task: &Task, on_facts: Vec<FactPermutation>, is_closed: bool) -> Self {
        let numbering = FactNumbering::of_all(task);
        let on_states =
            on_facts.iter().map(|permutation| StatePermutation::new(task, &numbering, permutation)).collect();
        Self { sorted: Vec::new(), on_facts, on_states, is_closed }
    }

    pub fn len(&self) -> usize {
        self.on_states.len() + self.sorted.iter().map(Interchangeable::generator_count).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.on_states.is_empty() && self.sorted.is_empty()
    }

    /// Some elements of the group other than its identity.
    pub fn a_few(&self) -> Vec<Arc<FactPermutation>> {
        const MOST: usize = 3;
        closure(&self.on_facts, 1 + MOST)
            .as_ref()
            .unwrap_or(&self.on_facts)
            .iter()
            .take(MOST)
            .cloned()
            .map(Arc::new)
            .collect()
    }

    /// The work of one pass over them.
    pub fn work(&self) -> usize {
        let sorting: usize = self.sorted.iter().map(Interchangeable::work).sum();
        sorting + self.on_states.iter().map(|permutation| permutation.work() + sorting).sum::<usize>()
    }

    /// A subgroup with which a whole orbit has one representative: the one that sorting covers, or else a small one
    /// that leaves the start as it is, listed in full.
    pub fn with_unique_representatives(&self, task: &Task, state: &[Word]) -> Self {
        const MOST_LISTED: usize = 256;
        const MOST_KEPT: usize = 24;
        if !self.sorted.is_empty() {
            return Self { sorted: self.sorted.clone(), ..Self::default() };
        }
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
        self.descend(state, |_, _| {});
    }

    /// It tells `applied` of each permutation that it takes, and of the state before that; at first, of none.
    #[inline(always)]
    fn descend(&self, state: &mut [Word], mut applied: impl FnMut(Option<usize>, &[Word])) {
        applied(None, state);
        self.sorted.iter().for_each(|groups| groups.sort(state));
        let mut image = smallvec::SmallVec::<[Word; 8]>::from_slice(state);
        let original = self.is_closed.then(|| image.clone());
        let count = self.on_states.len();
        let mut unchanged_for = 0;
        for (tried, position) in (0..count).cycle().enumerate() {
            self.on_states[position].apply(original.as_deref().unwrap_or(state), &mut image);
            self.sorted.iter().for_each(|groups| groups.sort(&mut image));
            unchanged_for += 1;
            if image.iter().rev().lt(state.iter().rev()) {
                applied(Some(position), state);
                state.copy_from_slice(&image);
                unchanged_for = 0;
            }
            if unchanged_for == count || self.is_closed && tried + 1 == count {
                break;
            }
        }
    }

    /// The permutation that takes the representative of a state back to the state.
    fn way_back(&self, task: &Task, numbering: &FactNumbering, state: &[Word]) -> FactPermutation {
        let identity = FactPermutation::identity(numbering.len());
        let mut back = identity.clone();
        self.descend(&mut state.to_vec(), |position, before| {
            let step = position.map_or(&identity, |position| &self.on_facts[position]);
            // The elements of a whole group are each applied to the original state, so only the last counts.
            back = step.inverse().then(if self.is_closed { &identity } else { &back });
            let image = step.of_state(task, numbering, before);
            self.sorted
                .iter()
                .for_each(|groups| back = groups.permutation(numbering, &groups.origins(&image)).then(&back));
        });
        back
    }

    /// Maps a path back from representatives to real states. `arrivals` has, for each move, the successor that was
    /// generated from the representative before it.
    pub fn real_states(&self, task: &Task, start: &[Word], arrivals: &[Box<[Word]>]) -> Vec<Box<[Word]>> {
        let numbering = FactNumbering::of_all(task);
        let mut to_real = FactPermutation::identity(numbering.len());
        let mut before = start;
        let real = |arrival| {
            to_real = self.way_back(task, &numbering, before).then(&to_real);
            before = arrival;
            to_real.of_state(task, &numbering, arrival)
        };
        arrivals.iter().map(|arrival| &**arrival).map(real).collect()
    }
}

/// The start and images of it, among which any two interchangeable groups have been in any two places. Invariants that
/// hold from them all are symmetric.
pub fn symmetric_starts(analysed: &Analysed, effort: &mut Effort) -> Result<Vec<Box<[Word]>>, Limit> {
    let task = &analysed.task;
    let numbering = FactNumbering::of_all(task);
    let mut starts = vec![task.start.clone()];
    let interchangeable = interchangeable::find(task, &mut Verifier::new(analysed, &numbering), effort)?;
    // Groups that pass nothing to one another each keep to their own contents, which is worth more than the symmetry.
    for groups in interchangeable.iter().filter(|groups| groups.interact(task)) {
        for images in groups.pairwise_arrangements() {
            effort.spend(20 * numbering.len())?;
            starts.push(groups.permutation(&numbering, &images).of_state(task, &numbering, &task.start));
        }
    }
    Ok(starts.into_iter().unique().collect())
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
