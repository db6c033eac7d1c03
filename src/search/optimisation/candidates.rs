//! Which states are candidates, and the record of the best one seen.

use super::OptimisationRun;
use super::first_candidate::some_candidate;
use super::neighbourhood::Neighbourhood;
use super::variables;
use crate::diagnostic::Diagnostic;
use crate::kind::Direction;
use crate::limits::Halt;
use crate::search::{Cost, Event, Path, Solution, State, StateVariable, Word};

/// What all the walkers of a search share.
pub struct Candidates {
    pub variables: Vec<StateVariable>,
    /// The neighbours of a problem without rules.
    pub neighbourhood: Option<Neighbourhood>,
    /// With both a start and rules, only the states that the rules reach are candidates.
    pub reachable_only: bool,
    /// The start, or failing that some candidate.
    pub origin: Candidate,
    pub has_start: bool,
    /// See [`variables::size`].
    pub size: u64,
}

/// A candidate.
#[derive(Clone)]
pub struct Candidate {
    pub state: State,
    pub loss: Cost,
}

impl Candidates {
    /// Gives `None` if no candidate turns up.
    pub fn new(run: &mut OptimisationRun) -> Result<Option<Self>, Halt> {
        let start = start(run)?;
        let mut facts = run.problem.facts().clone();
        if !facts.has_rules && !facts.variables.iter().all(variables::can_draw) {
            run.notes.push("a part of the state stays as it is in the start, since only rules could change it".into());
        }
        facts
            .variables
            .retain(|variable| variables::can_draw(variable) || matches!(variable, StateVariable::Opaque { .. }));
        let has_start = start.is_some();
        let start = start.or_else(|| best(run).map(|(state, _)| state.into()));
        let Some(state) = start.map_or_else(|| some_candidate(run, &facts.variables), |start| Ok(Some(start)))? else {
            return Ok(None);
        };
        let origin = Candidate { loss: loss_of(run, &state)?, state };
        if run.problem.is_candidate(&origin.state)? {
            offer(run, &origin.state, origin.loss)?;
        }
        Ok(Some(Self {
            neighbourhood: (!facts.has_rules).then(|| Neighbourhood::new(&facts.variables)),
            reachable_only: has_start && facts.has_rules,
            origin,
            has_start,
            size: variables::size(&facts.variables).max(2),
            variables: facts.variables,
        }))
    }

    pub fn usual_moves(&self) -> u64 {
        usual_moves(self.size)
    }

    /// How many neighbours one climb may evaluate. Floats can improve by crumbs for ever.
    pub fn longest_climb(&self) -> u64 {
        if self.variables.iter().any(|variable| matches!(variable, StateVariable::Float { .. })) {
            4 * self.usual_moves()
        } else {
            u64::MAX
        }
    }
}

/// The start, which may be missing only if the variables can make states.
pub fn start(run: &mut OptimisationRun) -> Result<Option<State>, Halt> {
    let start = run.problem.start()?;
    let variables = &run.problem.facts().variables;
    if start.is_some() || !variables.is_empty() && variables.iter().all(variables::can_draw) {
        return Ok(start);
    }
    let error = Diagnostic::error("missing-start", "no state of this type can be drawn at random")
        .help("it has an empty range, or a part such as a set of sets, a huge set or a variant with a float")
        .help("write that part as an array, or give a `start` and rules that change it");
    Err(error.into())
}

/// The state whose variables have their first values. Any others are those of the start.
pub fn first_state(run: &OptimisationRun, start: Option<State>) -> State {
    let facts = run.problem.facts();
    let mut state = start.unwrap_or_else(|| vec![0; facts.width].into());
    variables::reset(&facts.variables, &mut state);
    state
}

/// The moves that a search of states of this size makes when no time limit says how long it should go on.
pub fn usual_moves(size: u64) -> u64 {
    (size.pow(2) * 500).clamp(200_000, 10_000_000)
}

/// The factor that turns an objective into a loss, and back.
pub fn sign(run: &OptimisationRun) -> Cost {
    run.problem.direction().sign()
}

pub fn loss_of(run: &mut OptimisationRun, state: &[Word]) -> Result<Cost, Halt> {
    Ok(sign(run) * run.problem.objective(state)?)
}

/// The best candidate so far.
pub fn best<'a>(run: &'a OptimisationRun) -> Option<(&'a [Word], Cost)> {
    match run.solutions.first() {
        Some(Solution::Best { state, value, .. }) => Some((state, sign(run) * value)),
        _ => None,
    }
}

pub fn best_loss(run: &OptimisationRun) -> Cost {
    best(run).map_or(Cost::INFINITY, |(_, loss)| loss)
}

/// Whether no loss can be less, as with a count of conflicts that is 0.
pub fn is_unbeatable(run: &OptimisationRun, loss: Cost) -> bool {
    run.problem.direction() == Direction::Minimize && loss <= run.problem.floor()
}

/// Makes a candidate the answer, and says so, if it is the best so far.
pub fn offer(run: &mut OptimisationRun, state: &[Word], loss: Cost) -> Result<(), Halt> {
    if keep(run, state, loss) { announce(run, state, loss) } else { Ok(()) }
}

pub fn keep(run: &mut OptimisationRun, state: &[Word], loss: Cost) -> bool {
    let is_best = best(run).is_none_or(|(_, best)| loss < best);
    if is_best {
        run.solutions = vec![Solution::Best { state: state.into(), value: sign(run) * loss, path: None }];
    }
    is_best
}

/// Gives the best candidate the moves that lead to it.
pub fn set_path(run: &mut OptimisationRun, moves: Path) {
    if let Some(Solution::Best { path, .. }) = run.solutions.first_mut() {
        *path = Some(moves);
    }
}

pub fn announce(run: &mut OptimisationRun, state: &[Word], loss: Cost) -> Result<(), Halt> {
    let step = run.stats.expanded;
    let value = sign(run) * loss;
    run.emit(|problem| Ok(Event::Improve { step, value, state: Some(problem.describe(state)?), bound: None }))
}

/// Traces a temperature, a generation or the like.
pub fn stage(run: &mut OptimisationRun, name: &'static str, level: f64, current: Cost) -> Result<(), Halt> {
    let step = run.stats.expanded;
    let sign = sign(run);
    let best = best_loss(run).min(current);
    run.emit(|_| Ok(Event::Stage { step, name, level, current: sign * current, best: sign * best }))
}
