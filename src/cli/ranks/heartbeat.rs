//! A thread in each rank that passes on Ctrl-C, and notices a rank that is gone where the launcher does not.
//!
//! The ranks form a ring, and each listens to the one before it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use mpi::point_to_point::MatchedReceiveVec;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::mpi::fail;
use crate::cli::interrupt::{Caller, pass_on_interrupt};

const TAG: mpi::Tag = 1;
const ALIVE: u8 = 0;
const INTERRUPTED: u8 = 1;

/// Silence is counted in ticks and not by the clock, so that a job may be suspended as a whole.
const TICK: Duration = Duration::from_millis(20);
const TICKS_A_SECOND: u64 = 50;
const MOST_SILENT_SECONDS: u64 = 30;

pub fn keep(is_done: &AtomicBool) {
    let world = SimpleCommunicator::world();
    let around = |steps| (world.rank() + steps + world.size()) % world.size();
    let send = |steps, signal: u8| world.process_at_rank(around(steps)).send_with_tag(&signal, TAG);
    // `mpirun` turns Ctrl-C into this signal, and so does Slurm the end of a job's time.
    let is_terminated = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, is_terminated.clone());
    let mut is_interrupt_known = false;
    let mut last_heard = 0;
    for tick in (0..).take_while(|_| !is_done.load(Relaxed)) {
        if tick % TICKS_A_SECOND == 0 {
            send(1, ALIVE);
        }
        while let Some(matched) = world.any_process().immediate_matched_probe_with_tag(TAG) {
            last_heard = tick;
            is_interrupt_known |= matched.matched_receive_vec::<u8>().0 == [INTERRUPTED];
        }
        if !is_interrupt_known && (is_terminated.load(Relaxed) || Caller::Shell.poll().is_err()) {
            (1..world.size()).for_each(|steps| send(steps, INTERRUPTED));
            is_interrupt_known = true;
        }
        if is_interrupt_known {
            pass_on_interrupt();
        }
        if tick - last_heard > MOST_SILENT_SECONDS * TICKS_A_SECOND {
            fail(format!("rank {} has not answered for {MOST_SILENT_SECONDS} seconds", around(-1)));
        }
        std::thread::sleep(TICK);
    }
}
