//! The `spacec` command: one file for each subcommand, and the options that they share.

pub mod calls;
mod check;
mod compare;
mod destination;
mod draw;
pub mod embedded;
mod explore;
mod fmt;
mod host;
mod input;
mod instances;
mod interrupt;
mod language;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
mod mark;
mod memory;
mod new;
mod output;
mod play;
mod progress;
mod ranks;
mod report;
mod run;
mod settings;
mod strategies;
mod usage;
mod verify;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use crate::locale::Language;
use crate::model::Refusal;
use crate::search::distributed::Cluster;
use output::{Exit, Format, OutputArgs};

/// Solves search problems that are written as the textbook writes them
#[derive(Parser)]
#[command(name = "spacec", bin_name = "spacec", version, after_help = usage::EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The language of results and messages; left out, what SPACEC_LANG says, or else en
    #[arg(long = "lang", value_name = "LANG", global = true, ignore_case = true, help_heading = "Output")]
    _language: Option<Language>,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Explore(explore::Explore),
    Compare(compare::Compare),
    Verify(verify::Verify),
    Play(play::Play),
    Draw(draw::Draw),
    Mark(mark::Mark),
    Strategies(strategies::Strategies),
    New(new::New),
    Fmt(fmt::Fmt),
    #[cfg(feature = "lsp")]
    Lsp(lsp::Lsp),
    /// Print the script that makes a shell complete this command
    #[command(after_help = "Example:\n  spacec completions bash > ~/.local/share/bash-completion/completions/spacec")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// The least stack on which the command runs. Windows gives the main thread only 1 MiB.
const STACK_BYTES: usize = 4 << 20;

/// Runs the command as the whole work of this process, and gives its exit code. The program's name comes first.
pub fn main(line: impl IntoIterator<Item = OsString>) -> u8 {
    // Under `ulimit`, the threads that watch the clock and Ctrl-C would otherwise take the room that a search needs.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    memory::allowed_threads().filter(|_| memory::is_limited()).into_iter().for_each(crate::platform::limit_arenas);
    let parsed = Arguments::try_parse_from(line);
    let exit = ranks::with_cluster(|cluster| {
        stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || match cluster {
            Some(cluster) if !cluster.is_leader() => follow(parsed, cluster),
            _ => lead(parsed, cluster),
        })
    });
    interrupt::die_if_interrupted();
    exit as u8
}

fn lead(parsed: Result<Arguments, clap::Error>, cluster: Option<&Cluster>) -> Exit {
    let is_search = |command: &Command| match command {
        Command::Run(run) => run.output.format() != Format::Json,
        Command::Explore(explore) => explore.output.format() != Format::Json,
        _ => false,
    };
    let reports_traffic = parsed.as_ref().is_ok_and(|arguments| is_search(&arguments.command));
    let exit = match (parsed, language::check_environment()) {
        (Err(error), _) => usage::report(&error),
        (_, Err(mistake)) => usage::refuse(mistake),
        (Ok(arguments), _) => arguments.command.execute(cluster),
    };
    cluster.inspect(|cluster| ranks::dismiss(cluster, reports_traffic && exit != Exit::Error));
    exit
}

/// The part of a rank other than the leader, whose exit code is that of the whole run.
fn follow(parsed: Result<Arguments, clap::Error>, cluster: &Cluster) -> Exit {
    let followed = match parsed.map(|arguments| arguments.command) {
        Ok(Command::Run(run)) => run.follow(cluster),
        Ok(Command::Explore(explore)) => explore.follow(cluster),
        _ => Err(Refusal::Mistakes(Vec::new())),
    };
    followed.unwrap_or_else(|refusal| ranks::stand_by(cluster, &refusal));
    Exit::Answered
}

impl Command {
    fn execute(&self, cluster: Option<&Cluster>) -> Exit {
        let as_text = &OutputArgs::default();
        let (output, result) = match self {
            Self::Run(run) => (&run.output, run.execute(cluster)),
            Self::Check(check) => (&check.output, check.execute()),
            Self::Explore(explore) => (&explore.output, explore.execute(cluster)),
            Self::Compare(compare) => (&compare.output, compare.execute()),
            Self::Verify(verify) => (&verify.output, verify.execute()),
            Self::Play(play) => (as_text, play.execute()),
            Self::Draw(draw) => (&draw.output, draw.execute()),
            Self::Mark(mark) => (&mark.output, mark.execute()),
            Self::Strategies(strategies) => (&strategies.output, strategies.execute()),
            Self::New(new) => (as_text, new.execute()),
            Self::Fmt(fmt) => return fmt.execute(),
            #[cfg(feature = "lsp")]
            Self::Lsp(lsp) => (as_text, lsp.execute()),
            Self::Completions { shell } => (as_text, completions(*shell)),
        };
        result.unwrap_or_else(|refusal| output.refuse(&refusal))
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Exit, Refusal> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "spacec", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Answered)
}
