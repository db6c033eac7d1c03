//! Keeps the editor's URIs away from `lsp_types`, which refuses some that editors send, such as any with a `[`.
//!
//! Every message concerns one document. So its URI is taken out on the way in, and put back on the way out.

use lsp_types::Uri;
use serde_json::Value;

const PLACEHOLDER: &str = "spacec:document";

pub fn placeholder() -> Uri {
    PLACEHOLDER.parse().expect("the placeholder is a URI")
}

/// The URI of the document that a message is about. The placeholder is left in its place.
pub fn take(params: &mut Value) -> Option<String> {
    let uri = params["textDocument"]["uri"].as_str()?.to_owned();
    put(params, PLACEHOLDER);
    Some(uri)
}

/// Sets every URI in a message: the fields called `uri`, and the key of a workspace edit's `changes`.
pub fn put(json: &mut Value, uri: &str) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| put(item, uri)),
        Value::Object(fields) => {
            for (name, value) in fields {
                match name.as_str() {
                    "uri" => *value = uri.into(),
                    "changes" if value.is_object() => *value = Value::from_iter([(uri, value[PLACEHOLDER].take())]),
                    _ => put(value, uri),
                }
            }
        }
        _ => {}
    }
}
