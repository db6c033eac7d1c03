//! Reads a list of states as a student writes it: `A D E`, `a, d, e`, `A -> D -> E`, `A(14) D(13)` or `ADE`.

use std::collections::HashMap;

use crate::search::Described;
use crate::text::folded;

/// A comma or an arrow. It may lie inside a name, as in `(0, 4)`, but only where the name has one too.
const BREAK: &str = ",";

/// From the strictest to the loosest: as written, in any letter case, and without accents.
const SPELLINGS: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, |word| folded(word).collect()];

/// The states that an answer may name.
#[derive(Default)]
pub struct Names {
    /// For each way of spelling, the state that some words stand for; `None` if they may stand for several.
    states: [HashMap<Vec<String>, Option<String>>; SPELLINGS.len()],
    most_words: usize,
}

/// One item of a list.
pub struct Named {
    /// `None` if there is no such state, or it is not clear which is meant.
    pub state: Option<String>,
    pub written: String,
}

impl Names {
    /// A state goes by its value, and by its `show` text.
    pub fn add(&mut self, state: &Described) {
        let identity = state.value.bare();
        for words in [words(&identity), words(&state.name())] {
            self.most_words = self.most_words.max(words.len());
            for (states, spell) in self.states.iter_mut().zip(SPELLINGS) {
                let known = states.entry(spelt(&words, spell)).or_insert_with(|| Some(identity.clone()));
                known.take_if(|known| *known != identity);
            }
        }
    }

    pub fn read(&self, answer: &str) -> Vec<Named> {
        let answer =
            answer.trim_end().strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphanumeric)).unwrap_or(answer);
        let readings = [self.list(&words(answer)), self.list(&words(&without_measures(answer)))];
        let unknown = |list: &Vec<Named>| list.iter().filter(|item| item.state.is_none()).count();
        readings.into_iter().min_by_key(unknown).unwrap_or_default()
    }

    /// Takes the longest name at each place.
    fn list(&self, mut words: &[String]) -> Vec<Named> {
        let mut list = Vec::new();
        while let Some(first) = words.first() {
            let lengths = (1..=self.most_words.min(words.len())).rev();
            let found = lengths.filter_map(|length| Some((length, self.find(&words[..length])?))).next();
            let length = found.as_ref().map_or(1, |&(length, _)| length);
            match found {
                Some((_, state)) => {
                    list.push(Named { state: Some(state), written: words[..length].join(" ").replace(" ,", ",") })
                }
                None if first == BREAK => {}
                None => list.extend(self.letters(first)),
            }
            words = &words[length..];
        }
        list
    }

    /// A word that is no state may be states of one letter, written without spaces.
    fn letters(&self, word: &str) -> Vec<Named> {
        let letter = |written: String| Some(Named { state: Some(self.find(std::slice::from_ref(&written))?), written });
        let letters: Option<_> = word.chars().map(String::from).map(letter).collect();
        letters
            .filter(|_| word.chars().all(char::is_alphabetic))
            .unwrap_or_else(|| vec![Named { state: None, written: word.into() }])
    }

    fn find(&self, words: &[String]) -> Option<String> {
        self.states.iter().zip(SPELLINGS).find_map(|(states, spell)| states.get(&spelt(words, spell)))?.clone()
    }
}

fn spelt(words: &[String], spell: fn(&str) -> String) -> Vec<String> {
    words.iter().map(|word| spell(word)).collect()
}

fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let befores = [' '].into_iter().chain(text.chars());
    let afters = text.chars().skip(1).chain([' ']);
    for (before, character, after) in itertools::izip!(befores, text.chars(), afters) {
        match character {
            '-' if after.is_ascii_digit() && !before.is_alphanumeric() && !")]-".contains(before) => spaced.push('-'),
            ',' | ';' | '>' | '→' | '⇒' | '⟶' | '➔' | '\n' => spaced.extend([" ", BREAK, " "]),
            '-' | '–' | '—' | '=' | '_' | '"' | '“' | '”' | '(' | ')' | '[' | ']' | '{' | '}' => {
                spaced.push(' ')
            }
            _ => spaced.push(character),
        }
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Drops the number from `D(13)`, which is how a trace table shows a state.
fn without_measures(answer: &str) -> String {
    let mut pieces = answer.split('(');
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(head, |kept, piece| match piece.split_once(')') {
        Some((measure, rest)) if measure.trim().parse::<f64>().is_ok() => format!("{kept} {rest}"),
        _ => format!("{kept}({piece}"),
    })
}
