//! A graph of a million edges, as named states and as a spreadsheet.

use std::io::{self, Write};

use rand::RngExt;

use crate::desk::{Desk, Dice};
use crate::race::{Race, Rival, command};

const SIDE: u32 = 501;
const LAST: u32 = SIDE * SIDE - 1;
/// Along the top and the right side every road costs the least that any can.
const SHORTEST: f64 = (2 * (SIDE - 1) * LEAST_LENGTH) as f64;
const LEAST_LENGTH: u32 = 50;

pub const RACES: &[Race] = &[
    Race::new("graph-named", named, Rival::Clock { answer: SHORTEST }),
    Race::new("graph-csv", spreadsheet, Rival::Clock { answer: SHORTEST }),
];

fn named(desk: &Desk) -> Vec<String> {
    desk.write("graph.space", |out, dice| {
        writeln!(out, "start town0\ngoal town{LAST}")?;
        write_roads(out, dice, [" -> ", " cost "])
    });
    vec!["run".into(), "graph.space".into()]
}

fn spreadsheet(desk: &Desk) -> Vec<String> {
    desk.write("graph.csv", |out, dice| {
        writeln!(out, "from,to,length")?;
        write_roads(out, dice, [",", ","])
    });
    let options = format!("--set roads=@graph.csv --set origin=town0 --set destination=town{LAST}");
    command("run", "examples/paths/roads.space", &options)
}

/// A square grid, with a road each way between neighbours.
fn write_roads(out: &mut dyn Write, dice: &mut Dice, [to, cost]: [&str; 2]) -> io::Result<()> {
    for town in 0..=LAST {
        let (x, y) = (town % SIDE, town / SIDE);
        for (exists, next, is_highway) in [(x + 1 < SIDE, town + 1, y == 0), (y + 1 < SIDE, town + SIDE, x + 1 == SIDE)]
        {
            let length = if is_highway { LEAST_LENGTH } else { dice.random_range(LEAST_LENGTH..LEAST_LENGTH + 10) };
            if exists {
                writeln!(out, "town{town}{to}town{next}{cost}{length}\ntown{next}{to}town{town}{cost}{length}")?;
            }
        }
    }
    Ok(())
}
