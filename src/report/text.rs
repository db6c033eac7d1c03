//! An outcome for people: the solutions, then what was proved. It is the same on every run.

use std::fmt::{self, Display, Formatter};

use super::{Amount, Table, tree};
use crate::kind::Kind;
use crate::search::{Described, Move, Optimal, Outcome, Path, Solution, Stats, Status};
use crate::text::{counted, grouped, printable};

impl Display for Outcome {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, solution) in self.solutions.iter().enumerate() {
            if self.solutions.len() > 1 {
                writeln!(out, "Solution {} of {}: {}\n", index + 1, self.solutions.len(), solution.measure())?;
            }
            writeln!(out, "{solution}")?;
        }
        writeln!(out, "{}", self.summary())?;
        self.answer.iter().try_for_each(|answer| writeln!(out, "Answer: {}", printable(&answer.bare())))
    }
}

impl Outcome {
    /// What was found and what was proved, in one line.
    pub fn summary(&self) -> String {
        let strategy = self.strategy;
        let stop = self.stopped.map(|limit| format!(" {limit}.")).unwrap_or_default();
        let bound = self.bound.filter(|_| self.optimal == Optimal::Unknown).map(|bound| {
            format!(" No solution costs less than {}, unless a heuristic overestimates.", Amount::from(bound))
        });
        let verdict = match (self.solutions.first(), self.status, self.optimal) {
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

    /// A row for each step of a path, or each node of a tree.
    pub fn table(&self) -> Table {
        match self {
            Self::Path(path) => path_table(path, "Step"),
            Self::Play { line, .. } => path_table(line, "Ply"),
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
            Self::Path(_) | Self::Play { .. } => self.table().fmt(out),
        }
    }
}

/// Costs are left out where each is 1, as the number of the step then tells all.
fn path_table(path: &Path<Described, Move>, counter: &str) -> Table {
    let priced = path.steps.iter().any(|step| step.cost != 1.0);
    let price = |amount: Amount| if priced { amount.to_string() } else { String::new() };
    let start = ["0".into(), String::new(), path.start.drawing(), String::new(), String::new()];
    let steps = path.steps.iter().zip(1_usize..).scan(Amount::Whole(0), |total, (step, number)| {
        *total = *total + step.cost.into();
        Some([number.to_string(), step.by.name(), step.state.drawing(), price(step.cost.into()), price(*total)])
    });
    Table::new([counter, "Move", "State", "Cost", "Total"], std::iter::once(start).chain(steps))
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
