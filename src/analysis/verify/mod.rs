//! Tests a solution from any source against the rules.

mod best;
mod claim;
mod play;
mod policy;
mod replay;

use serde_json::Value as Json;

use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::model::Model;
use crate::pddl::{self, INVALID};
use crate::report::Amount;
use crate::search::{Options, Run};
use claim::Claim;

/// Whether a claimed solution holds.
#[derive(Clone, Debug)]
pub enum Verdict {
    Valid(Finding),
    /// It holds the first thing that is wrong.
    Invalid(Diagnostic),
}

/// What was shown of a valid solution.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Finding {
    /// The cost of a path or a tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Amount>,
    /// The value of an optimisation's state, or of a game that was solved again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Amount>,
    /// A sentence on what was left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub untested: Option<&'static str>,
}

/// `solution` is an object with a `path`, a `tree`, a `best` or a `policy`. Whatever else it gives must be right. Of the options
/// this reads the node limit and threads.
///
/// ```
/// use serde_json::json;
/// use spacec::analysis::{Verdict, verify};
/// use spacec::{Model, Options, Watch};
///
/// let model: Model = "start a; goal c; a -> b; b -> c".parse()?;
/// let verdict = |path| verify(&model, &json!({ "path": path }), &Options::default(), &Watch::unlimited());
/// assert!(matches!(verdict(json!(["a", "b", "c"]))?, Verdict::Valid(_)));
/// assert!(matches!(verdict(json!(["a", "c"]))?, Verdict::Invalid(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(model: &Model, solution: &Json, options: &Options, watch: &Watch) -> Result<Verdict, Halt> {
    let mut problem = model.trusted_problem((model.kind() != Kind::Game).then_some("none"), watch)?;
    let run = &mut Run::new(&mut *problem, options, watch, "verify");
    let finding = match model.kind() {
        Kind::Optimisation => best::verify(run, model, solution),
        Kind::Satisfaction => best::verify(run, model, solution).map(|_| Finding::default()),
        Kind::Policy => policy::verify(run, solution),
        Kind::Game => play::verify(run, solution),
        Kind::Path | Kind::Reduction => replay::replay(run, &Claim::read(solution)?)
            .map(|replayed| Finding { cost: Some(replayed.cost), ..Finding::default() }),
    };
    verdict(finding)
}

/// `plan` is in the competitions' format, and `name` stands for it in messages. The model must have been read from PDDL.
pub fn verify_plan(model: &Model, name: &str, plan: &str, watch: &Watch) -> Result<Verdict, Halt> {
    let not_pddl = || Diagnostic::error("bad-solution-file", "only a PDDL task has plans in the competitions' format");
    let mut sources = model.sources().clone();
    let cost = pddl::validate(model.translation().ok_or_else(not_pddl)?, &sources.add(name, plan), watch);
    let finding = cost.map(|cost| Finding { cost: Some(cost.into()), ..Finding::default() });
    verdict(finding.map_err(|halt| halt.map_error(|error| error.within(&sources))))
}

fn verdict(finding: Result<Finding, Halt>) -> Result<Verdict, Halt> {
    match finding {
        Err(Halt::Error(fault)) if fault.code == INVALID => Ok(Verdict::Invalid(fault)),
        finding => finding.map(Verdict::Valid),
    }
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::error(INVALID, message)
}
