//! The examples and the faulty files, and seeded changes to them.

use std::path::{Path, PathBuf};

use rand::{Rng, RngExt};
use spacec::syntax::token::Tokens;

/// The `.space` files under a folder of the project, with their texts.
pub fn space_files(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: PathBuf| match path.extension() {
        None => space_files(path),
        Some(extension) if extension == "space" => vec![(path.clone(), std::fs::read_to_string(path).unwrap())],
        Some(_) => Vec::new(),
    };
    paths.into_iter().flat_map(read).collect()
}

/// Drops, replaces or adds a few tokens; the new ones come from `donor`, or from the text itself.
pub fn mutate(text: &str, donor: &str, dice: &mut impl Rng) -> String {
    const ODD: [&str; 16] =
        ["[]", "{}", "_", "state", "0.5", "-", "\"", "\\", "\r", "\u{301}", "😀", "'", "..", "inf", ";", "\n"];
    let mut text = text.to_string();
    for _ in 0..dice.random_range(1..=3) {
        let (own, given): (Vec<_>, Vec<_>) = (Tokens::new(&text).collect(), Tokens::new(donor).collect());
        let Some(place) = own.get(dice.random_range(0..own.len().max(1))) else { break };
        let alike: Vec<_> = own.iter().filter(|token| token.kind == place.kind).collect();
        let first = dice.random_range(0..given.len());
        let phrase = &donor[given[first].start as usize..given[(first + 5).min(given.len() - 1)].end()];
        let new = match dice.random_range(0..8) {
            0 => String::new(),
            1 => ODD[dice.random_range(0..ODD.len())].into(),
            2 => format!("{} {}", given[first].text, place.text),
            3 => phrase.into(),
            _ => alike[dice.random_range(0..alike.len())].text.into(),
        };
        text.replace_range(place.bytes(), &new);
    }
    text
}
