//! Tables in Markdown. They hold no HTML, which pandoc drops on the way to Word or PDF.

use itertools::Itertools;

use super::columns;

pub fn table<Rows: Iterator<Item: AsRef<[String]>>>(headings: &[String], rows: impl Fn() -> Rows) -> String {
    let rule = columns(headings, rows()).iter().map(|column| if column.numeric { "--:|" } else { "---|" }).join("");
    format!("{}|{rule}\n{}", row(headings), rows().map(|cells| row(cells.as_ref())).format(""))
}

/// A cell cannot hold a line break, so a further line gets a row of its own. A list that was wrapped is joined again.
fn row(cells: &[String]) -> String {
    let lines_of = |cell: &String| cell.replace(",\n", ", ").lines().map(escaped).collect_vec();
    let cells = cells.iter().map(lines_of).collect_vec();
    let height = cells.iter().map(Vec::len).fold(1, usize::max);
    let line = |at: usize| cells.iter().map(|lines| lines.get(at).map_or("", String::as_str)).join(" | ");
    (0..height).map(|at| format!("| {} |\n", line(at))).collect()
}

/// Pandoc also makes superscripts, citations, dashes and ellipses.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        let is_doubled = matches!(character, '-' | '.') && escaped.ends_with(character);
        if is_doubled || "\\|`*_[]<>&~$^@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(if character == '\n' { ' ' } else { character });
    }
    escaped
}
