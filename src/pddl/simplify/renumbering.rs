//! Drops variables and values from a draft, and numbers the rest from 0 again.

use foldhash::HashMap;

use super::facts::{FactTable, outcome};
use super::operators::tidy;
use crate::pddl::draft::{Draft, DraftVariable};
use crate::task::{Assignment, Condition, Conjunction, Effect, Fact, Operator, VariableId};

/// Keeps the variables that `kept` marks, and of their values those that are possible. A variable that is dropped must
/// have one possible value, or be read only by its own effects and axioms or those of others that are dropped.
pub fn restrict(draft: &mut Draft, kept: &[bool], is_possible: impl Fn(Fact) -> bool) {
    let mut renumbering = Renumbering::new(&mut draft.variables, kept, is_possible);
    draft.operators.retain_mut(|it| renumbering.operator(&mut it.operator));
    draft.axioms.retain_mut(|axiom| {
        let Image::Kept(head) = renumbering.images[Fact { variable: axiom.variable, value: 1 }] else { return false };
        axiom.variable = head.variable;
        renumbering.conjunction(&mut axiom.conditions)
    });
    for clause in &mut draft.goal {
        clause.alternatives.retain_mut(|alternative| renumbering.conjunction(alternative));
    }
    draft.goal.retain(|clause| !clause.alternatives.iter().any(Vec::is_empty));
}

/// What becomes of a fact, or of a condition.
#[derive(Clone, Copy, Default)]
enum Image<T> {
    #[default]
    False,
    True,
    Kept(T),
}

struct Renumbering {
    images: FactTable<Image<Fact>>,
    /// The number of values of each new variable.
    sizes: Vec<usize>,
    /// The images of conditions with several values, which many operators share.
    shared: HashMap<Condition, Image<Condition>>,
}

impl Renumbering {
    fn new(variables: &mut Vec<DraftVariable>, kept: &[bool], is_possible: impl Fn(Fact) -> bool) -> Self {
        let mut images = FactTable::new(variables);
        for (old, id) in std::mem::take(variables).into_iter().zip(0..) {
            let facts = (0..old.values.len() as u32).map(|value| Fact { variable: VariableId(id), value });
            let possible = facts.filter(|&fact| is_possible(fact));
            if !kept[id as usize] {
                possible.for_each(|fact| images[fact] = Image::True);
                continue;
            }
            let variable = VariableId(variables.len() as u32);
            let mut new = DraftVariable { values: Vec::new(), ..old };
            for (fact, value) in possible.zip(0..) {
                images[fact] = Image::Kept(Fact { variable, value });
                new.values.push(old.values[fact.value as usize]);
                new.start = if fact.value == old.start { value } else { new.start };
            }
            variables.push(new);
        }
        Self { images, sizes: variables.iter().map(|it| it.values.len()).collect(), shared: HashMap::default() }
    }

    /// Whether the operator can still apply and do anything.
    fn operator(&mut self, operator: &mut Operator) -> bool {
        if !self.conjunction(&mut operator.conditions) {
            return false;
        }
        operator.effects.retain_mut(|effect| self.effect(effect));
        tidy(operator);
        !operator.effects.is_empty()
    }

    fn effect(&mut self, effect: &mut Effect) -> bool {
        let Image::Kept(fact) = self.images[outcome(effect)] else { return false };
        effect.variable = fact.variable;
        effect.assignment = Assignment::Constant(fact.value);
        self.conjunction(&mut effect.conditions)
    }

    /// Whether the conditions can still hold.
    fn conjunction(&mut self, conditions: &mut Conjunction) -> bool {
        let mut is_possible = true;
        conditions.retain_mut(|condition| match self.condition(condition) {
            Image::Kept(image) => {
                *condition = image;
                true
            }
            decided => {
                is_possible &= matches!(decided, Image::True);
                false
            }
        });
        is_possible
    }

    fn condition(&mut self, condition: &Condition) -> Image<Condition> {
        match condition.fact().map(|fact| self.images[fact]) {
            Some(Image::False) => Image::False,
            Some(Image::True) => Image::True,
            Some(Image::Kept(fact)) => Image::Kept(fact.into()),
            None => {
                let image = || image_of_several(condition, &self.images, &self.sizes);
                self.shared.entry(condition.clone()).or_insert_with(image).clone()
            }
        }
    }
}

fn image_of_several(condition: &Condition, images: &FactTable<Image<Fact>>, sizes: &[usize]) -> Image<Condition> {
    let mut facts = Vec::new();
    for fact in condition.facts() {
        match images[fact] {
            Image::False => {}
            Image::True => return Image::True,
            Image::Kept(image) => facts.push(image),
        }
    }
    match facts.first() {
        None => Image::False,
        Some(first) if facts.len() == sizes[first.variable.index()] => Image::True,
        Some(first) => {
            Image::Kept(Condition { variable: first.variable, values: facts.iter().map(|it| it.value).collect() })
        }
    }
}
