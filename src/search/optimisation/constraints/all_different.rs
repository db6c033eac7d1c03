//! Keeps some functions of one variable from being equal, and finds the groups in which all pairs must differ.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::domains::{Conflict, Consistent};
use super::relation::Workspace;
use crate::collections::FastIndexSet;
use crate::effort::Work;
use crate::translate::network::Factor;

pub struct AllDifferent {
    /// Each variable, with the class of each of its values. No two members may be in one class.
    pub members: Vec<(usize, Vec<u32>)>,
    /// For each class: whether a member has taken it, how many others may, and one of those with its value.
    classes: Vec<Class>,
}

#[derive(Clone, Copy, Default)]
struct Class {
    is_taken: bool,
    takers: u32,
    taker: (u32, u32),
}

impl AllDifferent {
    pub fn new(members: &[Factor]) -> Self {
        let mut numbers = FastIndexSet::<u64>::default();
        let tables = members.iter().filter_map(Factor::as_table);
        let mut class = |entry: &f64| numbers.insert_full(entry.to_bits()).0 as u32;
        let members = tables.map(|(variable, entries)| (variable, entries.iter().map(&mut class).collect())).collect();
        Self { members, classes: vec![Class::default(); numbers.len()] }
    }

    /// Tests that the members which are settled differ.
    pub fn test(&mut self, space: &mut Workspace, is_settled: impl Fn(&Workspace, usize) -> bool) -> Consistent {
        space.work += (self.classes.len() + 4 * self.members.len()) as Work;
        self.classes.fill(Class::default());
        for (variable, classes) in self.members.iter().filter(|(variable, _)| is_settled(space, *variable)) {
            let class = &mut self.classes[classes[space.domains.least(*variable) as usize] as usize];
            if std::mem::replace(&mut class.is_taken, true) {
                return Err(Conflict);
            }
        }
        Ok(())
    }

    /// Takes their classes from the others too, and gives how many those are.
    pub fn exclude(
        &mut self,
        space: &mut Workspace,
        is_settled: impl Fn(&Workspace, usize) -> bool,
    ) -> Result<usize, Conflict> {
        self.test(space, &is_settled)?;
        let open: smallvec::SmallVec<[_; 16]> =
            self.members.iter().filter(|(variable, _)| !is_settled(space, *variable)).collect();
        for (variable, classes) in &open {
            space.work += 3 * Work::from(space.domains.size(*variable));
            space.domains.retain(*variable, |value| {
                let class = &mut self.classes[classes[value as usize] as usize];
                class.takers += u32::from(!class.is_taken);
                class.taker = (*variable as u32, value);
                !class.is_taken
            })?;
        }
        Ok(open.len())
    }

    /// After [`exclude`](Self::exclude): the classes must be enough, and if none is spare, each must go to someone.
    pub fn count(&self, space: &mut Workspace, open: usize) -> Consistent {
        let mut available = self.classes.iter().filter(|class| class.takers > 0);
        match available.clone().count().cmp(&open) {
            std::cmp::Ordering::Less => Err(Conflict),
            std::cmp::Ordering::Greater => Ok(()),
            std::cmp::Ordering::Equal => {
                available.try_for_each(|&Class { takers, taker: (variable, value), .. }| {
                    if takers == 1 { space.domains.assign(variable as usize, value) } else { Ok(()) }
                })
            }
        }
    }
}

/// Covers the pairs that must differ with cliques, greedily.
pub fn cliques(pairs: &[[&Factor; 2]]) -> Vec<Vec<Factor>> {
    const MOST_VERTICES: usize = 1 << 13;
    let mut vertices: Vec<&Factor> = Vec::new();
    let mut of_variable = foldhash::HashMap::<usize, Vec<usize>>::default();
    let mut vertex = |factor| {
        let own = of_variable.entry(Factor::as_table(factor).map_or(0, |(variable, _)| variable)).or_default();
        own.iter()
            .rev()
            .take(8)
            .copied()
            .find(|&known| vertices[known].as_table() == Factor::as_table(factor))
            .unwrap_or_else(|| {
                vertices.push(factor);
                own.push(vertices.len() - 1);
                vertices.len() - 1
            })
    };
    let edges = pairs.iter().map(|pair| pair.map(&mut vertex)).collect_vec();
    if vertices.len() > MOST_VERTICES {
        return pairs.iter().map(|pair| pair.map(Factor::clone).into()).collect();
    }
    let mut neighbours = vec![FixedBitSet::with_capacity(vertices.len()); vertices.len()];
    edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).for_each(|[a, b]| neighbours[a].insert(b));
    let mut uncovered = neighbours.clone();
    let mut cliques = Vec::new();
    for [a, b] in edges {
        if !uncovered[a].contains(b) {
            continue;
        }
        let mut clique = vec![a, b];
        let mut common = &neighbours[a] & &neighbours[b];
        while let Some(next) = common.minimum() {
            clique.push(next);
            common.intersect_with(&neighbours[next]);
            common.remove(next);
        }
        clique.iter().cartesian_product(&clique).for_each(|(&a, &b)| uncovered[a].remove(b));
        cliques.push(clique.into_iter().map(|vertex| vertices[vertex].clone()).collect());
    }
    cliques
}
