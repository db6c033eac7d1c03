//! The default for games. `pvs` is slow to prove anything where positions repeat, so once one does, `retrograde` takes
//! turns with it, for as long as the positions fit in memory.

use super::GameRun;
use super::mtdf::Mtdf;
use super::retrograde::Retrograde;
use crate::limits::{Halt, Limit};
use crate::search::Conclusion;

/// The moves that `retrograde` may list before `pvs` has done much.
const FIRST_TURN: u64 = 100_000;

pub fn auto(run: &mut GameRun) -> Result<Conclusion, Halt> {
    run.strategy = "pvs";
    let mut pvs = Mtdf::new(run)?;
    if run.options.depth.is_none() {
        match take_turns(run, &mut pvs) {
            Err(Halt::Limit(Limit::Memory)) => run.watch.recover_memory(),
            result => return result,
        }
    }
    pvs.finish(run)
}

fn take_turns(run: &mut GameRun, pvs: &mut Mtdf) -> Result<Conclusion, Halt> {
    let mut retrograde = Retrograde::new(run)?;
    let mut moves_by_pvs = 0;
    loop {
        let before = run.stats.generated;
        if let Some(conclusion) = pvs.round(run)? {
            return Ok(conclusion);
        }
        moves_by_pvs += run.stats.generated - before;
        if pvs.prober.met_repeat && retrograde.explore(run, FIRST_TURN + 2 * moves_by_pvs)? {
            let conclusion = retrograde.solve(run)?;
            run.strategy = "retrograde";
            return Ok(conclusion);
        }
    }
}
