//! What an editor may ask, and who answers.

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{self, Request as _};
use lsp_types::{CompletionOptions, OneOf, ServerCapabilities, TextDocumentSyncKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::document::Document;
use super::{completion, diagnostics, navigation, outline};

pub fn capabilities() -> ServerCapabilities {
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        code_action_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions::default()),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..ServerCapabilities::default()
    }
}

/// `document` is the one that the request names, if that is open.
pub fn respond(Request { id, method, params }: Request, document: Option<&Document>) -> Response {
    let question = Question { document, params };
    let result = match &*method {
        request::CodeActionRequest::METHOD => question.answer(diagnostics::fixes),
        request::HoverRequest::METHOD => question.answer(navigation::hover),
        request::GotoDefinition::METHOD => question.answer(navigation::definition),
        request::References::METHOD => question.answer(navigation::references),
        request::Rename::METHOD => question.answer_or_refuse(navigation::rename),
        request::Completion::METHOD => question.answer(completion::complete),
        request::DocumentSymbolRequest::METHOD => question.answer(|document, _: Value| outline::symbols(document)),
        request::Formatting::METHOD => question.answer(|document, _: Value| document.formatted()),
        _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
    };
    match result {
        Ok(result) => Response::new_ok(id, result),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    }
}

struct Question<'a> {
    document: Option<&'a Document>,
    params: Value,
}

type Answer = Result<Value, (ErrorCode, String)>;

impl Question<'_> {
    fn answer<P: DeserializeOwned, R: Serialize>(self, handle: fn(&Document, P) -> R) -> Answer {
        self.answer_or_refuse(|document, params| Ok(handle(document, params)))
    }

    fn answer_or_refuse<P: DeserializeOwned, R: Serialize>(
        self,
        handle: impl FnOnce(&Document, P) -> Result<R, String>,
    ) -> Answer {
        let invalid = |reason: String| (ErrorCode::InvalidParams, reason);
        let document = self.document.ok_or_else(|| invalid("the document is not open".into()))?;
        let params = serde_json::from_value(self.params).map_err(|error| invalid(error.to_string()))?;
        handle(document, params).map(|result| json!(result)).map_err(|reason| (ErrorCode::RequestFailed, reason))
    }
}
