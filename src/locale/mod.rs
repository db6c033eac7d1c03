//! The language of what people read. English is written in the source, and `vi.po` translates it, as gettext does.
//!
//! A report is written in its language by [`say!`]. The stages that make diagnostics and notes know no language, so
//! their messages are translated when they are shown, by [`Language::translate`].

mod catalogue;
mod template;

use std::fmt::Display;

use catalogue::{Catalogue, VIETNAMESE};

use crate::text::{counted, grouped};

/// The language of verdicts, tables, pictures and diagnostics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Language {
    /// English
    #[default]
    En,
    /// Tiếng Việt
    Vi,
}

/// An English text in some language, with each `{name}` filled in. It also takes an array of texts.
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($language:expr, [$($text:literal),* $(,)?]) => { [$($language.phrase($text)),*] };
    ($language:expr, $text:literal) => { $language.phrase($text) };
    ($language:expr, $text:literal, $($name:ident $(= $value:expr)?),* $(,)?) => {
        $language.filled($text, &[$((stringify!($name), &$crate::locale::say!(@value $name $($value)?))),*])
    };
}
pub(crate) use say;

impl Language {
    /// A message of this library, such as a note of an outcome, in this language. What the catalogue lacks stays in
    /// English.
    ///
    /// ```
    /// use spacec::{Kind, Language};
    ///
    /// assert_eq!(Language::Vi.translate(Kind::Game), "một trò chơi");
    /// ```
    pub fn translate(self, message: impl Display) -> String {
        let message = message.to_string();
        let Some(catalogue) = self.catalogue() else { return message };
        message.split('\n').map(|line| catalogue.message(line)).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn phrase(self, english: &'static str) -> &'static str {
        self.catalogue().and_then(|catalogue| catalogue.phrase(english)).unwrap_or(english)
    }

    pub(crate) fn filled(self, english: &'static str, values: &[(&str, &dyn Display)]) -> String {
        let value = |slot: &str| values.iter().find(|(name, _)| *name == slot).map(|(_, value)| value.to_string());
        template::fill(self.phrase(english), value)
    }

    /// A count and its noun, which is in this language already. Vietnamese has no plural.
    pub(crate) fn counted(self, count: impl Display, noun: &str) -> String {
        match self {
            Self::En => counted(count, noun),
            Self::Vi => format!("{} {noun}", self.grouped(count)),
        }
    }

    /// The digits of a count in threes. A Vietnamese reader would take a comma for the decimal mark.
    pub(crate) fn grouped(self, count: impl Display) -> String {
        match self {
            Self::En => grouped(count),
            Self::Vi => grouped(count).replace(',', " "),
        }
    }

    fn catalogue(self) -> Option<&'static Catalogue> {
        match self {
            Self::En => None,
            Self::Vi => Some(&VIETNAMESE),
        }
    }
}
