//! What a search tells its observer. Traces and pictures are made of these events alone.

use super::{Cost, Described, LocalStep, Move, Player};
use crate::value::Value;

/// Receives the events of a search.
///
/// ```
/// use spacec::search::{Event, solve};
/// use spacec::{Model, Options, Watch};
///
/// let model: Model = "start a; goal c; a -> b; b -> c".parse()?;
/// let watch = Watch::unlimited();
/// let mut events = Vec::new();
/// solve(&mut *model.problem(None, &watch)?, &Options::using("bfs"), &watch, Some(&mut events))?;
/// assert_eq!(events.iter().filter(|event| matches!(event, Event::Step(_))).count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Observer {
    fn observe(&mut self, event: Event);

    /// Once this is false no more events are made, and the search goes on unobserved.
    fn wants_more(&self) -> bool {
        true
    }

    /// How many nodes of the frontier the next [`Step`] is to list. Describing them is most of the cost of a trace.
    fn frontier_length(&self) -> usize {
        Nodes::MOST_SHOWN
    }

    /// While this is true, a local search of a small problem sends each [`Event::Local`].
    fn wants_details(&self) -> bool {
        false
    }
}

impl Observer for Vec<Event> {
    fn observe(&mut self, event: Event) {
        self.push(event);
    }
}

/// Something that a search did.
#[derive(Clone, Debug)]
pub enum Event {
    /// A round of a deepening or widening search begins, under this `depth`, `bound` or `width`.
    Round { limit: &'static str, value: Cost },
    /// A state leaves the frontier.
    Step(Box<Step>),
    /// A reduction strategy lists the rules of a subproblem, each with its cost and parts.
    /// Calls of `andor` nest by `depth`.
    Reduce { depth: usize, state: Described, rules: Vec<(Move, Cost, Vec<Described>)> },
    /// The heuristic estimates the cost of a subproblem that has just been met. This is no step of its own.
    Estimate { state: Described, cost: Cost },
    /// `andor` tries one of the rules of the subproblem at `depth`.
    Try { depth: usize, rule: Move, parts: Vec<Described> },
    /// A subproblem is marked.
    Mark { depth: usize, state: Described, mark: Mark },
    /// A game search enters a position. `window` is α and β, where it has them.
    Enter { depth: usize, state: Described, by: Move, player: Player, window: Option<(Cost, Cost)> },
    /// It enters a node whose value is the mean of its children's: a move with several outcomes, or a Min who moves at random.
    Chance { depth: usize, state: Described, by: Move },
    /// It leaves the position that it entered last, with the moves that a cut spared.
    Leave { depth: usize, value: Cost, leaf: bool, window: Option<(Cost, Cost)>, pruned: Vec<Described> },
    /// Retrograde analysis gives a position its value.
    Settle { state: Described, player: Player, value: Cost, leaf: bool },
    /// An improving search has a better answer.
    Improve { step: u64, value: Cost, state: Option<Described>, bound: Option<Cost> },
    /// A local search weighs its next move.
    Local { step: u64, detail: Box<LocalStep> },
    /// Annealing reaches a `temperature`, or evolution a `generation`, or the like.
    Stage { step: u64, name: &'static str, level: f64, current: Cost, best: Cost },
}

/// What a search has found out about a subproblem.
#[derive(Clone, Debug)]
pub enum Mark {
    Terminal,
    Solved {
        rule: Move,
        cost: Option<Cost>,
    },
    /// Its estimated cost changed, and this rule is now the most promising.
    Revised {
        rule: Move,
        cost: Cost,
    },
    Unsolvable,
    /// It is its own ancestor, so it fails for now.
    Cycle,
    /// It fails for now: it needs an open ancestor, or more depth.
    Provisional,
    /// It lies below the depth limit.
    CutOff,
    /// An earlier call found this out.
    Remembered {
        solvable: bool,
    },
}

impl Mark {
    /// Its name in JSON, and the rule and the cost that go with it.
    pub(crate) fn fields(&self) -> (&'static str, Option<&Move>, Option<Cost>) {
        match self {
            Self::Terminal => ("terminal", None, None),
            Self::Solved { rule, cost } => ("solvable", Some(rule), *cost),
            Self::Revised { rule, cost } => ("revised", Some(rule), Some(*cost)),
            Self::Remembered { solvable: true } => ("solvable", None, None),
            Self::Unsolvable | Self::Remembered { solvable: false } => ("unsolvable", None, None),
            Self::Cycle => ("cycle", None, None),
            Self::Provisional => ("provisional", None, None),
            Self::CutOff => ("cut-off", None, None),
        }
    }
}

/// What became of a node that was taken from the frontier.
#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub node: Node,
    /// The successors that joined the frontier, in the order of the rules.
    pub successors: Vec<Node>,
    /// The successors that were dropped as repeats.
    pub dropped: Vec<Node>,
    /// The list L1, where a strategy sorts the successors.
    pub sorted: Option<Vec<Node>>,
    /// The open list as the step leaves it, with the next state first.
    pub frontier: Nodes,
    /// Which open list that is, in a strategy that has several.
    pub list: List,
    /// Whether the state joins a closed set.
    pub closes: bool,
    /// The cost of the best solution so far, in a strategy that prunes by it.
    pub bound: Option<Cost>,
    /// In backtracking, what the first of the unassigned variables may still be.
    pub domains: Vec<Domain>,
}

/// The values that a variable may still take.
#[derive(Clone, Debug)]
pub struct Domain {
    pub variable: String,
    /// The least of them, in ascending order.
    pub values: Vec<Value>,
    /// How many come after those.
    pub omitted: usize,
}

/// One of the open lists of a search. The nodes of the others wait meanwhile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum List {
    #[default]
    Main,
    /// That of the search from the goals.
    Backward,
    /// That of a best-first search below one node. What is left of it then joins the main list.
    Local,
}

/// What a [`Step`] did with its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Expand,
    Goal,
    Prune,
}

/// A node of the search tree, with the measures that the strategy uses.
#[derive(Clone, Debug)]
pub struct Node {
    /// Tells apart the nodes of one round; a node keeps it from when it is generated until it is taken.
    pub id: u64,
    pub state: Described,
    /// In a list of successors, the move and its cost k.
    pub by: Option<(Move, Cost)>,
    /// The cost of the path to it.
    pub g: Option<Cost>,
    /// The heuristic's estimate of the rest.
    pub h: Option<Cost>,
    /// What the strategy makes of the two; mostly their sum.
    pub f: Option<Cost>,
}

/// The head of a list that may be long.
#[derive(Clone, Debug, Default)]
pub struct Nodes {
    pub first: Vec<Node>,
    /// How many come after `first`.
    pub omitted: usize,
}

impl Nodes {
    /// The most that a strategy puts in `first`.
    pub const MOST_SHOWN: usize = 30;
}
