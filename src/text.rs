//! Users' text, on its way in and on its way out.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_width::UnicodeWidthStr;

pub const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// One spelling for what looks the same: NFC accents and ordinary spaces.
pub fn normal(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) && !text.contains(NO_BREAK_SPACES) {
        return text.into();
    }
    text.nfc().map(|character| if NO_BREAK_SPACES.contains(&character) { ' ' } else { character }).collect()
}

/// The text without anything that a terminal would obey. Line breaks and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |character: char| match character {
        '\n' | '\t' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    };
    if text.contains(obeyed) { text.replace(obeyed, "\u{fffd}").into() } else { text.into() }
}

/// At most `most` characters; the middle of a longer text gives way to `…`.
pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most || text.chars().nth(most).is_none() {
        return text.into();
    }
    let kept_at_end = most / 4;
    let head: String = text.chars().take(most - kept_at_end - 1).collect();
    let tail = text.char_indices().rev().take(kept_at_end).last().map_or("", |(start, _)| &text[start..]);
    format!("{head}…{tail}").into()
}

/// The user's text in a message, cut if it is long.
pub fn quoted(text: &str) -> String {
    format!("`{}`", clipped(text, 60))
}

/// The spaces that a text needs to fill this many columns of a terminal.
pub fn padding(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(text.width()))
}

/// The first of `count` things: `a, b and 3 more`.
pub fn listed(first: impl IntoIterator<Item: Display>, count: usize) -> String {
    let first = first.into_iter().collect_vec();
    match count.saturating_sub(first.len()) {
        0 => first.iter().join(", "),
        more => format!("{} and {more} more", first.iter().format(", ")),
    }
}

/// At most `most` items, as code shows them: `a, b, …`.
pub fn abridged(mut items: impl ExactSizeIterator<Item: Display>, most: usize) -> String {
    let rest = if items.len() > most { ", …" } else { "" };
    items.by_ref().take(most).join(", ") + rest
}

/// `1 state`, `181,440 states`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The digits of a count in threes: `181,440`.
pub fn grouped(count: impl Display) -> String {
    count.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    let length = word.chars().count();
    if length > LONGEST_WORD {
        return None;
    }
    let (lower, allowed) = (word.to_lowercase(), length.div_ceil(3));
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The name without case or accents, and with `_` for a space.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    let letters = if name.is_ascii() {
        itertools::Either::Left(name.chars().map(|letter| letter.to_ascii_lowercase()))
    } else {
        itertools::Either::Right(name.nfd().filter(|mark| !is_combining_mark(*mark)).flat_map(char::to_lowercase))
    };
    letters.map(|letter| match letter {
        'đ' => 'd',
        ' ' => '_',
        other => other,
    })
}
