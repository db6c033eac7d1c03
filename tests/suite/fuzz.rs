//! No text makes the parser or the checker crash, hang or fail in silence.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::check::{Checked, Overrides, check, index};
use spacec::diagnostic::{Diagnostic, Sources};
use spacec::limits::Watch;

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
