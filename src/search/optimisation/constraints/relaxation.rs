//! The linear relaxation of a network's sums: a bound on the loss, the values that it rules out, and a guide.

use itertools::Itertools;
use smallvec::smallvec;

use super::domains::Domains;
use super::propagation::{Propagation, Propagator};
use super::relation::Workspace;
use super::simplex::Simplex;
use super::tree::{Branching, Decision};
use crate::limits::{Limit, Watch};
use crate::search::Cost;
use crate::translate::network::{Factor, Form, Network, Sum};

pub struct Relaxation {
    simplex: Simplex,
    /// What each of the first columns stands for.
    columns: Vec<Column>,
    /// For each variable, the position of its first column; and then the number of columns.
    firsts: Vec<usize>,
    /// The loss when every column is 0.
    constant: Cost,
}

#[derive(Clone, Copy)]
enum Column {
    /// The value of a variable on which every sum depends linearly.
    Amount(usize),
    /// Whether any other variable has a value.
    Indicator(usize, u32),
}

type Row = (Vec<(usize, f64)>, [f64; 2]);

const MOST_ENTRIES: usize = 1 << 22;
const FRACTION: f64 = 1e-6;

impl Relaxation {
    /// None unless the loss is a sum of functions of one variable, some condition is linear, and the tableau is small.
    pub fn new(network: &Network, propagation: &Propagation) -> Option<Self> {
        let [loss] = &network.losses[..] else { return None };
        let is_separable = |sum: &Sum| {
            sum.addends
                .iter()
                .all(|it| it.as_table().is_some_and(|(_, table)| !table.iter().any(|entry| entry.is_nan())))
        };
        let sums = network.conditions.iter().filter_map(|condition| match &*condition.form {
            Form::Within(sum, low, high) if is_separable(sum) => Some((sum, [*low, *high])),
            _ => None,
        });
        let sums = sums.collect_vec();
        let groups = propagation
            .propagators
            .iter()
            .filter_map(|it| if let Propagator::Different(all) = it { Some(&all.members) } else { None });
        let groups = groups.filter(|members| members.len() > 2).collect_vec();
        if !is_separable(loss) || sums.is_empty() && groups.is_empty() {
            return None;
        }
        let mut is_linear = vec![true; network.variables.len()];
        groups.iter().copied().flatten().for_each(|&(variable, _)| is_linear[variable] = false);
        for (variable, table) in
            sums.iter().map(|it| it.0).chain([loss]).flat_map(|sum| &sum.addends).filter_map(Factor::as_table)
        {
            is_linear[variable] &= table.windows(2).map(|pair| pair[1] - pair[0]).all_equal();
        }
        let (columns, firsts) = lay_out(network, &is_linear);
        let layout = Layout { columns: &columns, firsts: &firsts };
        let mut rows = sums.iter().map(|&(sum, limits)| layout.row(sum, limits)).collect_vec();
        let indicators = (0..is_linear.len()).filter(|&variable| !is_linear[variable]);
        rows.extend(indicators.map(|variable| (layout.of(variable).map(|(at, _)| (at, 1.0)).collect(), [1.0, 1.0])));
        for members in groups {
            let classes = members.iter().flat_map(|(variable, classes)| {
                layout.of(*variable).map(|(at, value)| (classes[value as usize], (at, 1.0)))
            });
            rows.extend(
                classes.into_group_map().into_iter().sorted_by_key(|it| it.0).map(|(_, row)| (row, [0.0, 1.0])),
            );
        }
        if rows.len().saturating_mul(rows.len() + columns.len()) > MOST_ENTRIES {
            return None;
        }
        let (entries, constant) = layout.entries(loss);
        let mut costs = vec![0.0; columns.len()];
        entries.into_iter().for_each(|(column, cost)| costs[column] = cost);
        let (rows, limits): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let bounds = std::iter::repeat_n([0.0; 2], columns.len()).chain(limits).collect();
        Some(Self {
            simplex: Simplex::new(rows, costs, bounds),
            columns,
            firsts,
            constant: constant - loss.tolerance(),
        })
    }

    /// Removes the values that would take the loss above a limit, and says whether it can stay within that at all.
    pub fn tighten(&mut self, space: &mut Workspace, limit: Cost, watch: &Watch) -> Result<bool, Limit> {
        let Workspace { domains, work, .. } = space;
        for (bounds, &column) in self.simplex.bounds.iter_mut().zip(&self.columns) {
            *bounds = match column {
                Column::Amount(variable) => [domains.least(variable), domains.greatest(variable)].map(f64::from),
                Column::Indicator(variable, value) => [0.0, u8::from(domains.contains(variable, value)).into()],
            };
        }
        let least = self.simplex.solve(limit - self.constant, work, watch)?;
        let room = limit - self.constant - least;
        if least == Cost::INFINITY || room < 0.0 {
            return Ok(false);
        }
        let mut priced = self.columns.iter().zip(&self.simplex.reduced).zip(&self.simplex.bounds);
        Ok(priced.all(|((&column, &cost), &[low, high])| {
            let is_affordable = |amount: f64| cost * (amount - if cost > 0.0 { low } else { high }) <= room;
            match column {
                _ if room.is_infinite() || cost.abs() * (high - low) <= room => Ok(()),
                Column::Amount(variable) => domains.retain(variable, |value| is_affordable(value.into())),
                Column::Indicator(variable, own) => {
                    domains.retain(variable, |value| is_affordable(u8::from(value == own).into()))
                }
            }
            .is_ok()
        }))
    }

    /// Two branches that both leave out the relaxation's solution, the nearer first.
    pub fn split(&self, domains: &Domains) -> Option<Branching> {
        let divides = |&(column, amount): &(Column, f64)| match column {
            Column::Amount(variable) => {
                f64::from(domains.least(variable)) < amount && amount < domains.greatest(variable).into()
            }
            Column::Indicator(variable, value) => domains.size(variable) > 1 && domains.contains(variable, value),
        };
        let fractional = self.columns.iter().copied().zip(self.simplex.values.iter().copied());
        let fractional =
            fractional.filter(|(_, amount)| (FRACTION..1.0 - FRACTION).contains(&amount.fract())).filter(divides);
        let (column, amount) =
            fractional.min_by(|a, b| (a.1.fract() - 0.5).abs().total_cmp(&(b.1.fract() - 0.5).abs()))?;
        let below = amount as u32;
        Some(match column {
            Column::Amount(variable) if amount.fract() < 0.5 => {
                Branching::On(variable, smallvec![Decision::AtMost(below), Decision::Above(below)])
            }
            Column::Amount(variable) => {
                Branching::On(variable, smallvec![Decision::Above(below), Decision::AtMost(below)])
            }
            Column::Indicator(variable, value) => {
                Branching::On(variable, smallvec![Decision::Is(value), Decision::IsNot(value)])
            }
        })
    }

    /// The value that a variable has in the relaxation's solution, if it can still take that.
    pub fn value_of(&self, variable: usize, domains: &Domains) -> Option<u32> {
        let value = |at: usize| match (self.columns[at], self.simplex.values[at]) {
            (Column::Amount(_), amount) => Some(amount.round() as u32),
            (Column::Indicator(_, value), share) => (share > 0.5).then_some(value),
        };
        (self.firsts[variable]..self.firsts[variable + 1])
            .find_map(value)
            .filter(|&value| domains.contains(variable, value))
    }
}

fn lay_out(network: &Network, is_linear: &[bool]) -> (Vec<Column>, Vec<usize>) {
    let mut columns = Vec::new();
    let mut firsts = vec![0];
    for (position, variable) in network.variables.iter().enumerate() {
        match is_linear[position] {
            true => columns.push(Column::Amount(position)),
            false => columns.extend(variable.values.iter().map(|&value| Column::Indicator(position, value))),
        }
        firsts.push(columns.len());
    }
    (columns, firsts)
}

#[derive(Clone, Copy)]
struct Layout<'a> {
    columns: &'a [Column],
    firsts: &'a [usize],
}

impl Layout<'_> {
    /// The positions and values of a variable's indicators.
    fn of(self, variable: usize) -> impl Iterator<Item = (usize, u32)> {
        let value = move |at| if let Column::Indicator(_, value) = self.columns[at] { Some((at, value)) } else { None };
        (self.firsts[variable]..self.firsts[variable + 1]).filter_map(value)
    }

    /// The coefficients of a sum, and its constant.
    fn entries(self, sum: &Sum) -> (Vec<(usize, f64)>, f64) {
        let mut entries = Vec::new();
        let mut constant = sum.constant;
        for (variable, table) in sum.addends.iter().filter_map(Factor::as_table) {
            entries.extend(self.of(variable).map(|(at, value)| (at, table[value as usize])));
            if let Column::Amount(_) = self.columns[self.firsts[variable]] {
                constant += table[0];
                entries.extend(table.get(1).map(|next| (self.firsts[variable], next - table[0])));
            }
        }
        entries.retain(|&(_, entry)| entry != 0.0);
        (entries, constant)
    }

    /// It is scaled by a power of two, which is exact, and its limits are made finite.
    fn row(self, sum: &Sum, [low, high]: [f64; 2]) -> Row {
        let (mut entries, constant) = self.entries(sum);
        let reach = |end: usize| sum.constant + sum.addends.iter().map(|addend| addend.range[end]).sum::<f64>();
        let scale = entries
            .iter()
            .map(|(_, entry)| entry.abs())
            .fold(f64::MIN_POSITIVE, f64::max)
            .log2()
            .round()
            .max(-100.0)
            .exp2();
        entries.iter_mut().for_each(|(_, entry)| *entry /= scale);
        let high = high.min(reach(1)) + sum.tolerance();
        let low = (low.max(reach(0)) - sum.tolerance()).min(high);
        (entries, [low, high].map(|limit| (limit - constant) / scale))
    }
}
