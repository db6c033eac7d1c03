//! The tables at the leaves of terms: which variables a term reads, and on which to split a case.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Entries, Node, Op, Term, Terms};
use crate::collections::FastIndexMap;
use crate::task::{Condition, ValueSet, VariableId};

/// A variable's values, in classes that are to be analysed one by one.
#[derive(Clone, Debug)]
pub struct Split {
    pub variable: VariableId,
    pub classes: Vec<ValueSet>,
}

impl Split {
    pub fn conditions(self) -> Vec<Condition> {
        self.classes.into_iter().map(|values| Condition { variable: self.variable, values }).collect()
    }
}

impl Terms {
    /// The variables that a term reads, unless they are more than `most`.
    pub fn variables(&mut self, term: Term, most: usize) -> Option<Vec<VariableId>> {
        Some(self.read_by(vec![term]).take(most + 1).collect_vec()).filter(|variables| variables.len() <= most)
    }

    pub fn read_by(&mut self, terms: Vec<Term>) -> impl Iterator<Item = VariableId> {
        self.leaves(terms).filter_map(|(_, variable)| variable).unique()
    }

    /// Whether no part of it is unknown.
    pub fn is_known(&mut self, term: Term) -> bool {
        self.leaves(vec![term]).all(|(leaf, _)| leaf != Term::Unknown)
    }

    /// The distinct parts of some terms that have no operands, each with its variable if it is a table.
    fn leaves(&mut self, mut pending: Vec<Term>) -> impl Iterator<Item = (Term, Option<VariableId>)> {
        let mut seen = HashSet::default();
        std::iter::from_fn(move || {
            loop {
                let term = pending.pop()?;
                self.work += 20;
                match self.node(term) {
                    _ if !seen.insert(term) => {}
                    Some(Node::Table(variable, _)) => return Some((term, Some(*variable))),
                    Some(_) => pending.extend(self.operands(term)),
                    None => return Some((term, None)),
                }
            }
        })
    }

    /// The split that does most to decide some simplified terms: on the variable that is compared with the most others, or
    /// else that they turn on most often; and among those, into the fewest classes. The `spared` variables lose a tie.
    pub fn choose_split(&mut self, terms: impl IntoIterator<Item = Term>, spared: &[VariableId]) -> Option<Split> {
        let terms = terms.into_iter().collect_vec();
        let votes = self.deciding_tables(terms.clone());
        let relations = if votes.len() > 1 { self.relations(terms) } else { HashMap::default() };
        let favourites = votes.iter().max_set_by_key(|(id, tables)| (relations.get(id), tables.len()));
        let splits = favourites.into_iter().take(2).map(|(&variable, tables)| self.split_by(variable, tables));
        splits.min_by_key(|split| (split.classes.len(), spared.contains(&split.variable)))
    }

    /// For each variable that is compared directly with several others, how many those are. Once it is fixed, all those
    /// comparisons test one variable.
    fn relations(&mut self, mut pending: Vec<Term>) -> HashMap<VariableId, usize> {
        const SEVERAL: usize = 3;
        let mut seen = HashSet::default();
        let mut pairs = HashSet::default();
        while let Some(term) = pending.pop() {
            self.work += 20;
            if let Some(&Node::Apply(Op::Equal | Op::NotEqual, a, b)) = self.node(term)
                && let (Some(Node::Table(ours, _)), Some(Node::Table(theirs, _))) = (self.node(a), self.node(b))
            {
                pairs.extend([(*ours, *theirs), (*theirs, *ours)]);
            } else if seen.insert(term) {
                pending.extend(self.operands(term));
            }
        }
        let counts = pairs.into_iter().map(|(variable, _)| variable).counts();
        counts.into_iter().filter(|&(_, count)| count >= SEVERAL).collect()
    }

    /// The tables that must be decided before some terms can be, once for each use. Those in the branches of a
    /// condition need not be.
    fn deciding_tables(&mut self, mut pending: Vec<Term>) -> FastIndexMap<VariableId, Vec<Entries>> {
        let mut tables = FastIndexMap::<_, Vec<_>>::default();
        let mut seen = HashSet::default();
        pending.reverse();
        while let Some(term) = pending.pop() {
            self.work += 40;
            match self.node(term) {
                Some(Node::Table(variable, entries)) => tables.entry(*variable).or_default().push(entries.clone()),
                _ if !seen.insert(term) => {}
                Some(Node::Apply(_, a, b)) => pending.extend([b, a]),
                Some(Node::Select(condition, ..)) => pending.push(*condition),
                Some(Node::Junction(_, parts)) => pending.extend(parts.iter().rev()),
                None => {}
            }
        }
        tables
    }

    /// Two values share a class if every table has the same entry for them.
    fn split_by(&mut self, variable: VariableId, tables: &[Entries]) -> Split {
        let tables = tables.iter().unique_by(|entries| entries.as_ptr()).collect_vec();
        let mut classes = FastIndexMap::<Vec<Option<i64>>, Vec<u32>>::default();
        for value in self.domain(variable).iter() {
            classes.entry(tables.iter().map(|entries| entries[value as usize]).collect()).or_default().push(value);
        }
        self.work += self.domain(variable).len() * (60 + 5 * tables.len());
        Split { variable, classes: classes.into_values().map(ValueSet::from_iter).collect() }
    }
}
