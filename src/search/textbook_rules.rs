//! The rules in which textbooks differ.

/// Which successors are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Repeats {
    /// None
    None,
    /// The parent
    Parent,
    /// Any ancestor
    Path,
    /// Any state already expanded
    Expanded,
    /// Any state already seen
    All,
}

/// Which of equal states is taken first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Ties {
    /// The one generated first
    First,
    /// The one generated last
    Last,
    /// The first by name
    Name,
}

/// What a cheaper path does to a state that has been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Cheaper {
    /// It replaces the dearer one, and a state that was expanded is expanded again
    Reopen,
    /// It replaces the dearer one only on the frontier
    Replace,
    /// Nothing
    Ignore,
}

/// When a state is tested for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum GoalTest {
    /// When it is generated
    Generated,
    /// When it is taken from the frontier
    Expanded,
}

/// What a depth-limited search does with a state at its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum AtDepth {
    /// It only tests the state
    Stop,
    /// It expands the state, and tests the successors
    Expand,
}

/// When alpha-beta cuts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Cut {
    /// When α ≥ β
    Equal,
    /// When α > β
    Strict,
}
