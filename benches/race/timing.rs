//! Runs a process, and measures it.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

use crate::desk::Desk;
use crate::race::{Race, Score};

pub struct Timing {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub mebibytes: f64,
    pub score: Score,
}

type Output = BufReader<File>;
pub type Fault = Box<dyn std::error::Error>;

impl Timing {
    pub fn of_spacec(
        spacec: &Path,
        arguments: &[String],
        threads: u32,
        race: &Race,
        desk: &Desk,
    ) -> Result<Self, Fault> {
        let mut command = Command::new(spacec.canonicalize()?);
        command.args(arguments).args(["--format", "json", "--threads", &threads.to_string()]);
        Self::of(command, desk, |output| {
            let mut score = Score { answers: Vec::new(), work: if race.work.is_some() { 0.0 } else { 1.0 } };
            for result in serde_json::Deserializer::from_reader(output).into_iter::<Value>() {
                let result = result?;
                if race.needs_proof && result["optimal"] != "yes" {
                    return Err("spacec did not prove its answer optimal".into());
                }
                let number =
                    |at| result.pointer(at).and_then(Value::as_f64).ok_or_else(|| format!("a result has no {at}"));
                score.answers.push(number(race.answer)?);
                score.work += race.work.map_or(Ok(0.0), number)?;
            }
            Ok(score)
        })
    }

    /// This program is also every twin.
    pub fn of_twin(race: &Race, desk: &Desk) -> Result<Self, Fault> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--twin", race.name, "--spacec", "none"]);
        Self::of(command, desk, |output| Ok(serde_json::from_reader(output)?))
    }

    pub fn best_of(runs: usize, run: impl Fn() -> Result<Self, Fault>) -> Result<Self, Fault> {
        (1..runs).try_fold(run()?, |best, _| run().map(|next| if next.seconds < best.seconds { next } else { best }))
    }

    pub fn cells(&self) -> [String; 2] {
        [format!("{:.3}", self.seconds), format!("{:.0}", self.mebibytes)]
    }

    fn of(mut command: Command, desk: &Desk, read: impl FnOnce(Output) -> Result<Score, Fault>) -> Result<Self, Fault> {
        let output = desk.folder.join("output");
        command.current_dir(&desk.folder).stdout(File::create(&output)?);
        let began = Instant::now();
        let wait4::ResUse { status, rusage } = command.spawn()?.wait4()?;
        let seconds = began.elapsed().as_secs_f64();
        if !status.success() {
            return Err(format!("{command:?} ended with {status}; see {}", output.display()).into());
        }
        Ok(Self {
            seconds,
            cpu_seconds: (rusage.utime + rusage.stime).as_secs_f64(),
            mebibytes: rusage.maxrss as f64 / f64::from(1 << 20),
            score: read(BufReader::new(File::open(output)?))?,
        })
    }
}
