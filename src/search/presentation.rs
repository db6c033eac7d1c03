//! Turns the solutions of a run into what people see: described states, named moves, and the answer of `yields`.

use super::*;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::value::Value;

const UNSHOWN_SOLUTION: &str = "a solution was found, but the limit came while its states were being shown";

/// Moves the run's solutions to the outcome. If a limit leaves the first or its answer unshown, that is the status.
pub fn present(run: &mut Run, outcome: &mut Outcome) -> Result<(), Diagnostic> {
    let mut solutions = std::mem::take(&mut run.solutions).into_iter();
    let Some(first) = solutions.next() else {
        if run.is_recovering_path {
            outcome.unshown = Some(Unshown::Solution);
            outcome.notes.push(UNSHOWN_SOLUTION.into());
        }
        return Ok(());
    };
    let mut unshown = Some(Unshown::Solution);
    let result = run.watch.with_grace(|| {
        outcome.solutions.push(describe(run, &first)?);
        unshown = Some(Unshown::Answer);
        outcome.answer = answer(run, first)?;
        unshown = None;
        solutions.try_for_each(|solution| describe(run, &solution).map(|shown| outcome.solutions.push(shown)))
    });
    match result {
        Ok(()) => return Ok(()),
        Err(Halt::Error(error)) => return Err(error),
        Err(Halt::Limit(limit)) => outcome.stopped = Some(limit),
    }
    outcome.unshown = unshown;
    let note = match unshown {
        Some(Unshown::Solution) => {
            outcome.optimal = Optimal::Unknown;
            UNSHOWN_SOLUTION
        }
        Some(Unshown::Answer) => "the limit came before `yields` had built the answer",
        None => "the limit came before all the solutions were shown",
    };
    outcome.notes.push(note.into());
    if unshown.is_some() {
        outcome.status = Status::Limit;
    }
    Ok(())
}

fn answer(run: &mut Run, solution: Solution) -> Result<Option<Value>, Halt> {
    match solution {
        _ if !run.problem.may_have_answer() => Ok(None),
        Solution::Best { path: Some(path), .. } if run.problem.is_goal(path.end())? => {
            answer(run, Solution::Path(path))
        }
        Solution::Path(path) => {
            // Each node of the tree has a list of one child, which takes the smallest allocation that there is.
            reserve::<(TreeNode, [usize; 4])>(run.watch, path.steps.len())?;
            run.problem.answer(&path.into())
        }
        Solution::Tree(tree) => run.problem.answer(&tree),
        Solution::Best { .. } | Solution::Play { .. } | Solution::Assignment(_) | Solution::Policy(_) => Ok(None),
    }
}

/// A solution is shown in the form of its kind of problem, whichever family of strategies found it.
fn describe(run: &mut Run, solution: &Solution) -> Result<Solution<Described, Move>, Halt> {
    let is_reduction = run.problem.facts().kind == Kind::Reduction;
    Ok(match solution {
        Solution::Best { state, value, path } => {
            let path = path.as_ref().map(|path| describe_path(run, path)).transpose()?;
            Solution::Best { state: run.problem.describe(state)?, value: *value, path }
        }
        Solution::Play { value, line } => Solution::Play { value: *value, line: describe_path(run, line)? },
        Solution::Assignment(state) => Solution::Assignment(run.problem.describe(state)?),
        Solution::Policy(policy) => Solution::Policy(describe_policy(run, policy)?),
        Solution::Path(path) if is_reduction => Solution::Tree(describe_path(run, path)?.into()),
        Solution::Path(path) => Solution::Path(describe_path(run, path)?),
        Solution::Tree(tree) if is_reduction => Solution::Tree(describe_tree(run, tree)?),
        Solution::Tree(tree) => {
            reserve::<PathStep<Described, Move>>(run.watch, tree.nodes.len())?;
            Solution::Path(describe_tree(run, tree)?.into_path().expect("a solution of a path problem has no branches"))
        }
    })
}

fn describe_path(run: &mut Run, path: &Path) -> Result<Path<Described, Move>, Halt> {
    reserve::<PathStep<Described, Move>>(run.watch, path.steps.len())?;
    let mut shown = Path { start: run.problem.describe(&path.start)?, steps: Vec::with_capacity(path.steps.len()) };
    for (from, step) in path.states().zip(&path.steps) {
        run.watch.poll()?;
        let by = run.problem.describe_move(from, step.by)?;
        shown.steps.push(PathStep { by, cost: step.cost, state: run.problem.describe(&step.state)? });
    }
    Ok(shown)
}

fn describe_tree(run: &mut Run, tree: &Tree) -> Result<Tree<Described, Move>, Halt> {
    reserve::<TreeNode<Described, Move>>(run.watch, tree.nodes.len())?;
    let mut nodes = Vec::with_capacity(tree.nodes.len());
    for TreeNode { state, reduced } in &tree.nodes {
        let reduced = describe_rule(run, state, reduced.as_ref())?;
        nodes.push(TreeNode { state: run.problem.describe(state)?, reduced });
    }
    Ok(Tree { nodes })
}

fn describe_policy(run: &mut Run, policy: &Policy) -> Result<Policy<Described, Move>, Halt> {
    reserve::<PolicyNode<Described, Move>>(run.watch, policy.nodes.len())?;
    let node = |PolicyNode { state, expected, decision, chances }: &PolicyNode| {
        let decision = describe_rule(run, state, decision.as_ref())?;
        Ok(PolicyNode { state: run.problem.describe(state)?, expected: *expected, decision, chances: chances.clone() })
    };
    Ok(Policy { nodes: policy.nodes.iter().map(node).collect::<Result<_, Halt>>()? })
}

fn describe_rule(run: &mut Run, state: &[Word], rule: Option<&Application>) -> Result<Option<Application<Move>>, Halt> {
    run.watch.poll()?;
    let Some(Application { by, cost, children }) = rule else { return Ok(None) };
    Ok(Some(Application { by: run.problem.describe_move(state, *by)?, cost: *cost, children: children.clone() }))
}

fn reserve<T>(watch: &Watch, count: usize) -> Result<(), Halt> {
    Ok(watch.reserve(count.saturating_mul(size_of::<T>()))?)
}
