//! Problems so small that the time is all in starting.

use crate::race::Rival::Clock;
use crate::race::{Race, command};

pub const RACES: &[Race] = &[
    Race::new("start-romania", |_| command("run", "examples/paths/romania.space", ""), Clock { answer: 418.0 }),
    Race::new("start-tiles", |_| command("run", "examples/paths/tiles.space", ""), Clock { answer: 5.0 }),
];
