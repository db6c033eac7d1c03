//! Finds the domain and the problem among the files that were given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::check::{Checked, Definition, Part, check};
use super::syntax::parse;
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::{Halt, Watch};

/// Either file may have either part, or `first` both. `other` is told whether `first` lacks a domain, and gives the
/// second file if there is one.
pub fn read(
    first: &Source,
    other: impl FnOnce(bool) -> Result<Option<Arc<Source>>, Halt>,
    watch: &Watch,
) -> Result<Checked, Halt> {
    let first_tree = parse(first, watch)?;
    let mut definitions = Definition::all(&first_tree)?;
    if definitions.is_empty() {
        return Err(empty(first).into());
    }
    let second = other(definitions.iter().all(|definition| definition.part != Part::Domain))?;
    let second_tree = second.as_deref().map(|source| parse(source, watch)).transpose()?.unwrap_or_default();
    definitions.extend(Definition::all(&second_tree)?);
    if let Some(source) = second.as_deref().filter(|_| second_tree.is_empty()) {
        return Err(empty(source).into());
    }
    let problem = the(Part::Problem, &definitions)?;
    let domain = the(Part::Domain, &definitions)?.ok_or_else(|| missing(Part::Domain, &definitions[0]))?;
    let checked = check(domain, problem, watch)?;
    if problem.is_none() && checked.task.is_some() {
        return Err(missing(Part::Problem, domain).into());
    }
    Ok(checked)
}

fn the<'a, 'b>(part: Part, definitions: &'b [Definition<'a>]) -> Result<Option<&'b Definition<'a>>, Diagnostic> {
    definitions.iter().filter(|definition| definition.part == part).at_most_one().map_err(|all| {
        let error = Diagnostic::error("duplicate-declaration", format!("there is more than one {}", part.name()));
        all.take(2).fold(error, |error, it| error.at(it.span)).help("give one domain and one problem")
    })
}

fn empty(source: &Source) -> Diagnostic {
    Diagnostic::error("missing-definition", format!("`{}` defines neither a domain nor a problem", source.name))
}

fn missing(part: Part, given: &Definition) -> Diagnostic {
    let error = Diagnostic::error("missing-definition", format!("this {} has no {}", given.part.name(), part.name()));
    error.at(given.span).help(match part {
        Part::Domain => "give its file with --domain, or put it beside the problem as `domain.pddl`",
        Part::Problem => "the domain has no errors; give a problem's file after it",
    })
}

/// Where the domain of a problem is looked for, in order. These are the names that Fast Downward tries.
pub fn domain_names(problem: &Path) -> [PathBuf; 5] {
    let name = problem.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let prefix: String = name.chars().take(3).collect();
    let names = [
        "domain.pddl".into(),
        format!("{stem}-domain{extension}"),
        format!("{prefix}-domain.pddl"),
        format!("domain_{name}"),
        format!("domain-{name}"),
    ];
    names.map(|name| problem.with_file_name(name))
}
