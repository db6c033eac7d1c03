//! The library's only access to files: those of the operating system, or some that a program holds in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Where a model finds its `.space` file and its data. The default is the operating system's files.
///
/// ```
/// use spacec::{FileSystem, Inputs, Model, Watch};
///
/// let problem = "const rows: list of str = load(\"rows.txt\"); state int; start len(rows); goal 2";
/// let files = FileSystem::in_memory([("count.space", problem), ("rows.txt", "a\nb\n")]);
/// let model = Model::open_in(&files, "count.space".as_ref(), &Inputs::default(), &Watch::unlimited())?;
/// assert_eq!(model.solve("bfs")?.status, spacec::Status::Solved);
/// # Ok::<(), spacec::Refusal>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FileSystem {
    in_memory: Option<Arc<BTreeMap<PathBuf, Vec<u8>>>>,
}

/// What a path names.
pub(super) enum Entry {
    File { bytes: u64 },
    Folder,
    PipeOrDevice,
}

impl FileSystem {
    /// These files, each with its path and its bytes, and no others.
    pub fn in_memory(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (without_dots(path.as_ref()), bytes.into()));
        Self { in_memory: Some(Arc::new(files.collect())) }
    }

    pub(super) fn entry(&self, path: &Path) -> io::Result<Entry> {
        if self.in_memory.is_some() {
            return Ok(Entry::File { bytes: self.read(path)?.len() as u64 });
        }
        Ok(match path.metadata()? {
            file if file.is_file() => Entry::File { bytes: file.len() },
            folder if folder.is_dir() => Entry::Folder,
            _ => Entry::PipeOrDevice,
        })
    }

    pub(super) fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        match &self.in_memory {
            Some(files) => files.get(&without_dots(path)).map(Cow::from).ok_or(ErrorKind::NotFound.into()),
            None => std::fs::read(path).map(Cow::from),
        }
    }

    /// The path with its links followed, and with no `.` or `..`.
    pub(super) fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if self.in_memory.is_some() { Ok(without_dots(path)) } else { path.canonicalize() }
    }

    /// The paths of the files in a folder.
    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some(files) = &self.in_memory else {
            return folder.join(".").read_dir()?.map(|entry| Ok(entry?.path())).collect();
        };
        let folder = without_dots(folder);
        Ok(files.keys().filter(|file| file.parent() == Some(&folder)).cloned().collect())
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => _ = resolved.pop(),
            _ => resolved.push(component),
        }
    }
    resolved
}
