//! The searches that a portfolio may run. Each is set up only when its first turn comes.

use std::cell::OnceCell;

use super::beam::Beam;
use super::bidirectional::Bidirectional;
use super::depth_first::depth_first;
use super::engine::{Engine, Shared};
use super::greedy::Greedy;
use super::lazy_astar::{Extra, LazyAstar};
use super::schedule::{BoundHistory, turn};
use super::weighted::Weighted;
use crate::effort::{MILLISECOND, Work};
use crate::limits::Halt;
use crate::search::Cost;
use crate::task::Task;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The search that `auto` began with. It is no engine: it calls the portfolio, which gives the others their turns.
    Plain,
    Astar(Extra),
    DepthFirst,
    Bidirectional,
    Greedy {
        uses_file: bool,
    },
    Weighted(Extra),
    Beam,
}

impl Method {
    /// Those that prove a plan the cheapest from derived knowledge alone.
    pub const PROVERS: [Self; 4] =
        [Self::Astar(Extra::Nothing), Self::DepthFirst, Self::Bidirectional, Self::Astar(Extra::LandmarkCut)];

    /// Whether it is there to prove a plan the cheapest, rather than to find a good one.
    pub fn proves(self) -> bool {
        !matches!(self, Self::Greedy { .. } | Self::Weighted(_) | Self::Beam)
    }

    /// Roughly the work of setting it up.
    fn set_up_work(self, task: &Task) -> Work {
        match self {
            Self::DepthFirst => 2 * MILLISECOND + 100 * task.size() as Work,
            Self::Astar(Extra::LandmarkCut) | Self::Greedy { .. } => MILLISECOND / 2 + 300 * task.ground_size() as Work,
            _ => MILLISECOND / 2 + 300 * task.size() as Work,
        }
    }

    /// Whether it makes the tables grow. The work of that is in the history of each such search.
    pub fn grows_tables(self) -> bool {
        matches!(self, Self::Astar(_) | Self::DepthFirst)
    }
}

pub struct Component {
    pub method: Method,
    pub engine: Option<Box<dyn Engine>>,
    pub history: BoundHistory,
    /// The work of setting it up, as it was expected and as it has been.
    forecast: OnceCell<Work>,
    set_up_work: Work,
    /// Its work, without that of setting it up and of growing the tables.
    pub searched: Work,
    /// Its work when it last found a better plan.
    pub last_success: Work,
}

impl Component {
    pub fn new(method: Method) -> Self {
        Self {
            method,
            engine: None,
            history: BoundHistory::default(),
            forecast: OnceCell::new(),
            set_up_work: 0,
            searched: 0,
            last_success: 0,
        }
    }

    /// Its work, or before its first turn what setting it up is likely to take. An easy task never pays for that.
    pub fn charge(&self, shared: &Shared) -> Work {
        match self.method {
            _ if self.engine.is_some() => self.searched + self.set_up_work / 4,
            Method::Plain | Method::Astar(Extra::Nothing | Extra::FileHeuristic) => self.history.work,
            _ => *self.forecast.get_or_init(|| self.method.set_up_work(shared.knowledge.task())),
        }
    }

    /// Gives it a turn, and says whether it applies to the task.
    pub fn advance(&mut self, work: Work, shared: &mut Shared) -> Result<bool, Halt> {
        let began = shared.effort.spent();
        let to_beat = shared.best_cost();
        if self.engine.is_none() {
            self.engine = self.set_up(shared)?;
        }
        let Some(engine) = &mut self.engine else { return Ok(false) };
        // Setting it up says nothing of how its bound rises, so it gets a fair part of that work before it is judged.
        let mut set_up = shared.effort.spent() - began;
        self.set_up_work += set_up;
        set_up = set_up.saturating_sub(4 * MILLISECOND);
        let result = loop {
            let began = shared.effort.spent() - shared.table_work;
            let result =
                engine.advance(shared.effort.spent() + if set_up > 0 { turn(self.searched) } else { work }, shared);
            let spent = shared.effort.spent() - shared.table_work - began;
            self.searched += spent;
            self.history
                .record(self.searched + if self.method.grows_tables() { shared.table_work } else { 0 }, engine.bound());
            set_up = set_up.saturating_sub(4 * spent);
            if result.is_err()
                || set_up == 0
                || spent == 0
                || !self.method.proves()
                || !shared.would_improve(engine.bound())
            {
                break result;
            }
        };
        if shared.best_cost() < to_beat {
            self.last_success = self.history.work;
        }
        result.map(|()| true)
    }

    fn set_up(&self, shared: &mut Shared) -> Result<Option<Box<dyn Engine>>, Halt> {
        Ok(Some(match self.method {
            Method::Plain => unreachable!("the plain search runs by itself"),
            Method::Astar(Extra::LandmarkCut) if is_numeric(shared.knowledge.task()) => return Ok(None),
            Method::Astar(extra) => Box::new(LazyAstar::new(extra, shared)?),
            Method::Weighted(extra) => Box::new(Weighted::new(extra, shared)?),
            Method::Beam if shared.knowledge.task().operators.is_empty() => return Ok(None),
            Method::Beam => Box::new(Beam::new(shared)?),
            Method::Greedy { uses_file } => Box::new(Greedy::new(uses_file, shared)?),
            Method::DepthFirst => return depth_first(shared),
            Method::Bidirectional => {
                let Some(move_cost) = shared.knowledge.move_cost() else { return Ok(None) };
                let allowance = 20 * MILLISECOND + 5000 * shared.knowledge.task().size() as Work;
                let Ok(reversal) = shared.knowledge.reversal(allowance, &mut shared.effort)? else { return Ok(None) };
                Box::new(Bidirectional::new(&reversal, move_cost, shared)?)
            }
        }))
    }

    pub fn bound(&self) -> Cost {
        self.engine.as_ref().map_or(self.history.bound(), |engine| engine.bound())
    }

    pub fn stored(&self) -> usize {
        self.engine.as_ref().map_or(0, |engine| engine.stored())
    }
}

/// Whether most of a large task is arithmetic, for which its relaxation would need an action for each value.
fn is_numeric(task: &Task) -> bool {
    task.ground_size() > (50 * task.size()).max(200_000)
}
