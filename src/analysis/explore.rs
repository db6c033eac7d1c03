//! Visits every reachable state, and counts.

use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::platform::Instant;
use crate::search::breadth_first::{AtGoal, BreadthFirstSearch, Counts, EarlyGoalTest};
use crate::search::distributed::Cluster;
use crate::search::{Facts, Options, Problem, Run, StateVariable, as_optimisation, each_value};

/// The shape of a state space or, if a limit `stopped` the count, of the part that was seen.
#[derive(Clone, Debug)]
pub struct Census {
    pub states: u64,
    /// The states whose moves were listed.
    pub expanded: u64,
    /// Goals, terminals, or ends of the game.
    pub goals: u64,
    /// States that are no goal and have no move.
    pub dead_ends: u64,
    /// Moves, or applications of rules.
    pub moves: u64,
    /// The most from one state.
    pub most_moves: u64,
    /// How many states lie at each depth, the start being at 0.
    pub layers: Vec<u64>,
    pub stopped: Option<Limit>,
    pub seconds: f64,
}

/// Goes past the goals of a path problem, but not past a terminal. Of the options it reads the node limit and threads.
///
/// ```
/// use spacec::{Model, Options, Watch};
///
/// let model: Model = "state 0..9; start 0; goal 9; n -> (n + 1) % 10".parse()?;
/// let watch = Watch::unlimited();
/// let census = spacec::analysis::explore(&mut *model.problem(None, &watch)?, &Options::default(), &watch)?;
/// assert_eq!((census.states, census.depth()), (10, 9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explore(problem: &mut dyn Problem, options: &Options, watch: &Watch) -> Result<Census, Diagnostic> {
    explore_on(None, problem, options, watch)
}

/// As [`explore`], with the help of other processes if there are any.
pub(crate) fn explore_on(
    cluster: Option<&Cluster>,
    problem: &mut dyn Problem,
    options: &Options,
    watch: &Watch,
) -> Result<Census, Diagnostic> {
    let began = Instant::now();
    let mut layers = Vec::new();
    let mut counts = Counts::default();
    let mut run = Run::new(problem, options, watch, "explore");
    run.cluster = cluster;
    let stopped = match run.trusting(|run| count(run, &mut layers, &mut counts)) {
        Ok(()) => None,
        Err(Halt::Limit(limit)) => Some(limit),
        Err(Halt::Error(error)) => return Err(error),
    };
    let Counts { expanded, goals, dead_ends, moves, most_moves, .. } = counts;
    let states = layers.iter().sum();
    let seconds = began.elapsed().as_secs_f64();
    Ok(Census { states, expanded, goals, dead_ends, moves, most_moves, layers, stopped, seconds })
}

fn count(run: &mut Run, layers: &mut Vec<u64>, counts: &mut Counts) -> Result<(), Halt> {
    let Facts { kind, has_rules, .. } = *run.problem.facts();
    let at_goal = match kind {
        Kind::Optimisation | Kind::Satisfaction if !has_rules || run.problem.start()?.is_none() => {
            *layers = vec![0];
            return count_candidates(run, &mut layers[0]);
        }
        Kind::Path | Kind::Optimisation | Kind::Satisfaction => AtGoal::GoOn,
        Kind::Reduction | Kind::Game | Kind::Policy => AtGoal::TurnBack,
    };
    let mut search = BreadthFirstSearch::new(run, at_goal, EarlyGoalTest::Never);
    let outcome = search.run(run);
    (*layers, *counts) = (search.layers, search.counts);
    outcome.map(drop)
}

/// Without both a start and rules, every value that meets the constraints is a state, and none lies deeper than another.
fn count_candidates(run: &mut Run, candidates: &mut u64) -> Result<(), Halt> {
    if StateVariable::count_states(&run.problem.facts().variables).is_infinite() {
        let error = Diagnostic::error("endless-space", "`explore` cannot count the values of this state type");
        return Err(error.help("it needs a finite type, or else a start and rules to follow").into());
    }
    let start = run.problem.start()?;
    as_optimisation(run, |run| {
        each_value(run, start, &mut |run, state| {
            run.problem.is_feasible(state).map(|allowed| *candidates += u64::from(allowed))
        })
    })
}

impl Census {
    /// The most moves that any state needs.
    pub fn depth(&self) -> usize {
        self.layers.len().saturating_sub(1)
    }

    /// The mean number of moves from a state that was expanded.
    pub fn branching(&self) -> f64 {
        self.moves as f64 / self.expanded.max(1) as f64
    }
}
