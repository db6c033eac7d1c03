//! The classroom's gradient descent (Cauchy, 1847): x becomes x − step · ∇f(x), whether or not that is better.

use super::Descent;
use crate::limits::Halt;
use crate::search::optimisation::details;
use crate::search::optimisation::float_axes::axes;
use crate::search::optimisation::walker::Walker;

const MOST_STEPS: usize = 100_000;
/// A move by less than this part of each float's size is the last.
const SETTLED: f64 = 1e-9;

pub fn descend(walker: &mut Walker) -> Result<(), Halt> {
    let rate = walker.run.options.step.expect("it is called only with a step");
    let axes = axes(walker.space);
    let descent = Descent { axes: &axes, units: None };
    let first_loss = walker.at().loss;
    for _ in 0..MOST_STEPS {
        // Differences are good to about eight digits. Without the rest, the steps are those that are worked by hand.
        let gradient: Vec<f64> = descent.gradient(walker)?.into_iter().map(|part| rounded(part, 8)).collect();
        if details::are_wanted(walker.run, walker.space) {
            details::slope(walker, &gradient)?;
        }
        let mut state = walker.at().state.clone();
        let mut is_settled = true;
        for (axis, slope) in axes.iter().zip(gradient) {
            let from = axis.get(&state);
            axis.set(&mut state, rounded(from - rate * slope, 14));
            is_settled &= (axis.get(&state) - from).abs() <= SETTLED * from.abs().max(rate.min(1.0));
        }
        if is_settled {
            return Ok(());
        }
        if !walker.try_jump(&state)? {
            return note(walker, "the next step would break a constraint; try a smaller --step");
        }
        if !walker.at().loss.is_finite() {
            break;
        }
    }
    if walker.at().loss < first_loss {
        note(walker, "the descent had not settled when it ended; try another --step")
    } else {
        note(walker, "the descent does not converge; try a smaller --step")
    }
}

fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().expect("a float reads back")
}

/// Restarts may all end alike.
fn note(walker: &mut Walker, note: &str) -> Result<(), Halt> {
    if !walker.run.notes.iter().any(|earlier| earlier == note) {
        walker.run.notes.push(note.into());
    }
    Ok(())
}
