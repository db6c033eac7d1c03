//! From a path to text.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::file_system::{Entry, FileSystem};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Halt, Watch};
use crate::text::closest;

/// The size of the largest file that is read.
pub const MOST_BYTES: u64 = 512 << 20;

impl FileSystem {
    pub(crate) fn read_text(&self, path: &Path, watch: &Watch) -> Result<String, Halt> {
        Ok(decode(&path.display().to_string(), &self.read_bytes(path, watch)?)?)
    }

    /// As [`read_text`](Self::read_text), but bytes that are no character become U+FFFD. It suits a language in which
    /// they are harmless inside comments.
    pub(crate) fn read_lossy(&self, path: &Path, watch: &Watch) -> Result<String, Halt> {
        let bytes = self.read_bytes(path, watch)?;
        Ok(decode(&path.display().to_string(), encoding_rs::UTF_8.decode(&bytes).0.as_bytes())?)
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.entry(path).is_ok()
    }

    fn read_bytes(&self, path: &Path, watch: &Watch) -> Result<Cow<'_, [u8]>, Halt> {
        let name = path.display().to_string();
        let no_file = |what| Diagnostic::error("unreadable-file", format!("`{name}` is {what}, not a file"));
        let bytes = match self.entry(path).map_err(|error| self.unreadable(path, &error))? {
            Entry::File { bytes } => bytes,
            Entry::Folder => return Err(no_file("a folder").into()),
            // Opening one may never return.
            Entry::PipeOrDevice => return Err(no_file("a pipe or a device").into()),
        };
        check_size(&name, bytes)?;
        watch.reserve(2 * bytes as usize)?;
        Ok(self.read(path).map_err(|error| self.unreadable(path, &error))?)
    }

    /// The file that `load` names, if it lies in the folder of the `.space` file, also once links are followed.
    pub(crate) fn inside(&self, folder: &Path, relative: &Path, at: Span) -> Result<PathBuf, Diagnostic> {
        let outside = || {
            Diagnostic::error("outside-folder", format!("`{}` is outside the folder of this file", relative.display()))
                .at(at)
                .help("move it into the folder, or make this a `param` and give it with --set NAME=@PATH")
        };
        // The spelling is judged first, so that nothing is learnt of what exists outside.
        depth(relative).ok_or_else(outside)?;
        let path = folder.join(relative);
        let real = |path: &Path| self.canonical(path).map_err(|error| self.unreadable(path, &error).at(at));
        if real(&path)?.starts_with(real(&folder.join("."))?) { Ok(path) } else { Err(outside()) }
    }

    fn unreadable(&self, path: &Path, error: &io::Error) -> Diagnostic {
        let name = path.display();
        if error.kind() != ErrorKind::NotFound {
            return Diagnostic::error("unreadable-file", format!("`{name}` cannot be read: {}", error.kind()));
        }
        let missing = Diagnostic::error("missing-file", format!("there is no file `{name}`"));
        missing.suggest(self.similar_file(path).as_deref())
    }

    /// A name with one more extension comes before a near spelling, since Notepad adds `.txt` and Windows hides it.
    fn similar_file(&self, path: &Path) -> Option<String> {
        let wanted = path.file_name()?.to_str()?;
        let files = self.list(path.parent()?).ok()?;
        let names = files.iter().filter_map(|file| file.file_name()?.to_str()).sorted();
        let extended = names.clone().find(|name| name.rsplit_once('.').is_some_and(|(stem, _)| stem == wanted));
        extended.or_else(|| closest(wanted, names)).map(str::to_owned)
    }
}

/// Decodes UTF-8, or the encoding that a byte order mark names.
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

/// How many levels a path goes down; `None` if it is absolute, or ever rises above where it starts.
fn depth(path: &Path) -> Option<usize> {
    path.components().try_fold(0_usize, |depth, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    })
}

fn check_size(name: &str, bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error("file-too-large", format!("`{name}` is larger than the limit of {} MiB", MOST_BYTES >> 20)))
}
