//! Hands a bounded depth-first search to compiled code.

use super::Typed;
use crate::engine::runtime::{DfsRecord, Stop};
use crate::limits::{DEEPEST_DIVE, Halt};
use crate::lower::arguments::DfsNode;
use crate::lower::{Entry, PATH_BUCKETS, Signal, has_whole_costs, path_bucket_of};
use crate::search::{Cost, Dive, Dived, EXACT_BELOW, Word};

impl Typed {
    pub(super) fn run_dive(&mut self, estimate: Cost, dive: &mut Dive) -> Result<Dived, Halt> {
        let width = self.facts.width;
        // Compiled code reads the state's parent, and recurses as deep as the line has room.
        let room = dive.line.len() / width;
        if !(1..room).contains(&dive.depth) || room > DEEPEST_DIVE {
            return Ok(Dived::Declined);
        }
        dive.line.chunks(width).take(dive.depth + 1).try_for_each(|state| self.admit(state))?;
        let whole = has_whole_costs(&self.space, self.heuristic.map(|at| &self.space.heuristics[at].value));
        if whole && (dive.allowance.abs() >= EXACT_BELOW || estimate.abs() >= EXACT_BELOW) {
            return Ok(Dived::Declined);
        }
        let word = |cost: Cost| if whole { cost.floor() as i64 as Word } else { cost.to_bits() };
        let line = dive.line.as_mut_ptr() as Word;
        let place = |depth: usize| line + (depth * width * 8) as Word;
        let bytes = (width * 8) as Word;
        self.marks.clear();
        self.marks.resize(PATH_BUCKETS, 0);
        dive.line[..dive.depth * width].chunks(width).for_each(|ancestor| self.marks[path_bucket_of(ancestor)] += 1);
        self.context.dfs = DfsRecord {
            path_start: line,
            path_end: place(room - 1),
            path_buckets: self.marks.as_mut_ptr() as Word,
            bound: word(dive.allowance),
            next_bound: word(Cost::INFINITY),
            ..DfsRecord::default()
        };

        let state = &dive.line[dive.depth * width..][..width];
        let balance = if whole { word(estimate - dive.allowance.floor()) } else { word(0.0) };
        let [first_word, second_word] = [0, 1].map(|position| state.get(position).copied().unwrap_or(0));
        let diving = DfsNode { balance, estimate: word(estimate), first_word, second_word };
        let entry = if dive.avoids_ancestors { Entry::BoundedDfsAvoidingCycles } else { Entry::BoundedDfs };
        let dived = match self.call_at(entry, place(dive.depth), diving.into()) {
            Ok(signal) if signal == Signal::Exhausted as Word => Ok(Dived::Exhausted),
            Ok(signal) if signal == Signal::Goal as Word => {
                dive.depth = ((self.context.dfs.path_end - line) / bytes) as usize;
                Ok(Dived::Goal)
            }
            Err(Stop::Limit(limit)) => Err(limit.into()),
            // The search then comes upon the error a step at a time, and so can say where it is.
            _ => return Ok(Dived::Declined),
        };
        let DfsRecord { next_bound: least_refused, expanded, generated, .. } = self.context.dfs;
        if least_refused != word(Cost::INFINITY) {
            let least = if whole {
                dive.allowance.floor() + least_refused as i64 as Cost
            } else {
                Cost::from_bits(least_refused)
            };
            dive.least_refused = dive.least_refused.min(least);
        }
        dive.expanded += expanded;
        dive.generated += generated;
        dived
    }
}
