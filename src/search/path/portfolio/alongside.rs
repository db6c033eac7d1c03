//! Runs a plain search and, once it has shown that the problem is hard, a portfolio beside it.

use std::cell::RefCell;
use std::rc::Rc;

use super::engine::{Incumbent, Launch};
use super::last_resort;
use super::members::Method;
use super::schedule::{Course, allowance_beside};
use super::turns::{Pause, Portfolio};
use crate::effort::{MILLISECOND, Work};
use crate::limits::{Halt, Limit};
use crate::search::derived::Wanted;
use crate::search::{Conclusion, Cost, Costs, Optimal, Progress, Run, Scheduler, Solution, is_cheaper};
use crate::task::StepWork;

type Search = fn(&mut Run) -> Result<Conclusion, Halt>;

struct Alongside {
    stage: Stage,
    uses_file: bool,
    /// The work of the plain search's steps.
    step_work: StepWork,
    /// The plain search goes on until it has done this much work.
    plain_until: Work,
    progress: Progress,
    course: Course,
    /// Whether the others are held to an allowance. They are not if the user has asked for them, or the rules are PDDL.
    favours_plain: bool,
    /// Why the plain search was stopped.
    ending: Option<Result<Pause, Halt>>,
}

enum Stage {
    /// The plain search has not gone far enough yet for the cost of its steps to matter.
    Unmeasured(Launch),
    Waiting(Launch),
    Running(Box<Portfolio>),
    Underivable,
}

/// The plain search runs alone if nothing is to be derived, or the options ask for a particular search. A memory limit
/// means that nothing better is left than a depth-first search on the run's own heuristic.
pub fn alongside(run: &mut Run, plain: Search) -> Result<Conclusion, Halt> {
    let options = run.options;
    let is_particular =
        options.solutions.is_some() || options.ties.is_some() || options.repeats.is_some() || run.pruning.is_some();
    let is_trial = run.watch.node_budget().is_some() || matches!(run.heuristic, crate::search::Estimator::Given(_));
    let Some(launch) = (if is_particular || is_trial { None } else { Launch::of(run)? }) else { return plain(run) };
    let uses_file = !run.heuristic.is_blind();
    let facts = run.problem.facts();
    let per_move = if matches!(facts.costs, Costs::Constant(_)) && !uses_file { 8 } else { 30 }
        + 4 * facts.width
        + if facts.width > 2 { 25 } else { 0 };
    let favours_plain = launch.derivation.wanted == Wanted::IfHard;
    let plain_until = if favours_plain { 2 * MILLISECOND } else { 0 };
    let stage = Stage::Unmeasured(launch);
    let step_work = StepWork { per_state: 20, per_move };
    let scheduler = Rc::new(RefCell::new(Alongside {
        stage,
        uses_file,
        step_work,
        plain_until,
        progress: Progress::default(),
        course: Course::default(),
        favours_plain,
        ending: None,
    }));
    run.scheduler = Some(scheduler.clone());
    let result = plain(run);
    run.scheduler = None;
    scheduler.borrow_mut().conclude(run, result)
}

impl Scheduler for Alongside {
    fn pause(&mut self, progress: Progress) -> Result<(), Limit> {
        self.progress = progress;
        self.course.record(self.plain_work(), progress.bound);
        if self.plain_work() < self.plain_until {
            return Ok(());
        }
        match self.give_turns() {
            Ok(Pause::PlainsTurn(work)) => {
                self.plain_until = self.plain_work().saturating_add(work);
                Ok(())
            }
            ending => {
                self.ending = Some(ending);
                Err(Limit::Cancelled)
            }
        }
    }
}

impl Alongside {
    fn plain_work(&self) -> Work {
        self.progress.expanded * self.step_work.per_state as Work
            + self.progress.generated * self.step_work.per_move as Work
    }

    /// Learns what a step of the plain search costs, and gives the work that it is to do alone.
    fn measure(&mut self) -> Work {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Underivable) {
            Stage::Unmeasured(launch) => {
                self.step_work.per_state += launch.expansion_work();
                Stage::Waiting(launch)
            }
            other => other,
        };
        if self.favours_plain { 50 * MILLISECOND } else { MILLISECOND / 4 }
    }

    fn give_turns(&mut self) -> Result<Pause, Halt> {
        if let Some(alone) = self.measure().checked_sub(self.plain_work()) {
            return Ok(Pause::PlainsTurn(alone + 1));
        }
        // Deriving may be slow, so it is given up whenever it has cost a fair share of the search, and begun again later.
        let work = self.plain_work();
        let allowance = if self.favours_plain { allowance_beside(work) } else { Work::MAX };
        self.begin(allowance)?;
        let portfolio = match &mut self.stage {
            Stage::Running(portfolio) => portfolio,
            Stage::Unmeasured(_) | Stage::Waiting(_) => return Ok(Pause::PlainsTurn(work)),
            Stage::Underivable => return Ok(Pause::PlainsTurn(Work::MAX)),
        };
        portfolio.plain().into_iter().for_each(|plain| plain.course.clone_from(&self.course));
        portfolio.plain_stored = self.progress.stored;
        portfolio.shared.count_elsewhere(self.progress.expanded)?;
        let until = if portfolio.is_plain_hopeless(&self.course) { Work::MAX } else { allowance };
        let pause = portfolio.take_turns(until)?;
        Ok(if pause == Pause::AllowanceSpent { Pause::PlainsTurn(self.course.turn()) } else { pause })
    }

    /// The allowance covers the earlier attempts too.
    fn begin(&mut self, allowance: Work) -> Result<(), Halt> {
        let Stage::Waiting(launch) = &mut self.stage else { return Ok(()) };
        let Some(derived) = launch.derive(allowance.saturating_sub(launch.effort.spent()))? else { return Ok(()) };
        let knowledge = match derived {
            Ok(knowledge) => Some(knowledge),
            Err(obstacle) => self.uses_file.then(|| launch.ignorance(obstacle)).transpose()?,
        };
        if let (Stage::Waiting(launch), Some(knowledge)) =
            (std::mem::replace(&mut self.stage, Stage::Underivable), knowledge)
        {
            self.stage = Stage::Running(Box::new(Portfolio::new(launch.with(knowledge), self.uses_file)));
        }
        Ok(())
    }

    /// Goes on, if need be, after the plain search has ended.
    fn conclude(&mut self, run: &mut Run, plain: Result<Conclusion, Halt>) -> Result<Conclusion, Halt> {
        let ending = self.ending.take();
        let is_out_of_memory = matches!(
            ending.as_ref().map_or(plain.as_ref().err(), |it| it.as_ref().err()),
            Some(Halt::Limit(Limit::Memory))
        );
        if is_out_of_memory && !run.is_recovering_path {
            run.watch.recover_memory();
            self.measure();
            self.begin(Work::MAX)?;
        }
        let Stage::Running(portfolio) = &mut self.stage else {
            return ending.map_or(plain, |it| Err(it.err().expect("only a limit ends it so early")));
        };
        let pause = match (ending, plain) {
            (_, Err(limit)) if run.is_recovering_path => return Err(limit),
            _ if is_out_of_memory => Ok(Pause::PlainDropped),
            (Some(ending), _) => ending,
            (None, Ok(Conclusion::Solved(Optimal::IfAdmissible) | Conclusion::Unsolvable(Optimal::IfAdmissible))) => {
                Ok(take_answer(run, portfolio))
            }
            (None, Ok(conclusion)) => {
                run.stats.include(&portfolio.shared.stats);
                return Ok(conclusion);
            }
            (None, Err(halt)) => Err(halt),
        };
        let assumed_bound = run.bound;
        portfolio.members.retain(|member| member.method != Method::Plain);
        portfolio.plain_stored = 0;
        let optimal = pause.and_then(|pause| finish(run, portfolio, pause));
        if portfolio.is_file_refuted {
            run.notes.push("the heuristic was not used: there is a path that costs less than it allows".into());
        }
        let bound = assumed_bound
            .filter(|_| !portfolio.is_file_refuted)
            .into_iter()
            .chain(portfolio.members.iter().map(|it| it.bound()));
        run.bound =
            optimal.is_err().then(|| bound.fold(portfolio.proved_bound, Cost::max).min(portfolio.shared.best_cost()));
        let has_derived = !portfolio.shared.knowledge.task().variables.is_empty();
        if has_derived && (run.solutions.is_empty() || portfolio.shared.best.is_some()) {
            run.notes.push(portfolio.shared.knowledge.summary());
        }
        portfolio.shared.report(run);
        optimal.map(if run.solutions.is_empty() { Conclusion::Unsolvable } else { Conclusion::Solved })
    }
}

/// Takes what the plain search has concluded from the file's heuristic, unless a cheaper path is known.
fn take_answer(run: &mut Run, portfolio: &mut Portfolio) -> Pause {
    let cost = run.solutions.first().map_or(Cost::INFINITY, Solution::cost);
    let solution = run.solutions.pop();
    if is_cheaper(portfolio.shared.best_cost(), cost) {
        portfolio.is_file_refuted = true;
        portfolio.distrust_file();
        return Pause::PlainDropped;
    }
    if let Some(Solution::Path(path)) = solution {
        portfolio.shared.best = Some(Incumbent { path, cost, strategy: run.strategy });
    }
    Pause::Decided(Optimal::IfAdmissible)
}

/// Brings the portfolio to a verdict without the plain search.
fn finish(run: &mut Run, portfolio: &mut Portfolio, mut pause: Pause) -> Result<Optimal, Halt> {
    loop {
        pause = match pause {
            Pause::Decided(Optimal::IfAdmissible) => match confirm(portfolio) {
                Some(pause) => pause,
                None => return Ok(Optimal::IfAdmissible),
            },
            Pause::Decided(optimal) => return Ok(optimal),
            Pause::OutOfMemory if portfolio.file_helps && !portfolio.is_file_refuted => {
                return Err(Limit::Memory.into());
            }
            Pause::OutOfMemory => return last_resort::idastar(run, portfolio),
            Pause::PlainDropped | Pause::PlainsTurn(_) | Pause::AllowanceSpent => portfolio.take_turns(Work::MAX)?,
        };
    }
}

/// Spends a little more on proving the answer without the file's heuristic. None if that shows nothing.
fn confirm(portfolio: &mut Portfolio) -> Option<Pause> {
    let assumed = portfolio.shared.best_cost();
    let until = portfolio.shared.effort.spent() + portfolio.total_work() / 16 + 2 * MILLISECOND;
    portfolio.distrust_file();
    let pause = portfolio.take_turns(until).ok().filter(|&pause| pause == Pause::Decided(Optimal::Yes));
    portfolio.is_file_refuted |= is_cheaper(portfolio.shared.best_cost(), assumed);
    pause.or(portfolio.is_file_refuted.then_some(Pause::AllowanceSpent))
}
