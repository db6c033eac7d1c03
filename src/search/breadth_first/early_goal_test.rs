//! Tests states for a goal as they are generated. That finds the same path without expanding the last layer, which in a
//! search that grows fast is most of the work.

use serde::{Deserialize, Serialize};

use crate::limits::Halt;
use crate::search::path::replay::fickle;
use crate::search::{SuccessorGenerator, Successors, Word};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum EarlyGoalTest {
    Never,
    Always,
    /// From the first large layer, for as long as the layers grow. After that, testing every repeat costs more than it saves.
    WhileGrowing,
}

impl EarlyGoalTest {
    pub fn may_begin(self, stored: usize) -> bool {
        const LARGE: usize = 1 << 12;
        self == Self::Always || self == Self::WhileGrowing && stored >= LARGE
    }

    /// What holds from a layer on, given its size and that of the one before.
    pub fn for_layer(self, before: usize, states: usize) -> Self {
        if self == Self::WhileGrowing && states < before + before / 4 { Self::Never } else { self }
    }
}

/// The first of a state's successors that is a goal.
pub fn goal_after(generator: &mut SuccessorGenerator, state: &[Word]) -> Result<Vec<Word>, Halt> {
    let mut moves = Successors::new(state.len());
    generator.append(state, None, &mut moves)?;
    for successor in moves.iter() {
        if generator.problem.is_goal(successor.state)? {
            return Ok(successor.state.to_vec());
        }
    }
    Err(fickle())
}
