//! Writes a file without losing what the user has: its old text after a failure, its links, or a log behind it.

use std::fs::{File, Metadata};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub const STANDARD_OUTPUT: u32 = 1;
const STANDARD_ERROR: u32 = 2;

/// Replaces a file, but adds to a descriptor, since the shell has decided what becomes of the file behind that.
pub fn write(file: &Path, text: &str) -> io::Result<()> {
    match descriptor(file) {
        Some(STANDARD_ERROR) => io::stderr().write_all(text.as_bytes()),
        Some(_) => File::options().append(true).open(file)?.write_all(text.as_bytes()),
        None => replace(file, text),
    }
}

/// The open file descriptor that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
pub fn descriptor(file: &Path) -> Option<u32> {
    const MOST_LINKS: usize = 40;
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let mut paths = std::iter::successors(Some(file.to_owned()), follow).take(MOST_LINKS);
    let path = paths.find(|path| folder_of(path).canonicalize().is_ok_and(|folder| folder == descriptors))?;
    path.file_name()?.to_str()?.parse().ok()
}

/// Renames a finished draft over the file, so that the file has all of the old text or all of the new.
pub fn replace(file: &Path, text: &str) -> io::Result<()> {
    let file = &file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let old = file.metadata().ok();
    match &old {
        Some(old) if !old.is_file() => return std::fs::write(file, text),
        Some(old) if has_hard_links(old) => return overwrite(file, text.as_bytes()),
        _ => {}
    }
    // The draft is made as any new file is, so that it gets the usual permissions.
    let mut draft = tempfile::Builder::new().make_in(folder_of(file), |path| File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    old.into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    draft.persist(file)?;
    Ok(())
}

/// Writes in place, which keeps hard links. The file grows first, so that a full disk leaves the old text whole.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let old_length = file.seek(SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
    file.write_all(tail).or_else(|error| file.set_len(old_length).and(Err(error)))?;
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)
}

pub fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).join(".")
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    identity(first).is_some_and(|first| Some(first) == identity(second))
}

#[cfg(unix)]
fn identity(file: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    file.metadata().ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(file: &Path) -> Option<PathBuf> {
    file.canonicalize().ok()
}

#[cfg(unix)]
fn has_hard_links(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_hard_links(_: &Metadata) -> bool {
    false
}
