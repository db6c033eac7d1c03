//! Answers: over packed states as a strategy finds them, and over described ones in an outcome.

use std::ops::Add;

use super::{Choice, Cost, State};

/// A solution, in the form that suits the kind of problem.
#[derive(Clone, Debug, PartialEq)]
pub enum Solution<S = State, M = Choice> {
    Path(Path<S, M>),
    Tree(Tree<S, M>),
    /// The best state of an optimisation, with its objective.
    Best {
        state: S,
        value: Cost,
        /// The moves from the start to it, where only the states that they reach are candidates.
        path: Option<Path<S, M>>,
    },
    /// What a game is worth to Max, and the best line of play.
    Play {
        value: Cost,
        line: Path<S, M>,
    },
    /// A state that meets the constraints.
    Assignment(S),
    Policy(Policy<S, M>),
}

/// What to do in each state that chance may lead to. The start comes first.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy<S = State, M = Choice> {
    pub nodes: Vec<PolicyNode<S, M>>,
}

/// A state that a policy can reach.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicyNode<S = State, M = Choice> {
    pub state: S,
    /// The expected cost from here on.
    pub expected: Cost,
    /// The move to make, whose children are its outcomes. A goal has none.
    pub decision: Option<Application<M>>,
    /// The chance of each outcome.
    pub chances: Vec<f64>,
}

/// A start, and the moves made from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Path<S = State, M = Choice> {
    pub start: S,
    pub steps: Vec<PathStep<S, M>>,
}

/// A move, and the state that it leads to.
#[derive(Clone, Debug, PartialEq)]
pub struct PathStep<S = State, M = Choice> {
    pub by: M,
    pub cost: Cost,
    pub state: S,
}

/// The root comes first and every node before its children. Identical subtrees are listed once.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree<S = State, M = Choice> {
    pub nodes: Vec<TreeNode<S, M>>,
}

/// A subproblem in a solution tree.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeNode<S = State, M = Choice> {
    pub state: S,
    /// A terminal has none.
    pub reduced: Option<Application<M>>,
}

/// The rule that reduced a subproblem, and its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Application<M = Choice> {
    pub by: M,
    pub cost: Cost,
    /// They are positions in [`Tree::nodes`] or [`Policy::nodes`].
    pub children: Vec<usize>,
}

impl<S, M> Solution<S, M> {
    /// The cost of a path or a tree; the value of a best state or a game.
    pub(crate) fn cost(&self) -> Cost {
        match self {
            Self::Path(path) => path.cost(),
            Self::Tree(tree) => tree.cost(),
            Self::Assignment(_) => 0.0,
            Self::Policy(policy) => policy.nodes[0].expected,
            Self::Best { value, .. } | Self::Play { value, .. } => *value,
        }
    }
}

impl<S, M> Path<S, M> {
    /// The sum of the costs of the moves.
    pub fn cost(&self) -> Cost {
        self.total()
    }

    pub(crate) fn total<T: From<Cost> + Add<Output = T>>(&self) -> T {
        self.steps.iter().fold(0.0.into(), |sum, step| sum + step.cost.into())
    }

    /// The last state.
    pub fn end(&self) -> &S {
        self.steps.last().map_or(&self.start, |step| &step.state)
    }

    /// Every state on the path, the start first.
    pub fn states(&self) -> impl Iterator<Item = &S> {
        std::iter::once(&self.start).chain(self.steps.iter().map(|step| &step.state))
    }
}

impl<S, M> Tree<S, M> {
    /// A subtree that is used twice counts twice.
    pub fn cost(&self) -> Cost {
        self.totals()[0]
    }

    /// The cost of the subtree under each node.
    pub(crate) fn totals<T: From<Cost> + Add<Output = T> + Copy>(&self) -> Vec<T> {
        let mut totals = vec![T::from(0.0); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(rule) = &node.reduced {
                totals[index] = rule.children.iter().fold(rule.cost.into(), |sum, &child| sum + totals[child]);
            }
        }
        totals
    }

    /// The path that a tree of single children is.
    pub fn into_path(self) -> Option<Path<S, M>> {
        let mut nodes = self.nodes.into_iter();
        let TreeNode { state: start, mut reduced } = nodes.next()?;
        let mut steps = Vec::new();
        for node in nodes {
            let Application { by, cost, .. } = std::mem::replace(&mut reduced, node.reduced)?;
            steps.push(PathStep { by, cost, state: node.state });
        }
        Some(Path { start, steps })
    }
}

impl<S, M> From<Path<S, M>> for Tree<S, M> {
    fn from(path: Path<S, M>) -> Self {
        let mut nodes = vec![TreeNode { state: path.start, reduced: None }];
        for (index, step) in path.steps.into_iter().enumerate() {
            nodes[index].reduced = Some(Application { by: step.by, cost: step.cost, children: vec![index + 1] });
            nodes.push(TreeNode { state: step.state, reduced: None });
        }
        Self { nodes }
    }
}
