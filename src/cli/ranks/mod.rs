//! The command as one of several processes that `mpirun` or `srun` has started.
//!
//! The leader runs the command as if it were alone, and only it prints. The others load the same problem and wait for its
//! orders.

#[cfg(feature = "mpi")]
mod heartbeat;
#[cfg(feature = "mpi")]
mod mpi;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::OnceLock;

use super::host;
use super::input::{ProblemArgs, failure};
use super::language::language;
use super::output::{Exit, remark};
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Watch};
use crate::locale::say;
use crate::model::Refusal;
use crate::platform::HAS_THREADS;
use crate::search::distributed::{Cluster, SentHalt, Traffic, serve};

/// How many ranks share this machine, if the process is one.
pub static NEIGHBOURS: OnceLock<NonZeroUsize> = OnceLock::new();

/// The fingerprint of what a rank has loaded; `None` if it found a mistake.
type Loaded = Result<Option<u64>, SentHalt>;

/// Runs a command with the cluster of which this process is a rank, if it is one.
pub fn with_cluster(command: impl FnOnce(Option<&Cluster>) -> Exit) -> Exit {
    cfg_select! {
        feature = "mpi" => mpi::with_cluster(command),
        _ => command(None),
    }
}

/// Makes sure that every rank has loaded the same problem as the leader, from these files.
pub fn handshake(cluster: Option<&Cluster>, files: &[&Path]) -> Result<(), Refusal> {
    let (true, Some(cluster)) = (HAS_THREADS, cluster) else { return Ok(()) };
    cluster.order(&true);
    let own = fingerprint(files);
    for (rank, loaded) in (1..).zip(cluster.replies::<Loaded>()) {
        match loaded.map_err(Halt::from) {
            Ok(theirs) if theirs == Some(own) => {}
            Err(Halt::Limit(limit)) => return Err(Refusal::Limit(limit)),
            _ => {
                let error = Diagnostic::error("ranks-differ", format!("rank {rank} does not have the same problem"));
                return Err(error.help("every rank needs the same program, arguments and files").into());
            }
        }
    }
    Ok(())
}

/// Says whether the leader has begun a handshake. If not, it has dismissed this rank.
pub fn answer_handshake(cluster: &Cluster, files: Result<&[&Path], &Refusal>) -> bool {
    let loaded: Loaded = match files {
        Ok(files) => Ok(Some(fingerprint(files))),
        Err(Refusal::Mistakes(_)) => Ok(None),
        Err(Refusal::Limit(limit)) => Err((&Halt::Limit(*limit)).into()),
    };
    cluster.next_order::<bool>().inspect(|_| cluster.reply(&loaded)).is_some()
}

/// Takes part in the searches of a problem, once it has been loaded.
pub fn follow(cluster: &Cluster, problem: &ProblemArgs, heuristic: Option<&str>, watch: &Watch) -> Result<(), Refusal> {
    let model = problem.open(watch)?;
    let searched = model.trusted_problem(heuristic, watch);
    if let Err(Halt::Limit(limit)) = searched {
        return Err(Refusal::Limit(limit));
    }
    // The leader meets a mistake such as an unknown heuristic too, after the handshake, and says what it is.
    if answer_handshake(cluster, Ok(&problem.files(&model))) {
        serve(cluster, &mut *searched.map_err(|halt| failure(&model, halt))?, watch);
    }
    Ok(())
}

/// The part of a rank that has nothing to work on.
pub fn stand_by(cluster: &Cluster, why: &Refusal) {
    while answer_handshake(cluster, Err(why)) {}
}

/// Ends the other ranks' work, and says what was sent if that is wanted.
pub fn dismiss(cluster: &Cluster, is_reported: bool) {
    let Traffic { messages, bytes } = cluster.dismiss();
    let language = language();
    let [ranks, messages, bytes] = [cluster.ranks() as u64, messages, bytes].map(|count| language.grouped(count));
    if is_reported {
        remark(&say!(
            language,
            "{ranks} ranks sent {messages} messages, of {bytes} bytes in all",
            ranks,
            messages,
            bytes
        ));
    }
}

fn fingerprint(files: &[&Path]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
    host::arguments().hash(&mut hasher);
    files.iter().for_each(|file| std::fs::read(file).ok().hash(&mut hasher));
    hasher.finish()
}
