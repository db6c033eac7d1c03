//! PDDL: small tasks with known answers, mistakes, the command, and random tasks against brute force.

mod brute_force;
mod command;
mod encoding;
mod generate;
mod meaning;
mod mistakes;
mod model;
mod random;

use spacec::{Inputs, Model, Outcome, Refusal, Status, Watch};

/// A text with both parts, which are given without their `define`.
fn task(domain: &str, problem: &str) -> String {
    format!("(define (domain d)\n{domain}\n)\n(define (problem p)\n{problem}\n)\n")
}

fn load(text: &str) -> Result<Model, Refusal> {
    Model::from_text("task.pddl", text, &Inputs::default(), &Watch::unlimited())
}

/// None if the task was proved to have no plan.
fn cost_of(outcome: &Outcome) -> Option<f64> {
    match outcome.solutions.first() {
        Some(spacec::search::Solution::Path(path)) => Some(path.cost()),
        _ => {
            assert_eq!(outcome.status, Status::Unsolvable);
            None
        }
    }
}

/// None if the plan is invalid.
fn verified_cost(model: &Model, plan: &str) -> Option<f64> {
    match spacec::analysis::verify_plan(model, "plan", plan, &Watch::unlimited()).unwrap() {
        spacec::analysis::Verdict::Valid(finding) => Some(finding.cost.unwrap().real()),
        spacec::analysis::Verdict::Invalid(_) => None,
    }
}
