//! How far the work beside a plain search has come: from deriving to a portfolio that takes turns.

use super::deriving::Deriving;
use super::turns::Portfolio;
use crate::effort::Work;
use crate::limits::Halt;

pub enum Stage {
    Deriving(Box<Deriving>),
    Running(Box<Portfolio>),
    Underivable,
}

impl Stage {
    /// Goes on to the next stage, if deriving takes no more work in all than the allowance.
    pub fn derive(&mut self, allowance: Work) -> Result<(), Halt> {
        let Self::Deriving(deriving) = self else { return Ok(()) };
        let Some(derived) = deriving.finish(allowance)? else { return Ok(()) };
        let uses_file = deriving.uses_file;
        let knowledge = match derived {
            Ok(knowledge) => {
                Some(knowledge).filter(|it| uses_file || it.task().is_exact() || !it.task().operators.is_empty())
            }
            Err(obstacle) => uses_file.then(|| deriving.launch.trivial_knowledge(obstacle)).transpose()?,
        };
        if let (Self::Deriving(deriving), Some(knowledge)) = (std::mem::replace(self, Self::Underivable), knowledge) {
            *self = Self::Running(Box::new(Portfolio::new(deriving.launch.with(knowledge), uses_file)));
        }
        Ok(())
    }
}
