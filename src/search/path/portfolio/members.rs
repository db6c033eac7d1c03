//! The searches that a portfolio may run. Each is set up only when its first turn comes.

use super::bidirectional::Bidirectional;
use super::engine::{Engine, Shared};
use super::greedy::Greedy;
use super::lazy_astar::{Extra, LazyAstar};
use super::schedule::Course;
use super::weighted::Weighted;
use crate::effort::{MILLISECOND, Work};
use crate::limits::Halt;
use crate::search::Cost;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The search that `auto` began with. It is no engine: it calls the portfolio, which gives the others their turns.
    Plain,
    Astar(Extra),
    Bidirectional,
    Greedy {
        uses_file: bool,
    },
    Weighted(Extra),
}

impl Method {
    /// Whether it is there to prove a plan the cheapest, rather than to find a good one.
    pub fn proves(self) -> bool {
        !matches!(self, Self::Greedy { .. } | Self::Weighted(_))
    }
}

pub struct Member {
    pub method: Method,
    pub engine: Option<Box<dyn Engine>>,
    pub course: Course,
}

impl Member {
    pub fn new(method: Method) -> Self {
        Self { method, engine: None, course: Course::default() }
    }

    /// Its work, or before its first turn what setting it up is likely to take. An easy task never pays for that.
    pub fn charge(&self, shared: &Shared) -> Work {
        let task = shared.knowledge.task();
        match self.method {
            _ if self.engine.is_some() => self.course.work,
            Method::Plain | Method::Astar(Extra::Nothing | Extra::FileHeuristic) => self.course.work,
            Method::Bidirectional => MILLISECOND / 2 + 1000 * task.size() as Work,
            Method::Astar(Extra::LandmarkCut) | Method::Greedy { .. } | Method::Weighted(_) => {
                MILLISECOND / 2 + 300 * task.size() as Work
            }
        }
    }

    /// Gives it a turn, and says whether it applies to the task.
    pub fn advance(&mut self, work: Work, shared: &mut Shared) -> Result<bool, Halt> {
        let began = shared.effort.spent();
        if self.engine.is_none() {
            self.engine = self.set_up(shared)?;
        }
        let Some(engine) = &mut self.engine else { return Ok(false) };
        let result = engine.advance(shared.effort.spent() + work, shared);
        self.course.record(self.course.work + shared.effort.spent() - began, engine.bound());
        result.map(|()| true)
    }

    fn set_up(&self, shared: &mut Shared) -> Result<Option<Box<dyn Engine>>, Halt> {
        Ok(Some(match self.method {
            Method::Plain => unreachable!("the plain search runs by itself"),
            Method::Astar(extra) => Box::new(LazyAstar::new(extra, shared)?),
            Method::Weighted(extra) => Box::new(Weighted::new(extra, shared)?),
            Method::Greedy { uses_file } => Box::new(Greedy::new(uses_file, shared)?),
            Method::Bidirectional => {
                let Some(move_cost) = Bidirectional::move_cost(shared) else { return Ok(None) };
                let allowance = 20 * MILLISECOND + 4 * self.charge(shared);
                let Ok(reversal) = shared.knowledge.reversal(allowance, &mut shared.effort)? else { return Ok(None) };
                Box::new(Bidirectional::new(&reversal, move_cost, shared)?)
            }
        }))
    }

    pub fn bound(&self) -> Cost {
        self.engine.as_ref().map_or(self.course.bound(), |engine| engine.bound())
    }

    pub fn stored(&self) -> usize {
        self.engine.as_ref().map_or(0, |engine| engine.stored())
    }
}
