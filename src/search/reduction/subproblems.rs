//! The AND/OR graph as strategies see it: numbered subproblems, their rules, and the tree that chosen rules make.

use std::ops::Range;

use crate::limits::Halt;
use crate::search::hypergraph::{Rule, Rules};
use crate::search::store::{StateId, StateRegistry};
use crate::search::{
    Application, Choice, Cost, Event, Mark, Move, Problem, Reduction, Reductions, Run, Tree, TreeNode, Word,
};

/// The start, which is numbered first.
pub const ROOT: StateId = StateId(0);

/// Every subproblem met so far.
pub struct Subproblems {
    pub table: StateRegistry,
    listed: Reductions,
}

/// Keeps every rule.
pub fn all(_: Choice, _: Cost, _: &[StateId]) -> bool {
    true
}

impl Subproblems {
    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let width = run.problem.facts().width;
        let mut table = StateRegistry::for_problem(run.problem.facts(), run.watch);
        table.intern(&run.start()?)?;
        Ok(Self { table, listed: Reductions::new(width) })
    }

    pub fn count(&self) -> usize {
        self.table.len()
    }

    pub fn is_terminal(&self, run: &mut Run, id: StateId) -> Result<bool, Halt> {
        run.problem.is_goal(self.table.get(id))
    }

    /// Appends to `rules` those rules of a subproblem that `keep` wants, and gives their positions there.
    #[inline]
    pub fn expand(
        &mut self,
        run: &mut Run,
        id: StateId,
        depth: usize,
        rules: &mut Rules,
        keep: impl FnMut(Choice, Cost, &[StateId]) -> bool,
    ) -> Result<Range<usize>, Halt> {
        run.count_expansion()?;
        let first = rules.list.len();
        run.stats.generated += self.list(run.problem, id, rules, keep)?;
        run.stats.stored = run.stats.stored.max(self.count() as u64);
        run.emit(|problem| {
            let head = self.table.get(id);
            let state = problem.describe(self.table.get(id))?;
            let describe = |(choice, rule): (usize, Reduction)| {
                let parts = rule.states().map(|part| problem.describe(part)).collect::<Result<_, _>>()?;
                Ok((problem.describe_move(head, Choice(choice))?, rule.cost, parts))
            };
            let rules = self.listed.iter().enumerate().map(describe).collect::<Result<_, Halt>>()?;
            Ok(Event::Reduce { depth, state, rules })
        })?;
        Ok(first..rules.list.len())
    }

    /// As [`expand`](Self::expand), but neither counted nor traced. Gives the number of parts.
    pub fn list(
        &mut self,
        problem: &mut dyn Problem,
        head: StateId,
        rules: &mut Rules,
        mut keep: impl FnMut(Choice, Cost, &[StateId]) -> bool,
    ) -> Result<u64, Halt> {
        self.listed.clear();
        self.listed.append_from(problem, self.table.get(head))?;
        let mut parts = 0;
        let width = self.table.get(head).len();
        for (choice, Reduction { cost, parts: mut words, .. }) in (0..).map(Choice).zip(self.listed.iter()) {
            let first = rules.parts.len();
            while let Some(part) = words.split_off(..width) {
                rules.parts.push(self.table.intern(part)?.id);
                parts += 1;
            }
            if keep(choice, cost, &rules.parts[first..]) {
                rules.close(head, choice, cost, first);
            } else {
                rules.parts.truncate(first);
            }
        }
        Ok(parts)
    }

    /// The tree in which each subproblem is reduced by its `chosen` rule; a terminal has none.
    pub fn tree(&mut self, run: &mut Run, chosen: impl Fn(StateId) -> Option<Choice>) -> Result<Tree, Halt> {
        enum Task {
            Enter(StateId),
            Leave(Rule),
        }
        let mut tasks = vec![Task::Enter(ROOT)];
        let mut tree = BottomUp::default();
        let mut used = Rules::default();
        let mut places = vec![None; self.count()];
        while let Some(task) = tasks.pop() {
            run.watch.poll()?;
            match task {
                Task::Enter(id) if places[id.index()].is_some() => {}
                Task::Enter(id) => match chosen(id) {
                    None => places[id.index()] = Some(tree.add(self.table.get(id), None)),
                    Some(choice) => {
                        self.list(run.problem, id, &mut used, |other, _, _| other == choice)?;
                        let rule = &used.list[used.list.len() - 1];
                        tasks.push(Task::Leave(rule.clone()));
                        tasks.extend(used.parts_of(rule).iter().copied().map(Task::Enter));
                    }
                },
                Task::Leave(rule) => {
                    let children = used.parts_of(&rule).iter().filter_map(|part| places[part.index()]).collect();
                    let reduced = Application { by: rule.choice(), cost: rule.cost, children };
                    places[rule.head.index()] = Some(tree.add(self.table.get(rule.head), Some(reduced)));
                }
            }
        }
        Ok(tree.finish())
    }

    pub fn mark(&self, run: &mut Run, id: StateId, depth: usize, mark: Mark) -> Result<(), Halt> {
        run.emit(|problem| Ok(Event::Mark { depth, state: problem.describe(self.table.get(id))?, mark }))
    }

    /// Traces a mark that names one of the subproblem's rules.
    pub fn mark_rule(
        &self,
        run: &mut Run,
        (id, choice): (StateId, Choice),
        depth: usize,
        mark: impl FnOnce(Move) -> Mark,
    ) -> Result<(), Halt> {
        if run.is_observed() {
            let rule = run.problem.describe_move(self.table.get(id), choice)?;
            self.mark(run, id, depth, mark(rule))?;
        }
        Ok(())
    }
}

/// A tree that is built from its leaves, the last child first, so that it comes out in reading order.
#[derive(Default)]
pub struct BottomUp(Vec<TreeNode>);

impl BottomUp {
    /// Gives the number by which a parent names the node as its child.
    pub fn add(&mut self, state: &[Word], reduced: Option<Application>) -> usize {
        self.0.push(TreeNode { state: state.into(), reduced });
        self.0.len() - 1
    }

    pub fn finish(self) -> Tree {
        let last = self.0.len() - 1;
        let mut nodes = self.0;
        nodes.reverse();
        let children = nodes.iter_mut().flat_map(|node| &mut node.reduced).flat_map(|rule| &mut rule.children);
        children.for_each(|child| *child = last - *child);
        Tree { nodes }
    }
}
