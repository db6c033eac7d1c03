//! A cost partition for each way to meet a goal that has several, such as each place where a shape may be assembled. The
//! least of their sums is admissible. One table for all ways would let each factor head for another.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cost_partitioning::CostPartition;
use super::database::{Collection, Combination};
use super::factors::{Alternative, FactorId, FactoredTask};
use super::patterns::Context;
use crate::collections::FastIndexSet;
use crate::effort::Effort;
use crate::limits::Limit;

/// A cube of the goal's disjunctive normal form: for each value of each factor, one after another, whether it is allowed.
type Cube = FixedBitSet;
type Set = FastIndexSet<Cube>;

struct Cubes<'a> {
    factored: &'a FactoredTask,
    /// For each factor, the bit of its first value.
    firsts: Vec<usize>,
}

/// None if the cubes are too many to look a state up in them all.
pub fn collection(context: &Context, effort: &mut Effort) -> Result<Option<Collection>, Limit> {
    let Context { factored, graph, .. } = *context;
    let firsts = factored.factors.iter().scan(0, |end, factor| Some(std::mem::replace(end, *end + factor.size())));
    let cubes = Cubes { factored, firsts: firsts.collect() };
    let Some(all) = cubes.all(effort)? else { return Ok(None) };
    let singles: Vec<_> = graph.goals.iter().map(|&goal| context.project(&[goal], effort)).try_collect()?;
    let mut partitions = Vec::new();
    for cube in &all {
        let mut partition = CostPartition::new(&factored.costs);
        for (&goal, single) in graph.goals.iter().zip(&singles).filter_map(|(goal, it)| Some((goal, it.as_ref()?))) {
            effort.spend(500 + 4 * single.labels.len())?;
            let goals =
                single.goals.iter().copied().filter(|&value| cube.contains(cubes.firsts[goal.0] + value as usize));
            if let Some(distances) = partition.distances_to(single, &goals.collect_vec(), effort)? {
                partition.add(distances.without_dead_ends());
            }
        }
        partitions.push(partition);
    }
    Collection::combining(&partitions, Combination::Least, effort.watch()).map(Some)
}

impl Cubes<'_> {
    const MOST_IN_BETWEEN: usize = 1 << 15;

    /// Every goal state has one of them. A disjunction that would make too many is passed over.
    fn all(&self, effort: &mut Effort) -> Result<Option<Vec<Cube>>, Limit> {
        const MOST: usize = 1 << 11;
        let mut cubes = vec![
            self.factored
                .factors
                .iter()
                .flat_map(|it| (0..it.size()).map(|value| it.goal_values.contains(value)))
                .positions(|it| it)
                .collect(),
        ];
        let mut last_few = None;
        let mut left = self.factored.disjunctions.iter().collect_vec();
        while let Some(next) = self.least_branching(&left, &cubes, effort)? {
            let narrower = self.narrowed_all(&cubes, left.swap_remove(next), effort)?;
            if narrower.len() <= Self::MOST_IN_BETWEEN {
                cubes = narrower.into_iter().collect();
            }
            if (2..=MOST).contains(&cubes.len()) {
                last_few = Some(cubes.clone());
            }
        }
        Ok(last_few)
    }

    /// The position of the disjunction that makes fewest cubes of a few of these.
    fn least_branching(
        &self,
        left: &[&Vec<Alternative>],
        cubes: &[Cube],
        effort: &mut Effort,
    ) -> Result<Option<usize>, Limit> {
        let few = cubes.iter().step_by(1 + cubes.len() / 8).cloned().collect_vec();
        let counts = left.iter().map(|alternatives| self.narrowed_all(&few, alternatives, effort).map(|it| it.len()));
        counts.process_results(|counts| counts.position_min())
    }

    /// It stops once there are too many.
    fn narrowed_all(&self, cubes: &[Cube], alternatives: &[Alternative], effort: &mut Effort) -> Result<Set, Limit> {
        let mut narrower = Set::default();
        for cube in cubes {
            effort.spend(alternatives.iter().map(|it| 20 + 20 * it.len()).sum())?;
            narrower.extend(alternatives.iter().filter_map(|alternative| self.narrowed(cube, alternative)));
            if narrower.len() > Self::MOST_IN_BETWEEN {
                break;
            }
        }
        Ok(narrower)
    }

    /// None if that leaves a factor no value.
    fn narrowed(&self, cube: &Cube, alternative: &Alternative) -> Option<Cube> {
        let bit = |id: FactorId, value: usize| self.firsts[id.0] + value;
        alternative.iter().all(|(id, values)| values.ones().any(|value| cube.contains(bit(*id, value)))).then(|| {
            let mut narrower = cube.clone();
            let excluded = alternative.iter().flat_map(|(id, values)| values.zeroes().map(|value| bit(*id, value)));
            excluded.filter(|&bit| bit < cube.len()).for_each(|bit| narrower.remove(bit));
            narrower
        })
    }
}
