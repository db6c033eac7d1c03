//! The groups into which a candidate divides the ground atoms. Candidates share parts, so each is worked out once.

use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use super::Group;
use super::candidate::{Candidate, Part};
use crate::collections::FastIndexSet;
use crate::pddl::ground::{AtomId, GroundTask};
use crate::pddl::lifted::{ObjectId, Tuple};

/// The objects that the atoms of a group share, interned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subject(usize);

#[derive(Default)]
pub struct GroundParts {
    subjects: FastIndexSet<Tuple>,
    parts: HashMap<Part, Rc<GroundPart>>,
}

struct GroundPart {
    /// That of each atom of the predicate, by its row.
    subjects: Vec<Subject>,
    counts: HashMap<Subject, Count>,
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub atoms: usize,
    pub initially_true: usize,
}

/// A candidate with its ground atoms.
pub struct Grouping<'a> {
    pub task: &'a GroundTask,
    pub candidate: &'a Candidate,
    parts: Vec<Rc<GroundPart>>,
}

impl GroundParts {
    pub fn grouping<'a>(&mut self, task: &'a GroundTask, candidate: &'a Candidate) -> Grouping<'a> {
        Grouping { task, candidate, parts: candidate.parts().iter().map(|part| self.ground(task, part)).collect() }
    }

    fn ground(&mut self, task: &GroundTask, part: &Part) -> Rc<GroundPart> {
        let ground = self.parts.entry(part.clone()).or_insert_with(|| {
            let mut ground = GroundPart { subjects: Vec::new(), counts: HashMap::default() };
            for atom in task.atoms.of(part.predicate) {
                let subject = Subject(self.subjects.insert_full(part.subject(task.atoms.arguments(atom))).0);
                let count = ground.counts.entry(subject).or_default();
                count.atoms += 1;
                count.initially_true += usize::from(task.init.contains(atom.index()));
                ground.subjects.push(subject);
            }
            Rc::new(ground)
        });
        ground.clone()
    }

    pub fn objects(&self, subject: Subject) -> &[ObjectId] {
        &self.subjects[subject.0]
    }
}

impl Grouping<'_> {
    /// None if the candidate does not have the atom's predicate.
    #[inline]
    pub fn subject(&self, atom: AtomId) -> Option<Subject> {
        let part = &self.parts[self.candidate.position(self.task.atoms.predicate(atom))?];
        Some(part.subjects[self.task.atoms.row(atom) as usize])
    }

    pub fn count(&self, subject: Subject) -> Count {
        self.parts.iter().filter_map(|part| part.counts.get(&subject)).fold(Count::default(), |sum, count| Count {
            atoms: sum.atoms + count.atoms,
            initially_true: sum.initially_true + count.initially_true,
        })
    }

    /// A candidate claims nothing of a group that has several true atoms at the start.
    pub fn claims(&self, subject: Subject) -> bool {
        self.count(subject).initially_true <= 1
    }

    pub fn claims_anything(&self) -> bool {
        self.parts.iter().flat_map(|part| &part.subjects).any(|&subject| self.claims(subject))
    }

    /// Whether no group has two atoms. Such a candidate is of use only as a start for refinement.
    pub fn is_trivial(&self) -> bool {
        matches!(&self.parts[..], [only] if only.counts.len() == only.subjects.len())
    }

    /// The groups of several atoms that the candidate claims.
    pub fn groups(&self, parts: &GroundParts) -> Vec<Group> {
        let atoms = self.candidate.parts().iter().flat_map(|part| self.task.atoms.of(part.predicate));
        let members = atoms.filter_map(|atom| Some((self.subject(atom)?, atom))).sorted_unstable().collect_vec();
        let groups = members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1 && self.claims(group[0].0));
        let group = |members: &[(Subject, AtomId)]| Group {
            subject: parts.objects(members[0].0).into(),
            atoms: members.iter().map(|&(_, atom)| atom).collect(),
        };
        groups.map(group).collect()
    }
}
