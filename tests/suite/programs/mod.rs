//! Random programs mean the same compiled as they do to a simple reference, however they are compiled.
//!
//! `PROGRAM_SEEDS=1000..2000` tries others.

mod author;
mod collections;
mod expressions;
mod games;
mod patterns;
mod places;
mod program;
mod scalars;
mod searches;
mod sharing;
mod statements;
mod sums;
mod term;
mod threads;
mod trial;
mod types;
mod values;

use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use program::Program;
use spacec::{Given, Halt, Inputs, Kind, Model, Watch};
use trial::{Trial, Visit, visits};

use crate::support::every_setting;

#[test]
fn random_programs_agree_with_the_reference() {
    for_each_seed(2..32, |seed, text| {
        let (visits, program) = worthwhile(seed);
        text.clone_from(&program.text);
        examine(&program, &visits);
    });
}

#[test]
fn random_games_keep_within_their_value_bounds_and_the_solvers_agree() {
    let [tried, compared] = [Cell::new(0), Cell::new(0)];
    for_each_seed(0..30, |seed, text| {
        *text = games::random(seed);
        let model = open(text, &every_setting()[seed as usize % 4]);
        tried.update(|count| count + 1);
        match games::examine(&mut *model.problem(None, &Watch::unlimited()).unwrap()) {
            Ok(proofs) => compared.update(|count| count + usize::from(proofs > 1)),
            Err(halt) => assert!(matches!(&halt, Halt::Error(error) if error.code != "internal"), "{halt:?}"),
        }
    });
    assert!(compared.get() >= tried.get() / 2, "only {compared:?} of {tried:?} games were proved in two ways");
}

#[test]
fn neither_the_optimiser_nor_the_engine_changes_a_search() {
    for (_, program) in (33..48).map(worthwhile) {
        let traces = every_setting().iter().map(|inputs| searches::traced(&open(&program.text, inputs))).collect_vec();
        assert!(traces.iter().all_equal(), "{}\n{}", program.text, traces.join("\n\n"));
    }
}

#[test]
fn a_second_thread_changes_no_search() {
    for (_, program) in (33..).map(worthwhile).filter(|(_, program)| program.kind == Kind::Path).take(3) {
        let model = open(&program.text, &Inputs::default());
        for strategy in ["bfs", "idastar"] {
            let (report, alone) = threads::search(&model, strategy, 1);
            let (shared_report, together) = threads::search(&model, strategy, 2);
            assert_eq!([alone.threads.len(), together.threads.len()], [1, 2], "{strategy}");
            assert_eq!(alone.moves.len() as u64, threads::NODES, "{strategy}");
            assert_eq!(report, shared_report, "{strategy} on\n{}", program.text);
            assert!(alone.moves == together.moves, "{strategy} on\n{}", program.text);
        }
    }
}

/// The test leaves the text of its program where it is shown if the test fails.
fn for_each_seed(usual: Range<u64>, test: impl Fn(u64, &mut String)) {
    let seeds = std::env::var("PROGRAM_SEEDS").map_or(usual, |seeds| {
        let (first, past) = seeds.split("..").map(|seed| seed.parse().unwrap()).collect_tuple().unwrap();
        first..past
    });
    let fails = |&seed: &u64| {
        println!("seed {seed}");
        let mut text = String::new();
        catch_unwind(AssertUnwindSafe(|| test(seed, &mut text))).inspect_err(|_| println!("in\n{text}")).is_err()
    };
    assert_eq!(seeds.filter(fails).collect_vec(), [0; 0], "these seeds fail");
}

fn open(text: &str, inputs: &Inputs) -> Model {
    Model::from_text("random.space", text, inputs, &Watch::unlimited()).unwrap_or_else(|refusal| panic!("{refusal}"))
}

/// A program that is short enough to be read if it fails, and that mostly gets somewhere.
fn worthwhile(seed: u64) -> (Vec<Visit>, Program) {
    let (longest, fewest_visits) = (1500 << (seed % 3), if seed.is_multiple_of(8) { 1 } else { 4 });
    let short = (seed << 12..).map(Program::random).filter(|program| program.text.len() < longest);
    short.map(|program| (visits(&program), program)).find(|(visits, _)| visits.len() >= fewest_visits).unwrap()
}

fn examine(program: &Program, visits: &[Visit]) {
    let watch = Watch::unlimited();
    let params = |which: usize| {
        let given = |value| Given::Json(serde_json::to_value(value).unwrap());
        program.params.iter().map(|(name, values)| (name.clone(), given(&values[which]))).collect_vec()
    };
    let open = |inputs: &Inputs| open(&program.text, inputs);
    let try_out = |model: Model| Trial::run(&mut *model.problem(None, &watch).unwrap(), visits);

    let settings = every_setting();
    let mut said =
        settings.iter().map(|setting| try_out(open(&Inputs { params: params(0), ..setting.clone() }))).collect_vec();
    if !program.params.is_empty() {
        // The second instance may reuse what was made for the first.
        let base = open(&Inputs::default());
        let _ = base.with_params(&params(1), &watch);
        said.push(try_out(base.with_params(&params(0), &watch).unwrap()));
    }
    for (ours, theirs) in said.iter().flat_map(|said_here| said[0].iter().zip_eq(said_here)) {
        assert!(ours == theirs, "one setting says\n{ours}\nand another\n{theirs}");
    }
}
