//! Tests a heuristic against the true costs: on every state where there are few enough, else on a sample.

mod expected;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::report::Amount;
use crate::search::explicit_graph::{ExplicitGraph, Solved, Vertex};
use crate::search::hypergraph::Rule;
use crate::search::store::StateId;
use crate::search::{Cost, Options, Problem, Word, is_cheaper};
use crate::text::listed;

/// `None` is undecided: the sample held no counterexample.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct HeuristicTest {
    pub name: String,
    /// Whether it never overestimates; `None` if a sample cannot tell.
    pub admissible: Option<bool>,
    /// Whether no move lowers it by more than the move costs; `None` if a sample cannot tell.
    pub consistent: Option<bool>,
    /// Whether every state was tested.
    pub exact: bool,
    /// How many were tested.
    pub states: usize,
    /// The limit that cut the sample short.
    #[serde(skip)]
    pub stopped: Option<Limit>,
    /// The smallest counterexample, and any error in a rule that ended the sample.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

impl HeuristicTest {
    /// The result for a heuristic of which nothing has been found out.
    pub(crate) fn undecided(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

/// Whether a property holds. Without a counterexample, that is known only if every state was tested.
pub(super) fn holds(is_refuted: bool, exact: bool) -> Option<bool> {
    (is_refuted || exact).then_some(!is_refuted)
}

/// Tests the heuristic of a path problem, a reduction, an optimisation or a problem with chance. Of the options it reads the node limit.
///
/// ```
/// use spacec::{Model, Options, Watch};
///
/// let model: Model = "start a; goal b; a -> b cost 1; heuristic { a: 5, b: 0 }".parse()?;
/// let watch = Watch::unlimited();
/// let test = spacec::analysis::test_heuristic("h", &mut *model.problem(None, &watch)?, &Options::default(), &watch)?;
/// assert_eq!(test.admissible, Some(false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn test_heuristic(
    name: &str,
    problem: &mut dyn Problem,
    options: &Options,
    watch: &Watch,
) -> Result<HeuristicTest, Halt> {
    if problem.facts().kind == Kind::Optimisation {
        return super::claims::test_bound(name, problem, options, watch);
    }
    if problem.facts().kind == Kind::Policy {
        return expected::test(name, problem, options, watch);
    }
    let mut test = Test { name, sample: ExplicitGraph::new(problem, watch)?, problem, estimates: Vec::new() };
    match test.grow(options.node_limit.unwrap_or(u64::MAX), watch) {
        Err(Halt::Limit(limit)) => {
            watch.with_grace(|| test.judge(None, watch)).map(|test| HeuristicTest { stopped: Some(limit), ..test })
        }
        grown => test.judge(grown?, watch),
    }
}

struct Test<'a> {
    name: &'a str,
    problem: &'a mut dyn Problem,
    sample: ExplicitGraph,
    estimates: Vec<Cost>,
}

impl Test<'_> {
    /// Takes in turn the oldest state and the one with the least estimate, so that even a sample is likely to hold
    /// goals. A search may never meet an error that this meets, so that is only a warning.
    fn grow(&mut self, mut nodes_left: u64, watch: &Watch) -> Result<Option<Diagnostic>, Halt> {
        for state in 0..self.problem.facts().named_states.unwrap_or(0) {
            self.sample.add(&[state as Word])?;
        }
        let budget = ExplicitGraph::budget(self.problem);
        let mut promising = BinaryHeap::new();
        let mut oldest = 0;
        let mut fault = None;
        for turn in 0_usize.. {
            watch.poll()?;
            let new = self.estimate_new()?;
            promising.extend(new.map(|id| Reverse((self.estimates[id as usize].max(0.0).to_bits(), id))));
            if fault.is_some() || oldest == self.sample.states.len() || !self.sample.has_room(budget) {
                break;
            }
            let id = (turn % 2 == 1).then(|| promising.pop()).flatten().map_or(oldest as u32, |Reverse((_, id))| id);
            oldest += usize::from(id as usize == oldest);
            if self.sample.states[id as usize] == Vertex::Unvisited {
                nodes_left = nodes_left.checked_sub(1).ok_or(Limit::Nodes)?;
                match self.sample.visit(self.problem, StateId(id)) {
                    Err(Halt::Error(error)) => fault = Some(error.into_warning()),
                    visited => visited?,
                }
            }
        }
        Ok(fault)
    }

    /// Gives the ids of the states that had no estimate.
    fn estimate_new(&mut self) -> Result<Range<u32>, Halt> {
        let new = self.estimates.len() as u32..self.sample.states.len() as u32;
        for id in new.clone().map(StateId) {
            self.estimates.push(self.problem.estimate(self.sample.state(id))?);
        }
        Ok(new)
    }

    fn judge(&mut self, faulty_rule: Option<Diagnostic>, watch: &Watch) -> Result<HeuristicTest, Halt> {
        self.estimate_new()?;
        let overestimate = self.overestimate(&self.sample.solve(watch)?)?;
        let inconsistency = self.inconsistency()?;
        let exact = self.sample.is_whole();
        Ok(HeuristicTest {
            name: self.name.to_owned(),
            admissible: holds(overestimate.is_some(), exact),
            consistent: holds(overestimate.is_some() || inconsistency.is_some(), exact),
            exact,
            states: self.sample.states.len(),
            stopped: None,
            warnings: overestimate.or(inconsistency).into_iter().chain(faulty_rule).collect(),
        })
    }

    fn overestimate(&mut self, solved: &[Option<Solved>]) -> Result<Option<Diagnostic>, Halt> {
        let costs = self.sample.ids().filter_map(|id| Some((id, solved[id.index()]?.cost)));
        let refuting = costs.filter(|&(id, cost)| is_cheaper(cost, self.estimates[id.index()]));
        let Some((id, cost)) = refuting.min_by(|a, b| a.1.total_cmp(&b.1)) else { return Ok(None) };
        let state = self.name_of(id)?;
        let estimate = Amount::from(self.estimates[id.index()]);
        let at_most = if self.sample.is_whole() { "" } else { "at most " };
        let message = format!(
            "`{}` overestimates: it is {estimate} at {state}, where the true cost is {at_most}{}",
            self.name,
            Amount::from(cost)
        );
        let mut warning = Diagnostic::warning("inadmissible-heuristic", message).help(self.solution(id, solved)?);
        if let Some(first) = solved[id.index()].and_then(|solved| solved.rule) {
            let rule = self.problem.describe_move(self.sample.state(id), self.sample.rules.list[first].choice())?.rule;
            warning = rule.into_iter().fold(warning, |warning, at| warning.label(at, "the cheaper way starts here"));
        }
        Ok(Some(warning.help("with this heuristic, astar and its kin may miss the cheapest solution")))
    }

    fn solution(&mut self, from: StateId, solved: &[Option<Solved>]) -> Result<String, Halt> {
        const MOST_STEPS: usize = 12;
        let mut shown = vec![self.name_of(from)?];
        let mut state = from;
        while let Some(rule) = solved[state.index()].and_then(|solved| solved.rule) {
            let parts = self.sample.parts(&self.sample.rules.list[rule]).to_vec();
            shown.push(if shown.len() > MOST_STEPS { "…".into() } else { self.names_of(&parts)? });
            match parts[..] {
                [only] if shown.len() <= MOST_STEPS + 1 => state = only,
                _ => break,
            }
        }
        Ok(if shown.len() == 1 { "it is a goal".into() } else { format!("by way of {}", shown.join(" → ")) })
    }

    fn inconsistency(&mut self) -> Result<Option<Diagnostic>, Halt> {
        let after = |rule: &Rule| self.sample.parts(rule).iter().map(|part| self.estimates[part.index()]).sum::<Cost>();
        let before = |rule: &Rule| self.estimates[rule.head.index()];
        let refuting = self.sample.rules.list.iter().filter(|rule| is_cheaper(rule.cost + after(rule), before(rule)));
        let Some(rule) = refuting.min_by(|a, b| before(a).total_cmp(&before(b))) else { return Ok(None) };
        let [before, after, cost] = [before(rule), after(rule), rule.cost].map(Amount::from);
        let from = rule.head;
        let choice = rule.choice();
        let parts = self.sample.parts(rule).to_vec();
        let name = self.name;
        let state = self.name_of(from)?;
        let parts = self.names_of(&parts)?;
        let message = format!("`{name}` is not consistent: it falls from {before} at {state} to {after} at {parts}");
        let warning = Diagnostic::warning("inconsistent-heuristic", format!("{message}, by a move that costs {cost}"))
            .help("astar may have to expand a state again when it finds a cheaper way there");
        let rule = self.problem.describe_move(self.sample.state(from), choice)?.rule;
        Ok(Some(rule.into_iter().fold(warning, Diagnostic::at)))
    }

    fn name_of(&mut self, id: StateId) -> Result<String, Halt> {
        Ok(self.problem.describe(self.sample.state(id))?.name())
    }

    fn names_of(&mut self, ids: &[StateId]) -> Result<String, Halt> {
        let names: Vec<String> = ids.iter().take(super::MOST_NAMED).map(|&id| self.name_of(id)).try_collect()?;
        Ok(if ids.is_empty() { "nothing left to solve".into() } else { listed(&names, ids.len()) })
    }
}
