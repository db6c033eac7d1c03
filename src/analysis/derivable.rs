//! What can be derived from the rules of a path problem, or what prevents it.

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::{Halt, Limit, Watch};
use crate::model::Model;
use crate::search::derived::Knowledge;
use crate::task::States;

/// The most that translating and analysing the rules may take.
const TRANSLATION: Work = 1500 * MILLISECOND;
/// The most that reversing them may take.
const REVERSAL: Work = 300 * MILLISECOND;

/// How much a search can work out from the rules.
#[derive(Clone, Debug, Serialize)]
pub struct Derivable {
    /// `None` if the obstacle prevents any.
    #[serde(flatten)]
    pub task: Option<DerivedTask>,
    /// Why there is no task, why it is relaxed, or why it cannot be reversed.
    pub obstacle: Option<Diagnostic>,
}

/// The rules as finite variables and operators, after simplifying.
#[derive(Clone, Debug, Serialize)]
pub struct DerivedTask {
    pub variables: usize,
    pub operators: usize,
    /// Whether it has just the moves, costs and goals of the problem. Otherwise it is a relaxation.
    pub exact: bool,
    /// Whether it can be searched backwards; `None` if finding out takes too long.
    pub reversible: Option<bool>,
    /// The generators that were found of its group of symmetries.
    pub symmetries: usize,
}

/// Derives what it can in a bounded amount of work. It gives `None` unless the model is PDDL, or a path problem with
/// typed states and a start.
///
/// ```
/// use spacec::{Model, Watch};
///
/// let model: Model = "state 0..9; start 0; goal 9; n -> n + 1 when n < 9".parse()?;
/// let derivable = spacec::analysis::derivable(&model, &Watch::unlimited())?;
/// assert!(derivable.and_then(|it| it.task).is_some_and(|task| task.exact));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn derivable(model: &Model, watch: &Watch) -> Result<Option<Derivable>, Halt> {
    if !model.offers_derivation() {
        return Ok(None);
    }
    let mut problem = model.trusted_problem(Some(Model::NO_HEURISTIC), watch)?;
    let derivation = problem.derivation().expect("the model offers one");
    let Some(start) = problem.start()? else { return Ok(None) };
    let mut effort = Effort::new(watch);
    let knowledge = effort.within(TRANSLATION, |effort| derivation.knowledge(&start, States::Encoded, effort))?;
    let Derivable { task, obstacle } = match knowledge.unwrap_or_else(|| Err(too_much_work())) {
        Ok(knowledge) => survey(&knowledge, &mut effort)?,
        Err(obstacle) => Derivable { task: None, obstacle: Some(obstacle) },
    };
    Ok(Some(Derivable { task, obstacle: obstacle.map(|obstacle| obstacle.within(model.sources())) }))
}

fn too_much_work() -> Diagnostic {
    Diagnostic::warning("not-derivable", "the rules take too long to analyse here, though a long search may do it")
}

fn survey(knowledge: &Knowledge, effort: &mut Effort) -> Result<Derivable, Limit> {
    let task = knowledge.task();
    // A reversal that outruns its own allowance counts as impossible, so only the outer one may end it.
    let reversal = effort.within(REVERSAL, |effort| knowledge.reversal(Work::MAX, effort))?;
    let derived = DerivedTask {
        variables: task.variable_count(),
        operators: task.operators.len(),
        exact: task.is_exact(),
        reversible: reversal.as_ref().map(Result::is_ok),
        symmetries: knowledge.symmetries(effort)?.len(),
    };
    let obstacle = task.relaxed.clone().or_else(|| Some(reversal?.err()?.explained(task)));
    Ok(Derivable { task: Some(derived), obstacle })
}
