//! One search: what a strategy works with, and how its conclusion becomes an outcome.

use std::time::Instant;

use super::*;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};

/// Runs the strategy that the options name. A limit is an outcome; a mistake in the problem is an error.
pub fn solve(
    problem: &mut dyn Problem,
    options: &Options,
    watch: &Watch,
    observer: Option<&mut dyn Observer>,
) -> Result<Outcome, Diagnostic> {
    Strategy::choose(options, problem.facts().kind)?.run(problem, options, watch, observer)
}

/// What a strategy works with. What it leaves here is reported even if a limit ends it.
pub struct Run<'a> {
    pub problem: &'a mut dyn Problem,
    pub options: &'a Options,
    pub watch: &'a Watch,
    pub observer: Option<&'a mut dyn Observer>,
    /// `auto` puts here the strategy that it chose.
    pub strategy: &'static str,
    /// The best first.
    pub solutions: Vec<Solution>,
    /// No solution costs less than this, if the heuristic is admissible.
    pub bound: Option<Cost>,
    /// Remarks for people.
    pub notes: Vec<String>,
    /// [`count_expansion`](Self::count_expansion) keeps `expanded`; the other counts are the strategy's to keep.
    pub stats: Stats,
}

/// What a strategy that ran to its end knows about [`Run::solutions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Solved(Optimal),
    /// With how sure that is: a dead end may be only the heuristic's word.
    Unsolvable(Optimal),
    /// It found nothing, and proved nothing.
    GaveUp,
}

impl<'a> Run<'a> {
    /// With no observer.
    pub fn new(problem: &'a mut dyn Problem, options: &'a Options, watch: &'a Watch, strategy: &'static str) -> Self {
        let (solutions, notes, stats) = Default::default();
        Self { problem, options, watch, observer: None, strategy, solutions, bound: None, notes, stats }
    }

    /// Counts an expansion, if the limits allow one more.
    #[inline]
    pub fn count_expansion(&mut self) -> Result<(), Limit> {
        if self.options.node_limit.is_some_and(|limit| self.stats.expanded >= limit) {
            return Err(Limit::Nodes);
        }
        self.stats.expanded += 1;
        self.watch.poll()
    }

    /// Whether events are still wanted.
    #[inline]
    pub fn is_observed(&self) -> bool {
        self.observer.as_ref().is_some_and(|observer| observer.wants_more())
    }

    /// Tells the observer; with none, the event is never made.
    #[inline]
    pub fn emit(&mut self, event: impl FnOnce(&mut dyn Problem) -> Result<Event, Halt>) -> Result<(), Halt> {
        if let Some(observer) = self.observer.as_mut().filter(|observer| observer.wants_more()) {
            observer.observe(event(self.problem)?);
        }
        Ok(())
    }

    /// A run on the same problem and under the same watch, whose steps and results are no part of this one's.
    pub(crate) fn aside<'b>(&'b mut self, options: &'b Options) -> Run<'b> {
        Run::new(self.problem, options, self.watch, self.strategy)
    }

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

    /// Where the options say to begin, or else the problem's start.
    pub fn start(&mut self) -> Result<State, Halt> {
        if let Some(position) = &self.options.from {
            return Ok(position.state.clone());
        }
        self.problem.start()?.ok_or_else(|| Diagnostic::error("missing-start", "the problem has no start").into())
    }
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
        let began = Instant::now();
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        let mut run = Run { observer, ..Run::new(problem, options, watch, self.name) };
        let (status, optimal, stopped) = match (self.search)(&mut run) {
            Ok(Conclusion::Solved(optimal)) => (Status::Solved, run.unless_rounded(optimal), None),
            Ok(Conclusion::Unsolvable(optimal)) => (Status::Unsolvable, optimal, None),
            Ok(Conclusion::GaveUp) => (Status::GaveUp, Optimal::Unknown, None),
            Err(Halt::Limit(limit)) if run.solutions.is_empty() => (Status::Limit, Optimal::Unknown, Some(limit)),
            Err(Halt::Limit(limit)) => (Status::Solved, Optimal::Unknown, Some(limit)),
            Err(Halt::Error(error)) => return Err(error),
        };
        let Run { problem, strategy, solutions, bound, notes, stats, .. } = run;
        let (kind, stats) = (problem.facts().kind, Stats { seconds: began.elapsed().as_secs_f64(), ..stats });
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
