//! Users' text, on its way in and on its way out.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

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

/// `1 state`, `181,440 states`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `181,440`.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
