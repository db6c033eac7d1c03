//! An outcome for people: the solutions, then what was proved. It is the same on every run.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Amount, Table, TableFormat, tree};
use crate::kind::Kind;
use crate::locale::{Language, say};
use crate::search::{Assumption, Described, Move, Optimal, Outcome, Path, Solution, Stats, Status, Unshown};
use crate::text::printable;

impl Display for Outcome {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text_in(Language::En))
    }
}

/// What the table of a path shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathColumns {
    MovesAndStates,
    /// For a plan whose states would fill pages. Its moves are not clipped, and one without a label shows where it leads.
    Moves,
}

impl Outcome {
    /// What it displays, in a language.
    pub fn text_in(&self, language: Language) -> String {
        self.text(PathColumns::MovesAndStates, language)
    }

    pub(crate) fn text(&self, columns: PathColumns, language: Language) -> String {
        let count = self.solutions.len();
        let solutions = self.solutions.iter().zip(1..).map(|(solution, number): (_, usize)| {
            let measure = solution.measure_in(language);
            let heading = match solution {
                Solution::Assignment(_) => say!(language, "Solution {number} of {count}", number, count),
                _ => say!(language, "Solution {number} of {count}: {measure}", number, count, measure),
            } + "\n\n";
            [if count > 1 { heading } else { String::new() }, solution.text(columns, language), "\n".into()]
        });
        let verdict = [self.summary_in(language)].into_iter().chain(self.answer_in(language));
        solutions.flatten().chain(verdict.map(|line| line + "\n")).collect()
    }

    /// The line that gives what `yields` built.
    pub(crate) fn answer_in(&self, language: Language) -> Option<String> {
        let answer = self.answer.as_ref()?.bare();
        Some(say!(language, "Answer: {answer}", answer = printable(&answer)))
    }

    /// What was found and what was proved, in one line.
    pub fn summary(&self) -> String {
        self.summary_in(Language::En)
    }

    /// As [`summary`](Self::summary), in a language.
    pub fn summary_in(&self, language: Language) -> String {
        let stop = self.stopped.map(|limit| language.translate(limit) + ".");
        let bound =
            self.bound.filter(|_| self.optimal == Optimal::Unknown).map(|it| self.bounding(it.into(), language));
        printable(&[self.verdict(language)].into_iter().chain(stop).chain(bound).join(" ")).into_owned()
    }

    fn bounding(&self, bound: Amount, language: Language) -> String {
        let condition = self.condition(language);
        match self.kind {
            Kind::Optimisation if self.assumes.is_empty() => say!(language, "No value is better than {bound}.", bound),
            Kind::Optimisation => say!(language, "No value is better than {bound}, if {condition}.", bound, condition),
            _ if self.assumes.iter().all(|&claim| claim == Assumption::Heuristic) => {
                say!(language, "No solution costs less than {bound}, unless a heuristic overestimates.", bound)
            }
            _ => say!(language, "No solution costs less than {bound}, if {condition}.", bound, condition),
        }
    }

    /// What the user has claimed and the result rests on.
    fn condition(&self, language: Language) -> String {
        let claims = if self.assumes.is_empty() { &[Assumption::Heuristic] } else { &self.assumes[..] };
        let holding = |claim: &Assumption| match claim {
            Assumption::Heuristic => say!(language, "the heuristic is admissible").into(),
            claim => say!(language, "{claim} is true", claim),
        };
        claims.iter().map(holding).join(&format!(" {} ", say!(language, "and")))
    }

    fn verdict(&self, language: Language) -> String {
        let strategy = self.strategy;
        match (self.solutions.first().map(|best| best.measure_in(language)), self.status, self.optimal) {
            (Some(measure), ..) if self.unshown == Some(Unshown::Answer) => say!(
                language,
                "Stopped: {strategy} found a solution of {measure}, but `yields` had not built its answer.",
                strategy,
                measure
            ),
            _ if self.unshown.is_some() => {
                say!(language, "Stopped: {strategy} found a solution, but could not show it.", strategy)
            }
            (Some(_), ..) if self.kind == Kind::Satisfaction => {
                let solutions = language.counted(self.solutions.len(), say!(language, "solution"));
                say!(language, "Solved by {strategy}: {solutions}.", strategy, solutions)
            }
            (_, Status::Unsolvable, Optimal::Yes) if self.kind == Kind::Policy => {
                say!(language, "Unsolvable: {strategy} proved that no policy is sure to reach a goal.", strategy)
            }
            (Some(measure), ..) => {
                let proof = self.proof(language);
                say!(language, "Solved by {strategy}: {measure}, {proof}.", strategy, measure, proof)
            }
            (_, Status::Unsolvable, Optimal::IfAdmissible) => say!(
                language,
                "Unsolvable: {strategy} found no solution, and there is none if {condition}.",
                strategy,
                condition = self.condition(language)
            ),
            (_, Status::Unsolvable, _) => {
                say!(language, "Unsolvable: {strategy} proved that there is no solution.", strategy)
            }
            (_, Status::GaveUp, _) => {
                say!(language, "Gave up: {strategy} found no solution, but one may exist.", strategy)
            }
            _ => say!(language, "Stopped: {strategy} had found no solution.", strategy),
        }
    }

    fn proof(&self, language: Language) -> String {
        match (self.optimal, self.kind) {
            (Optimal::Yes, Kind::Game) => say!(language, "proved exact"),
            (_, Kind::Game) => say!(language, "an estimate"),
            (Optimal::Yes, _) => say!(language, "proved optimal"),
            (Optimal::IfAdmissible, _) => {
                return say!(language, "optimal if {condition}", condition = self.condition(language));
            }
            (Optimal::Unknown, _) => say!(language, "not proved optimal"),
        }
        .into()
    }
}

impl Solution<Described, Move> {
    /// `cost 418 in 4 steps`, `value 3 with the move B`.
    pub fn measure(&self) -> String {
        self.measure_in(Language::En)
    }

    /// As [`measure`](Self::measure), in a language.
    pub fn measure_in(&self, language: Language) -> String {
        let amount = self.amount();
        match self {
            Self::Path(path) => {
                let steps = language.counted(path.steps.len(), say!(language, "step"));
                say!(language, "cost {amount} in {steps}", amount, steps)
            }
            Self::Tree(_) => say!(language, "cost {amount}", amount),
            Self::Policy(_) => say!(language, "expected cost {amount}", amount),
            Self::Assignment(_) => say!(language, "a state that meets the constraints").into(),
            Self::Best { .. } => say!(language, "value {amount}", amount),
            Self::Play { line, .. } => match line.steps.first() {
                Some(best) if best.by.label.is_some() => {
                    say!(language, "value {amount} with the move {name}", amount, name = best.by.name())
                }
                Some(best) => {
                    say!(language, "value {amount} with the move to {name}", amount, name = best.state.name())
                }
                None => say!(language, "value {amount}", amount),
            },
        }
    }

    fn text(&self, columns: PathColumns, language: Language) -> String {
        match self {
            Self::Tree(tree) => fmt::from_fn(|out| tree::draw(tree, language, out)).to_string(),
            Self::Best { state, path: Some(path), .. } if !path.steps.is_empty() => {
                // The states on the way are unfinished work, which says less than the names of the moves do.
                let is_named = path.steps.iter().all(|step| step.by.label.is_some());
                let moves =
                    self.written(if is_named { PathColumns::Moves } else { columns }, TableFormat::Text, language);
                if is_named { format!("{moves}\n{}\n", printable(&state.drawing())) } else { moves }
            }
            Self::Best { state, .. } | Self::Assignment(state) => format!("{}\n", printable(&state.drawing())),
            Self::Path(_) | Self::Play { .. } | Self::Policy(_) => self.written(columns, TableFormat::Text, language),
        }
    }

    /// Its table as text. A path may have millions of steps, so the rows of that are never all held at once.
    pub(crate) fn written(&self, columns: PathColumns, format: TableFormat, language: Language) -> String {
        let (counter, path) = match self {
            Self::Path(path) => (say!(language, "Step"), path),
            Self::Best { path: Some(path), .. } if !path.steps.is_empty() => (say!(language, "Step"), path),
            Self::Play { line, .. } => (say!(language, "Ply"), line),
            _ => {
                let table = self.table_in(language);
                return format.write(&table.headings, || table.rows.iter());
            }
        };
        format.write_lazily(path_headings(counter, language), || path_rows(path, columns))
    }

    /// A row for each step of a path, or each node of a tree.
    pub fn table(&self) -> Table {
        self.table_in(Language::En)
    }

    /// As [`table`](Self::table), in a language.
    pub fn table_in(&self, language: Language) -> Table {
        let of_path =
            |counter, path| Table::new(path_headings(counter, language), path_rows(path, PathColumns::MovesAndStates));
        match self {
            Self::Path(path) => of_path(say!(language, "Step"), path),
            Self::Play { line, .. } => of_path(say!(language, "Ply"), line),
            Self::Tree(tree) => tree::table(tree, language),
            Self::Policy(policy) => policy.table(language),
            Self::Assignment(state) => Table::new(say!(language, ["State"]), [[state.drawing()]]),
            Self::Best { state, .. } => {
                Table::new(say!(language, ["Best state", "Value"]), [[state.drawing(), self.amount().to_string()]])
            }
        }
    }
}

impl Display for Solution<Described, Move> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text(PathColumns::MovesAndStates, Language::En))
    }
}

fn path_headings(counter: &str, language: Language) -> [&str; 5] {
    let [by, state, cost, total] = say!(language, ["Move", "State", "Cost", "Total"]);
    [counter, by, state, cost, total]
}

/// Costs are left out where each is 1, as the number of the step then tells all.
fn path_rows(path: &Path<Described, Move>, columns: PathColumns) -> impl Iterator<Item = [String; 5]> {
    let priced = path.steps.iter().any(|step| step.cost != 1.0);
    let price = move |amount: Amount| if priced { amount.to_string() } else { String::new() };
    let has_states = columns == PathColumns::MovesAndStates;
    let start = has_states.then(|| ["0".into(), String::new(), path.start.drawing(), String::new(), String::new()]);
    let steps = path.steps.iter().zip(1_usize..).scan(Amount::Whole(0), move |total, (step, number)| {
        *total = *total + step.cost.into();
        let name = if has_states { step.by.name() } else { step.by.label.clone().unwrap_or_default() };
        let state = match step.by.label {
            _ if has_states => step.state.drawing(),
            Some(_) => String::new(),
            None => step.state.name(),
        };
        Some([number.to_string(), name, state, price(step.cost.into()), price(*total)])
    });
    start.into_iter().chain(steps)
}

impl Stats {
    /// What it displays, in a language.
    pub fn text_in(&self, language: Language) -> String {
        let counts = [self.expanded, self.generated, self.stored, self.pruned];
        let names = say!(language, ["expanded", "generated", "stored", "pruned"]);
        let counts = counts.into_iter().zip(names).filter(|&(count, _)| count > 0);
        let time = match self.seconds {
            ..1.0 => format!("{:.1} ms", self.seconds * 1000.0),
            seconds => format!("{seconds:.2} s"),
        };
        counts.map(|(count, name)| format!("{} {name}", language.grouped(count))).chain([time]).join(", ")
    }
}

impl Display for Stats {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text_in(Language::En))
    }
}
