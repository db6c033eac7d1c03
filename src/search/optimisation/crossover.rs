//! How two states make a child, for each kind of gene.

use rand::RngExt;

use super::genes::{Dice, fields, set_float};
use crate::search::{BitField, Crossing, Gene, ItemFields, Word};

/// Gives `child`, which begins as one parent, some genes of the other.
pub fn cross(genes: &[Gene], crossing: Crossing, child: &mut [Word], other: &[Word], dice: &mut Dice) {
    match crossing {
        Crossing::Mixed => mix(genes, child, other, dice),
        Crossing::OnePoint => {
            let cut = dice.random_range(1..genes.iter().map(loci).sum::<usize>().max(2));
            genes.iter().fold(cut, |kept, gene| {
                splice(gene, kept.min(loci(gene)), child, other);
                kept.saturating_sub(loci(gene))
            });
        }
    }
}

/// Each gene in the way that suits it.
fn mix(genes: &[Gene], child: &mut [Word], other: &[Word], dice: &mut Dice) {
    // One share for all floats puts the child on the line through its parents, which tends to follow a valley.
    let share = dice.random_range(-0.5..1.5);
    for gene in genes {
        match *gene {
            Gene::Float { word, low, high } => {
                let (ours, theirs) = (f64::from_bits(child[word]), f64::from_bits(other[word]));
                set_float(child, word, ours + share * (theirs - ours), low, high);
            }
            Gene::Permutation(items) => {
                let [a, b] = [(); 2].map(|()| dice.random_range(0..=items.count));
                reorder(items, a.min(b)..a.max(b), child, other);
            }
            Gene::Set(items) => {
                (0..items.count).filter(|_| dice.random()).for_each(|at| copy(items.at(at), child, other))
            }
            Gene::List { .. } => splice(gene, dice.random_range(0..=loci(gene)), child, other),
            _ => splice(gene, if dice.random() { loci(gene) } else { 0 }, child, other),
        }
    }
}

/// How many places a gene has in the textbook's string.
fn loci(gene: &Gene) -> usize {
    match gene {
        Gene::Choice { field, ordered: true, .. } => field.bits as usize,
        Gene::Permutation(items) | Gene::Set(items) => items.count,
        Gene::List { slots, .. } => slots.len(),
        _ => 1,
    }
}

/// Keeps the first loci of a gene, and takes the rest from the other parent as far as the value stays valid.
fn splice(gene: &Gene, kept: usize, child: &mut [Word], other: &[Word]) {
    match *gene {
        _ if kept == loci(gene) => {}
        Gene::Choice { field, last, .. } if kept > 0 => {
            let low_bits = (1 << (loci(gene) - kept)) - 1;
            field.set(child, last.min(field.get(child) & !low_bits | field.get(other) & low_bits));
        }
        Gene::Permutation(items) => reorder(items, 0..kept, child, other),
        Gene::Set(items) => (kept..items.count).for_each(|at| copy(items.at(at), child, other)),
        Gene::List { length, ref slots } => {
            let kept = kept.min(length.get(child).min(length.get(other)) as usize);
            slots[kept..]
                .iter()
                .flat_map(|slot| fields(slot))
                .chain([length])
                .for_each(|field| copy(field, child, other));
        }
        _ => fields(std::slice::from_ref(gene)).into_iter().for_each(|field| copy(field, child, other)),
    }
}

/// Order crossover: the items outside `kept` take the order that they have in the other parent.
fn reorder(items: ItemFields, kept: std::ops::Range<usize>, child: &mut [Word], other: &[Word]) {
    let mut is_kept = vec![false; items.count];
    kept.clone().for_each(|at| is_kept[items.at(at).get(child) as usize] = true);
    let rest = (0..items.count).map(|at| items.at(at).get(other)).filter(|&item| !is_kept[item as usize]);
    (0..kept.start).chain(kept.end..items.count).zip(rest).for_each(|(at, item)| items.at(at).set(child, item));
}

fn copy(field: BitField, child: &mut [Word], other: &[Word]) {
    field.set(child, field.get(other));
}
