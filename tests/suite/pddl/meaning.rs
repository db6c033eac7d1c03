//! Small tasks whose cheapest plans show that one rule of the language is followed.

use spacec::{FileSystem, Inputs, Model, Optimal, Watch};

use super::{cost_of, load, task, verified_cost};

const HOP: &str = "(:predicates (at ?x) (path ?x ?y))
    (:action hop :parameters (?x ?y) :precondition (and (at ?x) (path ?x ?y)) :effect (and (not (at ?x)) (at ?y)))";
const FERRY: &str = "(:predicates (at ?x)) (:functions (fare ?x ?y) (total-cost) - number)
    (:action sail :parameters (?x ?y) :precondition (at ?x)
     :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (fare ?x ?y))))";
const FARES: &str = "(:objects pier isle cape)
    (:init (at pier) (= (fare pier cape) 8) (= (fare pier isle) 1) (= (fare isle cape) 2.5)) (:goal (at cape))";
const METRIC: &str = "(:metric minimize (total-cost))";

/// The proved cost of the cheapest plan, which must also pass `verify`.
fn cheapest(domain: &str, problem: &str) -> Option<f64> {
    let model = load(&task(domain, problem)).unwrap_or_else(|error| panic!("{error}"));
    let outcome = model.solve("auto").unwrap();
    assert_eq!(outcome.optimal, Optimal::Yes);
    assert_eq!(verified_cost(&model, &outcome.plan()), cost_of(&outcome));
    cost_of(&outcome)
}

#[test]
fn letter_case_does_not_matter() {
    let problem = "(:Objects Étang dam) (:INIT (At éTANG) (PATH étang Dam)) (:goal (at DAM))";
    assert_eq!(cheapest(&HOP.to_uppercase(), problem), Some(1.0));
}

#[test]
fn a_comment_may_hold_anything_and_touch_a_name() {
    let problem = "(:objects x y z;w\n) ; :-)\n(:init (at x) (path x y);(path x z\r(path y z)) (:goal (at z))";
    assert_eq!(cheapest(HOP, problem), Some(2.0));
}

#[test]
fn a_comment_may_be_in_an_old_encoding() {
    let text = [b"; Jos\xe9\n", task(HOP, "(:objects x) (:init (at x)) (:goal (at x))").as_bytes(), b"\x1a"].concat();
    let files = FileSystem::in_memory([("old.PDDL", text)]);
    let model = Model::open_in(&files, "old.PDDL".as_ref(), &Inputs::default(), &Watch::unlimited()).unwrap();
    assert_eq!(cost_of(&model.solve("auto").unwrap()), Some(0.0));
}

#[test]
fn a_parameter_takes_the_objects_of_its_type_and_its_subtypes() {
    let with = |types: &str, parameter: &str| {
        let feed = format!("(:action feed :parameters (?x {parameter}) :effect (fed ?x))");
        cheapest(&format!("(:types {types}) (:predicates (fed ?x)) {feed}"), "(:objects bo - lamb) (:goal (fed bo))")
    };
    assert_eq!(with("lamb - sheep sheep - stock stock - beast", "- beast"), Some(1.0));
    assert_eq!(with("lamb\n calf - young\n hen", "- young"), Some(1.0));
    assert_eq!(with("lamb - young lamb - sheep", "-sheep"), Some(1.0));
    assert_eq!(with("lamb - sheep sheep - lamb", "- sheep"), Some(1.0));
    assert_eq!(with("lamb calf hen", "- (either hen lamb)"), Some(1.0));
    assert_eq!(with("lamb calf hen", "- (either hen calf)"), None);
    assert_eq!(with("calf - young lamb", "- young"), None);
}

#[test]
fn a_constant_is_an_object_and_the_problem_may_repeat_it() {
    for objects in ["x y", "x y well"] {
        let problem = format!("(:objects {objects}) (:init (at x) (path x well) (path well y)) (:goal (at y))");
        assert_eq!(cheapest(&format!("(:constants well) {HOP}"), &problem), Some(2.0));
    }
}

#[test]
fn costs_count_only_under_a_metric_and_need_no_requirement() {
    assert_eq!(cheapest(FERRY, &format!("{FARES} {METRIC}")), Some(3.5));
    assert_eq!(cheapest(FERRY, FARES), Some(1.0));
}

#[test]
fn an_action_whose_cost_has_no_value_does_not_apply() {
    assert_eq!(
        cheapest(
            FERRY,
            &format!(
                "{} {METRIC}",
                FARES.replace("(:goal (at cape))", "(:goal (at reef))").replace("isle cape)\n", "isle cape reef)\n")
            )
        ),
        None
    );
}

#[test]
fn under_a_metric_an_action_with_no_cost_is_free_and_several_costs_add_up() {
    let ring = "(:action ring :precondition (at z) :effect (and (at bell) (increase (total-cost) 2) (increase (total-cost) 3)))";
    let problem = format!("(:objects x y) (:init (at x) (path x y) (path y x) (path y z)) (:goal (at bell)) {METRIC}");
    assert_eq!(cheapest(&format!("(:constants z bell) {HOP} {ring}"), &problem), Some(5.0));
}

#[test]
fn objects_that_differ_only_in_a_cost_are_told_apart() {
    let domain = "(:predicates (booked ?x) (home)) (:functions (price ?x))
        (:action book :parameters (?x) :effect (booked ?x))
        (:action ride :parameters (?x) :precondition (booked ?x) :effect (and (home) (increase (total-cost) (price ?x))))";
    let prices = "(= (price x) 6) (= (price y) 4) (= (price z) 6)";
    assert_eq!(cheapest(domain, &format!("(:objects x y z) (:init {prices}) (:goal (home)) {METRIC}")), Some(4.0));
}

#[test]
fn an_action_that_achieves_several_goals_is_paid_for_once() {
    let domain = "(:predicates (brush) (door) (wall) (gate))
        (:action borrow :effect (and (brush) (increase (total-cost) 2)))
        (:action paint :precondition (brush) :effect (and (door) (wall) (gate) (increase (total-cost) 3)))
        (:action contract :effect (and (door) (wall) (gate) (increase (total-cost) 7)))";
    assert_eq!(cheapest(domain, &format!("(:goal (and (door) (wall) (gate))) {METRIC}")), Some(5.0));
}

#[test]
fn a_state_with_more_atoms_may_be_worse() {
    let domain = "(:predicates (in) (out) (muddy) (seated))
        (:action wade :precondition (out) :effect (and (not (out)) (in) (muddy)))
        (:action stride :precondition (out) :effect (and (not (out)) (in)))
        (:action wash :effect (not (muddy)))
        (:action sit :precondition (and (in) (not (muddy))) :effect (seated))";
    assert_eq!(cheapest(domain, "(:init (out)) (:goal (seated))"), Some(2.0));
}

#[test]
fn an_add_wins_over_a_delete() {
    let domain = "(:predicates (inked) (stamped ?x))
        (:action stamp :parameters (?x) :precondition (inked) :effect (and (inked) (not (inked)) (stamped ?x)))";
    assert_eq!(cheapest(domain, "(:objects x y) (:init (inked)) (:goal (and (stamped x) (stamped y)))"), Some(2.0));
}

#[test]
fn every_effect_reads_the_state_before_the_action() {
    let domain = "(:predicates (up ?x))
        (:action turn :effect (forall (?x) (and (when (up ?x) (not (up ?x))) (when (not (up ?x)) (up ?x)))))";
    assert_eq!(cheapest(domain, "(:objects x y) (:init (up x)) (:goal (and (up y) (not (up x))))"), Some(1.0));
    assert_eq!(cheapest(domain, "(:objects x y) (:init (up x)) (:goal (and (up y) (up x)))"), None);
}

#[test]
fn an_inequality_may_come_before_its_variables_are_bound() {
    let domain = "(:predicates (dry ?x) (paired)) (:action air :parameters (?x) :effect (dry ?x))
        (:action pair :parameters (?x?y) :precondition (and (not (= ?x ?y)) (dry ?x) (dry ?y)) :effect (paired))";
    assert_eq!(cheapest(domain, "(:objects x y) (:goal (paired))"), Some(3.0));
    assert_eq!(cheapest(domain, "(:objects x) (:goal (paired))"), None);
}

#[test]
fn parts_may_be_empty_or_left_out() {
    let domain = "(:predicates (x) (y) (z)) (:action rest :parameters () :precondition () :effect ())
        (:action a :precondition () :effect (x)) (:action b :precondition (and) :effect (y)) (:action c :effect (z))";
    assert_eq!(cheapest(domain, "(:objects) (:init) (:goal (and (x) (y) (z)))"), Some(3.0));
    assert_eq!(cheapest("", "(:goal (and))"), Some(0.0));
}

#[test]
fn several_actions_may_share_a_name() {
    let domain = "(:predicates (x) (y)) (:action go :precondition (x) :effect (y)) (:action go :precondition (not (x)) :effect (x))";
    assert_eq!(cheapest(domain, "(:goal (y))"), Some(2.0));
}

#[test]
fn a_derived_atom_does_not_support_itself() {
    let domain = "(:constants tap) (:predicates (pipe ?x ?y) (wet ?x))
        (:derived (wet ?y) (or (= ?y tap) (exists (?x) (and (wet ?x) (pipe ?x ?y)))))
        (:action cut :parameters (?x ?y) :effect (not (pipe ?x ?y)))";
    let problem = "(:objects x y) (:init (pipe tap x) (pipe tap y) (pipe x y) (pipe y x))
        (:goal (and (not (wet x)) (pipe x y) (pipe y x)))";
    assert_eq!(cheapest(domain, problem), Some(2.0));
}

#[test]
fn a_derived_atom_that_always_holds_supports_the_others_in_its_cycle() {
    let domain = "(:constants tap) (:predicates (pipe ?x ?y) (wet ?x))
        (:derived (wet ?y) (or (exists (?x) (and (wet ?x) (pipe ?x ?y))) (= ?y tap)))";
    let problem = "(:objects x) (:init (pipe tap x) (pipe x tap)) (:goal (and (wet tap) (wet x)))";
    assert_eq!(cheapest(domain, problem), Some(0.0));
}
