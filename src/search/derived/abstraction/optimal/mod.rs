//! Optimal cost partitioning over small patterns, with costs that may be negative (Pommerening, Helmert, Röger and Seipp,
//! "From non-negative to general operator cost partitioning", 2015).
//!
//! On single factors this is the state equation. It holds the bounds that come from counting, such as an assignment of
//! pieces to squares, or the trips that a load needs. Larger patterns can then be added on the costs that it leaves.

mod pdhg;
mod program;
mod system;
mod unknowns;

use std::sync::Arc;

use itertools::Itertools;
use pdhg::Point;
use program::Program;
use system::TransitionSystem;

use super::cost_partitioning::CostPartition;
use super::factors::FactorId;
use super::patterns::Context;
use crate::effort::{Effort, Work};
use crate::limits::Limit;

#[derive(Default)]
pub struct Optimiser {
    systems: Vec<Arc<TransitionSystem>>,
    patterns: Vec<Vec<FactorId>>,
    /// The patterns that have been taken as counters. Each may get a full table later.
    counters: Vec<Vec<FactorId>>,
    /// The program over some first systems, and how far its solution for the start has come.
    solving: Option<(Program, Point)>,
    /// Whether that solution is as good as it can be, so that only more patterns can raise it.
    is_solved: bool,
}

impl Optimiser {
    /// A useful solution takes about this many steps.
    const STEPS: Work = 1000;

    /// What a first round needs.
    pub fn first_work(context: &Context) -> Work {
        let changes: usize =
            context.graph.factors(context.factored).map(|id| context.factored[id].operators.len()).sum();
        Self::STEPS * 4 * changes as Work
    }

    /// The partition that is best for the first sample and then, as far as the allowance goes, those for others.
    pub fn partitions(
        &mut self,
        context: &Context,
        allowance: Work,
        effort: &mut Effort,
    ) -> Result<Vec<CostPartition>, Limit> {
        const MOST: usize = 8;
        if self.solving.is_none() || self.is_solved {
            self.enlarge(context, allowance, effort)?;
        }
        let Some((program, best)) = &mut self.solving else { return Ok(Vec::new()) };
        let samples = context.samples.0.iter().filter_map(|values| program.terms_of(values)).collect_vec();
        let mut partitions = Vec::new();
        let end = effort.spent() + allowance;
        let targets = samples
            .first()
            .map(std::slice::from_ref)
            .into_iter()
            .chain([&samples[..]])
            .chain(samples.chunks(1).skip(1));
        for (lane, targets) in targets.take(MOST).enumerate() {
            let mut objective = vec![0.0; best.primal.len()];
            for &(unknown, coefficient) in targets.iter().flatten() {
                objective[unknown as usize] += f64::from(coefficient) / targets.len() as f64;
            }
            let mut point = best.clone();
            let share = if lane == 0 { allowance * 2 / 3 } else { allowance / 8 };
            let solved = effort.within(share, |effort| program.linear.maximise(&objective, &mut point, effort))?;
            partitions.extend(program.partition(&point.primal, &context.factored.costs, effort)?);
            if lane == 0 {
                self.is_solved = solved.is_some();
                *best = point;
            }
            if effort.spent() > end {
                break;
            }
        }
        Ok(partitions)
    }

    /// Takes every single factor at first, and later as many larger patterns as the allowance can solve for.
    fn enlarge(&mut self, context: &Context, allowance: Work, effort: &mut Effort) -> Result<(), Limit> {
        let most = (allowance / Self::STEPS / 2) as usize;
        let mut step_work = self.solving.as_ref().map_or(most, |(program, _)| program.linear.work());
        let known = self.systems.len();
        effort.within(allowance, |effort| {
            for factors in candidates(context) {
                let operators: usize = factors.iter().map(|&id| context.factored[id].operators.len()).sum();
                let is_repeat = self.counters.contains(&factors);
                let is_too_large = (factors.len() > 1 || is_repeat)
                    && step_work + 2 * operators + 30 * context.size_of(&factors) > most;
                if is_too_large || self.patterns.contains(&factors) {
                    continue;
                }
                let Some(projection) = context.project(&factors, effort)? else { continue };
                let mut system = TransitionSystem::new(projection, effort)?;
                if !is_repeat {
                    system.find_amounts(context.factored);
                } else if step_work + system.step_work() > most {
                    continue;
                }
                step_work += 2 * operators + system.step_work();
                if system.amounts.is_some() { &mut self.counters } else { &mut self.patterns }.push(factors);
                self.systems.push(Arc::new(system));
            }
            Ok(())
        })?;
        if self.systems.len() > known {
            let program = Program::new(self.systems.clone(), &context.factored.costs, effort)?;
            let mut point = program.linear.origin();
            // The unknowns of the earlier systems come first, and their solution is still feasible.
            self.solving.iter().for_each(|(_, best)| point.primal[..best.primal.len()].copy_from_slice(&best.primal));
            self.solving = Some((program, point));
        }
        Ok(())
    }
}

/// The single factors; each goal with each of its causes, the most needed first; and the patterns that have been useful.
fn candidates(context: &Context) -> Vec<Vec<FactorId>> {
    let Context { graph, factored, pool, .. } = context;
    let causes = graph
        .goals
        .iter()
        .flat_map(|&goal| graph.predecessors[goal.0].iter().map(move |&(cause, share)| (goal, cause, share)));
    let pairs =
        causes.sorted_by(|a, b| b.2.total_cmp(&a.2)).map(|(goal, cause, _)| vec![goal.min(cause), goal.max(cause)]);
    let useful =
        pool.patterns().sorted_by_key(|it| it.size).map(|it| it.digits.iter().map(|digit| digit.factor).collect());
    graph.factors(factored).map(|id| vec![id]).chain(pairs).chain(useful).unique().collect()
}
