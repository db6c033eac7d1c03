//! From a path to text.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Halt, Watch};
use crate::text::closest;

/// The size of the largest file that is read.
pub const MOST_BYTES: u64 = 512 << 20;

pub fn read_text(path: &Path, watch: &Watch) -> Result<String, Halt> {
    let metadata = path.metadata().map_err(|error| unreadable(path, &error))?;
    // Opening a pipe or a device may never return.
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        let message = format!("`{}` is {what}, not a file", path.display());
        return Err(Diagnostic::error("unreadable-file", message).into());
    }
    let name = path.display().to_string();
    check_size(&name, metadata.len())?;
    watch.reserve(2 * metadata.len() as usize)?;
    Ok(decode(&name, &std::fs::read(path).map_err(|error| unreadable(path, &error))?)?)
}

/// UTF-8, or what a byte order mark says.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    check_size(name, bytes.len() as u64)?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let Some(fault) = text.find(if malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) else {
        return Ok(text.into_owned());
    };
    let line = text[..fault].matches('\n').count() + 1;
    let cause = if malformed { "bytes that are no character" } else { "a zero byte, as UTF-16 and binary files do" };
    let message = format!("`{name}` is not {} text: line {line} has {cause}", encoding.name());
    Err(Diagnostic::error("bad-encoding", message)
        .help("save it with the encoding UTF-8; in a spreadsheet, choose \"CSV UTF-8\""))
}

/// The file that `load` names, if it lies in the folder of the `.space` file, also once links are followed.
pub fn inside(folder: &Path, relative: &Path, at: Span) -> Result<PathBuf, Diagnostic> {
    let outside = || {
        Diagnostic::error("outside-folder", format!("`{}` is outside the folder of this file", relative.display()))
            .at(at)
            .help("move it into the folder, or make this a `param` and give it with --set NAME=@PATH")
    };
    // The spelling is judged first, so that nothing is learnt of what exists outside.
    let depth = relative.components().try_fold(0_usize, |depth, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.ok_or_else(outside)?;
    let path = folder.join(relative);
    let real = |path: &Path| path.canonicalize().map_err(|error| unreadable(path, &error).at(at));
    if real(&path)?.starts_with(real(&folder.join("."))?) { Ok(path) } else { Err(outside()) }
}

fn check_size(name: &str, bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error("file-too-large", format!("`{name}` is larger than the limit of {} MiB", MOST_BYTES >> 20)))
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    if error.kind() != ErrorKind::NotFound {
        return Diagnostic::error("unreadable-file", format!("`{}` cannot be read: {}", path.display(), error.kind()));
    }
    let missing = Diagnostic::error("missing-file", format!("there is no file `{}`", path.display()));
    missing.suggest(similar_file(path).as_deref())
}

fn similar_file(path: &Path) -> Option<String> {
    let entries = path.parent()?.join(".").read_dir().ok()?;
    let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    closest(path.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
}
