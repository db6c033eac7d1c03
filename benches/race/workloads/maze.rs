//! A whole scenario file on a map of small rooms, in the format and shape of Nathan Sturtevant's `8room_000` (2012).

use std::io::{self, Write};

use arrayvec::ArrayVec;
use itertools::Itertools;
use pathfinding::prelude::astar;
use rand::RngExt;
use serde_json::json;

use crate::desk::{Desk, Dice};
use crate::race::Rival::{ByHand, OneThread};
use crate::race::{Race, Score, command};

const MAP: &str = "8room_000.map";
const SCENARIO: &str = "8room_000.map.scen";
const SIDE: usize = 512;
const ROOM: usize = 8;
const QUERIES: usize = 1940;

pub const RACES: &[Race] = &[Race::new("maze", run, ByHand(twin)), Race::new("threads-instances", run, OneThread)];

type Cell = (i16, i16);

fn run(desk: &Desk) -> Vec<String> {
    desk.fetch(MAP, write_map);
    desk.fetch(SCENARIO, write_scenario);
    desk.write("queries.jsonl", |out, _| {
        queries(desk).into_iter().try_for_each(|(from, to)| writeln!(out, "{}", json!({ "from": from, "to": to })))
    });
    command("run", "examples/paths/maze.space", &format!("--set map=@{MAP} --instances queries.jsonl --strategy astar"))
}

/// Costs are in fixed point, since the crate needs them to be `Ord`.
fn twin(desk: &Desk) -> Score {
    const STRAIGHT: u64 = 1 << 40;
    const DIAGONAL: u64 = (STRAIGHT as f64 * std::f64::consts::SQRT_2) as u64;
    let cells: Vec<_> =
        desk.read(MAP).lines().skip(4).flat_map(str::bytes).map(|cell| b".GS".contains(&cell)).collect();
    let free = |x: i16, y: i16| (x as usize) < SIDE && (y as usize) < SIDE && cells[y as usize * SIDE + x as usize];
    let steps = |&(x, y): &Cell| {
        let mut steps = ArrayVec::<_, 8>::new();
        for (dx, dy) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
            if free(x + dx, y + dy) && free(x + dx, y) && free(x, y + dy) {
                steps.push(((x + dx, y + dy), if dx != 0 && dy != 0 { DIAGONAL } else { STRAIGHT }));
            }
        }
        steps
    };
    Score::of_each(queries(desk).into_iter().map(|(from, to)| {
        let octile = |&(x, y): &Cell| {
            let (across, down) = (u64::from(x.abs_diff(to.0)), u64::from(y.abs_diff(to.1)));
            STRAIGHT * across.max(down) + (DIAGONAL - STRAIGHT) * across.min(down)
        };
        astar(&from, steps, octile, |&cell| cell == to).unwrap().1 as f64 / STRAIGHT as f64
    }))
}

fn queries(desk: &Desk) -> Vec<(Cell, Cell)> {
    let ends = |line: &str| line.split('\t').skip(4).map(|number| number.parse().unwrap()).tuples().next_tuple();
    desk.read(SCENARIO).lines().filter_map(ends).collect()
}

/// Most walls have a door. Every room has one above it or to its left, so all are connected.
fn write_map(out: &mut dyn Write, dice: &mut Dice) -> io::Result<()> {
    let wall = |x: usize, y: usize| if x.is_multiple_of(ROOM) || y.is_multiple_of(ROOM) { b'@' } else { b'.' };
    let mut rows = (0..SIDE).map(|y| (0..SIDE).map(|x| wall(x, y)).collect_vec()).collect_vec();
    for (y, x) in (0..SIDE).step_by(ROOM).cartesian_product((0..SIDE).step_by(ROOM)) {
        let above = x == 0 || dice.random_bool(0.8);
        if above {
            rows[y][x + dice.random_range(1..ROOM)] = b'.';
        }
        if y == 0 || !above || dice.random_bool(0.75) {
            rows[y + dice.random_range(1..ROOM)][x] = b'.';
        }
    }
    writeln!(out, "type octile\nheight {SIDE}\nwidth {SIDE}\nmap")?;
    rows.iter().try_for_each(|row| writeln!(out, "{}", row.escape_ascii()))
}

fn write_scenario(out: &mut dyn Write, dice: &mut Dice) -> io::Result<()> {
    let mut inside = || dice.random_range(0..SIDE / ROOM) * ROOM + dice.random_range(1..ROOM);
    writeln!(out, "version 1")?;
    (0..QUERIES).try_for_each(|_| writeln!(out, "0\t{MAP}\t{SIDE}\t{SIDE}\t{}", (0..4).map(|_| inside()).format("\t")))
}
