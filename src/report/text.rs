//! An outcome for people: the solutions, then what was proved. It is the same on every run.

use std::fmt::{self, Display, Formatter};

use super::{Amount, Table, TableFormat, tree};
use crate::kind::Kind;
use crate::search::{Described, Move, Optimal, Outcome, Path, Solution, Stats, Status, Unshown};
use crate::text::{counted, grouped, printable};

impl Display for Outcome {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text(PathColumns::MovesAndStates))
    }
}

/// What the table of a path shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathColumns {
    MovesAndStates,
    /// For a PDDL plan, whose states would fill pages. Its moves are not clipped.
    Moves,
}

impl Outcome {
    pub(crate) fn text(&self, columns: PathColumns) -> String {
        let count = self.solutions.len();
        let solutions = self.solutions.iter().zip(1..).map(|(solution, number)| {
            let heading = (count > 1).then(|| format!("Solution {number} of {count}: {}\n\n", solution.measure()));
            let body = if let Solution::Path(_) = solution {
                solution.written(columns, TableFormat::Text)
            } else {
                solution.to_string()
            };
            [heading.unwrap_or_default(), body, "\n".into()]
        });
        let answer = self.answer.iter().map(|answer| format!("Answer: {}\n", printable(&answer.bare())));
        solutions.flatten().filter(|part| !part.is_empty()).chain([self.summary() + "\n"]).chain(answer).collect()
    }

    /// What was found and what was proved, in one line.
    pub fn summary(&self) -> String {
        let strategy = self.strategy;
        let stop = self.stopped.map(|limit| format!(" {limit}.")).unwrap_or_default();
        let bound = self.bound.filter(|_| self.optimal == Optimal::Unknown).map(|bound| {
            format!(" No solution costs less than {}, unless a heuristic overestimates.", Amount::from(bound))
        });
        let verdict = match (self.solutions.first(), self.status, self.optimal) {
            (Some(best), ..) if self.unshown == Some(Unshown::Answer) => {
                format!(
                    "Stopped: {strategy} found a solution of {}, but `yields` had not built its answer.",
                    best.measure()
                )
            }
            _ if self.unshown.is_some() => format!("Stopped: {strategy} found a solution, but could not show it."),
            (Some(best), ..) => format!("Solved by {strategy}: {}, {}.", best.measure(), self.proof()),
            (_, Status::Unsolvable, Optimal::IfAdmissible) => {
                format!("Unsolvable: {strategy} found no solution, and there is none if the heuristic is admissible.")
            }
            (_, Status::Unsolvable, _) => format!("Unsolvable: {strategy} proved that there is no solution."),
            (_, Status::GaveUp, _) => format!("Gave up: {strategy} found no solution, but one may exist."),
            _ => format!("Stopped: {strategy} had found no solution."),
        };
        printable(&format!("{verdict}{stop}{}", bound.unwrap_or_default())).into_owned()
    }

    fn proof(&self) -> &'static str {
        match (self.optimal, self.kind) {
            (Optimal::Yes, Kind::Game) => "proved exact",
            (_, Kind::Game) => "an estimate",
            (Optimal::Yes, _) => "proved optimal",
            (Optimal::IfAdmissible, _) => "optimal if the heuristic is admissible",
            (Optimal::Unknown, _) => "not proved optimal",
        }
    }
}

impl Solution<Described, Move> {
    /// `cost 418 in 4 steps`, `value 3 with the move B`.
    pub fn measure(&self) -> String {
        let amount = self.amount();
        match self {
            Self::Path(path) => format!("cost {amount} in {}", counted(path.steps.len(), "step")),
            Self::Tree(_) => format!("cost {amount}"),
            Self::Best { .. } => format!("value {amount}"),
            Self::Play { line, .. } => match line.steps.first() {
                Some(best) if best.by.label.is_some() => format!("value {amount} with the move {}", best.by.name()),
                Some(best) => format!("value {amount} with the move to {}", best.state.name()),
                None => format!("value {amount}"),
            },
        }
    }

    /// Its table as text. A path may have millions of steps, so the rows of that are never all held at once.
    pub(crate) fn written(&self, columns: PathColumns, format: TableFormat) -> String {
        if let Self::Path(path) = self {
            return format.write_lazily(path_headings("Step"), || path_rows(path, columns));
        }
        let table = self.table();
        format.write(&table.headings, || table.rows.iter())
    }

    /// A row for each step of a path, or each node of a tree.
    pub fn table(&self) -> Table {
        let columns = PathColumns::MovesAndStates;
        match self {
            Self::Path(path) => Table::new(path_headings("Step"), path_rows(path, columns)),
            Self::Play { line, .. } => Table::new(path_headings("Ply"), path_rows(line, columns)),
            Self::Tree(tree) => tree::table(tree),
            Self::Best { state, .. } => {
                Table::new(["Best state", "Value"], [[state.drawing(), self.amount().to_string()]])
            }
        }
    }
}

impl Display for Solution<Described, Move> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Tree(tree) => tree::draw(tree, out),
            Self::Best { state, .. } => writeln!(out, "{}", printable(&state.drawing())),
            Self::Path(_) | Self::Play { .. } => {
                out.write_str(&self.written(PathColumns::MovesAndStates, TableFormat::Text))
            }
        }
    }
}

fn path_headings(counter: &str) -> [&str; 5] {
    [counter, "Move", "State", "Cost", "Total"]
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
        let state = if has_states { step.state.drawing() } else { String::new() };
        Some([number.to_string(), name, state, price(step.cost.into()), price(*total)])
    });
    start.into_iter().chain(steps)
}

impl Display for Stats {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let counts = [
            (self.expanded, "expanded"),
            (self.generated, "generated"),
            (self.stored, "stored"),
            (self.pruned, "pruned"),
        ];
        for (count, what) in counts.into_iter().filter(|&(count, _)| count > 0) {
            write!(out, "{} {what}, ", grouped(count))?;
        }
        match self.seconds {
            ..1.0 => write!(out, "{:.1} ms", self.seconds * 1000.0),
            seconds => write!(out, "{seconds:.2} s"),
        }
    }
}
