//! The kinds of problem, which the language and the strategies both speak of.

/// What a problem asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Moves from a start to a goal.
    #[default]
    Path,
    /// A tree of subproblems, all of whose leaves are terminal.
    Reduction,
    /// The state with the best objective.
    Optimisation,
    /// The value of a position, and the best line of play.
    Game,
    /// A state that meets the constraints.
    Satisfaction,
    /// A move for each state, where chance picks what a move leads to.
    Policy,
}

/// Which way an objective is to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Minimize,
    Maximize,
}

impl Direction {
    /// The factor that turns an objective into a loss, of which less is better, and back.
    pub(crate) fn sign(self) -> f64 {
        if self == Self::Minimize { 1.0 } else { -1.0 }
    }

    /// Whether `a` is strictly better than `b`.
    pub fn prefers(self, a: f64, b: f64) -> bool {
        match self {
            Self::Minimize => a < b,
            Self::Maximize => a > b,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Path => "a path problem",
            Self::Reduction => "a reduction",
            Self::Optimisation => "an optimisation",
            Self::Game => "a game",
            Self::Satisfaction => "a constraint problem",
            Self::Policy => "a problem with chance",
        })
    }
}
