//! What an editor shows of a problem before it is run.

use clap::{Arg, CommandFactory};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::cli::language::language;
use crate::cli::output::{Exit, print};
use crate::cli::run::Run;
use crate::cli::{Arguments, host};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::limits::{Halt, Watch};
use crate::model::{Model, Refusal};
use crate::search::Strategy;
use crate::syntax;
use crate::syntax::ast::DeclarationKind;

/// A file may have a million declarations, and its params come early.
const MOST_DECLARATIONS: usize = 5000;

pub fn write(run: &Run) -> Result<Exit, Refusal> {
    let watch = run.limits.watch();
    let params = params(run, &watch)?;
    let (problem, diagnostics) = match run.problem.open(&watch) {
        Ok(model) => (Some(choices(&model)), model.warnings().to_vec()),
        Err(Refusal::Mistakes(mistakes)) => (None, mistakes),
        Err(limit) => return Err(limit),
    };
    let diagnostics = diagnostics.iter().map(placed).collect_vec();
    let outline = json!({ "params": params, "problem": problem, "diagnostics": diagnostics, "options": options() });
    print(&outline.to_string())?;
    Ok(Exit::Answered)
}

/// They are read from the syntax alone, so that a mistaken value can still be corrected.
fn params(run: &Run, watch: &Watch) -> Result<Vec<Json>, Halt> {
    let source = Sources::default().add("", host::files().read_lossy(&run.problem.file, watch)?);
    let params = syntax::declarations(&source).take(MOST_DECLARATIONS).filter_map(|(declaration, _)| {
        let DeclarationKind::Constant(constant) = &declaration.kind else { return None };
        let default = constant.value.as_ref().map(|value| &source[value.span]);
        (declaration.keyword == Some(syntax::Keyword::Param))
            .then(|| json!({ "name": &*constant.name.text, "default": default }))
    });
    Ok(params.collect())
}

fn choices(model: &Model) -> Json {
    let strategies = Strategy::fitting(model.kind()).map(|strategy| {
        let options = strategy.settings.iter().map(|setting| setting.flag()).collect_vec();
        json!({ "name": strategy.name, "options": options })
    });
    let derived = model.offers_derivation().then_some(Model::DERIVED_HEURISTIC);
    let others = derived.into_iter().chain([Model::NO_HEURISTIC]).map(String::from);
    let heuristics = model.heuristics().into_iter().chain(others).unique().collect_vec();
    json!({ "kind": model.kind(), "strategies": strategies.collect_vec(), "heuristics": heuristics })
}

/// The options of `run`, each with the values that it may have, if they can be listed.
fn options() -> Vec<Json> {
    let option = |arg: &Arg| {
        let values = arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect_vec();
        let is_switch = !arg.get_action().takes_values();
        Some(json!({ "flag": format!("--{}", arg.get_long()?), "isSwitch": is_switch, "values": values }))
    };
    let command = Arguments::command();
    command.find_subcommand("run").expect("`run` is a command").get_arguments().filter_map(option).collect()
}

fn placed(diagnostic: &Diagnostic) -> Json {
    let range = |span: Span| {
        let from = diagnostic.sources.locate(span)?;
        let to = diagnostic.sources.locate(Span { start: span.end, ..span })?;
        Some(json!({ "file": from.file, "from": [from.line, from.column], "to": [to.line, to.column] }))
    };
    let mut placed = json!(diagnostic.clone().in_language(language()));
    placed["range"] = json!(diagnostic.labels.first().and_then(|label| range(label.span)));
    placed["fix"] =
        json!(diagnostic.fix.as_ref().map(|fix| json!({ "range": range(fix.span), "text": fix.replacement })));
    placed
}
