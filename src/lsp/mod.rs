//! The language server. It parses and checks but never runs a file, so no file can keep it busy.

mod completion;
mod diagnostics;
mod document;
mod navigation;
mod outline;
mod requests;
mod uri;

use std::collections::HashMap;
use std::error::Error;
use std::sync::mpsc::{self, Receiver};

use document::Document;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{Request as _, Shutdown};
use lsp_types::*;
use serde_json::{Value, json};

use crate::locale::Language;

type Failure = Box<dyn Error + Send + Sync>;

/// How the editor ended the session. The protocol tells the two apart by the exit code.
pub enum Ending {
    Orderly,
    /// `exit` came with no `shutdown` before it.
    Abrupt,
}

/// Serves one editor over standard input and output, until it says to stop.
pub fn serve(language: Language) -> Result<Ending, Failure> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let server_info = json!({ "name": "spacec", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": requests::capabilities(), "serverInfo": server_info }))?;
    let inbox = queue_messages(&connection);
    let ending = Server { language, connection, documents: HashMap::new(), edited: HashMap::new() }.run(&inbox)?;
    threads.join()?;
    Ok(ending)
}

/// The connection's own channel has no capacity, so it cannot tell whether more messages are waiting.
fn queue_messages(connection: &Connection) -> Receiver<Message> {
    let (queue, inbox) = mpsc::channel();
    let receiver = connection.receiver.clone();
    std::thread::spawn(move || receiver.iter().try_for_each(|message| queue.send(message).ok()));
    inbox
}

/// The keys of its maps are the editor's URIs.
struct Server {
    language: Language,
    connection: Connection,
    documents: HashMap<String, Document>,
    /// Texts that are newer than their documents.
    edited: HashMap<String, Edit>,
}

struct Edit {
    version: i32,
    text: String,
}

impl Server {
    fn run(mut self, inbox: &Receiver<Message>) -> Result<Ending, Failure> {
        while let Some(message) = self.next_message(inbox)? {
            match message {
                Message::Request(request) if request.method == Shutdown::METHOD => {
                    return self.shut_down(request, inbox);
                }
                Message::Request(request) => self.answer(request)?,
                Message::Notification(exit) if exit.method == notice::Exit::METHOD => return Ok(Ending::Abrupt),
                Message::Notification(notification) => self.notice(notification)?,
                Message::Response(_) => {}
            }
        }
        Ok(Ending::Orderly)
    }

    /// Keys may come faster than a large file is checked, so edits are checked only when no message is waiting.
    fn next_message(&mut self, inbox: &Receiver<Message>) -> Result<Option<Message>, Failure> {
        if let Ok(waiting) = inbox.try_recv() {
            return Ok(Some(waiting));
        }
        self.check_edits()?;
        Ok(inbox.recv().ok())
    }

    /// Until `exit` comes, the protocol has requests refused and notifications dropped.
    fn shut_down(self, shutdown: Request, inbox: &Receiver<Message>) -> Result<Ending, Failure> {
        self.send(Response::new_ok(shutdown.id, ()))?;
        for message in inbox {
            match message {
                Message::Request(Request { id, .. }) => {
                    self.send(Response::new_err(
                        id,
                        ErrorCode::InvalidRequest as i32,
                        "the server has shut down".into(),
                    ))?;
                }
                Message::Notification(exit) if exit.method == notice::Exit::METHOD => break,
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        Ok(Ending::Orderly)
    }

    fn answer(&mut self, mut request: Request) -> Result<(), Failure> {
        self.check_edits()?;
        let uri = uri::take(&mut request.params).unwrap_or_default();
        let mut response = requests::respond(request, self.documents.get(&uri));
        response.response_result.iter_mut().for_each(|result| uri::put(result, &uri));
        self.send(response)
    }

    /// A notification that makes no sense is dropped, since it cannot be answered.
    fn notice(&mut self, Notification { method, mut params }: Notification) -> Result<(), Failure> {
        let Some(uri) = uri::take(&mut params) else { return Ok(()) };
        let edit = match &*method {
            notice::DidOpenTextDocument::METHOD => parse(params).map(Edit::opening),
            notice::DidChangeTextDocument::METHOD => parse(params).and_then(Edit::change),
            notice::DidCloseTextDocument::METHOD => {
                self.documents.remove(&uri);
                self.edited.remove(&uri);
                return self.publish(&uri, Vec::new(), None);
            }
            _ => None,
        };
        self.edited.extend(edit.map(|edit| (uri, edit)));
        Ok(())
    }

    fn check_edits(&mut self) -> Result<(), Failure> {
        for (uri, Edit { version, text }) in std::mem::take(&mut self.edited) {
            let mut document = Document::new(&uri, text);
            document.diagnostics = document.diagnostics.into_iter().map(|it| it.in_language(self.language)).collect();
            self.publish(&uri, diagnostics::all(&document), Some(version))?;
            self.documents.insert(uri, document);
        }
        Ok(())
    }

    fn publish(&self, uri: &str, diagnostics: Vec<Diagnostic>, version: Option<i32>) -> Result<(), Failure> {
        let mut params = json!(PublishDiagnosticsParams::new(uri::placeholder(), diagnostics, version));
        uri::put(&mut params, uri);
        self.send(Notification::new(notice::PublishDiagnostics::METHOD.into(), params))
    }

    fn send(&self, message: impl Into<Message>) -> Result<(), Failure> {
        Ok(self.connection.sender.send(message.into())?)
    }
}

impl Edit {
    fn opening(DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) -> Self {
        Self { version: text_document.version, text: text_document.text }
    }

    /// The server asks for whole texts, so only the last change matters.
    fn change(mut change: DidChangeTextDocumentParams) -> Option<Self> {
        Some(Self { version: change.text_document.version, text: change.content_changes.pop()?.text })
    }
}

fn parse<P: serde::de::DeserializeOwned>(params: Value) -> Option<P> {
    serde_json::from_value(params).ok()
}
