//! The files that the command reads and the streams that it writes: the process's own, unless it is embedded.

use std::cell::RefCell;
use std::io::{self, Write};

use crate::data::FileSystem;

/// What an embedded command has written.
#[derive(Debug, Default, serde::Serialize)]
pub struct Streams {
    pub out: String,
    pub err: String,
}

struct Embedding {
    arguments: Vec<String>,
    files: FileSystem,
    streams: Streams,
}

thread_local! {
    static EMBEDDING: RefCell<Option<Embedding>> = const { RefCell::new(None) };
}

/// Does some work of the command with these arguments and files, and keeps what it writes.
pub fn embed<T>(arguments: &[String], files: FileSystem, work: impl FnOnce() -> T) -> (T, Streams) {
    EMBEDDING.set(Some(Embedding { arguments: arguments.to_vec(), files, streams: Streams::default() }));
    let result = work();
    (result, EMBEDDING.take().expect("embeddings do not nest").streams)
}

/// Those after the name of the program.
pub fn arguments() -> Vec<String> {
    let own = || std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    embedded(|embedding| embedding.arguments.clone()).unwrap_or_else(own)
}

/// Whether standard output has been sent to a file that is still empty. The playground saves what it gets as one.
pub fn is_output_a_new_file() -> bool {
    let is_new = |file: std::fs::Metadata| file.is_file() && file.len() == 0;
    embedded(|_| ()).is_some() || standard_output().and_then(|file| file.metadata()).is_ok_and(is_new)
}

fn standard_output() -> io::Result<std::fs::File> {
    cfg_select! {
        unix => std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(Into::into),
        windows => std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned().map(Into::into),
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

pub fn files() -> FileSystem {
    embedded(|embedding| embedding.files.clone()).unwrap_or_default()
}

/// Keeps a text that is meant for standard output if the command is embedded, and says whether it is.
pub fn capture(text: &str) -> bool {
    embedded(|embedding| embedding.streams.out.push_str(text)).is_some()
}

/// Writes a line on standard error. If that is closed, there is nowhere to say so.
pub fn write_error(line: &str) {
    if embedded(|embedding| embedding.streams.err.extend([line, "\n"])).is_none() {
        let _ = writeln!(io::stderr(), "{line}");
    }
}

fn embedded<T>(work: impl FnOnce(&mut Embedding) -> T) -> Option<T> {
    EMBEDDING.with_borrow_mut(|embedding| embedding.as_mut().map(work))
}
