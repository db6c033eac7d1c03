//! Takes as patterns the parts of the state that belong together, such as a stack that must be in order, or the record of
//! one team. No one variable of such a part may say much, so a pattern that grows by its gains does not find them.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::search::derived::abstraction::factors::{FactorId, FactoredTask};
use crate::task::Conjunction;
use crate::task::union_find::UnionFind;

/// Disjoint sets of factors. Each begins with those that matter most.
pub struct Scopes(Vec<Vec<FactorId>>);

impl Scopes {
    /// Each way to divide the state into several scopes.
    pub fn all(factored: &FactoredTask) -> Vec<Self> {
        let all = [Self::of_goal(factored)].into_iter().chain(Self::of_items(factored)).filter(|it| it.count() > 1);
        all.unique_by(|it| it.0.iter().map(|scope| scope.iter().copied().sorted().collect_vec()).sorted().collect_vec())
            .collect()
    }

    /// The connected components of the goal's disjunctions.
    pub fn of_goal(factored: &FactoredTask) -> Self {
        let named = |ways: &[Conjunction]| {
            ways.iter().flatten().filter_map(|it| factored.of_variable[it.variable.index()]).collect_vec()
        };
        let scopes = factored.analysed.task.goal.disjunctions.iter().map(|ways| named(ways)).collect_vec();
        let mut components = UnionFind::new(factored.factors.len());
        scopes.iter().flat_map(|scope| scope.iter().tuple_windows()).for_each(|(a, b)| components.unite(a.0, b.0));
        let mentions = scopes.into_iter().flatten().counts();
        let factors = mentions.iter().sorted_by_key(|&(id, count)| (Reverse(count), id)).map(|(&id, _)| id);
        Self(factors.into_group_map_by(|id| components.find(id.0)).into_values().sorted().collect())
    }

    /// For each length of arrays, what those have at each index. Tokens do better for the squares of a board.
    fn of_items(factored: &FactoredTask) -> impl Iterator<Item = Self> {
        let variables = factored.analysed.task.variables.iter().zip(&factored.of_variable);
        let items = variables.filter_map(|(variable, &id)| Some((variable.item?, id?)));
        let items = items.filter(|&(_, id)| !factored[id].is_covered);
        let scopes = items.sorted_by_key(|&(_, id)| Reverse(factored[id].operators.len())).into_group_map();
        let useful = scopes.into_iter().filter(|(_, own)| own.len() > 1 && own.iter().any(|&id| factored[id].is_goal));
        let by_length = useful.sorted().map(|(item, own)| (item.array_len, own)).into_group_map();
        by_length.into_iter().sorted().map(|(_, scopes)| Self(scopes))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// For each scope, as many of its factors as fit a size.
    pub fn patterns(&self, factored: &FactoredTask, largest: usize) -> Vec<&[FactorId]> {
        let fitting = |scope: &[FactorId]| {
            let sizes = scope.iter().scan(1, |size, &id| Some(*size * factored[id].size()).inspect(|&it| *size = it));
            sizes.take_while(|&size| size <= largest).count()
        };
        self.0.iter().map(|scope| &scope[..fitting(scope)]).filter(|pattern| !pattern.is_empty()).collect()
    }

    pub fn all_fit(&self, factored: &FactoredTask, largest: usize) -> bool {
        self.patterns(factored, largest) == self.0
    }
}
