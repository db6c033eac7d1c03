//! States with their unbounded parts written out, for other ranks.

use super::Typed;
use super::validate::handles_in;
use crate::layout::Guess;
use crate::limits::Halt;
use crate::search::{PortableStates, Word};

/// The content of a state is its words with 0 for each handle, and then the content of each part. The handles lie where
/// the other words say, so they can be found without them.
impl PortableStates for Typed {
    fn export(&mut self, state: &[Word], out: &mut Vec<Word>) {
        let first = out.len();
        out.extend_from_slice(state);
        for (word, shape) in handles_in(state, &self.shape).expect("a search has only the problem's own states") {
            out[first + word] &= Guess::OVERFLOW;
            // SAFETY: the parts of a state live as long as the state is in use.
            unsafe { self.context.export(state[word] & !Guess::OVERFLOW, shape, out) };
        }
    }

    fn import(&mut self, content: &mut &[Word], out: &mut Vec<Word>) -> Result<(), Halt> {
        let first = out.len();
        let words = content.split_off(..self.facts.width).expect("the content is whole");
        out.extend_from_slice(words);
        for (word, shape) in handles_in(words, &self.shape).expect("the content is that of a state") {
            // SAFETY: a rank that has loaded the same problem has exported it.
            out[first + word] |= unsafe { self.context.import(content, shape) }?;
        }
        Ok(())
    }
}
