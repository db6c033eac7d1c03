//! The translations of one language. The head of `vi.po` describes its entries.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::template;

pub static VIETNAMESE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::read(include_str!("vi.po")));

/// A slot may hold the user's text, so there is a limit to how deep phrases are looked for in it.
const DEEPEST_PART: usize = 8;

#[derive(Default)]
pub struct Catalogue {
    phrases: HashMap<String, String>,
    /// The one with the most fixed text comes first, since it fits the fewest messages.
    patterns: Vec<Pattern>,
}

struct Pattern {
    english: String,
    translated: String,
    /// Whether it fits only within the slot of another.
    is_part: bool,
}

impl Catalogue {
    fn read(po: &str) -> Self {
        let entries = polib::po_file::parse_from_reader(po.as_bytes()).expect("the catalogue is well formed");
        let mut catalogue = Self::default();
        for entry in entries.messages() {
            let english = entry.msgid().to_owned();
            let translated = entry.msgstr().expect("no entry has a plural").to_owned();
            match entry.msgctxt() {
                None => _ = catalogue.phrases.insert(english, translated),
                Some(context) => catalogue.patterns.push(Pattern { english, translated, is_part: context == "part" }),
            }
        }
        catalogue.patterns.sort_by_cached_key(|pattern| Reverse(template::fixed_length(&pattern.english)));
        catalogue
    }

    pub fn phrase(&self, english: &str) -> Option<&str> {
        self.phrases.get(english).map(String::as_str)
    }

    /// Translates a finished line by the pattern that it fits.
    pub fn message(&self, english: &str) -> String {
        self.recognise(english, 0).unwrap_or_else(|| english.to_owned())
    }

    fn recognise(&self, english: &str, depth: usize) -> Option<String> {
        let mut patterns = self.patterns.iter().filter(|pattern| depth > 0 || !pattern.is_part);
        let (pattern, slots) = patterns.find_map(|it| Some((it, template::slots(&it.english, english)?)))?;
        Some(template::fill(&pattern.translated, |slot| {
            let &(_, text) = slots.iter().find(|(name, _)| *name == slot)?;
            let is_phrase = slot.starts_with(char::is_uppercase) && depth < DEEPEST_PART;
            Some(is_phrase.then(|| self.recognise(text, depth + 1)).flatten().unwrap_or_else(|| text.to_owned()))
        }))
    }
}
