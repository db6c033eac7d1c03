//! Loads a file, sets its params, and searches it under limits while watching each round.

use std::path::Path;
use std::time::Duration;

use spacec::search::{Event, Observer, solve};
use spacec::{Given, Inputs, Model, Options, Watch};

struct Rounds;

impl Observer for Rounds {
    fn observe(&mut self, event: Event) {
        if let Event::Round { limit, value } = event {
            println!("a round with {limit} {value}");
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Any thread that holds a clone of the watch can stop the work with `cancel`.
    let watch = Watch::new(Some(Duration::from_secs(10)), Some(500 << 20));
    let tiles = ("tiles".to_owned(), Given::Text("[2, 8, 1, 0, 4, 3, 7, 6, 5]".to_owned()));
    let inputs = Inputs { params: vec![tiles], ..Inputs::default() };
    let model = Model::open(Path::new("examples/paths/tiles.space"), &inputs, &watch)?;

    let mut problem = model.problem(Some("misplaced"), &watch)?;
    let outcome = solve(&mut *problem, &Options::using("idastar"), &watch, Some(&mut Rounds))?;
    println!("{}", outcome.summary());
    println!("{}", serde_json::to_string(&outcome.stats)?);
    Ok(())
}
