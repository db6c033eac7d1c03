//! Random programs mean the same compiled as they do to a plain reference, however they are compiled.
//!
//! `PROGRAM_SEEDS=1000..2000` tries others.

mod author;
mod collections;
mod expressions;
mod patterns;
mod places;
mod program;
mod scalars;
mod searches;
mod statements;
mod sums;
mod term;
mod trial;
mod types;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use program::Program;
use spacec::{Given, Inputs, Model, Watch};
use trial::{Trial, Visit, visits};

use crate::support::every_setting;

#[test]
fn random_programs_agree_with_the_reference() {
    let seeds = std::env::var("PROGRAM_SEEDS").unwrap_or("2..32".into());
    let (first, past) = seeds.split("..").map(|seed| seed.parse::<u64>().unwrap()).collect_tuple().unwrap();
    let fails = |&seed: &u64| {
        println!("seed {seed}");
        let (visits, program) = worthwhile(seed);
        catch_unwind(AssertUnwindSafe(|| examine(&program, &visits)))
            .inspect_err(|_| println!("in\n{}", program.text))
            .is_err()
    };
    assert_eq!((first..past).filter(fails).collect_vec(), [0; 0], "these seeds fail");
}

#[test]
fn neither_the_optimiser_nor_the_engine_nor_a_second_thread_changes_a_search() {
    for (_, program) in (33..48).map(worthwhile) {
        let open =
            |inputs: &Inputs| Model::from_text("random.space", &program.text, inputs, &Watch::unlimited()).unwrap();
        let traces = every_setting().iter().map(|inputs| searches::traced(&open(inputs))).collect_vec();
        assert!(traces.iter().all_equal(), "{}\n{}", program.text, traces.join("\n\n"));
        let model = open(&Inputs::default());
        assert_eq!(searches::threaded(&model, 1), searches::threaded(&model, 2), "{}", program.text);
    }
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
    let open = |inputs: &Inputs| {
        Model::from_text("random.space", &program.text, inputs, &watch).unwrap_or_else(|refusal| panic!("{refusal}"))
    };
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
