//! A typed problem's rules, for the searches that derive from them.

use std::cell::Cell;
use std::sync::Arc;

use super::Typed;
use crate::diagnostic::Diagnostic;
use crate::effort::Effort;
use crate::engine::runtime::{Block, Context, Stop};
use crate::ir::{ConstantId, TypedSpace};
use crate::kind::Kind;
use crate::limits::Limit;
use crate::lower::arguments::{self, Listing};
use crate::lower::{Entry, Signal};
use crate::model::evaluator::Evaluator;
use crate::search::Word;
use crate::search::derived::Rules;
use crate::task::{States, Task};
use crate::translate::{Source, translate};
use crate::value::Value;

pub struct TypedRules {
    pub space: Arc<TypedSpace>,
    pub heuristic: Option<usize>,
    pub evaluator: Evaluator,
}

impl Rules for TypedRules {
    fn task(&self, start: &[Word], states: States, effort: &mut Effort) -> Result<Result<Task, Diagnostic>, Limit> {
        let types = &self.evaluator.setting.types;
        translate(
            &Source { space: &self.space, types, start, states, constant: &|id| constant(&self.evaluator, id) },
            effort,
        )
    }

    /// The instructions that the interpreter runs for it, of which native code runs about four in a unit of work.
    fn expansion_work(&self, state: &[Word]) -> usize {
        const MOST_COUNTED: u64 = 1 << 20;
        let mut problem = Typed::new(&self.space, Kind::Path, self.heuristic, self.evaluator.clone());
        let Ok(address) = problem.address_of(state) else { return 0 };
        let counted = Cell::new(0);
        let entry = if self.heuristic.is_some() { Entry::EstimatedSuccessors } else { Entry::Successors };
        // An error is left for the search to meet, and what was counted until then will do.
        let _ = problem.with_entry(entry, |context, compiled| {
            let attempt = |context: &mut Context, first, last| {
                let mut fuel = MOST_COUNTED;
                let all = arguments::all(address, Listing { first, last, measure: 0 }.into());
                // SAFETY: the entry is compiled for this problem, and the state has been checked to be one of its own.
                let end = unsafe { context.interpret(&compiled.procedure, all, &mut fuel) };
                counted.set(MOST_COUNTED - fuel);
                end.map(|end| (end != Signal::NeedsRoom as Word).then_some(end))
            };
            // SAFETY: an entry that lists moves writes every word up to the end that it returns, within its room.
            unsafe { context.append(&mut Vec::new(), compiled.room, attempt) }
        });
        counted.get() as usize / 4
    }
}

/// None for one that is so large that no rule which reads it could be followed within its budget.
pub fn constant(evaluator: &Evaluator, id: ConstantId) -> Result<Option<Value>, Limit> {
    const MOST_ITEMS: usize = 1 << 16;
    let setting = &evaluator.setting;
    let ty = &setting.types.program[id].ty;
    let word = setting.words[id.0];
    // SAFETY: the word is the boxed value of the constant, which for a collection is a block.
    if ty.item().is_some() && unsafe { Block(word).len() } > MOST_ITEMS {
        return Ok(None);
    }
    // SAFETY: as above; the setting keeps the value alive.
    match unsafe { setting.context(&evaluator.watch).decode(word, ty) } {
        Err(Stop::Limit(limit)) => Err(limit),
        decoded => Ok(decoded.ok()),
    }
}
