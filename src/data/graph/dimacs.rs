//! The formats of the DIMACS implementation challenges: `p sp` for shortest paths, and `p edge` for undirected graphs.

use super::numbered::{self, Record, records};
use super::{Edge, Graph};
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{counted, quoted};

pub fn is_dimacs(source: &Source) -> bool {
    uncommented(source).next().is_some_and(|first| match first.words[..] {
        ["p", kind, _, count, ..] => kind.starts_with(char::is_alphabetic) && count.parse::<usize>().is_ok(),
        _ => false,
    })
}

pub fn read(source: &Source) -> Result<Graph, Diagnostic> {
    let mut records = uncommented(source);
    let problem = records.next().expect("a DIMACS file has a problem line");
    let (letter, format) = match problem.words[1] {
        "sp" => ("a", "a DIMACS shortest-path file"),
        "edge" | "edges" | "col" => ("e", "an undirected DIMACS graph"),
        kind => {
            let error = problem.mistake(format!("a DIMACS problem of the kind {} is not read", quoted(kind)));
            return Err(error.help("the kinds that are read are `sp`, `edge` and `col`"));
        }
    };
    let states = problem.count(problem.words[2])?;
    let stated = problem.count(problem.words[3])?;
    let mut node_lines = 0;
    let mut edges = Vec::new();
    for record in records {
        match record.words[0] {
            "n" => node_lines += 1,
            _ => edges.push(edge(&record, letter, states)?),
        }
    }
    // Published undirected graphs differ on whether an edge that is listed both ways counts once or twice.
    let is_counted_otherwise = letter == "e" && (stated == 2 * edges.len() || edges.len() == stated.saturating_mul(2));
    if edges.len() != stated && !is_counted_otherwise {
        return Err(problem.miscount("edge", stated, edges.len()));
    }
    let mut graph = numbered::graph(format, states, edges);
    graph.notes.extend((node_lines > 0).then(|| format!("ignored {} about nodes", counted(node_lines, "`n` line"))));
    Ok(graph)
}

fn edge(record: &Record, letter: &str, states: usize) -> Result<Edge, Diagnostic> {
    let (from, to, cost) = match record.words[..] {
        ["e", from, to] if letter == "e" => (from, to, None),
        [first, from, to, cost] if first == letter => (from, to, Some(cost)),
        _ if letter == "e" => return Err(record.mistake("an edge of this file is written `e FROM TO`")),
        _ => return Err(record.mistake("an edge of this file is written `a FROM TO COST`")),
    };
    Ok(Edge {
        from: record.state(from, states)?,
        to: record.state(to, states)?,
        cost: cost.map(|cost| record.cost(cost)).transpose()?,
        is_two_way: letter == "e",
    })
}

fn uncommented(source: &Source) -> impl Iterator<Item = Record<'_>> {
    records(source).filter(|record| !record.words[0].starts_with('c'))
}
