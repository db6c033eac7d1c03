//! Seeded changes to the text of a file.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::files::texts_under;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Word,
    Number,
    Text,
    Comment,
    LineBreak,
    Bracket,
    Sign,
}

/// Roughly the tokens of a text.
pub fn pieces(text: &str) -> Vec<(Sort, Range<usize>)> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let after = start + first.len_utf8();
        let run = |goes_on: &dyn Fn(char) -> bool| text.len() - text[after..].trim_start_matches(goes_on).len();
        let (sort, end) = match first {
            '\n' => (Sort::LineBreak, after),
            '#' => (Sort::Comment, run(&|next| next != '\n')),
            '"' => (Sort::Text, text.ceil_char_boundary(run(&|next| !"\"\n".contains(next)) + 1)),
            '(' | '[' | '{' | '}' | ']' | ')' => (Sort::Bracket, after),
            '0'..='9' => (Sort::Number, run(&char::is_alphanumeric)),
            _ if first.is_alphabetic() => (Sort::Word, run(&|next| next.is_alphanumeric() || next == '_')),
            _ if first.is_whitespace() => (Sort::Sign, after),
            _ => (Sort::Sign, run(&|next| "<>=./".contains(next))),
        };
        pieces.extend((first != ' ').then_some((sort, start..end)));
        start = end;
    }
    pieces
}

/// Drops, replaces or adds a few tokens; the new ones come from `donor`, or from the text itself.
pub fn mutate(text: &str, donor: &str, dice: &mut impl Rng) -> String {
    const ODD: [&str; 16] =
        ["[]", "{}", "_", "state", "0.5", "-", "\"", "\\", "\r", "\u{301}", "😀", "'", "..", "inf", ";", "\n"];
    let (mut text, given) = (text.to_string(), pieces(donor));
    for _ in 0..dice.random_range(1..=3) {
        let own = pieces(&text);
        let Some((sort, place)) = own.choose(dice).cloned() else { break };
        let alike: Vec<_> = own.into_iter().filter(|(other, _)| *other == sort).collect();
        let first = dice.random_range(0..given.len());
        let phrase = |length: usize| &donor[given[first].1.start..given[(first + length).min(given.len()) - 1].1.end];
        let new = match dice.random_range(0..8) {
            0 => String::new(),
            1 => ODD.choose(dice).unwrap().to_string(),
            2 => format!("{} {}", phrase(1), &text[place.clone()]),
            3 => phrase(6).into(),
            _ => text[alike.choose(dice).unwrap().1.clone()].into(),
        };
        text.replace_range(place, &new);
    }
    text
}

/// Endless mutants of the examples and the tests' files.
pub fn mutants(seed: u64) -> impl Iterator<Item = String> {
    let files = [texts_under("examples", "space"), texts_under("tests", "space")].concat();
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let [(_, text), (_, donor)] = [(); 2].map(|()| files.choose(&mut dice).unwrap());
        mutate(text, donor, &mut dice)
    })
}
