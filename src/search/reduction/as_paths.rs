//! A reduction as a path problem, for the path strategies.
//!
//! A state is the agenda: the list of unsolved subproblems, each with its ancestors. A move reduces the first of them
//! by a rule that brings back no ancestor, so the paths to the empty agenda are the loop-free solution trees.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::subproblems::{BottomUp, ROOT, Subproblems, all};
use crate::kind::Kind;
use crate::limits::Halt;
use crate::search::hypergraph::{Rule, Rules};
use crate::search::store::StateId;
use crate::search::*;
use crate::value::Value;

type Search = fn(&mut Run) -> Result<Conclusion, Halt>;

/// What is known, beyond the heuristic, of the cost of a subproblem.
type Bounds<'a> = &'a dyn Fn(&[Word]) -> Option<Cost>;

/// Runs a path strategy. On a reduction, the paths that it finds become trees.
pub fn as_paths(run: &mut Run, search: Search) -> Result<Conclusion, Halt> {
    if run.problem.facts().kind == Kind::Path { search(run) } else { adapt(run, search, None) }
}

/// The trees that `--solutions` asks for. Where the bounds are exact, the search goes straight to each.
pub fn cheapest_trees(run: &mut Run, bounds: Bounds) -> Result<(), Halt> {
    let strategy = run.strategy;
    let result = run.unobserved(|run| adapt(run, path::astar, Some(bounds)));
    run.strategy = strategy;
    result.map(drop)
}

fn adapt(run: &mut Run, search: Search, bounds: Option<Bounds>) -> Result<Conclusion, Halt> {
    let subproblems = Subproblems::new(run)?;
    let if_admissible = run.if_admissible();
    let mut agendas = Agendas::new(run.problem, run.heuristic.reborrow(), subproblems, bounds);
    let options = &Options { from: None, ..run.options.clone() };
    let mut inner = Run {
        observer: run.observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer),
        bound: run.bound,
        notes: std::mem::take(&mut run.notes),
        stats: run.stats.clone(),
        ..Run::new(&mut agendas, options, run.watch, run.strategy)
    };
    // The sum of the estimates is admissible if each of them is.
    let result = search(&mut inner).map(|conclusion| match conclusion {
        Conclusion::Solved(Optimal::IfAdmissible) => Conclusion::Solved(if_admissible),
        Conclusion::Unsolvable(Optimal::IfAdmissible) => Conclusion::Unsolvable(if_admissible),
        other => other,
    });
    let paths = inner.solutions;
    (run.strategy, run.bound, run.notes, run.stats) = (inner.strategy, inner.bound, inner.notes, inner.stats);
    let paths = paths.iter().filter_map(|found| if let Solution::Path(path) = found { Some(path) } else { None });
    let trees: Result<Vec<_>, _> = run.watch.with_grace(|| paths.map(|path| agendas.tree(path)).collect());
    let trees = trees?;
    if !trees.is_empty() {
        run.solutions = trees.into_iter().map(Solution::Tree).collect();
    }
    result
}

struct Agendas<'a> {
    problem: &'a mut dyn Problem,
    heuristic: Estimator<'a>,
    facts: Facts,
    bounds: Option<Bounds<'a>>,
    subproblems: Subproblems,
    /// The lists, which share their tails, each with the sum of its estimates once that has been asked for.
    cells: IndexMap<Cell, Option<Cost>, foldhash::fast::FixedState>,
    /// The ancestors of the subproblem that was reduced last, the root first, each with the agenda of it alone.
    lineage: IndexMap<StateId, List, foldhash::fast::FixedState>,
    rules: Rules,
}

/// A list: zero if empty, else one more than the position of its first cell.
type List = Word;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    subproblem: StateId,
    /// The agenda of the parent alone.
    parent: List,
    rest: List,
}

impl Problem for Agendas<'_> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some([self.prepend(ROOT, 0, 0)?].into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(state[0] == 0)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let Some(first) = self.first(state[0]) else { return Ok(()) };
        let parent = self.prepend(first.subproblem, first.parent, 0)?;
        for rule in self.moves(state[0])? {
            let mut agenda = first.rest;
            for position in rule.parts.rev() {
                agenda = self.prepend(self.rules.parts[position], parent, agenda)?;
            }
            out.push(rule.cost, &[agenda]);
        }
        Ok(())
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        let mut list = state[0];
        let mut unestimated = Vec::new();
        while let Some(cell) = self.first(list).filter(|_| self.cells[list as usize - 1].is_none()) {
            unestimated.push(cell);
            list = cell.rest;
        }
        let mut sum = self.first(list).and_then(|cell| self.cells[&cell]).unwrap_or(0.0);
        for cell in unestimated.into_iter().rev() {
            let state = self.subproblems.table.get(cell.subproblem);
            sum += self
                .bounds
                .and_then(|bounds| bounds(state))
                .map_or_else(|| self.heuristic.estimate(self.problem, state), Ok)?;
            self.cells[&cell] = Some(sum);
        }
        Ok(sum)
    }

    fn has_heuristic(&mut self) -> bool {
        !self.heuristic.is_blind() || self.bounds.is_some()
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        let cells: Vec<_> = std::iter::successors(self.first(state[0]), |cell| self.first(cell.rest)).collect();
        let describe = |cell: Cell| Ok(self.problem.describe(self.subproblems.table.get(cell.subproblem))?.value);
        Ok(Value::List(cells.into_iter().map(describe).collect::<Result<_, Halt>>()?).into())
    }

    fn describe_move(&mut self, state: &[Word], choice: Choice) -> Result<Move, Halt> {
        let rule = &self.moves(state[0])?[choice.0];
        self.problem.describe_move(self.subproblems.table.get(rule.head), rule.choice())
    }
}

impl<'a> Agendas<'a> {
    fn new(
        problem: &'a mut dyn Problem,
        heuristic: Estimator<'a>,
        subproblems: Subproblems,
        bounds: Option<Bounds<'a>>,
    ) -> Self {
        let has_whole_measures = heuristic.is_whole(problem) && bounds.is_none();
        let facts = Facts { costs: problem.facts().costs, has_whole_measures, ..Facts::new(Kind::Path, 1) };
        Self {
            problem,
            heuristic,
            facts,
            bounds,
            subproblems,
            cells: IndexMap::default(),
            lineage: IndexMap::default(),
            rules: Rules::default(),
        }
    }

    fn first(&self, list: List) -> Option<Cell> {
        self.cells.get_index((list as usize).checked_sub(1)?).map(|(&cell, _)| cell)
    }

    /// A terminal needs no solving, so it stays off the agenda.
    fn prepend(&mut self, subproblem: StateId, parent: List, rest: List) -> Result<List, Halt> {
        if self.problem.is_goal(self.subproblems.table.get(subproblem))? {
            return Ok(rest);
        }
        let entry = self.cells.entry(Cell { subproblem, parent, rest });
        let list = entry.index() as List + 1;
        entry.or_default();
        Ok(list)
    }

    /// The rules of an agenda's first subproblem that bring back no ancestor. Their parts are in `self.rules`.
    fn moves(&mut self, agenda: List) -> Result<Vec<Rule>, Halt> {
        let Some(first) = self.first(agenda) else { return Ok(Vec::new()) };
        self.rules.truncate(0);
        self.subproblems.list(self.problem, first.subproblem, &mut self.rules, all)?;
        self.move_lineage_to(first.parent);
        let is_ancestor = |part: &StateId| *part == first.subproblem || self.lineage.contains_key(part);
        Ok(self.rules.list.iter().filter(|rule| !self.rules.parts_of(rule).iter().any(is_ancestor)).cloned().collect())
    }

    /// Agendas that are expanded one after another mostly share their ancestors, and those are not visited again.
    fn move_lineage_to(&mut self, mut parent: List) {
        let mut unshared = Vec::new();
        while let Some(cell) = self.first(parent).filter(|cell| self.lineage.get(&cell.subproblem) != Some(&parent)) {
            unshared.push((cell.subproblem, parent));
            parent = cell.parent;
        }
        let last_shared = self.first(parent).and_then(|cell| self.lineage.get_index_of(&cell.subproblem));
        self.lineage.truncate(last_shared.map_or(0, |position| position + 1));
        self.lineage.extend(unshared.into_iter().rev());
    }

    /// A path lists the rules of its tree in preorder, so going backwards meets the parts of a rule before the rule.
    fn tree(&mut self, path: &Path) -> Result<Tree, Halt> {
        let mut tree = BottomUp::default();
        let mut places = HashMap::new();
        let mut solved = Vec::new();
        let mut add = |id: StateId, state: &[Word], reduced: Option<Application>| {
            let key = (id, reduced.as_ref().map(|rule| (rule.by, rule.children.clone())));
            *places.entry(key).or_insert_with(|| tree.add(state, reduced))
        };
        let agendas: Vec<_> = path.states().map(|state| state[0]).collect();
        for (&agenda, step) in agendas.iter().zip(&path.steps).rev() {
            let rule = self.moves(agenda)?.swap_remove(step.by.0);
            let mut children = Vec::new();
            for &part in self.rules.parts_of(&rule) {
                let state = self.subproblems.table.get(part);
                children.extend(if self.problem.is_goal(state)? { Some(add(part, state, None)) } else { solved.pop() });
            }
            let reduced = Application { by: rule.choice(), cost: rule.cost, children };
            solved.push(add(rule.head, self.subproblems.table.get(rule.head), Some(reduced)));
        }
        if solved.is_empty() {
            add(ROOT, self.subproblems.table.get(ROOT), None);
        }
        Ok(tree.finish())
    }
}
