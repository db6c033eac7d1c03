//! Finds the applicable operators of a small task with no branches: each byte or so of the state selects the set of
//! operators that it allows, and the sets are intersected.

use itertools::Itertools;

use crate::kernel::Word;
use crate::task::{BitField, OperatorId, Task, VariableId};

/// A bit for each of some consecutive operators.
type Block = [u64; 4];
const BLOCK_BITS: usize = 256;

#[derive(Debug)]
pub struct MatchTable {
    /// Neighbouring variables that are looked up as one, with the first of their rows.
    keys: Vec<(BitField, usize)>,
    blocks: Vec<BlockTable>,
}

#[derive(Debug)]
struct BlockTable {
    /// The operators that exist.
    all: Block,
    rows: Vec<Block>,
}

impl MatchTable {
    /// None if the task is so large that a decision tree is quicker.
    pub fn new(task: &Task) -> Option<Self> {
        const MOST_LOOKUPS: usize = 128;
        const MOST_BLOCKS: usize = 1 << 14;
        let tested = task.operators.iter().flat_map(|operator| &operator.conditions).map(|it| it.variable).unique();
        let (keys, key_of, rows) = keys_of(task, tested);
        let count = task.operators.len().div_ceil(BLOCK_BITS);
        if keys.len() * count > MOST_LOOKUPS || rows * count > MOST_BLOCKS {
            return None;
        }
        let mut blocks = (0..count).map(|_| BlockTable { all: [0; 4], rows: vec![[u64::MAX; 4]; rows] }).collect_vec();
        for (position, operator) in task.operators.iter().enumerate() {
            let block = &mut blocks[position / BLOCK_BITS];
            let word = position % BLOCK_BITS / 64;
            let bit = 1 << (position % 64);
            block.all[word] |= bit;
            for condition in &operator.conditions {
                let (key, first_row) = keys[key_of[condition.variable.index()]];
                let field = task[condition.variable].field;
                let within_key = BitField { offset: field.offset - key.offset, ..field };
                for code in
                    (0..1 << key.bits).filter(|&code| !condition.values.contains(within_key.get(&[code]) as u32))
                {
                    block.rows[first_row + code as usize][word] &= !bit;
                }
            }
        }
        Some(Self { keys, blocks })
    }

    pub fn work(&self) -> usize {
        self.blocks.len() * (12 + self.keys.len())
    }

    #[inline(always)]
    pub fn for_each(&self, state: &[Word], mut found: impl FnMut(OperatorId)) {
        for (block, first) in self.blocks.iter().zip((0..).step_by(BLOCK_BITS)) {
            let mut applicable = block.all;
            for &(key, first_row) in &self.keys {
                let allowed = &block.rows[first_row + key.get(state) as usize];
                applicable = std::array::from_fn(|word| applicable[word] & allowed[word]);
            }
            for (mut bits, first) in applicable.into_iter().zip((first..).step_by(64)) {
                while bits != 0 {
                    found(OperatorId(first + bits.trailing_zeros()));
                    bits &= bits - 1;
                }
            }
        }
    }
}

/// The keys that cover some variables, the position of each variable's key, and the rows that they need in all.
fn keys_of(task: &Task, variables: impl Iterator<Item = VariableId>) -> (Vec<(BitField, usize)>, Vec<usize>, usize) {
    const KEY_BITS: usize = 8;
    let mut fields: Vec<BitField> = Vec::new();
    let mut key_of = vec![0; task.variables.len()];
    for variable in variables.sorted_by_key(|&variable| task[variable].field.offset) {
        let field = task[variable].field;
        let end = field.offset + field.bits as usize;
        match fields.last_mut() {
            Some(key) if key.word() == field.word() && end - key.offset <= KEY_BITS => {
                key.bits = (end - key.offset) as u32
            }
            _ => fields.push(field),
        }
        key_of[variable.index()] = fields.len() - 1;
    }
    let mut rows = 0;
    let with_first_row = |key: BitField| {
        rows += 1 << key.bits;
        (key, rows - (1 << key.bits))
    };
    (fields.into_iter().map(with_first_row).collect(), key_of, rows)
}
