//! Runs a plain search and, once it has shown that the problem is hard, a portfolio beside it.

use std::cell::RefCell;
use std::rc::Rc;

use super::background::Background;
use super::deriving::Deriving;
use super::ending::{self, take_answer};
use super::launch::Launch;
use super::schedule::{BoundHistory, allowance_beside};
use super::stage::Stage;
use super::turns::{Pause, Portfolio};
use super::urgency::Urgency;
use crate::effort::{MILLISECOND, Work};
use crate::limits::{Halt, Limit, Watch};
use crate::search::derived::{Threads, Wanted};
use crate::search::{Conclusion, Cost, Costs, Optimal, Progress, Run, Scheduler, Stats};
use crate::task::StepWork;

type Search = fn(&mut Run) -> Result<Conclusion, Halt>;
/// A portfolio after some turns, and why they stopped.
type Turns = (Box<Portfolio>, Result<Pause, Halt>);

/// The work of an expansion, besides that of the rules.
const WORK_OF_STORING: usize = 20;

struct Alongside {
    stage: Stage,
    /// While there is one, it has the portfolio.
    background: Option<Background<Turns>>,
    /// That of everything but the plain search.
    watch: Watch,
    threads: Threads,
    urgency: Urgency,
    /// The counts of the portfolio before its latest work in the background.
    stats: Stats,
    /// The work of the plain search's steps.
    step_work: StepWork,
    /// How much quicker it is than that work suggests.
    speed: f64,
    phase: Phase,
    /// The plain search goes on until it has done this much work.
    plain_until: Work,
    /// The cost of the best plan that the others had when they last stopped.
    best_cost: Cost,
    progress: Progress,
    history: BoundHistory,
    /// Whether the others are held to an allowance. They are not if the user has asked for them, or the rules are PDDL.
    favours_plain: bool,
    /// Whether the plain search is pruned by the file's claims, which the others do without.
    has_claims: bool,
    /// Why the plain search was stopped.
    ending: Option<Result<Pause, Halt>>,
}

#[derive(PartialEq, Eq)]
enum Phase {
    /// The work of a step does not count the rules yet. Most searches end before that matters.
    Unmeasured,
    Alone,
    Accompanied,
    /// The portfolio has had its first turn.
    Sharing,
}

/// The plain search runs alone if nothing is to be derived, or the options ask for a particular search. A memory limit
/// means that nothing better is left than a depth-first search on the run's own heuristic.
pub fn alongside(run: &mut Run, plain: Search) -> Result<Conclusion, Halt> {
    let options = run.options;
    let has_claims = !run.assumes.is_empty();
    let has_given_pruning = run.pruning.is_some() && !has_claims;
    let is_particular =
        options.solutions.is_some() || options.ties.is_some() || options.repeats.is_some() || has_given_pruning;
    let is_trial = run.watch.node_budget().is_some() || matches!(run.heuristic, crate::search::Estimator::Given(_));
    let Some(launch) = (if is_particular || is_trial { None } else { Launch::of(run)? }) else { return plain(run) };
    let uses_file = !run.heuristic.is_blind();
    let facts = run.problem.facts();
    // Breadth-first search takes its states in batches, and on every thread.
    let is_breadth_first = matches!(facts.costs, Costs::Constant(_)) && !uses_file;
    let per_move = if is_breadth_first { 8 } else { 30 } + 4 * facts.width + if facts.width > 2 { 25 } else { 0 };
    let favours_plain = launch.derivation.wanted == Wanted::IfHard;
    let plain_until = if favours_plain { 2 * MILLISECOND } else { 0 };
    let step_work = StepWork { per_state: WORK_OF_STORING, per_move };
    let scheduler = Rc::new(RefCell::new(Alongside {
        watch: launch.effort.watch().clone(),
        threads: launch.threads,
        urgency: launch.urgency.clone(),
        stage: Stage::Deriving(Box::new(Deriving::new(launch, uses_file))),
        background: None,
        stats: Stats::default(),
        phase: Phase::Unmeasured,
        step_work,
        speed: if is_breadth_first && favours_plain { 2.5 } else { 1.0 },
        plain_until,
        best_cost: Cost::INFINITY,
        progress: Progress::default(),
        history: BoundHistory::default(),
        favours_plain,
        has_claims,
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
        self.history.record(self.plain_work(), progress.bound);
        let has_proved_best = self.best_cost.is_finite() && progress.bound >= self.best_cost;
        if self.plain_work() < self.plain_until && !has_proved_best && self.urgent_work() == 0 {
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
        let StepWork { per_state, per_move } = self.step_work;
        ((self.progress.expanded * per_state as Work + self.progress.generated * per_move as Work) as f64 / self.speed)
            as Work
    }

    /// What the others may do beyond their allowance, so that there is a plan at the time limit.
    fn urgent_work(&self) -> Work {
        if self.best_cost.is_finite() { 0 } else { self.urgency.work() }
    }

    fn give_turns(&mut self) -> Result<Pause, Halt> {
        if let (Stage::Deriving(deriving), Phase::Unmeasured) = (&self.stage, &self.phase) {
            self.step_work.per_state += deriving.launch.expansion_work();
            self.phase = Phase::Alone;
        }
        let work = self.plain_work();
        let alone = if self.favours_plain { 50 * MILLISECOND } else { MILLISECOND / 4 };
        if work <= alone {
            return Ok(Pause::PlainsTurn(alone + 1 - work));
        }
        if let (Stage::Deriving(deriving), Phase::Alone, true) = (&mut self.stage, &self.phase, self.favours_plain) {
            deriving.start();
            let typical = WORK_OF_STORING + deriving.launch.typical_expansion_work();
            self.step_work.per_state = self.step_work.per_state.max(typical);
            self.phase = Phase::Accompanied;
            return Ok(derive_meanwhile(deriving, work));
        }
        if let ending @ (Pause::Decided(_) | Pause::PlainDropped) = self.join()? {
            return Ok(ending);
        }
        let allowance = if self.favours_plain { allowance_beside(work) } else { Work::MAX };
        let urgent = self.urgent_work();
        self.stage.derive(allowance.saturating_add(urgent))?;
        let portfolio = match &mut self.stage {
            Stage::Running(portfolio) => portfolio,
            Stage::Deriving(deriving) => return Ok(derive_meanwhile(deriving, work)),
            Stage::Underivable => return Ok(Pause::PlainsTurn(Work::MAX)),
        };
        portfolio.plain().into_iter().for_each(|plain| plain.history.clone_from(&self.history));
        portfolio.plain_stored = self.progress.stored;
        portfolio.plain_trusts_file |= self.has_claims;
        portfolio.shared.count_elsewhere(self.progress.expanded)?;
        if std::mem::replace(&mut self.phase, Phase::Sharing) == Phase::Accompanied {
            // Setting the searches up cannot be paused, and takes a few times as long as deriving did.
            let turn = 4 * portfolio.shared.effort.spent();
            return Ok(self.overlap(turn, MILLISECOND));
        }
        let allowance = if urgent > 0 { allowance.max(portfolio.shared.effort.spent() + urgent) } else { allowance };
        let until = if portfolio.is_plain_far_behind(&self.history) { Work::MAX } else { allowance };
        let pause = portfolio.take_turns(until)?;
        self.stats = portfolio.shared.stats.clone();
        self.best_cost = portfolio.shared.best_cost();
        let turn = work / 4;
        let spare = allowance_beside(work + turn).saturating_sub(portfolio.shared.effort.spent());
        Ok(match pause {
            Pause::AllowanceSpent | Pause::PlainsTurn(_) if until < Work::MAX => {
                self.overlap(turn, spare.min(turn / 2))
            }
            other => other,
        })
    }

    /// Gives the plain search a turn, and the others some work during it.
    fn overlap(&mut self, turn: Work, work: Work) -> Pause {
        let Stage::Running(mut portfolio) = std::mem::replace(&mut self.stage, Stage::Underivable) else {
            unreachable!("only a portfolio takes turns")
        };
        self.background = Some(Background::start(self.threads, move || {
            let pause = portfolio.take_turns_beside_plain(work);
            (portfolio, pause)
        }));
        Pause::PlainsTurn(turn)
    }

    fn join(&mut self) -> Result<Pause, Halt> {
        let Some((portfolio, pause)) = self.background.take().map(Background::finish) else {
            return Ok(Pause::AllowanceSpent);
        };
        self.stage = Stage::Running(portfolio);
        pause
    }

    /// Goes on, if need be, after the plain search has ended.
    fn conclude(&mut self, run: &mut Run, plain: Result<Conclusion, Halt>) -> Result<Conclusion, Halt> {
        let is_final = match &plain {
            Ok(Conclusion::Solved(optimal) | Conclusion::Unsolvable(optimal)) => *optimal != Optimal::IfAdmissible,
            Err(Halt::Limit(_)) => run.is_recovering_path,
            _ => true,
        };
        if is_final {
            self.watch.cancel();
            self.background.take().into_iter().for_each(Background::abandon);
            run.stats.include(&self.stats);
            return plain;
        }
        // Whatever ended the work in the background will end the next work too.
        _ = self.join();
        let ending = self.ending.take();
        let is_out_of_memory = matches!(
            ending.as_ref().map_or(plain.as_ref().err(), |it| it.as_ref().err()),
            Some(Halt::Limit(Limit::Memory))
        );
        if is_out_of_memory {
            run.watch.recover_memory();
            // Deriving may have met the same limit, and then begins again.
            self.stage.derive(Work::MAX).or_else(|_| self.stage.derive(Work::MAX))?;
        }
        let Stage::Running(portfolio) = &mut self.stage else {
            return ending.map_or(plain, |it| Err(it.err().expect("only a limit ends it so early")));
        };
        let pause = match (ending, plain) {
            _ if is_out_of_memory => Ok(Pause::PlainDropped),
            (Some(ending), _) => ending,
            (None, Ok(_)) => Ok(take_answer(run, portfolio)),
            (None, Err(halt)) => Err(halt),
        };
        ending::conclude(run, portfolio, pause)
    }
}

/// The next turn of a plain search that has done some work, while the rules are still being analysed.
fn derive_meanwhile(deriving: &Deriving, work: Work) -> Pause {
    let turn = work / 2;
    deriving.run_ahead(allowance_beside(work + turn));
    Pause::PlainsTurn(turn)
}
