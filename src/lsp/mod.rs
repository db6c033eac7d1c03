//! The language server. It parses and checks but never runs a file, so no file can keep it busy.

mod completion;
mod diagnostics;
mod document;
mod navigation;
mod outline;
mod requests;

use std::collections::HashMap;
use std::error::Error;

use document::Document;
use lsp_server::{Connection, Message, Notification};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::*;
use serde_json::{Value, json};

type Failure = Box<dyn Error + Send + Sync>;

/// The protocol tells the two apart by the exit code.
pub enum Parting {
    Orderly,
    /// `exit` came with no `shutdown` before it.
    Abrupt,
}

/// Serves one editor over standard input and output, until it says to stop.
pub fn serve() -> Result<Parting, Failure> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let server_info = json!({ "name": "spacec", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": requests::capabilities(), "serverInfo": server_info }))?;
    let parting = Server { connection, documents: HashMap::new(), edited: HashMap::new() }.run()?;
    threads.join()?;
    Ok(parting)
}

struct Server {
    connection: Connection,
    /// By URI.
    documents: HashMap<String, Document>,
    /// Texts that are newer than their documents.
    edited: HashMap<String, TextDocumentItem>,
}

impl Server {
    fn run(mut self) -> Result<Parting, Failure> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => break,
                Message::Request(request) => {
                    self.check_edits()?;
                    let uri = request.params["textDocument"]["uri"].as_str();
                    let document = uri.and_then(|uri| self.documents.get(uri));
                    self.connection.sender.send(requests::respond(request, document).into())?;
                }
                Message::Notification(exit) if exit.method == notice::Exit::METHOD => return Ok(Parting::Abrupt),
                Message::Notification(notification) => self.notice(notification)?,
                Message::Response(_) => {}
            }
            // Keys may come faster than a large file is checked; only the last text matters.
            if self.connection.receiver.is_empty() {
                self.check_edits()?;
            }
        }
        Ok(Parting::Orderly)
    }

    /// A notification that makes no sense is dropped, since it cannot be answered.
    fn notice(&mut self, Notification { method, params }: Notification) -> Result<(), Failure> {
        let edit = match &*method {
            notice::DidOpenTextDocument::METHOD => {
                parse::<DidOpenTextDocumentParams>(params).map(|open| open.text_document)
            }
            notice::DidChangeTextDocument::METHOD => {
                parse::<DidChangeTextDocumentParams>(params).and_then(|mut change| {
                    let VersionedTextDocumentIdentifier { uri, version } = change.text_document;
                    Some(TextDocumentItem::new(uri, String::new(), version, change.content_changes.pop()?.text))
                })
            }
            notice::DidCloseTextDocument::METHOD => {
                let Some(DidCloseTextDocumentParams { text_document }) = parse(params) else { return Ok(()) };
                self.documents.remove(text_document.uri.as_str());
                self.edited.remove(text_document.uri.as_str());
                return self.publish(PublishDiagnosticsParams::new(text_document.uri, Vec::new(), None));
            }
            _ => None,
        };
        self.edited.extend(edit.map(|edit| (edit.uri.to_string(), edit)));
        Ok(())
    }

    fn check_edits(&mut self) -> Result<(), Failure> {
        for (key, TextDocumentItem { uri, version, text, .. }) in std::mem::take(&mut self.edited) {
            let document = Document::new(uri.clone(), text);
            self.publish(PublishDiagnosticsParams::new(uri, diagnostics::all(&document), Some(version)))?;
            self.documents.insert(key, document);
        }
        Ok(())
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Result<(), Failure> {
        let notification = Notification::new(notice::PublishDiagnostics::METHOD.into(), diagnostics);
        Ok(self.connection.sender.send(notification.into())?)
    }
}

fn parse<P: serde::de::DeserializeOwned>(params: Value) -> Option<P> {
    serde_json::from_value(params).ok()
}
