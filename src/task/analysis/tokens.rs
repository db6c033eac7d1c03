//! Finds the things that operators move from variable to variable, such as a tile on a board or a card in a pile.
//!
//! The position of such a token is a dual variable. Projecting onto a few of them is value abstraction: it keeps
//! those tiles, and blurs the rest.

use itertools::Itertools;

use super::Mutexes;
use crate::effort::Effort;
use crate::kernel::Word;
use crate::limits::Limit;
use crate::task::union_find::UnionFind;
use crate::task::{Fact, Operator, Task};

/// Exactly one of its facts holds in every state on a path to a goal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// In ascending order, and of several variables.
    pub facts: Vec<Fact>,
}

impl Token {
    /// The position of the fact that holds.
    pub fn position(&self, task: &Task, state: &[Word]) -> Option<usize> {
        self.facts.iter().position(|fact| task.value(state, fact.variable) == fact.value)
    }

    /// Where an operator takes it from a position; None if that is not sure.
    pub fn destination(&self, operator: &Operator, from: usize) -> Option<usize> {
        let origin = self.facts[from];
        let mut made = operator.effects.iter().filter_map(|effect| match effect.map() {
            Some((source, table)) if source == origin.variable => {
                Some(Fact { variable: effect.variable, value: table[origin.value as usize] })
            }
            _ => effect.fact(),
        });
        let arrival = made.find_map(|fact| self.facts.binary_search(&fact).ok());
        arrival.or((!operator.writes(origin.variable)).then_some(from))
    }

    fn has_variable_of(&self, operator: &Operator) -> bool {
        operator
            .effects
            .iter()
            .any(|effect| self.facts.binary_search_by_key(&effect.variable, |fact| fact.variable).is_ok())
    }
}

pub fn find(task: &Task, mutexes: Option<&Mutexes>, effort: &mut Effort) -> Result<Vec<Token>, Limit> {
    let Some(mutexes) = mutexes.filter(|_| !task.has_conditional_effects()) else { return Ok(Vec::new()) };
    let numbering = &mutexes.numbering;
    effort.spend(task.operators.iter().map(|operator| 50 * operator.effects.len().pow(2)).sum())?;
    let mut classes = UnionFind::new(numbering.len());
    for (from, to) in journeys(task) {
        classes.unite(numbering.number(from), numbering.number(to));
    }
    let groups = mutexes.possible.ones().into_group_map_by(|&fact| classes.find(fact)).into_values().sorted();
    let candidates = groups.map(|group| Token { facts: group.into_iter().map(|fact| numbering.fact(fact)).collect() });
    let is_unique =
        |token: &Token| token.facts.iter().array_combinations().all(|[&a, &b]| !mutexes.are_compatible(a, b));
    let travels = |token: &Token| !token.facts.iter().map(|fact| fact.variable).all_equal();
    let mut tokens =
        candidates.filter(|it| travels(it) && it.position(task, &task.start).is_some() && is_unique(it)).collect_vec();
    for operator in &task.operators {
        if tokens.is_empty() {
            break;
        }
        effort.spend(mutexes.work_of_query() + 10 * numbering.len())?;
        let Some(before) = mutexes.before(operator) else { continue };
        let is_kept = |token: &Token| {
            (0..token.facts.len()).all(|from| {
                !before.contains(numbering.number(token.facts[from])) || token.destination(operator, from).is_some()
            })
        };
        tokens.retain(|token| !token.has_variable_of(operator) || is_kept(token));
    }
    Ok(tokens)
}

/// The pairs of facts between which operators seem to move something.
fn journeys(task: &Task) -> Vec<(Fact, Fact)> {
    let mut journeys = Vec::new();
    let mut replacements = Vec::new();
    for (operator, effect) in
        task.operators.iter().flat_map(|operator| operator.effects.iter().map(move |effect| (operator, effect)))
    {
        if effect.map().is_some_and(|(source, _)| source != effect.variable) {
            journeys.extend(
                effect.outcomes(task, operator).into_iter().filter_map(|(from, to)| Some((from[0].fact()?, to))),
            );
        } else if let Some(to) = effect.fact() {
            let left =
                operator.conditions.iter().filter_map(|it| it.fact()).filter(|from| operator.writes(from.variable));
            replacements.extend(
                left.filter(|from| from.variable != to.variable && task[from.variable].size == task[to.variable].size)
                    .map(|from| (from, to)),
            );
        }
    }
    // A ground operator shows no copy. It is taken to make one if every operator that sets both variables does the same.
    let by_variables = replacements.into_iter().into_group_map_by(|(from, to)| (from.variable, to.variable));
    journeys.extend(
        by_variables.into_values().filter(|pairs| pairs.iter().all(|(from, to)| from.value == to.value)).flatten(),
    );
    journeys
}
