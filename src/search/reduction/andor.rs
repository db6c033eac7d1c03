//! The textbook's `Solvable(u)`: depth first, rules in order, a rule abandoned at its first failing part.
//!
//! Every result is remembered. A failure that met an open ancestor is provisional: it is forgotten if a call above it
//! succeeds, and becomes final when all the calls that it needed have failed, as in Tarjan's search for components.
//! A subproblem succeeds at most once, so the time is polynomial however many cycles there are.

use std::ops::Range;

use super::subproblems::{ROOT, Subproblems, all};
use crate::limits::Halt;
use crate::search::hypergraph::Rules;
use crate::search::store::StateId;
use crate::search::{Choice, Conclusion, Event, Mark, Optimal, Run, Solution};

pub fn andor(run: &mut Run) -> Result<Conclusion, Halt> {
    Ok(AndOr::new(run)?.round(run, None)?.expect("only a depth limit leaves the question open"))
}

/// The limit rises by one, or faster once long rounds hardly grow, which would make a deep search quadratic.
/// After a long round that met nothing new, it leaps to where only new subproblems could reach it.
pub fn deepening(run: &mut Run) -> Result<Conclusion, Halt> {
    const LONG_ROUND: u64 = 200;
    let mut search = AndOr::new(run)?;
    let mut limit = 0;
    let mut step = 1;
    let mut last_work = 0;
    loop {
        run.emit(|_| Ok(Event::Round { limit: "depth", value: limit as f64 }))?;
        let before = run.stats.expanded;
        let known = search.known.len();
        if let Some(conclusion) = search.round(run, Some(limit))? {
            return Ok(conclusion);
        }
        let work = run.stats.expanded - before;
        if work > LONG_ROUND {
            step = if 2 * work < 3 * last_work { 2 * step } else { step };
            limit = if known == search.known.len() { limit.max(known) } else { limit };
        }
        (limit, last_work) = (limit + step, work);
    }
}

struct AndOr {
    subproblems: Subproblems,
    known: Vec<Known>,
    calls: Vec<Call>,
    /// The rules of the open calls.
    rules: Rules,
    /// The open and the provisionally failed subproblems, in the order of their calls.
    pending: Vec<StateId>,
    /// Whether the depth limit has cut this round short. Until it does, trying again higher up gains nothing.
    was_cut: bool,
}

#[derive(Clone, Copy)]
enum Known {
    Nothing,
    Open(Doubt),
    Failed { depth: usize, doubt: Doubt },
    Unsolvable,
    Solved(Option<Choice>),
}

/// What a failure rests on, the weakest ground first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    DepthLimit,
    /// It assumes that the call at this place in `pending` fails.
    Call(usize),
    None,
}

enum Answer {
    Solvable,
    Fails(Doubt),
}

struct Call {
    id: StateId,
    place: usize,
    first_rule: usize,
    /// The first of these is being tried.
    untried: Range<usize>,
    solved_parts: usize,
    doubt: Doubt,
}

impl AndOr {
    fn new(run: &mut Run) -> Result<Self, Halt> {
        Ok(Self {
            subproblems: Subproblems::new(run)?,
            known: vec![Known::Nothing],
            calls: Vec::new(),
            rules: Rules::default(),
            pending: Vec::new(),
            was_cut: false,
        })
    }

    /// Concludes nothing if the limit may have hidden a solution.
    fn round(&mut self, run: &mut Run, limit: Option<usize>) -> Result<Option<Conclusion>, Halt> {
        self.was_cut = false;
        let mut answer = self.call(run, ROOT, limit)?;
        while let Some(call) = self.calls.last_mut() {
            match answer {
                Some(Answer::Solvable) => call.solved_parts += 1,
                Some(Answer::Fails(doubt)) => {
                    (call.untried.start, call.solved_parts) = (call.untried.start + 1, 0);
                    call.doubt = call.doubt.min(doubt);
                }
                None => {}
            }
            answer = self.resume(run, limit)?;
        }
        self.settle_from(0, Known::Nothing);
        Ok(match self.known[ROOT.index()] {
            Known::Solved(_) => {
                let chosen = |id: StateId| if let Known::Solved(rule) = self.known[id.index()] { rule } else { None };
                let tree = self.subproblems.tree(run, chosen)?;
                run.solutions.push(Solution::Tree(tree));
                Some(Conclusion::Solved(Optimal::Unknown))
            }
            Known::Unsolvable => Some(Conclusion::Unsolvable(Optimal::Yes)),
            _ => None,
        })
    }

    /// Answers at once, or opens a call.
    fn call(&mut self, run: &mut Run, id: StateId, limit: Option<usize>) -> Result<Option<Answer>, Halt> {
        let depth = self.calls.len();
        let (mark, answer) = match self.known[id.index()] {
            Known::Solved(None) => (Mark::Terminal, Answer::Solvable),
            Known::Solved(_) => (Mark::Remembered { solvable: true }, Answer::Solvable),
            Known::Unsolvable => (Mark::Remembered { solvable: false }, Answer::Fails(Doubt::None)),
            Known::Open(doubt) => (Mark::Cycle, Answer::Fails(doubt)),
            Known::Failed { depth: tried, doubt } if !self.was_cut || tried <= depth => {
                (Mark::Provisional, Answer::Fails(doubt))
            }
            _ if self.subproblems.is_terminal(run, id)? => {
                self.known[id.index()] = Known::Solved(None);
                (Mark::Terminal, Answer::Solvable)
            }
            _ if limit == Some(depth) => {
                self.was_cut = true;
                (Mark::CutOff, Answer::Fails(Doubt::DepthLimit))
            }
            _ => return self.open(run, id).map(|()| None),
        };
        self.subproblems.mark(run, id, depth, mark)?;
        Ok(Some(answer))
    }

    fn open(&mut self, run: &mut Run, id: StateId) -> Result<(), Halt> {
        let untried = self.subproblems.expand(run, id, self.calls.len(), &mut self.rules, all)?;
        let place = self.pending.len();
        self.known.resize(self.subproblems.count(), Known::Nothing);
        self.known[id.index()] = Known::Open(Doubt::Call(place));
        self.pending.push(id);
        self.calls.push(Call { id, place, first_rule: untried.start, untried, solved_parts: 0, doubt: Doubt::None });
        Ok(())
    }

    /// Takes the innermost call on to its next part, or to its end.
    fn resume(&mut self, run: &mut Run, limit: Option<usize>) -> Result<Option<Answer>, Halt> {
        let depth = self.calls.len() - 1;
        let call = &self.calls[depth];
        let Some(rule) = self.rules.list[call.untried.clone()].first() else { return self.close(run, None).map(Some) };
        let parts = self.rules.parts_of(rule);
        let table = &self.subproblems.table;
        if call.solved_parts == 0 {
            run.emit(|problem| {
                let parts = parts.iter().map(|&part| problem.describe(table.get(part))).collect::<Result<_, _>>()?;
                Ok(Event::Try { depth, rule: problem.describe_move(table.get(call.id), rule.choice())?, parts })
            })?;
        }
        match parts.get(call.solved_parts) {
            Some(&part) => self.call(run, part, limit),
            None => self.close(run, Some(rule.choice())).map(Some),
        }
    }

    fn close(&mut self, run: &mut Run, solved_by: Option<Choice>) -> Result<Answer, Halt> {
        let depth = self.calls.len() - 1;
        let Call { id, place, first_rule, doubt, .. } = self.calls.remove(depth);
        self.rules.truncate(first_rule);
        if let Some(choice) = solved_by {
            self.known[id.index()] = Known::Solved(solved_by);
            self.settle_from(place, Known::Nothing);
            self.subproblems.mark_rule(run, (id, choice), depth, |rule| Mark::Solved { rule, cost: None })?;
            return Ok(Answer::Solvable);
        }
        self.known[id.index()] = Known::Failed { depth, doubt };
        if doubt < Doubt::Call(place) {
            self.subproblems.mark(run, id, depth, Mark::Provisional)?;
            return Ok(Answer::Fails(doubt));
        }
        self.settle_from(place, Known::Unsolvable);
        self.subproblems.mark(run, id, depth, Mark::Unsolvable)?;
        Ok(Answer::Fails(Doubt::None))
    }

    /// Replaces the provisional failures from a place in `pending` on.
    fn settle_from(&mut self, place: usize, verdict: Known) {
        for id in self.pending.drain(place..) {
            if let known @ Known::Failed { .. } = &mut self.known[id.index()] {
                *known = verdict;
            }
        }
    }
}
