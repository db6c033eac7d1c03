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
use crate::task::{Effect, Fact, FactNumbering, Operator, Task, VariableId};

/// Exactly one of its facts holds in every state on a path to a goal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// In ascending order, and of several variables.
    pub facts: Vec<Fact>,
}

impl Token {
    /// Divides some facts, given by their numbers in ascending order, into the classes that some transfers connect.
    pub fn candidates(
        numbering: &FactNumbering,
        facts: impl Iterator<Item = usize>,
        transfers: impl Iterator<Item = Transfer>,
    ) -> impl Iterator<Item = Self> {
        let mut classes = UnionFind::new(numbering.len());
        transfers.for_each(|it| classes.unite(numbering.number(it.from), numbering.number(it.to)));
        let groups = facts.into_group_map_by(|&fact| classes.find(fact)).into_values().sorted();
        groups.map(|group| Self { facts: group.into_iter().map(|fact| numbering.fact(fact)).collect() })
    }

    /// The position of the fact that holds.
    pub fn position(&self, task: &Task, state: &[Word]) -> Option<usize> {
        self.facts.iter().position(|fact| task.value(state, fact.variable) == fact.value)
    }

    /// Where an operator takes it from each position; None if that is not sure.
    pub fn destinations<'a>(&'a self, operator: &'a Operator) -> impl Fn(usize) -> Option<usize> + 'a {
        let position = |fact: Fact| self.facts.binary_search(&fact).ok();
        let made = operator.effects.iter().filter_map(Effect::fact).find_map(position);
        move |from| {
            let origin = self.facts[from];
            let copy = |effect: &Effect| {
                let (_, table) = effect.map().filter(|&(source, _)| source == origin.variable)?;
                position(Fact { variable: effect.variable, value: table[origin.value as usize] })
            };
            let arrival = made.or_else(|| operator.effects.iter().find_map(copy));
            arrival.or((!operator.writes(origin.variable)).then_some(from))
        }
    }

    /// The position of a fact of this variable, if it has one.
    pub fn position_in(&self, variable: VariableId) -> Option<usize> {
        self.facts.binary_search_by_key(&variable, |fact| fact.variable).ok()
    }

    fn has_variable_of(&self, operator: &Operator) -> bool {
        operator.effects.iter().any(|effect| self.position_in(effect.variable).is_some())
    }
}

/// Two facts between which an operator seems to move something.
pub struct Transfer {
    pub from: Fact,
    pub to: Fact,
    /// Otherwise the operator only ends one and makes the other.
    is_copy: bool,
}

pub fn find(task: &Task, mutexes: Option<&Mutexes>, effort: &mut Effort) -> Result<Vec<Token>, Limit> {
    let Some(mutexes) = mutexes.filter(|_| !task.has_conditional_effects()) else { return Ok(Vec::new()) };
    let numbering = &mutexes.numbering;
    effort.spend(task.operators.iter().map(|operator| 50 * operator.effects.len().pow(2)).sum())?;
    let candidates = Token::candidates(numbering, mutexes.possible.ones(), likely_transfers(task));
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
            let destination = token.destinations(operator);
            (0..token.facts.len())
                .all(|from| !before.contains(numbering.number(token.facts[from])) || destination(from).is_some())
        };
        tokens.retain(|token| !token.has_variable_of(operator) || is_kept(token));
    }
    Ok(tokens)
}

pub fn transfers(task: &Task, operator: &Operator) -> Vec<Transfer> {
    let ended =
        operator.conditions.iter().filter_map(|it| it.fact()).filter(|it| operator.writes(it.variable)).collect_vec();
    let mut transfers = Vec::new();
    for effect in &operator.effects {
        if effect.map().is_some_and(|(source, _)| source != effect.variable) {
            let outcomes = effect.outcomes(task, operator).into_iter();
            transfers
                .extend(outcomes.filter_map(|(from, to)| Some(Transfer { from: from[0].fact()?, to, is_copy: true })));
        } else if let Some(to) = effect.fact() {
            let is_alike =
                |from: &&Fact| from.variable != to.variable && task[from.variable].size == task[to.variable].size;
            transfers.extend(ended.iter().filter(is_alike).map(|&from| Transfer { from, to, is_copy: false }));
        }
    }
    transfers
}

/// A ground operator shows no copy. It is taken to make one if every operator that sets both variables does the same.
fn likely_transfers(task: &Task) -> impl Iterator<Item = Transfer> {
    let all = task.operators.iter().flat_map(|operator| transfers(task, operator));
    let (copies, others): (Vec<_>, Vec<_>) = all.partition(|transfer| transfer.is_copy);
    let by_variables = others.into_iter().into_group_map_by(|it| (it.from.variable, it.to.variable)).into_values();
    copies.into_iter().chain(by_variables.filter(|same| same.iter().all(|it| it.from.value == it.to.value)).flatten())
}
