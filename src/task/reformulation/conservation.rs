//! Proves by induction that exactly one of some variables has a certain value. Pairwise mutexes cannot show this where
//! a rule says what happens if none has it, as a search of the board with a default result does.

use itertools::Itertools;

use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::analysis::{Token, transfers};
use crate::task::{Assignment, Condition, Conjunction, Effect, Fact, FactNumbering, Operator, Task, Variable};

/// Assumes all the candidates, and gives up those that some operator breaks, until the rest stand (Houdini: Flanagan
/// and Leino, 2001).
pub fn prove(task: &Task, effort: &mut Effort) -> Result<Vec<Token>, Limit> {
    effort.spend(
        task.operators.iter().map(|operator| 50 * operator.effects.len() * operator.conditions.len().min(8)).sum(),
    )?;
    let mut tokens = candidates(task);
    loop {
        let count = tokens.len();
        for operator in &task.operators {
            effort.spend(tokens.iter().map(|token| 40 + 10 * token.facts.len()).sum())?;
            let positions = tokens.iter().map(|token| token.positions(&operator.conditions)).collect_vec();
            if positions.iter().all(|positions| !positions.is_empty()) {
                let mut positions = positions.iter();
                tokens.retain(|token| conserves(task, operator, token, positions.next().expect("each has its own")));
            }
        }
        if tokens.len() == count {
            return Ok(tokens);
        }
    }
}

/// The classes of facts between which operators seem to move one value, and of which one holds at the start.
fn candidates(task: &Task) -> Vec<Token> {
    let numbering = FactNumbering::of_all(task);
    let transfers = task.operators.iter().flat_map(|operator| transfers(task, operator));
    let tokens = Token::candidates(&numbering, 0..numbering.len(), transfers.filter(|it| it.from.value == it.to.value));
    let holds = |fact: &&Fact| task.value(&task.start, fact.variable) == fact.value;
    tokens.filter(|token| token.facts.len() > 1 && token.facts.iter().filter(holds).count() == 1).collect()
}

impl Token {
    /// Where it can be while some conditions hold.
    pub(super) fn positions(&self, conditions: &[Condition]) -> Vec<usize> {
        let allowed = |fact: &Fact| Condition::on(conditions, fact.variable);
        let required =
            self.facts.iter().positions(|fact| allowed(fact).is_some_and(|it| it.single() == Some(fact.value)));
        match required.at_most_one() {
            Ok(None) => {
                self.facts.iter().positions(|fact| allowed(fact).is_none_or(|it| it.contains(fact.value))).collect()
            }
            Ok(Some(position)) => vec![position],
            Err(_) => Vec::new(),
        }
    }

    /// Where some conditions say where it is, drops those that say only where it is not.
    pub(super) fn drop_implied(&self, conditions: &mut Conjunction, variables: &[Variable]) {
        let own_fact = |condition: &Condition| Some(self.facts[self.position_in(condition.variable)?]);
        let excludes_only_it = |condition: &Condition| {
            condition.values.len() + 1 == variables[condition.variable.index()].size as usize
                && own_fact(condition).is_some_and(|fact| !condition.values.contains(fact.value))
        };
        if conditions.iter().any(|condition| condition.fact().is_some_and(|fact| own_fact(condition) == Some(fact))) {
            conditions.retain(|condition| !excludes_only_it(condition));
        }
    }
}

/// Whether the token is in exactly one place after an operator, from each of some positions.
fn conserves(task: &Task, operator: &Operator, token: &Token, positions: &[usize]) -> bool {
    let effects = operator.effects.iter().filter(|effect| token.position_in(effect.variable).is_some()).collect_vec();
    effects.is_empty()
        || positions.iter().map(|&position| token.facts[position]).all(|origin| {
            let stays = !operator.writes(origin.variable);
            let arrivals = effects.iter().map(|effect| brings(task, operator, effect, token, origin).map(usize::from));
            arrivals.sum::<Option<usize>>() == Some(usize::from(!stays))
        })
}

/// Whether an effect brings the token to its variable; None if that is not sure.
fn brings(task: &Task, operator: &Operator, effect: &Effect, token: &Token, origin: Fact) -> Option<bool> {
    match &effect.assignment {
        Assignment::Constant(value) => effect.conditions.is_empty().then_some(*value == origin.value),
        Assignment::Map { source, table } if *source == origin.variable => {
            Some(table[origin.value as usize] == origin.value)
        }
        Assignment::Map { source, table } => {
            let is_elsewhere = token.position_in(*source).is_some();
            let values = operator.allowed(task, *source).filter(|value| !is_elsewhere || value != origin.value);
            values.iter().all(|value| table[value as usize] != origin.value).then_some(false)
        }
        Assignment::Unknown => None,
    }
}
