//! A table with an edge on each row.

use indexmap::IndexSet;
use itertools::Itertools;

use super::columns::{Candidates, Columns};
use super::headings::Role;
use super::line::Line;
use super::sheet::Sheet;
use super::{Edge, Graph, header, misread};
use crate::data::cell;
use crate::diagnostic::Diagnostic;
use crate::text::{normal, quoted};

pub fn read(sheet: &Sheet) -> Result<Graph, Diagnostic> {
    let parts = header::split(sheet)?;
    // Tables that were pasted together repeat their header.
    let is_header = |row: &Line| parts.header.is_some_and(|header| header.cells().eq(row.cells()));
    let rows = parts.rows.iter().filter(|row| !is_header(row)).collect_vec();
    if rows.is_empty() {
        return Err(misread("this header has no edges under it").at(sheet.lines[parts.skipped.len()].whole()));
    }
    let table = Candidates::new(&parts);
    let direction = direction_column(&table, &rows);
    let columns = sheet.options.columns.as_ref().map_or_else(|| table.inferred(direction), |it| table.chosen(it))?;
    let direction = direction.filter(|direction| ![columns.from, columns.to].contains(direction));
    let notation = sheet.notation(rows.iter().filter_map(|row| Some(row.cell(columns.cost?))));
    let mut states = IndexSet::new();
    let edge = |row: &Line| {
        table.check_width(row)?;
        Ok::<_, Diagnostic>(Edge {
            from: states.insert_full(row.state(columns.from)?).0,
            to: states.insert_full(row.state(columns.to)?).0,
            cost: columns.cost.map(|column| sheet.cost(row, column, notation)).transpose()?,
            is_two_way: direction.map_or(Ok(false), |column| is_two_way(row, column, table.role(column)))?,
        })
    };
    let edges = rows.into_iter().map(edge).try_collect()?;
    let notes = [notes(&table, columns, direction), sheet.notes(parts.skipped)].concat();
    Ok(Graph { format: "a list of edges", notes, states, edges })
}

/// The column that says which way each edge goes: by its heading, or by its words, as Gephi's `Type` does.
fn direction_column(table: &Candidates, rows: &[&Line]) -> Option<usize> {
    let is_headed = |column| matches!(table.role(column), Some(Role::OneWay | Role::TwoWay));
    let has_words =
        |column| rows.iter().filter(|row| says_two_way(row.cell(column)).is_some()).count() * 2 > rows.len();
    (0..table.width).find(|&column| table.width > 2 && (is_headed(column) || has_words(column)))
}

fn is_two_way(row: &Line, column: usize, role: Option<Role>) -> Result<bool, Diagnostic> {
    let cell = row.cell(column);
    let answer = match role {
        Some(Role::TwoWay) => cell::truth(cell),
        Some(Role::OneWay) => cell::truth(cell).map(|is_one_way| !is_one_way),
        _ => None,
    };
    answer.or_else(|| says_two_way(cell)).ok_or_else(|| {
        Diagnostic::error("not-a-graph", format!("{} does not say which way this edge goes", quoted(cell)))
            .at(row.span(column))
            .help("write `directed` or `undirected`")
    })
}

fn says_two_way(cell: &str) -> Option<bool> {
    match &*normal(cell).to_lowercase().replace([' ', '-', '_'], "") {
        "undirected" | "mutual" | "twoway" | "both" | "bidirectional" | "haichiều" | "vôhướng" | "<>" | "↔" => {
            Some(true)
        }
        "directed" | "oneway" | "mộtchiều" | "cóhướng" | ">" | "→" => Some(false),
        _ => None,
    }
}

fn notes(table: &Candidates, Columns { from, to, cost }: Columns, direction: Option<usize>) -> Vec<String> {
    let costs = cost.map_or("no costs".into(), |cost| format!("the costs in {}", table.describe([cost])));
    let read = format!("edges go from column {} to {}, with {costs}", table.describe([from]), table.describe([to]));
    let ways = direction.map(|column| format!("column {} says which edges go both ways", table.describe([column])));
    let unused = (0..table.width).filter(|&column| ![Some(from), Some(to), cost, direction].contains(&Some(column)));
    let ignored = Some(table.describe(unused)).filter(|names| !names.is_empty());
    [Some(read), ways, ignored.map(|names| format!("ignored columns: {names}"))].into_iter().flatten().collect()
}
