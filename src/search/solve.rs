//! Runs a strategy, and turns its conclusion into an outcome.

use std::time::Instant;

use super::*;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};

/// Runs the strategy that the options name. A limit is an outcome; a mistake in the problem is an error.
pub fn solve(
    problem: &mut dyn Problem,
    options: &Options,
    watch: &Watch,
    observer: Option<&mut dyn Observer>,
) -> Result<Outcome, Diagnostic> {
    Strategy::choose(options, problem.facts().kind)?.run(problem, options, watch, observer)
}

impl Strategy {
    /// As [`solve`], but by this strategy, which need not be in the table. The options are not checked against it.
    pub fn run(
        &self,
        problem: &mut dyn Problem,
        options: &Options,
        watch: &Watch,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Outcome, Diagnostic> {
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        self.complete(Run { observer, ..Run::new(problem, options, watch, self.name) })
    }

    /// As [`run`](Self::run), for a run that may have been given a heuristic or a pruning method.
    pub fn complete(&self, mut run: Run) -> Result<Outcome, Diagnostic> {
        let began = Instant::now();
        let watch = run.watch;
        run.strategy = self.name;
        let mut conclusion = (self.search)(&mut run);
        // `auto` has made this test itself, and acted on it.
        if self.name != "auto" {
            conclusion = conclusion.map(|conclusion| admissibility::doubt_dead_ends(&mut run, conclusion));
        }
        let (status, optimal, stopped) = match conclusion {
            Ok(Conclusion::Solved(optimal)) => (Status::Solved, run.unless_rounded(optimal), None),
            Ok(Conclusion::Unsolvable(optimal)) => (Status::Unsolvable, optimal, None),
            Ok(Conclusion::GaveUp) => (Status::GaveUp, Optimal::Unknown, None),
            Err(Halt::Limit(limit)) if run.solutions.is_empty() => (Status::Limit, Optimal::Unknown, Some(limit)),
            Err(Halt::Limit(limit)) => (Status::Solved, Optimal::Unknown, Some(limit)),
            Err(Halt::Error(error)) => return Err(error),
        };
        let Run { problem, strategy, solutions, bound, notes, stats, .. } = run;
        let kind = problem.facts().kind;
        let stats = Stats { seconds: began.elapsed().as_secs_f64(), ..stats };
        let mut outcome = Outcome {
            kind,
            status,
            strategy,
            optimal,
            stopped,
            solutions: Vec::new(),
            answer: None,
            bound,
            notes,
            stats,
        };
        match watch.with_grace(|| report(problem, solutions, &mut outcome)) {
            Ok(()) => Ok(outcome),
            Err(Halt::Limit(limit)) if outcome.solutions.is_empty() => {
                outcome.notes.push("a solution was found, but the limit came while its states were being shown".into());
                Ok(Outcome { status: Status::Limit, optimal: Optimal::Unknown, stopped: Some(limit), ..outcome })
            }
            Err(Halt::Limit(limit)) => {
                outcome
                    .notes
                    .push("the limit came before `yields` had built the answer, or all solutions were shown".into());
                Ok(Outcome { stopped: Some(limit), ..outcome })
            }
            Err(Halt::Error(error)) => Err(error),
        }
    }
}

/// Describes the solutions, and builds the answer of the first.
fn report(problem: &mut dyn Problem, solutions: Vec<Solution>, outcome: &mut Outcome) -> Result<(), Halt> {
    let mut first = None;
    for solution in solutions {
        let tree = match solution {
            Solution::Best { state, value } => {
                outcome.solutions.push(Solution::Best { state: problem.describe(&state)?, value });
                continue;
            }
            Solution::Play { value, line } => {
                let line = describe_tree(problem, &line.into())?.into_path();
                outcome.solutions.extend(line.map(|line| Solution::Play { value, line }));
                continue;
            }
            Solution::Path(path) => path.into(),
            Solution::Tree(tree) => tree,
        };
        let described = describe_tree(problem, &tree)?;
        outcome.solutions.extend(match outcome.kind {
            Kind::Reduction => Some(Solution::Tree(described)),
            _ => described.into_path().map(Solution::Path),
        });
        first.get_or_insert(tree);
    }
    if let Some(tree) = first {
        outcome.answer = problem.answer(&tree)?;
    }
    Ok(())
}

fn describe_tree(problem: &mut dyn Problem, tree: &Tree) -> Result<Tree<Described, Move>, Halt> {
    let mut describe = |TreeNode { state, reduced }: &TreeNode| {
        let mut describe_rule = |rule: &Application| {
            let by = problem.describe_move(state, rule.by)?;
            Ok::<_, Halt>(Application { by, cost: rule.cost, children: rule.children.clone() })
        };
        let reduced = reduced.as_ref().map(&mut describe_rule).transpose()?;
        Ok(TreeNode { state: problem.describe(state)?, reduced })
    };
    Ok(Tree { nodes: tree.nodes.iter().map(&mut describe).collect::<Result<_, Halt>>()? })
}

impl Run<'_> {
    /// What can still be claimed if the cost of the solution is too large to have been compared exactly.
    fn unless_rounded(&mut self, optimal: Optimal) -> Optimal {
        let cost = match self.solutions.first() {
            Some(Solution::Path(path)) => path.cost(),
            Some(Solution::Tree(tree)) => tree.cost(),
            _ => 0.0,
        };
        if cost < EXACT_BELOW || optimal == Optimal::Unknown {
            return optimal;
        }
        self.notes.push("costs past 2^53 are rounded, so a cheaper solution may exist".into());
        Optimal::Unknown
    }
}
