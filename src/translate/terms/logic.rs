//! Truths, in negation normal form. An error counts as false.

use itertools::Itertools;

use super::{Junction, Node, Op, Term, Terms};
use crate::collections::FastIndexMap;
use crate::kernel::Interval;
use crate::limits::deeper;
use crate::task::VariableId;

impl Junction {
    /// The truth of a part that decides the whole.
    fn deciding(self) -> bool {
        self == Self::Any
    }

    fn dual(self) -> Self {
        if self == Self::All { Self::Any } else { Self::All }
    }
}

impl Terms {
    pub fn all(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.junction(Junction::All, parts)
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.junction(Junction::Any, parts)
    }

    pub fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        let otherwise = self.not(premise);
        self.any([otherwise, conclusion])
    }

    pub fn junction(&mut self, junction: Junction, parts: impl IntoIterator<Item = Term>) -> Term {
        let decided = Term::Constant(junction.deciding().into());
        let mut kept = Vec::new();
        for part in parts.into_iter().map(|part| self.narrowed(part)) {
            match part {
                Term::Node(_) | Term::Unknown => kept.extend(self.parts(junction, part)),
                known if known.is_false() != junction.deciding() => return decided,
                _ => {}
            }
        }
        self.work += 20;
        if kept.len() > 1 {
            self.work += 200 + 100 * kept.len();
            kept = self.merge_tables(junction, kept);
            if kept.contains(&decided) {
                return decided;
            }
            kept.retain(|part| part.constant().is_none());
        }
        match kept[..] {
            [] => self.not(decided),
            [only] => only,
            _ => self.intern(Node::Junction(junction, kept.into()), Interval::TRUTH),
        }
    }

    /// The parts of a junction of this kind; any other term is its own only part.
    pub fn parts(&self, junction: Junction, term: Term) -> smallvec::SmallVec<[Term; 1]> {
        match self.node(term) {
            Some(Node::Junction(own, parts)) if *own == junction => parts.iter().copied().collect(),
            _ => [term].into(),
        }
    }

    /// The parts without repeats, and with one table in place of all those of a variable.
    fn merge_tables(&mut self, junction: Junction, parts: Vec<Term>) -> Vec<Term> {
        #[derive(PartialEq, Eq, Hash)]
        enum Key {
            Variable(VariableId),
            Other(Term),
        }
        let mut groups = FastIndexMap::<Key, Vec<Term>>::default();
        for part in parts {
            let key = self.as_table(part).map_or(Key::Other(part), |(variable, _)| Key::Variable(variable));
            groups.entry(key).or_default().push(part);
        }
        let merge = |(key, group): (Key, Vec<Term>)| match key {
            Key::Variable(variable) if group.len() > 1 => {
                let tables = group.iter().filter_map(|&part| self.as_table(part)).collect_vec();
                self.work += 2 * tables.len() * tables[0].1.len();
                let decides =
                    |value: usize| tables.iter().any(|(_, entries)| (entries[value] == Some(1)) == junction.deciding());
                let entries = (0..tables[0].1.len()).map(|value| Some((decides(value) == junction.deciding()).into()));
                self.table(variable, entries.collect())
            }
            _ => group[0],
        };
        groups.into_iter().map(merge).collect()
    }

    pub fn not(&mut self, truth: Term) -> Term {
        deeper(|| match self.node(truth).cloned() {
            Some(Node::Apply(op, a, b)) if let Some(opposite) = op.negation() => self.apply(opposite, b, a),
            Some(Node::Junction(junction, parts)) => {
                let opposites = parts.iter().map(|&part| self.not_shallowly(part)).collect_vec();
                self.junction(junction.dual(), opposites)
            }
            _ => self.apply(Op::Equal, truth, Term::FALSE),
        })
    }

    /// Terms share their parts, so a negation that went to any depth could take exponential time.
    fn not_shallowly(&mut self, truth: Term) -> Term {
        match self.node(truth) {
            Some(Node::Junction(_, parts))
                if parts.iter().any(|&part| matches!(self.node(part), Some(Node::Junction(..)))) =>
            {
                self.apply(Op::Equal, truth, Term::FALSE)
            }
            _ => self.not(truth),
        }
    }
}
