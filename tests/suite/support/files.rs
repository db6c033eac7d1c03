//! The project's own files.

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Every file under a folder of the project, in order.
pub fn files_under(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = Path::new(ROOT).join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.sorted().flat_map(|path| if path.is_dir() { files_under(path) } else { vec![path] }).collect()
}

/// Those of them with this extension, each with its text.
pub fn texts_under(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let files = files_under(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == extension));
    files.map(|file| (file.clone(), std::fs::read_to_string(file).unwrap())).collect()
}
