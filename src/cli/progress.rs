//! A line on a terminal that shows long work going on.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::language::language;
use crate::limits::Watch;
use crate::locale::say;
use crate::platform::resident_bytes;
use crate::text::printable;

/// Quick work shows nothing.
const SHOWN_AFTER: Duration = Duration::from_millis(500);

/// The line lasts until the bar is dropped. It counts tasks, if it is given a length.
pub fn progress(work: &str) -> ProgressBar {
    progress_under(work, Watch::unlimited())
}

/// The same, with what the work under a watch says that it is doing.
pub fn progress_under(work: &str, watch: Watch) -> ProgressBar {
    let work = printable(work).into_owned();
    let line = move |state: &ProgressState, out: &mut dyn Write| {
        if state.elapsed() > SHOWN_AFTER {
            let count = state
                .len()
                .map(|count| say!(language(), "{done} of {count} done", done = state.pos(), count) + ", ")
                .unwrap_or_default();
            let seconds = state.elapsed().as_secs_f64();
            let memory = HumanBytes(resident_bytes() as u64);
            let status = Some(watch.status())
                .filter(|status| !status.is_empty())
                .map(|status| status + ", ")
                .unwrap_or_default();
            let hint = say!(language(), "Ctrl-C stops and reports.");
            let _ = write!(out, "{work}: {count}{status}{seconds:.1} s, {memory}. {hint}");
        }
    };
    let style = ProgressStyle::with_template("{line}").expect("the template is well formed").with_key("line", line);
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
