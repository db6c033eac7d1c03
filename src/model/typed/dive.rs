//! Hands a bounded depth-first search to compiled code.

use super::Typed;
use crate::engine::runtime::{Stop, Tally};
use crate::limits::Halt;
use crate::lower::arguments::Diving;
use crate::lower::{Entry, MARKS, Signal, has_whole_costs, mark_of};
use crate::search::{Cost, Dive, Dived, EXACT_BELOW, Word};

impl Typed {
    pub(super) fn run_dive(&mut self, estimate: Cost, dive: &mut Dive) -> Result<Dived, Halt> {
        let whole = has_whole_costs(&self.space, self.heuristic.map(|at| &self.space.heuristics[at].value));
        if whole && (dive.allowance.abs() >= EXACT_BELOW || estimate.abs() >= EXACT_BELOW) {
            return Ok(Dived::Declined);
        }
        let word = |cost: Cost| if whole { cost.floor() as i64 as Word } else { cost.to_bits() };
        let (width, line) = (self.facts.width, dive.line.as_mut_ptr() as Word);
        let (place, bytes) = (|depth: usize| line + (depth * width * 8) as Word, (width * 8) as Word);
        self.marks.clear();
        self.marks.resize(MARKS, 0);
        dive.line[..dive.depth * width].chunks(width).for_each(|ancestor| self.marks[mark_of(ancestor)] += 1);
        self.context.tally = Tally {
            line_start: line,
            line_end: place(dive.line.len() / width - 1),
            marks: self.marks.as_mut_ptr() as Word,
            allowance: word(dive.allowance),
            least_refused: word(Cost::INFINITY),
            ..Tally::default()
        };

        let state = &dive.line[dive.depth * width..][..width];
        let balance = if whole { word(estimate - dive.allowance.floor()) } else { word(0.0) };
        let [first_word, second_word] = [0, 1].map(|position| state.get(position).copied().unwrap_or(0));
        let diving = Diving { balance, estimate: word(estimate), first_word, second_word };
        let entry = if dive.avoids_ancestors { Entry::DiveAvoidingAncestors } else { Entry::Dive };
        let dived = match self.call_at(entry, place(dive.depth), diving.into()) {
            Ok(signal) if signal == Signal::Exhausted as Word => Ok(Dived::Exhausted),
            Ok(signal) if signal == Signal::Goal as Word => {
                dive.depth = ((self.context.tally.line_end - line) / bytes) as usize;
                Ok(Dived::Goal)
            }
            Err(Stop::Limit(limit)) => Err(limit.into()),
            // The search then comes upon the error a step at a time, and so can say where it is.
            _ => return Ok(Dived::Declined),
        };
        let Tally { least_refused, expanded, generated, .. } = self.context.tally;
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
