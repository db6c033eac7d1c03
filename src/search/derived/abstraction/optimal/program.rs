//! The linear program whose unknowns are the estimates of abstract states, and the way from a rough solution of it to a
//! cost partition that is exactly right.

use std::sync::Arc;

use itertools::Itertools;

use super::pdhg::{LinearProgram, Term, value_of};
use super::system::TransitionSystem;
use super::unknowns::Unknowns;
use crate::collections::FastIndexMap;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::cost_partitioning::CostPartition;
use crate::search::derived::abstraction::distances::Distances;
use crate::search::derived::whole_costs::WholeCosts;

pub struct Program {
    pub systems: Vec<Arc<TransitionSystem>>,
    pub linear: LinearProgram,
    /// Those of each system.
    unknowns: Vec<Unknowns>,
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

impl Program {
    pub fn new(systems: Vec<Arc<TransitionSystem>>, costs: &WholeCosts, effort: &mut Effort) -> Result<Self, Limit> {
        let costs = costs.fine();
        let budgets = budgets(&systems, &costs, effort)?;
        let unit = costs.iter().copied().fold(1, u32::max).into();
        let mut linear = LinearProgram::default();
        let add_system = |system: &Arc<TransitionSystem>| {
            let unknowns = Unknowns::new(system, &mut linear);
            let needs = system.groups.iter().map(|group| unknowns.cost(group, &mut linear)).collect_vec();
            (unknowns, needs)
        };
        let (unknowns, needs): (_, Vec<_>) = systems.iter().map(add_system).unzip();
        for Budget { shares, cost, repair } in &budgets {
            // Rounding may add a unit to each share.
            let most = if *repair == Repair::Scale { cost - shares.len() as i64 } else { *cost } as f64 / unit;
            for shares in shares.chunks(if *repair == Repair::Level { 1 } else { shares.len() }) {
                let terms = shares.iter().flat_map(|it| needs[it.system][it.group].clone());
                linear.add_row(terms, if *repair == Repair::Level { 0.0 } else { most });
            }
        }
        effort.spend(10 * linear.work())?;
        Ok(Self { systems, linear, unknowns, budgets, unit })
    }

    /// The terms whose sum is the estimate of a state; None if it is a dead end.
    pub fn terms_of(&self, values: &[u32]) -> Option<Vec<Term>> {
        let terms = |(system, unknowns): (&Arc<TransitionSystem>, &Unknowns)| {
            Some(unknowns.estimate(system.numbers[system.projection.pattern.rank(values)]?))
        };
        Some(
            self.systems
                .iter()
                .zip(&self.unknowns)
                .map(terms)
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        )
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
        let rounded = |((system, unknowns), level): ((&Arc<TransitionSystem>, &Unknowns), Vec<_>)| {
            let own = (0..system.ranks.len() as u32).map(|state| value_of(&unknowns.estimate(state), solution));
            let mut estimates = own.map(|estimate| (estimate * self.unit).floor() as i64).collect_vec();
            system.relax(&mut estimates, &level, effort).map(|()| estimates)
        };
        self.systems.iter().zip(&self.unknowns).zip(level).map(rounded).collect()
    }

    fn saturated_costs(&self, estimates: &[Vec<i64>], effort: &mut Effort) -> Result<Vec<Vec<Option<i64>>>, Limit> {
        effort.spend(self.linear.work() + self.systems.iter().map(|it| it.transition_count()).sum::<usize>())?;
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
    let mut cheapest = FastIndexMap::<_, i64>::default();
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
