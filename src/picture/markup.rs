//! Keeps users' text as text in SVG and HTML.

use crate::text::printable;

pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Puts each text in the place of its `{{name}}`, in one pass, so that no text is taken for a name.
pub fn filled(template: &str, texts: &[(&str, &str)]) -> String {
    let text_for = |name: &str| texts.iter().find(|&&(key, _)| key == name).map_or("", |&(_, text)| text);
    let pieces = template.split("{{").map(|piece| piece.split_once("}}").unwrap_or(("", piece)));
    pieces.flat_map(|(name, rest)| [text_for(name), rest]).collect()
}
