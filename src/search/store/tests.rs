//! Each store against a standard collection, on seeded random states.

use std::collections::HashSet;

use indexmap::IndexSet;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::kind::Kind;
use crate::limits::Watch;
use crate::search::{BitField, Facts, ItemFields, StateVariable, Successors, Word};

/// States of `width` words, of which the first has `bits` bits and the others one. Many come twice, and one is zeros.
fn random_states(width: usize, bits: u32) -> Vec<Vec<Word>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(width as u64);
    let mut state = || (0..width).map(|word| rng.random_range(0..1 << if word == 0 { bits } else { 1 })).collect();
    (0..20_000).map(|index| if index % 5000 == 7 { vec![0; width] } else { state() }).collect()
}

/// Facts for every width, and for one word also with a variable, which allows a perfect hash.
fn layouts() -> Vec<Facts> {
    let variable =
        StateVariable::Choice { field: BitField { offset: 0, bits: 14 }, last: (1 << 14) - 1, ordered: false };
    let ranked = Facts { variables: vec![variable], ..Facts::new(Kind::Path, 1) };
    (1..=3).map(|width| Facts::new(Kind::Path, width)).chain([ranked]).collect()
}

#[test]
fn a_registry_numbers_states_in_the_order_of_their_coming() {
    for facts in layouts() {
        let mut registry = StateRegistry::for_problem(&facts, &Watch::unlimited());
        let mut model = IndexSet::new();
        for state in random_states(facts.width, 14) {
            assert_eq!(registry.find(&state).map(StateId::index), model.get_index_of(&state));
            let Interned { id, is_new } = registry.intern(&state).unwrap();
            assert_eq!(registry.get(id), state);
            assert_eq!((id.index(), is_new), model.insert_full(state));
        }
    }
}

#[test]
fn a_reached_set_keeps_each_state_once_and_in_order() {
    for facts in layouts() {
        let watch = Watch::unlimited();
        let states = random_states(facts.width, 14);
        let mut reached = ReachedSet::new(&facts, &watch);
        for batch in states.chunks(37) {
            reached.compact(&watch).unwrap();
            let mut moves = Successors::new(facts.width);
            batch.iter().for_each(|state| moves.push(1.0, state));
            reached.add(&mut moves).unwrap();
        }
        assert_eq!(matches!(reached, ReachedSet::Bitmap(_)), facts.width == 1);
        let mut kept = Vec::new();
        reached.read(0..reached.len(), facts.width, &mut kept);
        assert_eq!(kept, states.into_iter().unique().concat());
    }
}

#[test]
fn a_reached_set_takes_states_that_are_larger_than_all_before() {
    let watch = Watch::unlimited();
    let mut reached = ReachedSet::new(&Facts::new(Kind::Path, 1), &watch);
    let mut model = IndexSet::new();
    for (bits, is_bitmap) in [(14, true), (15, true), (19, true), (14, true), (63, false), (14, false)] {
        for batch in random_states(1, bits).chunks(37) {
            assert!(batch.iter().all(|state| reached.contains(state) == model.contains(&state[0])));
            let mut moves = Successors::new(1);
            batch.iter().for_each(|state| moves.push(1.0, state));
            reached.add(&mut moves).unwrap();
            reached.compact(&watch).unwrap();
            model.extend(batch.concat());
        }
        assert_eq!(matches!(reached, ReachedSet::Bitmap(_)), is_bitmap, "{bits}");
    }
    let mut kept = Vec::new();
    reached.read(0..reached.len(), 1, &mut kept);
    assert!(kept.iter().eq(&model));
}

#[test]
fn a_path_set_holds_exactly_the_states_on_its_stack() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for width in 1..=3 {
        let mut path = PathSet::new(width);
        let mut model = IndexSet::new();
        for state in random_states(width, 11) {
            assert_eq!(path.depth_of(&state, ()), model.get_index_of(&state));
            assert_eq!(path.insert(&state, ()), model.insert(state));
            let len = model.len().saturating_sub(if rng.random_ratio(1, 60) { 40 } else { 0 });
            path.truncate(len);
            model.truncate(len);
        }
        assert!(path.len() > 256, "it never grew");
    }
}

#[test]
fn a_perfect_hash_gives_each_permutation_a_rank_of_its_own() {
    let items = ItemFields { first: BitField { offset: 0, bits: 3 }, count: 8 };
    let hash =
        PerfectHash::new(&Facts { variables: vec![StateVariable::Permutation(items)], ..Facts::new(Kind::Path, 1) });
    let hash = hash.unwrap();
    let pack = |order: Vec<Word>| order.into_iter().rfold(0, |word, item| word << 3 | item);
    let ranks: HashSet<_> = (0..8).permutations(8).map(|order| hash.rank(pack(order))).collect();
    assert_eq!(ranks, (0..hash.size).collect());
}

#[test]
fn a_dominance_table_agrees_with_a_scan_of_its_points() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for (sets, is_sweep) in (0..2).cartesian_product([false, true]) {
        let form = Resources { numbers: 2, sets };
        let mut table = DominanceTable::new(1, form, &Watch::unlimited());
        let mut model: Vec<(Word, Vec<Word>)> = Vec::new();
        for step in 0..1500 {
            let key = rng.random_range(0..40_u64).saturating_sub(30);
            let first = if is_sweep && step < 1000 { step } else { rng.random_range(0..1000) };
            let point = [first, 1000 - first + rng.random_range(0..6), rng.random_range(0..8)][..form.len()].to_vec();
            let beats = |(own, ours): &(Word, Vec<Word>), key: Word, theirs: &[Word]| {
                *own == key && ours[0] <= theirs[0] && ours[1] <= theirs[1] && (sets == 0 || ours[2] & !theirs[2] == 0)
            };
            let is_new = !model.iter().any(|known| beats(known, key, &point));
            assert_eq!(table.admit(&[key], &point).unwrap(), is_new);
            model.extend(is_new.then_some((key, point)));
            if step > 1000 {
                let old = rng.random_range(0..model.len());
                let is_beaten = model[old + 1..].iter().any(|later| beats(later, model[old].0, &model[old].1));
                assert_eq!(table.is_superseded(old), is_beaten);
            }
        }
    }
}

#[test]
fn adjacency_lists_keep_the_order_of_their_members() {
    let pairs = [(2, 10), (0, 11), (2, 12)].map(|(state, member)| (StateId(state), member));
    let lists = AdjacencyLists::new(4, &Watch::unlimited(), || pairs.into_iter()).unwrap();
    assert_eq!([0, 1, 2, 3].map(|state| lists.of(StateId(state))), [&[11][..], &[], &[10, 12], &[]]);
}
