//! Several runs on one problem, side by side.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::{Amount, Table};
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Limit};
use crate::locale::{Language, say};
use crate::search::{Optimal, Outcome, Solution, Stats, Status};
use crate::text::clipped;

/// Several runs on one problem, side by side.
#[derive(Debug, Serialize)]
pub struct Comparison {
    pub runs: Vec<Contender>,
}

/// One strategy with one heuristic.
#[derive(Debug, Default, Serialize)]
pub struct Contender {
    pub strategy: &'static str,
    pub heuristic: Option<String>,
    pub status: Ending,
    pub stopped: Option<Limit>,
    /// The cost of a path or a tree.
    pub cost: Option<Amount>,
    /// The value of a best state or a game.
    pub value: Option<Amount>,
    pub optimal: Option<Optimal>,
    pub stats: Option<Stats>,
    /// The effective branching factor.
    pub branching: Option<f64>,
    /// The most bytes by which the process grew.
    pub memory: usize,
    pub error: Option<Diagnostic>,
}

/// How a contender's run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    #[default]
    Error,
    #[serde(untagged)]
    Searched(Status),
}

impl Contender {
    pub(crate) fn new(
        strategy: &'static str,
        heuristic: Option<String>,
        result: Result<Outcome, Halt>,
        memory: usize,
    ) -> Self {
        let entered = Self { strategy, heuristic, memory, ..Self::default() };
        let outcome = match result {
            Ok(outcome) => outcome,
            Err(Halt::Limit(limit)) => {
                return Self { status: Ending::Searched(Status::Limit), stopped: Some(limit), ..entered };
            }
            Err(Halt::Error(error)) => return Self { status: Ending::Error, error: Some(error), ..entered },
        };
        let status = Ending::Searched(outcome.status);
        let (cost, value, branching) = match outcome.solutions.first() {
            Some(best @ Solution::Path(path)) => {
                (Some(best.amount()), None, branching(outcome.stats.generated, path.steps.len()))
            }
            Some(best @ (Solution::Tree(_) | Solution::Policy(_))) => (Some(best.amount()), None, None),
            Some(Solution::Assignment(_)) => (None, None, None),
            best => (None, best.map(Solution::amount), None),
        };
        let stopped = outcome.stopped;
        let optimal = cost.or(value).map(|_| outcome.optimal);
        Self { status, stopped, cost, value, optimal, stats: Some(outcome.stats), branching, ..entered }
    }

    /// A misfit, or an error with no place in the file, says that the strategy does not fit the problem after all.
    pub(crate) fn fits(&self) -> bool {
        self.error.as_ref().is_none_or(|error| error.code != "strategy-misfit" && !error.labels.is_empty())
    }

    /// Its strategy, its heuristic, and its status unless that is `solved`.
    pub fn caption(&self) -> String {
        let status = (!self.is_solved()).then(|| spelt(self.status));
        [self.strategy.to_owned()].into_iter().chain(self.heuristic.clone()).chain(status).join(", ")
    }

    fn is_solved(&self) -> bool {
        self.status == Ending::Searched(Status::Solved)
    }

    fn row(&self, language: Language) -> [String; 12] {
        fn cell<T>(value: Option<T>, write: impl FnOnce(T) -> String) -> String {
            value.map(write).unwrap_or_default()
        }
        let stats = self.stats.as_ref();
        [
            self.strategy.into(),
            self.heuristic.clone().unwrap_or_default(),
            language.translate(spelt(self.status))
                + &cell(self.stopped, |limit| format!(" ({})", language.translate(spelt(limit)))),
            cell(self.cost, |cost| cost.to_string()),
            cell(self.value, |value| value.to_string()),
            cell(self.optimal, |optimal| language.translate(spelt(optimal))),
            cell(stats, |stats| stats.expanded.to_string()),
            cell(stats, |stats| stats.stored.to_string()),
            cell(self.branching, |branching| format!("{branching:.2}")),
            cell(stats, |stats| format!("{:.1}", stats.seconds * 1000.0)),
            cell(stats, |_| format!("{:.1}", self.memory as f64 / f64::from(1 << 20))),
            cell(self.error.as_ref(), |error| clipped(&language.translate(error), 80).into()),
        ]
    }
}

impl Comparison {
    /// The work that each heuristic left to the strategies that found a solution with every one of them.
    pub fn heuristics(&self) -> Option<String> {
        self.heuristics_in(Language::En)
    }

    /// As [`heuristics`](Self::heuristics), in a language.
    pub fn heuristics_in(&self, language: Language) -> Option<String> {
        let informed = || self.runs.iter().filter_map(|run| Some((run.heuristic.as_ref()?, run)));
        let is_finished = |run: &Contender| run.is_solved() && run.stopped.is_none();
        let counts =
            |run: &Contender| informed().all(|(_, rival)| rival.strategy != run.strategy || is_finished(rival));
        let mut totals: IndexMap<&String, u64> = IndexMap::new();
        for (heuristic, run) in informed().filter(|(_, run)| counts(run)) {
            *totals.entry(heuristic).or_default() += run.stats.as_ref()?.expanded;
        }
        let totals = totals
            .iter()
            .map(|(heuristic, &total)| {
                say!(language, "{total} with {heuristic}", total = language.grouped(total), heuristic)
            })
            .collect_vec();
        (totals.len() > 1).then(|| {
            say!(
                language,
                "Expanded in all, by the strategies that always finished: {totals}.",
                totals = totals.join(", ")
            )
        })
    }

    /// A row for each run.
    pub fn table(&self) -> Table {
        self.table_in(Language::En)
    }

    /// As [`table`](Self::table), in a language.
    pub fn table_in(&self, language: Language) -> Table {
        let headings = say!(
            language,
            [
                "Strategy",
                "Heuristic",
                "Status",
                "Cost",
                "Value",
                "Optimal",
                "Expanded",
                "Stored",
                "b*",
                "ms",
                "MiB",
                "Error",
            ]
        );
        Table::new(headings, self.runs.iter().map(|run| run.row(language)))
    }
}

/// A variant as JSON spells it.
fn spelt(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}

/// The b for which b + b² + … down to the depth of the solution makes as many nodes as were generated.
fn branching(generated: u64, depth: usize) -> Option<f64> {
    let nodes = generated as f64;
    let depth = depth as f64;
    let mut low = 1.0;
    let mut high = nodes;
    for _ in 0..64 {
        let b: f64 = f64::midpoint(low, high);
        *(if b * (b.powf(depth) - 1.0) < nodes * (b - 1.0) { &mut low } else { &mut high }) = b;
    }
    (1.0..=nodes).contains(&depth).then_some(low)
}
