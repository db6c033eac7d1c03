//! The transport between ranks.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use mpi::Threading;
use mpi::point_to_point::MatchedReceiveVec;
use mpi::request::{Request, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::{NEIGHBOURS, heartbeat};
use crate::cli::output::{Exit, show_diagnostics};
use crate::diagnostic::Diagnostic;
use crate::platform::Instant;
use crate::search::Word;
use crate::search::distributed::{Cluster, Message, Transport};

/// Open MPI, PMIx and PMI set one of these. Starting MPI in a process on its own would only take time.
const LAUNCHED: [&str; 3] = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"];
const TAG: mpi::Tag = 0;

struct Mpi {
    own: usize,
    members: usize,
    /// The messages that MPI may still read.
    sending: Vec<(Request<'static, [Word]>, Message)>,
}

// SAFETY: MPI has been started for several threads, so any of them may complete a request.
unsafe impl Send for Mpi {}

pub fn with_cluster(command: impl FnOnce(Option<&Cluster>) -> Exit) -> Exit {
    let is_launched = LAUNCHED.iter().any(|name| std::env::var_os(name).is_some());
    let started = is_launched.then(|| mpi::initialize_with_threading(Threading::Multiple)).flatten();
    let Some((universe, threading)) = started.filter(|(universe, _)| universe.world().size() > 1) else {
        return command(None);
    };
    if threading != Threading::Multiple {
        fail("this MPI library does not let several threads call it".into());
    }
    // The others would wait for a rank that had only unwound.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        SimpleCommunicator::world().abort(Exit::Error as i32)
    }));
    let world = universe.world();
    NEIGHBOURS.get_or_init(|| NonZeroUsize::new(world.split_shared(0).size() as usize).unwrap_or(NonZeroUsize::MIN));
    let cluster = Cluster::new(Mpi { own: world.rank() as usize, members: world.size() as usize, sending: Vec::new() });
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| heartbeat::keep(&is_done));
        let exit = command(Some(&cluster));
        is_done.store(true, Relaxed);
        exit
    })
}

/// Ends every rank.
pub fn fail(message: String) -> ! {
    show_diagnostics(&[Diagnostic::error("cluster-failed", message)]);
    SimpleCommunicator::world().abort(Exit::Error as i32)
}

/// Asks until there is an answer. MPI's own wait would take a whole core, however long the leader works alone.
fn wait_for<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    const SHORT: Duration = Duration::from_millis(1);
    let began = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        match began.elapsed() {
            waited if waited < SHORT => std::thread::yield_now(),
            waited => std::thread::sleep(SHORT.min(waited / 32)),
        }
    }
}

impl Mpi {
    fn forget_sent(&mut self) {
        let unfinished = |(request, message): (Request<'static, _>, _)| Some((request.test().err()?, message));
        self.sending = std::mem::take(&mut self.sending).into_iter().filter_map(unfinished).collect();
    }
}

impl Transport for Mpi {
    fn own(&self) -> usize {
        self.own
    }

    fn members(&self) -> usize {
        self.members
    }

    fn send(&mut self, to: usize, message: Message) {
        // SAFETY: the message is kept, and not touched, until its request is complete. Moving it does not move its words.
        let words = unsafe { std::slice::from_raw_parts(message.as_ptr(), message.len()) };
        let world = SimpleCommunicator::world();
        self.sending.push((world.process_at_rank(to as i32).immediate_send_with_tag(StaticScope, words, TAG), message));
    }

    fn try_receive(&mut self, from: usize) -> Option<Message> {
        let matched = SimpleCommunicator::world().process_at_rank(from as i32).immediate_matched_probe_with_tag(TAG);
        Some(matched?.matched_receive_vec().0)
    }

    fn receive(&mut self, from: usize) -> Message {
        wait_for(|| self.try_receive(from))
    }

    fn flush(&mut self) {
        wait_for(|| {
            self.forget_sent();
            self.sending.is_empty().then_some(())
        });
    }
}
