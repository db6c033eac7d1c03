//! Races the `spacec` command against programs written by hand, a whole process each, and prints the ratios.
//!
//! A workload is one file in `workloads/`, listed in `workloads/mod.rs`.

mod desk;
mod race;
mod timing;
mod workloads;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use desk::Desk;
use race::{Race, Rival};
use timing::{Fault, Timing};

#[derive(Parser)]
#[command(bin_name = "cargo bench --", args_override_self = true)]
struct Arguments {
    /// Runs only the races whose names contain one of these
    names: Vec<String>,
    /// Races this binary instead of the one built with the benchmark
    #[arg(long, default_value = option_env!("CARGO_BIN_EXE_spacec"))]
    spacec: PathBuf,
    /// A folder with the public files, which then replace the generated ones of the same name
    #[arg(long)]
    data: Option<PathBuf>,
    /// Takes the best of this many runs
    #[arg(long, default_value_t = 1)]
    runs: usize,
    /// Is the hand-written program of this race
    #[arg(long, hide = true)]
    twin: Option<String>,
    /// Cargo passes this under `cargo bench`, and not under `cargo test`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let desk = Desk::new(arguments.data.clone());
    if let Some(name) = &arguments.twin {
        let Some(Race { rival: Rival::ByHand(twin), .. }) = workloads::all().find(|race| race.name == name) else {
            return ExitCode::FAILURE;
        };
        println!("{}", serde_json::json!(twin(&desk)));
        return ExitCode::SUCCESS;
    }
    let is_chosen =
        |race: &&Race| arguments.names.is_empty() || arguments.names.iter().any(|name| race.name.contains(name));
    print_row(["race", "spacec s", "MiB", "rival s", "MiB", "faster", "by CPU", "memory"]);
    let mut status = ExitCode::SUCCESS;
    for race in workloads::all().filter(is_chosen).filter(|_| arguments.bench) {
        if let Err(fault) = run(race, &desk, &arguments) {
            println!("{}: {fault}", race.name);
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn run(race: &Race, desk: &Desk, arguments: &Arguments) -> Result<(), Fault> {
    let command = (race.command)(desk);
    let spacec = |threads| {
        Timing::best_of(arguments.runs, || Timing::of_spacec(&arguments.spacec, &command, threads, race, desk))
    };
    let (ours, theirs) = match race.rival {
        Rival::ByHand(_) => {
            (spacec(race.threads)?, Some(Timing::best_of(arguments.runs, || Timing::of_twin(race, desk))?))
        }
        Rival::OneThread => (spacec(2)?, Some(spacec(1)?)),
        Rival::Clock { answer } => {
            let ours = spacec(1)?;
            race.check(&ours.score.answers, &[answer])?;
            (ours, None)
        }
    };
    let [seconds, memory] = ours.cells();
    let Some(theirs) = theirs else {
        print_row([race.name, &seconds, &memory, "", "", "", "", ""]);
        return Ok(());
    };
    race.check(&ours.score.answers, &theirs.score.answers)?;
    let ([their_seconds, their_memory], work) = (theirs.cells(), ours.score.work / theirs.score.work);
    let faster = format!("{:.2}×", work * theirs.seconds / ours.seconds);
    let by_cpu = format!("{:.2}×", work * theirs.cpu_seconds / ours.cpu_seconds);
    let share = format!("{:.2}×", ours.mebibytes / theirs.mebibytes);
    print_row([race.name, &seconds, &memory, &their_seconds, &their_memory, &faster, &by_cpu, &share]);
    Ok(())
}

fn print_row([name, figures @ ..]: [&str; 8]) {
    println!("{name:24}{}", figures.map(|figure| format!("{figure:>9}")).concat());
}
