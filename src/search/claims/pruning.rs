//! A problem's claims as a pruning method.

use super::resources::ResourceReader;
use crate::limits::{Halt, Watch};
use crate::search::store::{DominanceTable, StateRegistry, packed};
use crate::search::{Claims, Classifier, Cost, PruningMethod, Word};

pub struct ClaimPruning {
    reader: ResourceReader,
    table: DominanceTable,
    classes: Option<Classes>,
    symmetry: Symmetry,
    is_proved: bool,
    state: Vec<Word>,
    watch: Watch,
}

/// When a state is taken for another of its class.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symmetry {
    /// As it is generated, so that a class is stored once. A table then holds every class that was ever generated.
    Generated,
    /// Only as it is about to be expanded, so that a search stores nothing but real successors.
    Expanded,
}

/// The first state of a class that is seen stands for it.
pub struct Classes {
    classifier: Box<dyn Classifier>,
    keys: Option<StateRegistry>,
    representatives: Vec<Word>,
    key: Vec<Word>,
}

impl ClaimPruning {
    pub fn new(claims: Claims, width: usize, symmetry: Symmetry, watch: &Watch) -> Self {
        let reader = ResourceReader::new(&claims, width, 1);
        Self {
            table: reader.table(watch),
            reader,
            is_proved: claims.assumptions().is_empty(),
            classes: claims.classifier.map(Classes::new),
            symmetry,
            state: vec![0; width],
            watch: watch.clone(),
        }
    }

    /// Whether one state may be better than another, and not merely the same.
    pub fn has_preferences(&self) -> bool {
        self.reader.has_preferences()
    }

    /// A number that is no greater for a state than for any that it dominates.
    pub fn rank(&self, state: &[Word]) -> Word {
        self.reader.rank(state)
    }
}

impl PruningMethod for ClaimPruning {
    fn canonicalise(&mut self, state: &mut [Word]) -> Result<(), Halt> {
        match &mut self.classes {
            Some(classes) if self.symmetry == Symmetry::Generated => classes.represent(state, &self.watch),
            _ => Ok(()),
        }
    }

    fn is_dominated(&mut self, state: &[Word], distance: Cost) -> Result<bool, Halt> {
        if self.symmetry == Symmetry::Generated && !self.has_preferences() {
            return Ok(false);
        }
        packed::copy(&mut self.state, state);
        if let (Some(classes), Symmetry::Expanded) = (&mut self.classes, self.symmetry) {
            classes.represent(&mut self.state, &self.watch)?;
        }
        let (key, resources) = self.reader.read(&self.state, &[distance]);
        Ok(!self.table.admit(key, resources)?)
    }

    fn alters_successors(&self) -> bool {
        self.classes.is_some() && self.symmetry == Symmetry::Generated
    }

    fn restart(&mut self) {
        self.table = self.reader.table(&self.watch);
        if self.symmetry == Symmetry::Expanded {
            self.classes = self.classes.take().map(|classes| Classes::new(classes.classifier));
        }
    }

    fn is_proved(&self) -> bool {
        self.is_proved
    }
}

impl Classes {
    pub fn new(classifier: Box<dyn Classifier>) -> Self {
        Self { classifier, keys: None, representatives: Vec::new(), key: Vec::new() }
    }

    /// Replaces a state by the one that stands for its class.
    pub fn represent(&mut self, state: &mut [Word], watch: &Watch) -> Result<(), Halt> {
        self.classifier.key(state, &mut self.key)?;
        let class = self.keys.get_or_insert_with(|| StateRegistry::new(self.key.len(), watch)).intern(&self.key)?;
        if class.is_new {
            packed::append(&mut self.representatives, state);
        } else {
            packed::copy(state, &self.representatives[class.id.index() * state.len()..][..state.len()]);
        }
        Ok(())
    }
}
