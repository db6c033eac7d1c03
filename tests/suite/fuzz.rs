//! No text makes the parser, the checker or an engine crash, hang or fail in silence.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::check::{Checked, Overrides, check, index};
use spacec::diagnostic::{Diagnostic, Sources};
use spacec::search::{Player, Problem, Reductions};
use spacec::{Engine, Halt, Inputs, Model, Refusal, Watch};

use crate::support::mutate::{mutate, space_files};

/// `FUZZ=1000 cargo test` runs a thousand times as many.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

fn checked(text: &str) -> Checked {
    let mut sources = Sources::default();
    let file = sources.add("text", text);
    check(&mut sources, &file, &Overrides::default(), &Watch::unlimited()).unwrap()
}

fn codes(text: &str) -> Vec<&'static str> {
    checked(text).diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn a_mutated_file_gives_a_program_or_an_error_with_its_place() {
    let texts: Vec<_> = ["examples", "tests"].into_iter().flat_map(space_files).map(|(_, text)| text).collect();
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..rounds(600) {
        let [text, donor] = [(); 2].map(|()| &texts[dice.random_range(0..texts.len())]);
        let text = mutate(text, donor, &mut dice);
        let sound = std::panic::catch_unwind(|| {
            let Checked { program, diagnostics } = checked(&text);
            assert_ne!(program.is_some(), diagnostics.iter().any(Diagnostic::is_error));
            let mut sources = Sources::default();
            let file = sources.add("text", &text);
            let (_, names) = index(&sources, &file, &Watch::unlimited()).unwrap();
            let labels = diagnostics.iter().flat_map(|found| &found.labels).map(|label| label.span);
            let fixes = diagnostics.iter().flat_map(|found| &found.fix).map(|fix| fix.span);
            assert!(labels.chain(fixes).chain(names.into_keys()).all(|span| sources.text(span).is_some()));
        });
        assert!(sound.is_ok(), "{text}");
    }
}

#[test]
#[cfg(feature = "native")]
fn a_mutated_file_that_checks_runs_alike_on_both_engines() {
    let mut texts: Vec<_> = space_files("examples").into_iter().map(|(_, text)| text).collect();
    texts.push(include_str!("untidy.space").into());
    texts.retain(|text| text.contains("state ") && text.len() < 1500);
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(3);
    let mutants = std::iter::repeat_with(|| {
        let text = &texts[dice.random_range(0..texts.len())];
        mutate(text, text, &mut dice)
    });
    for text in mutants.filter(|text| !texts.contains(text) && checked(text).program.is_some()).take(rounds(20)) {
        let runs = std::panic::catch_unwind(|| [Engine::Interpreter, Engine::Native].map(|engine| log(&text, engine)));
        if let [Some(plain), Some(optimised)] = runs.unwrap_or_else(|_| panic!("{text}")) {
            assert_eq!(plain, optimised, "{text}");
            assert!(!plain.contains("[internal]"), "{text}{plain}");
        }
    }
}

/// What the first few states do, up to any error; `None` if that takes too long. Only native code is optimised.
fn log(text: &str, engine: Engine) -> Option<String> {
    let watch = Watch::new(Some(Duration::from_secs(1)), None);
    let inputs = Inputs { engine: Some(engine), unoptimised: engine == Engine::Interpreter, ..Inputs::default() };
    let model = match Model::from_text("text", text, &inputs, &watch) {
        Ok(model) => model,
        Err(Refusal::Mistakes(mistakes)) => return Some(mistakes[0].render()),
        Err(Refusal::Limit(_)) => return None,
    };
    let mut log = String::new();
    match model.problem(None, &watch).and_then(|mut problem| wander(&mut *problem, &mut log)) {
        Ok(()) => Some(log),
        Err(Halt::Error(error)) => Some(log + &error.within(model.sources()).render()),
        Err(Halt::Limit(_)) => None,
    }
}

fn wander(problem: &mut dyn Problem, log: &mut String) -> Result<(), Halt> {
    let mut states = Vec::from_iter(problem.start()?);
    for step in 0..12 {
        let Some(state) = states.get(step * step % states.len().max(1)).cloned() else { break };
        let measures = [problem.evaluate(&state, Player::Max)?, problem.estimate(&state)?, problem.objective(&state)?];
        *log += &format!("{:?} {} {measures:?}\n", problem.describe(&state)?, problem.is_goal(&state)?);
        let mut rules = Reductions::new(state.len());
        problem.reductions(&state, &mut rules)?;
        for rule in rules.iter() {
            *log += &format!("{} ", rule.cost);
            states.extend(rule.states().map(Box::from));
        }
    }
    Ok(())
}

#[test]
fn deep_nesting_is_refused_and_what_is_allowed_fits_a_small_stack() {
    let nests: [(&str, &str, &str, usize); 8] = [
        ("(", "1", ")", 190),
        ("abs(", "1", ")", 190),
        ("", "1", " + 1", 990),
        ("1 ^ ", "1", "", 990),
        ("-", " 1", "", 990),
        ("if false then 0 else ", "1", "", 990),
        ("match 1 { _ => ", "1", " }", 130),
        ("len(\"{", "1", "}\")", 140),
    ];
    for (before, middle, after, allowed) in nests {
        let file = |depth| format!("state int\ngoal 1\nstart {}{middle}{}", before.repeat(depth), after.repeat(depth));
        assert_eq!(codes(&file(allowed)), [""; 0], "{before}{middle}{after}");
        assert_eq!(codes(&file(20_000)), ["too-deep"], "{before}{middle}{after}");
    }
    let file = |rest: String| format!("start 1\ngoal 1\n{rest}");
    assert_eq!(codes(&file(format!("state {}int", "list of ".repeat(20_000)))), ["too-deep"]);
    assert_eq!(codes(&file(format!("state {}", "[".repeat(20_000)))), ["unclosed-bracket"]);
    let branches = "if false { } else ".repeat(900);
    assert_eq!(codes(&file(format!("state int\noperator stay {{ {branches} {{ }} }}"))), [""; 0]);
}

#[test]
fn long_chains_of_declarations_fit_a_small_stack() {
    let chain = |link: fn(usize) -> String, length| (0..length).map(link).collect::<String>() + "state int\ngoal 1\n";
    let constants = chain(|n| format!("const c{n} = c{}\n", n + 1), 2000);
    assert_eq!(codes(&format!("{constants}const c2000 = 1\nstart c0")), [""; 0]);
    assert_eq!(codes(&format!("{constants}const c2000 = c0\nstart c0")), ["circular-definition"]);
    let doubling = chain(|n| format!("const c{} = (c{n}, c{n})\n", n + 1), 40);
    assert_eq!(codes(&format!("{doubling}const c0 = 1\nstart 1")), ["type-too-large"]);
}
