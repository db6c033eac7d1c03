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
    files: FileSystem,
    streams: Streams,
}

thread_local! {
    static EMBEDDING: RefCell<Option<Embedding>> = const { RefCell::new(None) };
}

/// Does some work of the command with these files, and keeps what it writes.
pub fn embed<T>(files: FileSystem, work: impl FnOnce() -> T) -> (T, Streams) {
    EMBEDDING.set(Some(Embedding { files, streams: Streams::default() }));
    let result = work();
    (result, EMBEDDING.take().expect("embeddings do not nest").streams)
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
