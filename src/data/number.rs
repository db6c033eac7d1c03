//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

use crate::diagnostic::Diagnostic;

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Mark {
    Point,
    Comma,
}

/// The ways to read a cell as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// It reads the same whatever the decimal mark.
    Unmarked(f64),
    /// It reads only with this mark, as `291,5` does.
    Marked(Mark, f64),
    /// It reads differently with each, as `1,234` does.
    Ambiguous { point: f64, comma: f64 },
}

impl Number {
    pub fn read(text: &str) -> Option<Self> {
        // The common case is spared the work of taking the text apart.
        if let Some(number) = in_rust_syntax(text) {
            return Some(match text.trim_start_matches(['-', '+']).split_once('.') {
                None => Self::Unmarked(number),
                Some((whole, fraction)) if is_grouped(whole, &[fraction]) => {
                    Self::Ambiguous { point: number, comma: (number * 1000.0).round() }
                }
                Some(_) => Self::Marked(Mark::Point, number),
            });
        }
        match (with_mark(text, '.'), with_mark(text, ',')) {
            (Some(point), Some(comma)) if point == comma => Some(Self::Unmarked(point)),
            (Some(point), Some(comma)) => Some(Self::Ambiguous { point, comma }),
            (Some(point), None) => Some(Self::Marked(Mark::Point, point)),
            (None, comma) => comma.map(|comma| Self::Marked(Mark::Comma, comma)),
        }
    }

    /// The error for an ambiguous number whose mark nothing decides.
    pub fn ambiguity(text: &str) -> Diagnostic {
        let thousands = text.replace([',', '.'], "");
        let decimal = text.replace(',', ".");
        let shortest = decimal.trim_end_matches('0').trim_end_matches('.');
        Diagnostic::error("ambiguous-number", format!("`{text}` may be {thousands} or {shortest}"))
            .help(format!("write {thousands} or {decimal}0"))
    }

    /// `mark` is asked only if it matters.
    pub fn value(self, mark: impl FnOnce() -> Option<Mark>) -> Option<f64> {
        match self {
            Self::Unmarked(number) | Self::Marked(_, number) => Some(number),
            Self::Ambiguous { point, comma } => mark().map(|mark| if mark == Mark::Point { point } else { comma }),
        }
    }
}

fn in_rust_syntax(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| !number.is_nan())
}

/// The whole part may be grouped in thousands by the other mark, a space or an apostrophe.
fn with_mark(text: &str, mark: char) -> Option<f64> {
    let (sign, digits) = text.strip_prefix(['-', '−']).map_or((1.0, text), |digits| (-1.0, digits));
    let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let (first, thousands) = groups.split_first()?;
    if first.starts_with('-') || !(thousands.is_empty() || is_grouped(first, thousands)) {
        return None;
    }
    let spelt = fraction.into_iter().fold(groups.concat(), |whole, fraction| format!("{whole}.{fraction}"));
    in_rust_syntax(&spelt).map(|number| sign * number)
}

fn is_grouped(first: &str, thousands: &[&str]) -> bool {
    let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3) && thousands.iter().all(is_group)
}
