//! Tables in LaTeX, in a document for pdfLaTeX or an engine with Unicode.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{Column, columns};

/// Vietnamese needs the font encoding T5, which a small installation may lack, so only Vietnamese asks for it.
pub fn document(body: &str) -> String {
    let is_vietnamese = body.chars().any(|letter| letter > 'ÿ' && is_in_font(letter));
    let preamble = include_str!("latex.tex").replace("ENCODING", if is_vietnamese { "T5" } else { "T1" });
    format!("{preamble}{body}\\end{{document}}\n")
}

pub fn table<Rows: Iterator<Item: AsRef<[String]>>>(headings: &[String], rows: impl Fn() -> Rows) -> String {
    if headings.is_empty() {
        return String::new();
    }
    let line = |cells: Vec<String>| format!("{} \\\\ \\hline\n", cells.join(" & "));
    let head = line(headings.iter().map(|heading| format!("\\textbf{{{}}}", escaped(heading))).collect());
    let body = rows().map(|row| line(row.as_ref().iter().map(|text| cell(text)).collect())).join("");
    let layout = layout(&columns(headings, rows()));
    format!("{{\\small\n\\begin{{longtable}}[l]{{|{layout}|}}\n\\hline\n{head}\\endhead\n{body}\\end{{longtable}}}}\n")
}

/// Each column is as wide as its text. Where the page is too narrow for that, the widest columns wrap.
fn layout(columns: &[Column]) -> String {
    const EMS_ACROSS_PAGE: f64 = 80.0;
    const EMS_BETWEEN_COLUMNS: f64 = 0.9;
    let ems = |column: &Column, most: usize| 0.6 * column.width.min(most) as f64 + 0.5;
    let fits =
        |&most: &usize| columns.iter().map(|it| ems(it, most) + EMS_BETWEEN_COLUMNS).sum::<f64>() <= EMS_ACROSS_PAGE;
    let most = (1..=super::WIDEST_COLUMN).rfind(fits).unwrap_or(1);
    columns.iter().map(|it| format!("{}{{{:.1}em}}", if it.numeric { 'R' } else { 'L' }, ems(it, most))).join("|")
}

fn cell(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "~".into() } else { escaped(line) }).join("\\newline ")
}

pub fn escaped(text: &str) -> String {
    let befores = [' '].into_iter().chain(text.chars());
    let escape = |(before, character)| match character {
        ' ' if before == ' ' => "~".into(),
        '-' | ',' | '\'' if before == character => format!("{{}}{character}"),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '[' | ']' | '*' => format!("{{{character}}}"),
        _ => command(character).map_or_else(|| letter(character), String::from),
    };
    befores.zip(text.chars()).map(escape).collect()
}

fn command(character: char) -> Option<&'static str> {
    Some(match character {
        '\n' => " ",
        '\\' => "\\textbackslash{}",
        '^' => "\\textasciicircum{}",
        '~' => "\\textasciitilde{}",
        '`' => "\\textasciigrave{}",
        '"' => "\\textquotedbl{}",
        '<' => "$<$",
        '>' => "$>$",
        '|' | '│' => "$|$",
        '…' => "\\dots{}",
        'α' => "$\\alpha$",
        'β' => "$\\beta$",
        'Δ' => "$\\Delta$",
        '→' => "$\\rightarrow$",
        '∞' => "$\\infty$",
        '≥' => "$\\geq$",
        '≤' => "$\\leq$",
        '×' => "$\\times$",
        '·' => "$\\cdot$",
        '∈' => "$\\in$",
        '∅' => "$\\emptyset$",
        _ => return None,
    })
}

/// What the fonts of pdfLaTeX lack would stop it, so there a letter loses its accent, and a sign gives its code.
fn letter(character: char) -> String {
    if is_in_font(character) {
        return character.into();
    }
    let bare = [character].into_iter().nfd().next().filter(char::is_ascii_alphabetic);
    let stand_in = bare.map_or_else(|| format!("U+{:04X}", character as u32), String::from);
    format!("\\glyph{{{character}}}{{{stand_in}}}")
}

/// ASCII, the accented letters of Latin-1, and those of Vietnamese.
fn is_in_font(character: char) -> bool {
    let is_accented = ('À'..='ÿ').contains(&character) && [character].into_iter().nfd().count() > 1;
    character.is_ascii() || is_accented || ('Ạ'..='ỹ').contains(&character) || "ĂăĐđĨĩŨũƠơƯư".contains(character)
}
