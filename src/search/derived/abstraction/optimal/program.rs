//! The linear program whose unknowns are the estimates of abstract states, and the way from a rough solution of it to a
//! cost partition that is exactly right.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::pdhg::LinearProgram;
use super::system::TransitionSystem;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::cost_partitioning::CostPartition;
use crate::search::derived::abstraction::distances::Distances;
use crate::search::derived::whole_costs::WholeCosts;

pub struct Program {
    pub systems: Vec<Arc<TransitionSystem>>,
    pub linear: LinearProgram,
    /// For each system, the unknown of its first state.
    firsts: Vec<u32>,
    budgets: Vec<Budget>,
    /// The fine units in one of the program's.
    unit: f64,
}

/// Some label groups, each in a system of its own, whose costs must not add up to more than their operator's.
struct Budget {
    shares: Vec<Share>,
    cost: i64,
    repair: Repair,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Share {
    system: usize,
    group: usize,
}

/// How an excess is removed. Lowering a cost within a cycle might make the cycle negative.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Repair {
    /// A share that lies on no cycle is lowered.
    Lower(Share),
    /// All estimates are scaled down.
    Scale,
    /// The operator costs too little for that, so it may lower no estimate.
    Level,
}

/// The unknowns that are added, and those that are subtracted.
type Expression = (Option<u32>, Option<u32>);

impl Program {
    /// No estimate is further from 0 than this many times the greatest cost.
    const REACH: f64 = 256.0;

    pub fn new(systems: Vec<Arc<TransitionSystem>>, costs: &WholeCosts, effort: &mut Effort) -> Result<Self, Limit> {
        let costs = costs.fine();
        let budgets = budgets(&systems, &costs, effort)?;
        let unit = costs.iter().copied().fold(1, u32::max).into();
        let mut program = Self { systems, linear: LinearProgram::default(), firsts: Vec::new(), budgets, unit };
        let expressions = program.systems.clone().iter().map(|system| program.add_system(system)).collect_vec();
        for Budget { shares, cost, repair } in &program.budgets {
            // Rounding may add a unit to each share.
            let most = if *repair == Repair::Scale { cost - shares.len() as i64 } else { *cost } as f64 / unit;
            for shares in shares.chunks(if *repair == Repair::Level { 1 } else { shares.len() }) {
                let (added, subtracted): (Vec<_>, Vec<_>) =
                    shares.iter().map(|it| expressions[it.system][it.group]).unzip();
                let [added, subtracted] = [added, subtracted].map(|side| side.into_iter().flatten().collect_vec());
                program.linear.add_row(&added, &subtracted, if *repair == Repair::Level { 0.0 } else { most });
            }
        }
        effort.spend(10 * program.linear.work())?;
        Ok(program)
    }

    /// It gives the cost of each label group.
    fn add_system(&mut self, system: &TransitionSystem) -> Vec<Expression> {
        let linear = &mut self.linear;
        let most = |state| if state < system.projection.goals.len() { 0.0 } else { Self::REACH };
        let unknowns = (0..system.ranks.len()).map(|state| linear.add_unknown(-Self::REACH, most(state))).collect_vec();
        let first = unknowns.first().copied().unwrap_or(0);
        self.firsts.push(first);
        let cost = |group: &super::system::LabelGroup| match group.transitions[..] {
            [] => (None, None),
            [(source, target)] if !group.loops => (Some(first + source), Some(first + target)),
            _ => {
                let cost = linear.add_unknown(if group.loops { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY);
                group
                    .transitions
                    .iter()
                    .for_each(|&(source, target)| linear.add_row(&[first + source], &[first + target, cost], 0.0));
                (Some(cost), None)
            }
        };
        system.groups.iter().map(cost).collect()
    }

    /// The unknowns whose sum is the estimate of a state; None if it is a dead end.
    pub fn unknowns_of(&self, values: &[u32]) -> Option<Vec<usize>> {
        let unknown = |(system, first): (&Arc<TransitionSystem>, &u32)| {
            Some((first + system.numbers[system.projection.pattern.rank(values)]?) as usize)
        };
        self.systems.iter().zip(&self.firsts).map(unknown).collect()
    }

    /// It is admissible whatever the solution is. None if its numbers would be too large.
    pub fn partition(
        &self,
        solution: &[f64],
        costs: &WholeCosts,
        effort: &mut Effort,
    ) -> Result<Option<CostPartition>, Limit> {
        let mut estimates = self.rounded(solution, effort)?;
        while let Some(factor) = self.scaling(&self.saturated_costs(&estimates, effort)?) {
            estimates.iter_mut().flatten().for_each(|estimate| *estimate = (*estimate as f64 * factor).floor() as i64);
        }
        let mut shares = self.saturated_costs(&estimates, effort)?;
        for budget in &self.budgets {
            if let Repair::Lower(Share { system, group }) = budget.repair {
                let excess = (budget.total(&shares) - budget.cost).max(0);
                shares[system][group] = shares[system][group].map(|cost| cost - excess);
            }
        }
        let mut parts = Vec::new();
        for (system, shares) in self.systems.iter().zip(&shares) {
            let mut distances = vec![i64::MAX; system.ranks.len()];
            distances[..system.projection.goals.len()].fill(0);
            system.relax(&mut distances, shares, effort)?;
            let of_ranks = system.ranks.iter().copied().zip(distances).collect_vec();
            let Some(part) = Distances::given(&system.projection, &of_ranks, effort)? else { return Ok(None) };
            parts.push(part);
        }
        Ok(CostPartition::of_parts(parts, costs))
    }

    /// In fine units, and with none lowered by an operator that must leave them level.
    fn rounded(&self, solution: &[f64], effort: &mut Effort) -> Result<Vec<Vec<i64>>, Limit> {
        let mut level = self.systems.iter().map(|system| vec![None; system.groups.len()]).collect_vec();
        let shares = self.budgets.iter().filter(|it| it.repair == Repair::Level).flat_map(|it| &it.shares);
        shares.for_each(|share| level[share.system][share.group] = Some(0));
        let rounded = |((system, &first), level): ((&Arc<TransitionSystem>, &u32), Vec<_>)| {
            let own = &solution[first as usize..][..system.ranks.len()];
            let mut estimates = own.iter().map(|estimate| (estimate * self.unit).floor() as i64).collect_vec();
            system.relax(&mut estimates, &level, effort).map(|()| estimates)
        };
        self.systems.iter().zip(&self.firsts).zip(level).map(rounded).collect()
    }

    fn saturated_costs(&self, estimates: &[Vec<i64>], effort: &mut Effort) -> Result<Vec<Vec<Option<i64>>>, Limit> {
        effort.spend(self.linear.work())?;
        let of_system = |(system, own): (&Arc<TransitionSystem>, &Vec<i64>)| {
            system.groups.iter().map(|it| it.saturated_cost(own)).collect()
        };
        Ok(self.systems.iter().zip(estimates).map(of_system).collect())
    }

    /// What the estimates must be multiplied by, if a budget needs that.
    fn scaling(&self, shares: &[Vec<Option<i64>>]) -> Option<f64> {
        let exceeded = self.budgets.iter().filter(|it| it.repair == Repair::Scale && it.total(shares) > it.cost);
        exceeded.map(|it| (it.cost - it.shares.len() as i64) as f64 / it.total(shares) as f64).reduce(f64::min)
    }
}

impl Budget {
    fn total(&self, shares: &[Vec<Option<i64>>]) -> i64 {
        self.shares.iter().filter_map(|share| shares[share.system][share.group]).sum()
    }
}

/// One for each operator that can lie on a path to a goal, unless a cheaper one has the same shares.
fn budgets(systems: &[Arc<TransitionSystem>], costs: &[u32], effort: &mut Effort) -> Result<Vec<Budget>, Limit> {
    let mut of_operators = vec![Vec::new(); costs.len()];
    for (system, own) in systems.iter().enumerate() {
        for (group, own) in own.groups.iter().enumerate() {
            effort.spend(50 * own.operators.len())?;
            own.operators.iter().for_each(|operator| of_operators[operator.index()].push(Share { system, group }));
        }
    }
    let group = |share: &Share| &systems[share.system].groups[share.group];
    let is_usable = |shares: &[Share]| {
        !shares.is_empty() && shares.iter().map(group).all(|it| it.loops || !it.transitions.is_empty())
    };
    let mut cheapest = IndexMap::<_, i64, foldhash::fast::RandomState>::default();
    for (shares, &cost) in of_operators.into_iter().zip(costs).filter(|(shares, _)| is_usable(shares)) {
        cheapest.entry(shares).and_modify(|least| *least = i64::from(cost).min(*least)).or_insert(cost.into());
    }
    let budget = |(shares, cost): (Vec<Share>, i64)| {
        let repair = match shares.iter().find(|share| systems[share.system].is_acyclic && !group(share).loops) {
            Some(&share) => Repair::Lower(share),
            None if cost > 16 * shares.len() as i64 => Repair::Scale,
            None => Repair::Level,
        };
        Budget { shares, cost, repair }
    };
    Ok(cheapest.into_iter().map(budget).collect())
}
