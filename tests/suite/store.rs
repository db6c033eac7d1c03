//! The state table, against the standard library's map.

use std::collections::HashMap;

use spacec::Watch;
use spacec::search::store::StateTable;

#[test]
fn states_are_numbered_in_the_order_in_which_they_first_come() {
    for width in 1..=3 {
        let (mut table, mut numbers) = (StateTable::new(width, &Watch::unlimited()), HashMap::new());
        for step in 0..20_000u64 {
            let state: Vec<u64> = (0..width).map(|word| (step * step % 7919) << (word * 20)).collect();
            assert_eq!(table.find(&state).map(|id| id.index()), numbers.get(&state).copied());
            let (interned, count) = (table.intern(&state).unwrap(), numbers.len());
            assert_eq!(table.get(interned.id), state);
            assert_eq!(interned.id.index(), *numbers.entry(state).or_insert(count));
            assert_eq!(interned.is_new, numbers.len() > count);
        }
    }
}
