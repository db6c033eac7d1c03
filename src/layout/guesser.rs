//! Makes the [guesses](Guess) for a state from samples of it.

use std::sync::Arc;

use super::samples::{Extent, Margins, Samples};
use super::{Alphabet, Guess, Home, Shape, Types};
use crate::ir::Type;

pub struct Guesser<'t> {
    pub types: &'t Types,
    /// The strings that the file names, unless they are too many.
    pub alphabet: Option<Arc<Alphabet>>,
    /// Whether the rules make strings. If not, a string is quicker kept by its handle than spelled.
    pub makes_strings: bool,
    /// Whether the parts of a tuple or an array may share one guess, which hides them from the search.
    pub joins_fields: bool,
    /// The most words that a variable may take.
    pub most_words: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Field,
    Item,
}

impl Guesser<'_> {
    /// Returns whether samples could be of use: whether some variable is unbounded, and has no enum that lives on the heap.
    pub fn may_guess(types: &Types, ty: &Type) -> bool {
        match ty {
            Type::Tuple(_) | Type::Record(_) => ty.fields().into_iter().any(|field| Self::may_guess(types, field)),
            _ => is_unbounded(&types.shape(ty)) && !ty.contains(&|part| matches!(types.shape(part), Shape::Enum(_))),
        }
    }

    /// Returns the shape in which a state is stored.
    pub fn state(&self, ty: &Type, samples: &Samples) -> Shape {
        let declared = self.types.shape(ty);
        match ty {
            Type::Tuple(_) | Type::Record(_) => self.tuple(ty, samples),
            _ if !is_unbounded(&declared) || self.most_words == 1 && declared.storage().words() > 1 => declared,
            _ if !declared.has_pointers() => self.narrowed(ty, samples, declared),
            Type::Str if self.alphabet_of(samples).is_some() => declared,
            _ => self.guessed(ty, samples).unwrap_or(declared),
        }
    }

    fn tuple(&self, ty: &Type, samples: &Samples) -> Shape {
        let fields = ty.fields().into_iter().zip(0..).map(|(ty, at)| self.state(ty, &samples.field(at)));
        self.narrowed(ty, samples, Shape::Tuple(fields.collect()))
    }

    /// Returns one guess for all the parts of a value, if that takes fewer words than they do apart.
    fn narrowed(&self, ty: &Type, samples: &Samples, apart: Shape) -> Shape {
        let may_join = self.joins_fields && apart.storage().words() > 1 && is_unbounded(&self.types.shape(ty));
        let joined = may_join.then(|| self.guessed(ty, samples)).flatten();
        joined.filter(|joined| joined.storage().words() < apart.storage().words()).unwrap_or(apart)
    }

    /// Collections that grow without end are guessed from the samples nearest to the start.
    fn guessed(&self, ty: &Type, samples: &Samples) -> Option<Shape> {
        const MOST_HALVINGS: usize = 4;
        let guess = (0..=MOST_HALVINGS).find_map(|halvings| {
            let nearest = Samples(samples.0[..samples.0.len().div_ceil(1 << halvings)].to_vec());
            self.roomiest(ty, &self.extent(ty, &nearest, Place::Field)?)
        });
        guess.map(|guess| Shape::Guessed(guess.into()))
    }

    /// Margins beyond the least are taken only as far as they cost no word.
    fn roomiest(&self, ty: &Type, extent: &Extent) -> Option<Guess> {
        const LEAST: Margins = Margins { items: 1, lengths: 1, fields: 64 };
        const WIDER: [fn(Margins) -> Margins; 3] = [
            |margins| Margins { items: (3 * margins.items + 1).min(12), ..margins },
            |margins| Margins { lengths: 2 * margins.lengths + 1, ..margins },
            |margins| Margins { fields: 4 * margins.fields, ..margins },
        ];
        const ROUNDS: usize = 6;
        let guess = |margins| {
            let guess = Guess {
                ty: ty.clone(),
                declared: self.types.shape(ty),
                narrow: extent.shape(margins, self.most_words)?,
            };
            (guess.words() <= self.most_words).then_some((margins, guess))
        };
        let least = guess(LEAST).or_else(|| guess(Margins { items: 0, lengths: 0, ..LEAST }))?;
        let widest = WIDER.repeat(ROUNDS).into_iter().fold(least, |(margins, best), widen| {
            guess(widen(margins)).filter(|(_, wider)| wider.words() == best.words()).unwrap_or((margins, best))
        });
        Some(widest.1)
    }

    /// None if the values cannot be packed.
    fn extent(&self, ty: &Type, samples: &Samples, place: Place) -> Option<Extent> {
        let declared = self.types.shape(ty);
        Some(match ty {
            Type::Int(None) if place == Place::Field => Extent::Field(samples.numbers()),
            Type::Int(None) => Extent::Item(samples.numbers()),
            Type::Tuple(_) | Type::Record(_) => {
                let fields =
                    ty.fields().into_iter().zip(0..).map(|(ty, at)| self.extent(ty, &samples.field(at), place));
                Extent::Tuple(fields.collect::<Option<_>>()?)
            }
            Type::Str if let Some(alphabet) = self.alphabet_of(samples) => {
                Extent::Bounded(Shape::Symbol(alphabet.clone()))
            }
            Type::Str if self.makes_strings => {
                samples.collection(declared.collection()?, Extent::Item(samples.numbers()))
            }
            _ if let Some(item) = ty.member() => {
                samples.collection(declared.collection()?, self.extent(item, &samples.items(), Place::Item)?)
            }
            _ if declared.has_pointers() => return None,
            _ => Extent::Bounded(declared),
        })
    }

    fn alphabet_of(&self, samples: &Samples) -> Option<&Arc<Alphabet>> {
        self.alphabet.as_ref().filter(|alphabet| samples.are_in(alphabet))
    }
}

/// Returns whether no field or item has bounds, from which a search could derive something.
fn is_unbounded(shape: &Shape) -> bool {
    match shape {
        Shape::Tuple(fields) => fields.iter().all(is_unbounded),
        Shape::Collection(packed) if packed.home == Home::Packed => is_unbounded(&packed.item),
        other => *other == Shape::INT || other.has_pointers(),
    }
}
