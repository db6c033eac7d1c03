//! The right answers, which one run of the strategy gives.

use unicode_normalization::UnicodeNormalization;

use super::names::{Named, Names};
use crate::data::Question;
use crate::limits::{Halt, Watch};
use crate::report::Amount;
use crate::search::{
    self, Action, Described, Event, Move, Observer, Options, Outcome, Problem, Solution, Tree, is_cheaper,
};

/// Nobody writes out a longer order, so the rest of one is not needed to find the first wrong step.
const MOST_STEPS: usize = 20_000;

pub struct Key {
    pub outcome: Outcome,
    order: Order,
    path: Vec<Described>,
}

/// The first thing that is wrong with a student's answers.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub question: Question,
    /// From 1. A cost has no steps.
    pub step: Option<usize>,
    /// `None` if the answer should have ended before this step.
    pub expected: Option<Expected>,
    /// `None` if it has ended too soon.
    pub given: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Expected {
    State(Described),
    Cost(Amount),
}

/// The states in the order in which the search dealt with them.
#[derive(Default)]
struct Order {
    visited: Vec<Described>,
    /// In a game, those of them that it scored.
    leaves: Vec<Described>,
}

impl Observer for Order {
    fn observe(&mut self, event: Event) {
        match event {
            Event::Step(step) if step.action != Action::Prune => self.visited.push(step.node.state),
            Event::Reduce { state, .. }
            | Event::Mark { state, mark: search::Mark::Terminal, .. }
            | Event::Enter { state, .. }
            | Event::Improve { state: Some(state), .. } => self.visited.push(state),
            Event::Leave { leaf: true, .. } => self.leaves.extend(self.visited.last().cloned()),
            _ => {}
        }
    }

    fn wants_more(&self) -> bool {
        self.visited.len() < MOST_STEPS
    }
}

impl Key {
    /// A search that a limit ends gives no key.
    pub fn find(problem: &mut dyn Problem, options: &Options, watch: &Watch) -> Result<Self, Halt> {
        let mut order = Order::default();
        let outcome = search::solve(problem, options, watch, Some(&mut order))?;
        if let Some(limit) = outcome.stopped {
            return Err(limit.into());
        }
        let path = match outcome.solutions.first() {
            Some(Solution::Path(path) | Solution::Play { line: path, .. }) => path.states().cloned().collect(),
            Some(Solution::Tree(tree)) => preorder(tree),
            Some(Solution::Best { state, .. } | Solution::Assignment(state)) => vec![state.clone()],
            Some(Solution::Policy(_)) | None => Vec::new(),
        };
        Ok(Self { outcome, order, path })
    }

    pub fn order(&self) -> &[Described] {
        &self.order.visited
    }

    pub fn states(&self) -> impl Iterator<Item = &Described> {
        self.order.visited.iter().chain(&self.path)
    }

    pub fn mistake(&self, question: Question, answer: &str, names: &Names) -> Option<Mistake> {
        let listed = names.read(answer);
        let expected = match question {
            Question::Cost => return self.wrong_cost(answer),
            // Where there is no path, a student may say so in any words.
            Question::Path if self.path.is_empty() && listed.iter().all(|item| item.state.is_none()) => return None,
            Question::Path => &self.path,
            Question::Order if self.order.leaves.is_empty() || is_same(self.order().first(), listed.first()) => {
                self.order()
            }
            Question::Order => &self.order.leaves,
        };
        let at = (0..expected.len().max(listed.len())).find(|&at| !is_same(expected.get(at), listed.get(at)))?;
        let given = listed.get(at).map(|item| item.written.clone());
        Some(Mistake { question, step: Some(at + 1), expected: expected.get(at).cloned().map(Expected::State), given })
    }

    fn wrong_cost(&self, answer: &str) -> Option<Mistake> {
        let expected = self.outcome.solutions.first().map(Solution::amount);
        let mut readings = numbers(answer);
        let is_right = match expected.map(|amount| amount.to_string().parse().unwrap_or(amount.real())) {
            Some(cost) => readings.any(|read| !is_cheaper(read, cost) && !is_cheaper(cost, read)),
            None => readings.next().is_none(),
        };
        let given = Some(answer.to_owned()).filter(|answer| !answer.is_empty());
        (!is_right).then(|| Mistake {
            question: Question::Cost,
            step: None,
            expected: expected.map(Expected::Cost),
            given,
        })
    }
}

fn is_same(expected: Option<&Described>, given: Option<&Named>) -> bool {
    expected.zip(given).is_some_and(|(expected, given)| given.state == Some(expected.value.bare()))
}

/// What `19`, `7 + 12 = 19` or `about 19,5 km` may mean. A comma is either a decimal mark or one between thousands.
fn numbers(answer: &str) -> impl Iterator<Item = f64> {
    let total: String = answer.rsplit('=').next().unwrap_or_default().replace('−', "-").nfkc().collect();
    let starts_number = |sign: char| sign.is_ascii_digit() || matches!(sign, '-' | '.');
    let number =
        total.trim_start_matches(|sign| !starts_number(sign)).trim_end_matches(|sign: char| !sign.is_ascii_digit());
    let has_thousands = number.split(',').skip(1).all(|group| group.split('.').next().is_some_and(|it| it.len() == 3));
    let readings = [Some(number.replace(',', ".")), has_thousands.then(|| number.replace(',', ""))];
    readings.into_iter().flatten().filter_map(|reading| reading.parse().ok())
}

/// Each state before its parts, as the tree is printed. A shared subtree is written out wherever it is used.
fn preorder(tree: &Tree<Described, Move>) -> Vec<Described> {
    let mut waiting = vec![0];
    let states = std::iter::from_fn(|| {
        let node = &tree.nodes[waiting.pop()?];
        waiting.extend(node.reduced.iter().flat_map(|rule| rule.children.iter().rev()));
        Some(node.state.clone())
    });
    states.take(MOST_STEPS).collect()
}
