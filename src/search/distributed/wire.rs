//! How orders, results and halts are written in a message. The states of a round need none of this.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Message;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Halt, Limit};
use crate::search::{Cost, Word};

/// JSON, with spaces to fill the last word.
pub fn encode(value: &impl Serialize) -> Message {
    let mut bytes = serde_json::to_vec(value).expect("what is sent has no map");
    bytes.resize(bytes.len().next_multiple_of(size_of::<Word>()), b' ');
    bytes.as_chunks().0.iter().copied().map(Word::from_ne_bytes).collect()
}

pub fn decode<T: DeserializeOwned>(words: &[Word]) -> T {
    serde_json::from_slice(bytemuck::cast_slice(words)).expect("every member runs the same program")
}

/// A cost that may be infinite, which JSON cannot say.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bits(u64);

impl Bits {
    pub fn of(cost: Cost) -> Self {
        Self(cost.to_bits())
    }

    pub fn cost(self) -> Cost {
        Cost::from_bits(self.0)
    }
}

/// An error leaves its sources behind, since every member has read the same files.
#[derive(Serialize, Deserialize)]
pub(crate) enum SentHalt {
    Time,
    Memory,
    Nodes,
    Cancelled,
    Error { code: String, message: String, labels: Vec<(u32, u32, String)>, help: Option<String> },
}

impl From<&Halt> for SentHalt {
    fn from(halt: &Halt) -> Self {
        match halt {
            Halt::Limit(Limit::Time) => Self::Time,
            Halt::Limit(Limit::Memory) => Self::Memory,
            Halt::Limit(Limit::Nodes) => Self::Nodes,
            Halt::Limit(Limit::Cancelled) => Self::Cancelled,
            Halt::Error(error) => Self::Error {
                code: error.code.into(),
                message: error.message.clone(),
                labels: error.labels.iter().map(|it| (it.span.start, it.span.end, it.text.clone())).collect(),
                help: error.help.clone(),
            },
        }
    }
}

impl From<SentHalt> for Halt {
    fn from(sent: SentHalt) -> Self {
        match sent {
            SentHalt::Time => Limit::Time.into(),
            SentHalt::Memory => Limit::Memory.into(),
            SentHalt::Nodes => Limit::Nodes.into(),
            SentHalt::Cancelled => Limit::Cancelled.into(),
            SentHalt::Error { code, message, labels, help } => {
                let label = |error: Diagnostic, (start, end, text)| error.label(Span { start, end }, text);
                // A code is static text. An error ends its search, so these few bytes do not add up.
                let error = labels.into_iter().fold(Diagnostic::error(code.leak(), message), label);
                help.into_iter().fold(error, Diagnostic::help).into()
            }
        }
    }
}
