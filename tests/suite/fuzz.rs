//! No text makes the parser, the checker or an engine crash, hang or fail in silence.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::{Diagnostic, Engine};

use crate::support::behaviour::{Behaviour, messages, timely_behaviour};
use crate::support::files::texts_under;
use crate::support::mutate::{mutants, mutate};
use crate::support::rounds;

fn codes(text: &str) -> Vec<&'static str> {
    messages(text).iter().map(|diagnostic| diagnostic.code).collect()
}

/// A panic shows the text that caused it.
fn tried(text: &str, engine: Engine) -> Option<Behaviour> {
    std::panic::catch_unwind(|| timely_behaviour(text, engine)).unwrap_or_else(|_| panic!("{text}"))
}

#[test]
fn a_mutated_file_runs_or_gives_an_error_with_its_place() {
    for text in mutants(2).take(rounds(600)) {
        for message in tried(&text, Engine::Interpreter).into_iter().flat_map(|it| it.messages) {
            let mut spans = message.labels.iter().map(|label| label.span).chain(message.fix.iter().map(|fix| fix.span));
            assert!(message.code != "internal" && spans.all(|span| message.sources.text(span).is_some()), "{text}");
        }
    }
}

#[test]
#[cfg(feature = "native")]
fn a_mutated_file_that_checks_runs_alike_on_both_engines() {
    let mut texts: Vec<_> = texts_under("examples", "space").into_iter().map(|(_, text)| text).collect();
    texts.push(include_str!("untidy.space").into());
    texts.retain(|text| text.contains("state ") && text.len() < 1500);
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(3);
    let mutants = std::iter::repeat_with(|| {
        let text = texts.choose(&mut dice).unwrap();
        mutate(text, text, &mut dice)
    });
    let plain_runs = mutants.filter_map(|text| Some((tried(&text, Engine::Interpreter)?, text)));
    for (plain, text) in
        plain_runs.filter(|(plain, text)| !plain.steps.is_empty() && !texts.contains(text)).take(rounds(20))
    {
        let told = |it: Behaviour| it.steps + &it.messages.iter().map(Diagnostic::render).collect::<String>();
        if let Some(optimised) = tried(&text, Engine::Native).map(told) {
            assert_eq!(told(plain), optimised, "{text}");
            assert!(!optimised.contains("[internal]"), "{text}{optimised}");
        }
    }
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
