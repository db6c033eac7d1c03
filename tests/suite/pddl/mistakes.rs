//! What a user is told about each mistake, made in the example's domain or its problem.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::{FileSystem, Inputs, Model, Refusal, Watch};

use super::command::{DOMAIN, PROBLEM};
use super::load;
use crate::support::rounds;

/// The messages after each edit, which replaces the first occurrence of a text in whichever file has it.
fn messages(edits: &[(&str, &str)]) -> String {
    let after = |&(old, new): &(&str, &str)| {
        let in_domain = DOMAIN.contains(old);
        assert!(in_domain || PROBLEM.contains(old), "{old}");
        let domain = DOMAIN.replacen(old, new, usize::from(in_domain));
        let problem = PROBLEM.replacen(old, new, usize::from(!in_domain));
        let files = FileSystem::in_memory([("domain.pddl", domain), ("problem.pddl", problem)]);
        let said = match Model::open_in(&files, "problem.pddl".as_ref(), &Inputs::default(), &Watch::unlimited()) {
            Ok(model) => Refusal::Mistakes(model.warnings().to_vec()),
            Err(refusal) => refusal,
        };
        format!("# {old} → {new}\n{said}\n")
    };
    edits.iter().map(after).collect()
}

#[test]
fn faulty_syntax() {
    insta::assert_snapshot!(messages(&[
        ("(not (open ?l)))))", "(not (open ?l))))"),
        ("(increase (total-cost) 3)))", "(increase (total-cost) 3))))"),
        ("minimize (total-cost)))", "minimize (total-cost))"),
        ("(:predicates", "(:predicate"),
        (":precondition (moored ?q)", ":pre (moored ?q)"),
        (":precondition (moored ?q)", ":precondition (moored ?q) (open weir)"),
        (":precondition (moored ?q)", ":effect (moored ?q)"),
        (":parameters (?l - lock)", ":parameters (l - lock)"),
        (":parameters (?l - lock)", ":parameters (?l -)"),
        ("(and (open ?l) (increase", "(and (or (open ?l)) (increase"),
        ("(:goal (forall", "(:goal (open weir) (forall"),
        ("(:goal (forall (?c - crate) (on ?c market)))", ""),
        ("(define (problem market-day)", "(define (domain market-day)"),
    ]));
}

#[test]
fn faulty_names() {
    insta::assert_snapshot!(messages(&[
        ("(and (moored ?from) (reach ?from ?to)", "(and (moored ?from) (reach ?form ?to)"),
        ("(and (moored ?from) (reach ?from ?to)", "(and (moored from) (reach ?from ?to)"),
        ("(and (moored ?from) (reach ?from ?to)", "(and (mored ?from) (reach ?from ?to)"),
        (":parameters (?l - lock)", ":parameters (?l - lokc)"),
        (":parameters (?l - lock)", ":parameters (?l ?L - lock)"),
        ("(open ?l - lock)", "(open ?l - lokc)"),
        ("(on flour mill) (on apples farm)", "(on flour mil) (on apples)"),
        ("weir - lock", "weir Mill - lock"),
        ("(:domain canal)", "(:domain river)"),
        ("(increase (total-cost) 3)", "(increase (totalcost) 3)"),
    ]));
}

#[test]
fn faulty_meaning() {
    insta::assert_snapshot!(messages(&[
        ("(not (open ?l))", "(not (blocked ?to ?from))"),
        ("(and (open ?l) (increase", "(and (forall (?q - quay) (blocked ?q ?q)) (increase"),
        ("(increase (total-cost) 3)", "(increase (total-cost) -3)"),
        ("(moored farm)", "(moored farm) (not (moored farm))"),
        ("(moored farm)", "(moored farm) (= (miles farm mill) 5)"),
        ("(on flour mill)", ""),
        ("(on flour mill)", "(on flour mill) (on mill apples)"),
        ("(and (not (on ?c ?q))", "(and (not (on ?q ?c))"),
        ("(miles farm market) 6", "(miles farm markt) 6"),
    ]));
}

#[test]
fn unsupported_features() {
    insta::assert_snapshot!(messages(&[
        ("(:action load", "(:durative-action load"),
        (":precondition (moored ?q)", ":precondition (< (miles ?q ?q) 3)"),
        ("(increase (total-cost) (miles ?from ?to))", "(decrease (miles ?from ?to) 1)"),
        ("(increase (total-cost) (miles ?from ?to))", "(increase (total-cost) (* 2 (miles ?from ?to)))"),
        ("(when (aboard ?c) (and", "(when (aboard ?c) (and (increase (total-cost) 1)"),
        ("(miles ?from ?to - quay))", "(miles ?from ?to - quay) - quay)"),
        ("(moored farm)", "(at 10 (moored farm))"),
        ("(on ?c market)", "(preference soon (on ?c market))"),
        ("minimize", "maximize"),
    ]));
}

#[test]
fn no_edit_causes_a_panic() {
    let text = format!("{DOMAIN}{PROBLEM}").replace('(', " ( ").replace(')', " ) ").replace('\n', " \n ");
    let words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut solved = 0;
    for _ in 0..rounds(400) {
        let mut edited = words.clone();
        let [at, from] = [(); 2].map(|()| random.random_range(0..words.len()));
        edited[at] = [words[from], words[from], "", "()", "(not)", "-", "?", "1e999"][random.random_range(0..8)];
        match load(&edited.join(" ")) {
            Ok(model) => solved += model.solve("ucs").unwrap().solutions.len(),
            Err(refusal) => assert!(refusal.to_string().contains("task.pddl:"), "{refusal}"),
        }
    }
    assert!(solved > 10, "only {solved} edits were harmless");
}
