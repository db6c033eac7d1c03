//! Pages that work offline: a search to step through, and a comparison with its chart.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::Figure;
use super::markup::{escaped, filled};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::report::{Comparison, Language, Trace};
use crate::text::{clipped, grouped, printable};

/// A page can be zoomed, so it holds a larger tree than a picture does.
const MOST_IN_TREE: usize = 2_000;

/// The figure beside the table of the trace. Without a trace, the figure alone.
pub fn page(figure: &Figure, trace: Option<(&Trace, Language)>, sources: &Sources) -> Result<String, Diagnostic> {
    let shown = figure.cut(MOST_IN_TREE);
    let nodes = shown.nodes.iter().map(
        |node| json!({ "phases": node.phases, "visits": node.visits.iter().map(|&(event, _)| event).collect_vec() }),
    );
    let (headings, steps) = trace.map(|(trace, language)| steps(figure, trace, language, sources)).unzip();
    let data = json!({ "headings": headings, "steps": steps.unwrap_or_default(), "nodes": nodes.collect_vec() });
    let texts = [
        ("title", &*escaped(&figure.title)),
        ("legend", &escaped(&shown.legend.join(" "))),
        ("style", include_str!("page.css")),
        ("figure", &shown.uncut_svg()?),
        // Nothing in the data may close the element that holds it.
        ("data", &data.to_string().replace('<', "\\u003c")),
        ("script", include_str!("page.js")),
    ];
    Ok(filled(include_str!("page.html"), &texts))
}

fn steps(figure: &Figure, trace: &Trace, language: Language, sources: &Sources) -> (Vec<String>, Vec<Json>) {
    let visits =
        figure.nodes.iter().flat_map(|node| node.visits.iter().map(move |&(event, rule)| (event, (node, rule))));
    let visits: HashMap<_, _> = visits.collect();
    let (table, events) = trace.indexed_table(language);
    let steps = table.rows.iter().zip(events).map(|(cells, event)| {
        let (node, rule) = visits.get(&event).copied().unzip();
        let rule = rule.flatten().and_then(|rule| source_line(rule, sources));
        json!({ "event": event, "cells": cells, "state": node.map(|node| &node.text), "rule": rule })
    });
    let steps = steps.collect();
    (table.headings, steps)
}

fn source_line(rule: Span, sources: &Sources) -> Option<String> {
    let source = sources.containing(rule)?;
    let (index, line) = source.line_at(source.bytes(rule).start);
    Some(format!("{} │ {}", index + 1, printable(&clipped(source.text[line].trim(), 200))))
}

/// A table of runs, under a bar for the states that each expanded.
pub fn comparison_page(title: &str, comparison: &Comparison) -> String {
    let table = comparison.table();
    let bars =
        comparison.runs.iter().filter_map(|run| Some((run.caption(), run.stats.as_ref()?.expanded))).collect_vec();
    let length = |count: u64| (count as f64).ln_1p();
    let longest = bars.iter().map(|&(_, count)| length(count)).fold(1.0, f64::max);
    let bars = bars.iter().map(|(name, count)| {
        let bar = format!(r#"<span class="bar" style="width:{:.1}%"></span>"#, 80.0 * length(*count) / longest);
        format!("<dt>{}</dt><dd>{bar}{}</dd>", escaped(name), grouped(*count))
    });
    let row = |tag: &str, cells: &[String]| {
        format!("<tr>{}</tr>", cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).join(""))
    };
    let texts = [
        ("title", &*escaped(title)),
        ("style", include_str!("page.css")),
        ("bars", &bars.format("\n").to_string()),
        ("headings", &row("th", &table.headings)),
        ("rows", &table.rows.iter().map(|cells| row("td", cells)).join("\n")),
    ];
    filled(include_str!("comparison.html"), &texts)
}
