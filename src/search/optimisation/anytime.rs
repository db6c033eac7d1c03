//! Exact optimisation over the states that the rules reach, by complete anytime beam search (Zhang, 1998; Kuroiwa and
//! Beck, 2023): beams of rising width, each pruned by the best candidate of those before, until one leaves nothing out.

use super::OptimisationRun;
use super::beam::{Beam, Ending};
use super::candidates::{best_loss, is_unbeatable, sign, start};
use crate::diagnostic::Diagnostic;
use crate::kind::Direction;
use crate::limits::Halt;
use crate::search::claims::{ClaimPruning, Refutation, Symmetry, refute};
use crate::search::derived_bound::{DerivedBound, Met};
use crate::search::{Assumption, Conclusion, Cost, Event, Optimal, is_cheaper};

/// A width that leaves nothing out.
pub const UNLIMITED: usize = usize::MAX;

pub struct Beams {
    /// The claims that are relied on.
    pub assumptions: Vec<Assumption>,
    /// That of the next beam.
    pub width: usize,
    pub effort: f64,
    /// Whether a beam has been cut off at its depth.
    pub is_endless: bool,
    pub derived: Option<DerivedBound>,
    /// Some states of the last beam.
    met: Vec<Met>,
    floor: Cost,
}

pub fn anytime(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    if !follows_rules(run)? {
        let error =
            Diagnostic::error("strategy-misfit", "`anytime` follows rules from a start, and this file lacks those");
        return Err(error.help("`auto` chooses a strategy that fits").into());
    }
    let assumptions = assumptions(run);
    let mut beams = Beams::new(run, assumptions, run.options.width.map_or(1, usize::from), f64::INFINITY);
    beams.derived = DerivedBound::of(run)?.filter(DerivedBound::is_asked_for);
    Ok(beams.widen(run)?.expect("its effort has no end"))
}

/// Whether only the states that the rules reach from the start are candidates.
pub fn follows_rules(run: &mut OptimisationRun) -> Result<bool, Halt> {
    Ok(start(run)?.is_some() && run.problem.facts().has_rules)
}

/// All that the problem claims.
pub fn assumptions(run: &mut OptimisationRun) -> Vec<Assumption> {
    let heuristic = run.problem.has_heuristic().then_some(Assumption::Heuristic);
    heuristic.into_iter().chain(run.problem.claims().assumptions()).collect()
}

impl Beams {
    pub fn new(run: &OptimisationRun, assumptions: Vec<Assumption>, width: usize, effort: f64) -> Self {
        Self { assumptions, width, effort, is_endless: false, derived: None, met: Vec::new(), floor: proved_floor(run) }
    }

    /// Concludes nothing if the effort runs out.
    pub fn widen(&mut self, run: &mut OptimisationRun) -> Result<Option<Conclusion>, Halt> {
        while self.effort >= 0.0 {
            if let Some(conclusion) = self.pass(run)? {
                return Ok(Some(conclusion));
            }
        }
        Ok(None)
    }

    /// As [`widen`](Self::widen), but begins again without a claim that a test then shows to be false.
    pub fn widen_warily(&mut self, run: &mut OptimisationRun) -> Result<Option<Conclusion>, Halt> {
        loop {
            let conclusion = self.widen(run)?;
            let is_assumed = conclusion.is_some() && !run.assumes.is_empty();
            match is_assumed.then(|| refute(run.problem, &self.assumptions, &run.stats, run.watch)).flatten() {
                Some(refutation) => self.do_without(run, &refutation),
                None => return Ok(conclusion),
            }
        }
    }

    pub fn pass(&mut self, run: &mut OptimisationRun) -> Result<Option<Conclusion>, Halt> {
        /// A narrow beam may follow an endless branch, so its depth is limited too, and grows with its width.
        const DEPTH_A_WIDTH: usize = 1000;
        let Self { width, floor, .. } = *self;
        let uses_heuristic = self.assumptions.contains(&Assumption::Heuristic);
        let claims = run.problem.claims().keeping(&self.assumptions);
        let pruning = &mut ClaimPruning::new(claims, run.problem.facts().width, Symmetry::Expanded, run.watch);
        if width != UNLIMITED {
            run.emit(|_| Ok(Event::Round { limit: "width", value: width as Cost }))?;
        }
        self.publish(run);
        let depth = width.saturating_mul(DEPTH_A_WIDTH);
        let is_bounded = self.improve_derived_bound(run)? || uses_heuristic;
        let Self { effort, derived, met, .. } = self;
        match (Beam { width, depth, uses_heuristic, derived, met, pruning, floor, effort }).search(run)? {
            Ending::Complete => return Ok(Some(self.conclude(run))),
            Ending::Exhausted => {}
            Ending::Refuted(refutation) => self.do_without(run, &refutation),
            Ending::Cut { bound, is_too_deep } => {
                // With no bound to sharpen, a beam serves only to have a good answer early.
                self.width = width.saturating_mul(if is_bounded { 3 } else { 16 });
                self.floor = floor.max(bound);
                self.is_endless |= is_too_deep;
                self.publish(run);
            }
        }
        Ok(None)
    }

    /// Says whether it is in use.
    fn improve_derived_bound(&mut self, run: &mut OptimisationRun) -> Result<bool, Halt> {
        let met = std::mem::take(&mut self.met);
        let Some(derived) = &mut self.derived else { return Ok(false) };
        let step = met.len().div_ceil(DerivedBound::SAMPLES).max(1);
        derived.improve(run, || met.into_iter().step_by(step).collect())?;
        Ok(derived.is_in_use())
    }

    fn do_without(&mut self, run: &mut OptimisationRun, refutation: &Refutation) {
        run.notes.push(refutation.note());
        self.assumptions.retain(|&claim| claim != refutation.claim);
        self.floor = proved_floor(run);
    }

    /// Leaves in the run what a limit should report.
    fn publish(&self, run: &mut OptimisationRun) {
        let is_informative = self.floor.is_finite() && is_cheaper(proved_floor(run), self.floor);
        run.bound = is_informative.then(|| sign(run) * self.floor + 0.0);
        run.assumes.clone_from(&self.assumptions);
        let best = Some(best_loss(run))
            .filter(|loss| loss.is_finite())
            .map(|loss| format!(", best {}", sign(run) * loss + 0.0));
        run.watch.report(format!("{}{}", run.strategy, best.unwrap_or_default()));
    }

    fn conclude(&self, run: &mut OptimisationRun) -> Conclusion {
        run.bound = None;
        if is_unbeatable(run, best_loss(run)) {
            run.assumes.clear();
        }
        run.conclusion(if run.assumes.is_empty() { Optimal::Yes } else { Optimal::IfAdmissible })
    }
}

fn proved_floor(run: &OptimisationRun) -> Cost {
    if run.problem.direction() == Direction::Minimize { run.problem.floor() } else { Cost::NEG_INFINITY }
}
