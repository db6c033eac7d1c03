//! The language in which this run of the command speaks.

use clap::ValueEnum;

use super::usage::raw_value;
use crate::diagnostic::Diagnostic;
use crate::locale::Language;

const VARIABLE: &str = "SPACEC_LANG";

/// It is read before the arguments are parsed, so that a mistake in them is told in it too.
pub fn language() -> Language {
    raw_value("--lang").or_else(from_environment).and_then(|name| named(&name)).unwrap_or_default()
}

/// The parser checks `--lang`, but not the variable.
pub fn check_environment() -> Result<(), Diagnostic> {
    match from_environment().filter(|name| named(name).is_none() && raw_value("--lang").is_none()) {
        Some(name) => Err(Diagnostic::error("bad-usage", format!("{VARIABLE} is `{name}`")).help("set it to en or vi")),
        None => Ok(()),
    }
}

fn from_environment() -> Option<String> {
    Some(std::env::var_os(VARIABLE)?.to_string_lossy().trim().to_owned()).filter(|name| !name.is_empty())
}

/// A locale's name, such as `vi_VN.UTF-8`, will do.
fn named(name: &str) -> Option<Language> {
    Language::from_str(name.split(['_', '-', '.']).next()?, true).ok()
}
