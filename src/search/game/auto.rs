//! The default for games. `pvs` is slow to prove anything where positions repeat, so once one does, `retrograde` takes
//! turns with it, for as long as the positions fit in memory.

use super::pvs::Pvs;
use super::retrograde::Retrograde;
use crate::limits::{Halt, Limit};
use crate::search::{Conclusion, Run};

pub fn auto(run: &mut Run) -> Result<Conclusion, Halt> {
    run.strategy = "pvs";
    let mut pvs = Pvs::new(run)?;
    let mut retrograde = run.options.depth.is_none().then(|| Retrograde::new(run)).transpose()?;
    let mut moves_by_pvs = 0;
    loop {
        let before = run.stats.generated;
        if let Some(conclusion) = pvs.round(run)? {
            return Ok(conclusion);
        }
        moves_by_pvs += run.stats.generated - before;
        let Some(analysis) = retrograde.as_mut().filter(|_| pvs.prober.met_repeat) else { continue };
        let solve = |analysis: &mut Retrograde, run: &mut Run| {
            analysis.explore(run, FIRST_TURN + 2 * moves_by_pvs)?.then(|| analysis.solve(run)).transpose()
        };
        match solve(analysis, run) {
            Ok(None) => {}
            Ok(Some(conclusion)) => {
                run.strategy = "retrograde";
                return Ok(conclusion);
            }
            Err(Halt::Limit(Limit::Memory)) => {
                retrograde = None;
                run.watch.recover_memory();
            }
            Err(halt) => return Err(halt),
        }
    }
}

/// The moves that `retrograde` may list before `pvs` has done much.
const FIRST_TURN: u64 = 100_000;
