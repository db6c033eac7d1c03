//! What a text comes to, as far as a library user can see.

use std::time::Duration;

use spacec::search::{Player, Problem, Reductions};
use spacec::{Diagnostic, Engine, Halt, Inputs, Model, Refusal, Watch};

/// The errors of a text, or else its warnings.
pub fn messages(text: &str) -> Vec<Diagnostic> {
    match text.parse::<Model>() {
        Ok(model) => model.warnings().to_vec(),
        Err(Refusal::Mistakes(mistakes)) => mistakes,
        Err(Refusal::Limit(limit)) => panic!("{limit}"),
    }
}

pub struct Behaviour {
    /// What the first few states do, up to any error.
    pub steps: String,
    pub messages: Vec<Diagnostic>,
}

impl Behaviour {
    /// The steps, and the messages without their wording or places.
    pub fn meaning(self) -> (String, Vec<&'static str>) {
        (self.steps, self.messages.iter().map(|message| message.code).collect())
    }
}

/// Only native code is optimised.
pub fn behaviour(text: &str, engine: Engine) -> Behaviour {
    watched(text, engine, &Watch::unlimited()).unwrap()
}

/// For a text that may never end: `None` if it takes too long.
pub fn timely_behaviour(text: &str, engine: Engine) -> Option<Behaviour> {
    watched(text, engine, &Watch::new(Some(Duration::from_secs(1)), None))
}

fn watched(text: &str, engine: Engine, watch: &Watch) -> Option<Behaviour> {
    let inputs = Inputs { engine: Some(engine), unoptimised: engine == Engine::Interpreter, ..Inputs::default() };
    let model = match Model::from_text("text", text, &inputs, watch) {
        Ok(model) => model,
        Err(Refusal::Mistakes(messages)) => return Some(Behaviour { steps: String::new(), messages }),
        Err(Refusal::Limit(_)) => return None,
    };
    let (mut steps, mut messages) = (String::new(), model.warnings().to_vec());
    match model.problem(None, watch).and_then(|mut problem| wander(&mut *problem, &mut steps)) {
        Ok(()) => {}
        Err(Halt::Error(error)) => messages.push(error.within(model.sources())),
        Err(Halt::Limit(_)) => return None,
    }
    Some(Behaviour { steps, messages })
}

fn wander(problem: &mut dyn Problem, log: &mut String) -> Result<(), Halt> {
    let mut states = Vec::from_iter(problem.start()?);
    for step in 0..12 {
        let Some(state) = states.get(step * step % states.len().max(1)).cloned() else { break };
        let evaluation = problem.as_game().and_then(|game| game.evaluation());
        let evaluation = evaluation.map(|evaluation| evaluation.evaluate(&state, Player::Max)).transpose()?;
        let estimate = problem.estimate(&state)?;
        let objective = problem.as_optimisation().map(|problem| problem.objective(&state)).transpose()?;
        let measures = (evaluation, estimate, objective);
        *log += &format!("{:?} {} {measures:?}\n", problem.describe(&state)?, problem.is_goal(&state)?);
        let mut rules = Reductions::new(state.len());
        rules.append_from(problem, &state)?;
        for rule in rules.iter() {
            *log += &format!("{} ", rule.cost);
            states.extend(rule.states().map(Box::from));
        }
    }
    Ok(())
}
