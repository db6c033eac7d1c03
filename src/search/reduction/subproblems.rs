//! The AND/OR graph as strategies see it: numbered subproblems, their rules, and the tree that chosen rules make.

use std::ops::Range;

use crate::limits::Halt;
use crate::search::store::{StateId, StateTable};
use crate::search::{Application, Choice, Cost, Event, Mark, Move, Problem, Reductions, Run, Tree, TreeNode, Word};

/// The start, which is numbered first.
pub const ROOT: StateId = StateId(0);

/// Every subproblem met so far.
pub struct Subproblems {
    pub table: StateTable,
    listed: Reductions,
}

/// A stack of rule applications.
#[derive(Default)]
pub struct Rules {
    pub list: Vec<Rule>,
    pub parts: Vec<StateId>,
}

#[derive(Clone)]
pub struct Rule {
    pub head: StateId,
    choice: u32,
    pub cost: Cost,
    /// Positions in [`Rules::parts`].
    pub parts: Range<usize>,
}

impl Subproblems {
    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let width = run.problem.facts().width;
        let mut table = StateTable::for_problem(run.problem.facts(), run.watch);
        table.intern(&run.start()?)?;
        Ok(Self { table, listed: Reductions::new(width) })
    }

    pub fn count(&self) -> usize {
        self.table.len()
    }

    pub fn is_terminal(&self, run: &mut Run, id: StateId) -> Result<bool, Halt> {
        run.problem.is_goal(self.table.get(id))
    }

    /// Appends the rules of a subproblem to `rules`, and gives their positions there.
    pub fn expand(
        &mut self,
        run: &mut Run,
        id: StateId,
        depth: usize,
        rules: &mut Rules,
    ) -> Result<Range<usize>, Halt> {
        run.count_expansion()?;
        let (first_rule, first_part) = (rules.list.len(), rules.parts.len());
        self.list(run.problem, id, rules)?;
        run.stats.generated += (rules.parts.len() - first_part) as u64;
        run.stats.stored = run.stats.stored.max(self.count() as u64);
        run.emit(|problem| {
            let state = problem.describe(self.table.get(id))?;
            let describe = |rule: &Rule| {
                let parts = rules.parts_of(rule).iter().map(|&part| problem.describe(self.table.get(part)));
                let parts = parts.collect::<Result<_, _>>()?;
                Ok((problem.describe_move(self.table.get(id), rule.choice())?, rule.cost, parts))
            };
            let rules = rules.list[first_rule..].iter().map(describe).collect::<Result<_, Halt>>()?;
            Ok(Event::Reduce { depth, state, rules })
        })?;
        Ok(first_rule..rules.list.len())
    }

    /// As [`expand`](Self::expand), but neither counted nor traced.
    pub fn list(&mut self, problem: &mut dyn Problem, head: StateId, rules: &mut Rules) -> Result<(), Halt> {
        self.listed.clear();
        problem.reductions(self.table.get(head), &mut self.listed)?;
        for (choice, reduction) in (0..).zip(self.listed.iter()) {
            let first = rules.parts.len();
            for part in reduction.states() {
                rules.parts.push(self.table.intern(part)?.id);
            }
            rules.list.push(Rule { head, choice, cost: reduction.cost, parts: first..rules.parts.len() });
        }
        Ok(())
    }

    /// The tree in which each subproblem is reduced by its `chosen` rule; a terminal has none.
    pub fn tree(&mut self, run: &mut Run, chosen: impl Fn(StateId) -> Option<Choice>) -> Result<Tree, Halt> {
        enum Task {
            Enter(StateId),
            Leave(Rule),
        }
        let (mut tasks, mut tree) = (vec![Task::Enter(ROOT)], BottomUp::default());
        let (mut listed, mut used) = (Rules::default(), Rules::default());
        let mut places = vec![None; self.count()];
        while let Some(task) = tasks.pop() {
            run.watch.poll()?;
            match task {
                Task::Enter(id) if places[id.index()].is_some() => {}
                Task::Enter(id) => match chosen(id) {
                    None => places[id.index()] = Some(tree.add(self.table.get(id), None)),
                    Some(choice) => {
                        listed.truncate(0);
                        self.list(run.problem, id, &mut listed)?;
                        let rule = used.copy(&listed, &listed.list[choice.0]);
                        tasks.push(Task::Leave(rule.clone()));
                        tasks.extend(used.parts_of(&rule).iter().copied().map(Task::Enter));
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

impl Rule {
    pub fn choice(&self) -> Choice {
        Choice(self.choice as usize)
    }
}

impl Rules {
    #[inline]
    pub fn parts_of(&self, rule: &Rule) -> &[StateId] {
        &self.parts[rule.parts.clone()]
    }

    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
        self.parts.truncate(self.list.last().map_or(0, |rule| rule.parts.end));
    }

    /// Appends a rule of another stack.
    pub fn copy(&mut self, other: &Self, rule: &Rule) -> Rule {
        let first = self.parts.len();
        self.parts.extend_from_slice(other.parts_of(rule));
        let copy = Rule { parts: first..self.parts.len(), ..*rule };
        self.list.push(copy.clone());
        copy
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
        let (last, mut nodes) = (self.0.len() - 1, self.0);
        nodes.reverse();
        let children = nodes.iter_mut().flat_map(|node| &mut node.reduced).flat_map(|rule| &mut rule.children);
        children.for_each(|child| *child = last - *child);
        Tree { nodes }
    }
}
