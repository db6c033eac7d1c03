//! Holds what one thread needs to run compiled code.

use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Block, Heap, Scratch};
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::{Arguments, Executor, Procedure};
use crate::ir::{MOST_ITEMS, too_many_items};
use crate::kernel::Word;
use crate::layout::Types;
use crate::limits::{Limit, Watch};

#[repr(C)]
pub struct Context {
    stopped: Word,
    limit_flag: Word,
    constants: Word,
    span: Word,
    /// See [`Field::Move`].
    pub current_move: Word,
    pub dfs: DfsRecord,
    pub scratch: Scratch,
    pub(in crate::engine) executor: Executor,
    pub(in crate::engine) spare_frames: Vec<Vec<Word>>,
    pub(super) depth: usize,
    pub(super) id: u64,
    reason: Option<Stop>,
    instance: Arc<[Word]>,
    pub heap: Arc<Heap>,
    pub types: Arc<Types>,
    pub watch: Watch,
}

/// What a bounded depth-first search keeps outside its registers. Whole costs are integers, counted from the bound;
/// others are floats.
#[derive(Default)]
#[repr(C)]
pub struct DfsRecord {
    pub path_start: Word,
    /// The address of the last state that the path has room for. When a goal is found, it becomes the address of that.
    pub path_end: Word,
    /// The address of a table that counts, for each hash, the states on the path.
    pub path_buckets: Word,
    pub bound: Word,
    pub next_bound: Word,
    pub expanded: Word,
    pub generated: Word,
}

/// The words of a context that compiled code uses directly, as positions.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Field {
    /// It is not zero once the call has failed.
    Stopped = offset_of!(Context, stopped) / 8,
    /// The address of the byte that says a limit was reached.
    LimitFlag = offset_of!(Context, limit_flag) / 8,
    /// The address of the values of the constants, for those that vary between instances.
    Constants = offset_of!(Context, constants) / 8,
    /// The source of the routine being called.
    Span = offset_of!(Context, span) / 8,
    /// A block that tells which move is being made, kept only when looking for the cause of an error.
    Move = offset_of!(Context, current_move) / 8,
    ScratchTop = offset_of!(Context, scratch.top) / 8,
    PathStart = offset_of!(Context, dfs.path_start) / 8,
    PathEnd = offset_of!(Context, dfs.path_end) / 8,
    PathBuckets = offset_of!(Context, dfs.path_buckets) / 8,
    Bound = offset_of!(Context, dfs.bound) / 8,
    NextBound = offset_of!(Context, dfs.next_bound) / 8,
    Expanded = offset_of!(Context, dfs.expanded) / 8,
    Generated = offset_of!(Context, dfs.generated) / 8,
}

/// Why compiled code did not finish.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    Limit(Limit),
    Error(Diagnostic),
    /// Optimised code met an error, and the unoptimised code will say which.
    Failed,
}

impl Stop {
    /// Returns the result of work whose failure is no error, unless a limit ended it.
    pub fn unless_failed<T>(result: Result<T, Self>) -> Result<Option<T>, Limit> {
        if let Err(Self::Limit(limit)) = result { Err(limit) } else { Ok(result.ok()) }
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Context {
    pub fn new(types: Arc<Types>, heap: Arc<Heap>, watch: Watch, executor: Executor) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            stopped: 0,
            limit_flag: watch.flag().as_ptr() as Word,
            constants: 0,
            span: 0,
            current_move: 0,
            dfs: DfsRecord::default(),
            scratch: Scratch::default(),
            executor,
            spare_frames: Vec::new(),
            depth: 0,
            id: MADE.fetch_add(1, Relaxed),
            reason: None,
            instance: Arc::default(),
            heap,
            types,
            watch,
        }
    }

    /// Sets the boxed value of every constant.
    pub fn use_instance(&mut self, constants: Arc<[Word]>) {
        self.constants = constants.as_ptr() as Word;
        self.instance = constants;
    }

    /// Runs a procedure, keeping what is in the scratch memory.
    ///
    /// # Safety
    /// The procedure must come from a compiler that is still alive, and that shares this context's heap and types.
    /// The arguments must be those that it was compiled to take, and the context must still have its first watch.
    #[inline(always)]
    pub unsafe fn call(&mut self, procedure: &Procedure, arguments: Arguments) -> Result<Word, Stop> {
        let result = procedure.run(self, arguments);
        if self.stopped == 0 { Ok(result) } else { Err(self.take_reason()) }
    }

    /// As [`call`](Self::call), but in the interpreter, which takes a unit of fuel for each instruction.
    ///
    /// # Safety
    /// As for `call`.
    pub unsafe fn interpret(
        &mut self,
        procedure: &Procedure,
        arguments: Arguments,
        fuel: &mut u64,
    ) -> Result<Word, Stop> {
        let result = procedure.interpret(self, arguments, fuel);
        if self.stopped == 0 { result.ok_or(Stop::Failed) } else { Err(self.take_reason()) }
    }

    #[cold]
    fn take_reason(&mut self) -> Stop {
        self.stopped = 0;
        self.reason.take().unwrap_or_else(|| self.watch.poll().map_or_else(Stop::Limit, |()| Stop::Failed))
    }

    /// Returns how many instructions a metered executor has left.
    pub fn fuel(&self) -> u64 {
        if let Executor::Metered(fuel) = self.executor { fuel } else { u64::MAX }
    }

    /// Lets compiled code append to a vector. `attempt` gets the address of the end, and that of a later place with
    /// `room` words after it. It returns the new end, or `None` to be tried again with more room.
    ///
    /// # Safety
    /// `attempt` must write every word up to the end that it returns, within the room that it has.
    #[inline(always)]
    pub unsafe fn append(
        &mut self,
        out: &mut Vec<Word>,
        room: usize,
        attempt: impl Fn(&mut Self, Word, Word) -> Result<Option<Word>, Stop>,
    ) -> Result<(), Stop> {
        let mut wanted = room;
        loop {
            if out.capacity() - out.len() < wanted {
                self.grow(out, wanted)?;
            }
            let start = out.as_mut_ptr() as Word;
            let [first, last] = [out.len(), out.capacity() - room].map(|position| start + position as Word * 8);
            if let Some(end) = attempt(self, first, last)? {
                out.set_len(((end - start) / 8) as usize);
                return Ok(());
            }
            wanted = 2 * (out.capacity() - out.len()) + 64;
        }
    }

    #[cold]
    fn grow(&self, out: &mut Vec<Word>, more: usize) -> Result<(), Limit> {
        self.watch.reserve(more.max(out.len()) * 8)?;
        out.try_reserve(more).map_err(|_| Limit::Memory)
    }

    /// Sets the place of errors that are met outside compiled code.
    pub fn point_at(&mut self, span: Span) {
        self.span = Self::span_word(span);
    }

    /// Returns the word that [`Field::Span`] holds.
    pub fn span_word(span: Span) -> Word {
        Word::from(span.start) << 32 | Word::from(span.end)
    }

    pub(in crate::engine) fn address(&mut self) -> Word {
        std::ptr::from_mut(self) as Word
    }

    #[cold]
    pub(in crate::engine) fn stop(&mut self, reason: Stop) -> Word {
        self.stopped = 1;
        self.reason.get_or_insert(reason);
        0
    }

    /// Makes an error that points at the source of the routine being called.
    #[cold]
    pub(super) fn error(&self, code: &'static str, message: impl Into<String>) -> Stop {
        Stop::Error(Diagnostic::error(code, message).at(self.span()))
    }

    /// Returns the source of the routine being called.
    pub(super) fn span(&self) -> Span {
        Span { start: (self.span >> 32) as u32, end: self.span as u32 }
    }

    /// Allocates a block in scratch memory, whose items are still to be written.
    #[inline]
    pub(super) fn allocate(&mut self, len: usize, spare: usize) -> Result<Block, Stop> {
        if len > MOST_ITEMS {
            return Err(Stop::Error(too_many_items(len).at(self.span())));
        }
        self.burn(len)?;
        Ok(self.scratch.allocate(len, spare.min(MOST_ITEMS - len), &self.watch)?)
    }

    /// Charges a metered executor for work on some items, and fails if it has no fuel left.
    #[inline]
    pub(super) fn burn(&mut self, items: usize) -> Result<(), Stop> {
        let Executor::Metered(fuel) = &mut self.executor else { return Ok(()) };
        *fuel = fuel.saturating_sub(items as u64);
        if *fuel == 0 { Err(Stop::Failed) } else { Ok(()) }
    }

    pub fn block_of(&mut self, items: &[Word]) -> Result<Block, Stop> {
        let block = self.allocate(items.len(), 0)?;
        // SAFETY: the block is new.
        unsafe { block.items_mut() }.copy_from_slice(items);
        Ok(block)
    }
}
