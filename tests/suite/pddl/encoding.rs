//! The size of the translated task, as `check` reports it, and tasks at the limits.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{cost_of, load, task};
use crate::support::command::Folder;

const CARRY: &str = "(:types room box) (:predicates (here ?r - room) (in ?b - box ?r - room) (held ?b - box))
    (:action walk :parameters (?x ?y - room) :precondition (here ?x) :effect (and (not (here ?x)) (here ?y)))
    (:action lift :parameters (?b - box ?r - room) :precondition (and (here ?r) (in ?b ?r)) :effect (and (not (in ?b ?r)) (held ?b)))
    (:action put :parameters (?b - box ?r - room) :precondition (and (here ?r) (held ?b)) :effect (and (not (held ?b)) (in ?b ?r)))";
const ROOMS: &str = "(:objects r1 r2 r3 - room b1 b2 - box) (:init (here r1) (in b1 r1) (in b2 r2))";

/// The counts of variables, facts, operators, conditional effects and derived variables.
fn size(domain: &str, problem: &str) -> Value {
    let checked = Folder::with(&[("t.pddl", &task(domain, problem))]).json("check t.pddl");
    let fields = ["variables", "facts", "operators", "conditional_effects", "derived_variables"];
    fields.map(|field| checked["task"][field].clone()).into_iter().collect()
}

fn objects(count: usize) -> String {
    format!("(:objects {})", (0..count).map(|number| format!("o{number}")).format(" "))
}

#[test]
fn mutex_atoms_share_a_variable_with_no_spare_value() {
    assert_eq!(size(CARRY, &format!("{ROOMS} (:goal (and (in b1 r3) (in b2 r3)))")), json!([3, 11, 18, 0, 0]));
}

#[test]
fn what_the_goal_does_not_need_is_dropped() {
    assert_eq!(size(CARRY, &format!("{ROOMS} (:goal (in b1 r3))")), json!([2, 7, 12, 0, 0]));
}

#[test]
fn a_negation_is_one_condition() {
    let domain = format!(
        "{CARRY} (:predicates (rung)) (:action ring :parameters (?r - room) :precondition (not (here ?r)) :effect (rung))"
    );
    assert_eq!(size(&domain, &format!("{ROOMS} (:goal (rung))")), json!([2, 5, 9, 0, 0]));
}

#[test]
fn deleting_every_other_value_is_an_assignment() {
    let domain = "(:predicates (tuned ?x))
        (:action tune :parameters (?x) :effect (and (forall (?y) (when (tuned ?y) (not (tuned ?y)))) (tuned ?x)))";
    let problem = format!("{} (:init (tuned o0)) (:goal (or (tuned o1) (tuned o2)))", objects(4));
    assert_eq!(size(domain, &problem), json!([1, 3, 2, 0, 0]));
}

#[test]
fn conditional_effects_that_pass_values_around_become_tables() {
    let pass = |from: &str, to: &str| format!("(forall (?x) (when ({from} ?x) (and (not ({from} ?x)) ({to} ?x))))");
    let turn = format!(
        "(:action turn :effect (and {} {} {}))",
        pass("top", "side"),
        pass("side", "base"),
        pass("base", "top")
    );
    let domain = format!("(:predicates (top ?x) (side ?x) (base ?x)) {turn}");
    let problem = format!("{} (:init (top o0) (side o1) (base o2)) (:goal (base o0))", objects(3));
    assert_eq!(size(&domain, &problem), json!([3, 9, 1, 0, 0]));
    assert_eq!(cost_of(&load(&task(&domain, &problem)).unwrap().solve("auto").unwrap()), Some(2.0));
}

#[test]
fn disjunctions_are_multiplied_out_only_while_that_is_small() {
    let domain = "(:predicates (left ?x) (right ?x) (done))
        (:action left :parameters (?x) :effect (left ?x)) (:action right :parameters (?x) :effect (right ?x))
        (:action finish :precondition (forall (?x) (or (left ?x) (right ?x))) :effect (done))";
    let problem = |count| format!("{} (:goal (done))", objects(count));
    assert_eq!(size(domain, &problem(3)), json!([7, 14, 14, 0, 0]));
    assert_eq!(size(domain, &problem(7)), json!([15, 30, 15, 0, 7]));
    assert_eq!(cost_of(&load(&task(domain, &problem(7))).unwrap().solve("bfs").unwrap()), Some(8.0));
}

#[test]
fn a_small_derived_predicate_needs_no_axiom() {
    let domain = format!("{CARRY} (:predicates (laden)) (:derived (laden) (exists (?b - box) (held ?b)))");
    assert_eq!(size(&domain, &format!("{ROOMS} (:goal (and (laden) (here r3)))")), json!([3, 11, 18, 0, 0]));
}

#[test]
fn many_parameters_are_no_trouble_if_few_instances_are_reachable() {
    let parameters = (0..=30).map(|at| format!("?x{at}")).join(" ");
    let links = (0..30).rev().map(|at| format!("(next ?x{at} ?x{})", at + 1)).join(" ");
    let leap =
        format!("(:action leap :parameters ({parameters}) :precondition (and {links} (at ?x0)) :effect (at ?x30))");
    let chain = (0..90).map(|at| format!("(next o{at} o{})", at + 1)).join(" ");
    let problem = format!("{} (:init (at o0) {chain}) (:goal (at o90))", objects(91));
    assert_eq!(size(&format!("(:predicates (at ?x) (next ?x ?y)) {leap}"), &problem), json!([3, 6, 3, 0, 0]));
}

#[test]
fn an_enormous_grounding_obeys_the_limits() {
    let domain =
        "(:predicates (p ?a ?b ?c ?d ?e)) (:action go :parameters (?a ?b ?c ?d ?e) :effect (p ?a ?b ?c ?d ?e))";
    let folder = Folder::with(&[("t.pddl", &task(domain, &format!("{} (:goal (p o0 o1 o2 o3 o4))", objects(200))))]);
    assert_eq!(folder.json("run t.pddl --time-limit 0.05")["stopped"], "time");
    assert_eq!(folder.json("run t.pddl --memory-limit 30M")["stopped"], "memory");
}

#[test]
fn the_deepest_nesting_that_is_allowed_works_on_a_small_stack() {
    let nested = |levels: usize| "(or (q) (and (p) ".repeat(levels) + "(p)" + &"))".repeat(levels);
    let domain = "(:predicates (p) (q)) (:action a :effect (p)) (:action b :precondition (p) :effect (q))";
    let model = load(&task(domain, &format!("(:goal {})", nested(98)))).unwrap();
    assert_eq!(cost_of(&model.solve("bfs").unwrap()), Some(1.0));
    assert!(load(&task(domain, &format!("(:goal {})", nested(50_000)))).unwrap_err().to_string().contains("too-deep"));
}

#[test]
fn a_long_chain_of_derived_atoms_overflows_no_stack() {
    let domain = "(:predicates (on ?x) (next ?x ?y) (lit ?x) (first ?x))
        (:derived (lit ?y) (or (on ?y) (exists (?x) (and (next ?x ?y) (lit ?x)))))
        (:action light :parameters (?x) :precondition (first ?x) :effect (on ?x))";
    let chain = (0..3000).map(|at| format!("(next o{at} o{})", at + 1)).join(" ");
    let model =
        load(&task(domain, &format!("{} (:init (first o0) {chain}) (:goal (lit o3000))", objects(3001)))).unwrap();
    assert_eq!(cost_of(&model.solve("bfs").unwrap()), Some(1.0));
}
