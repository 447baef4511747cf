//! The line that tells a terminal how far a long compilation has come.
//!
//! It shows only while the command waits for libLLVM, so it never mixes with what the command prints.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::codegen::{Observer, Progress};

/// A compilation that is done sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

struct Line {
    start: Instant,
    progress: Progress,
    bar: Option<ProgressBar>,
}

/// An observer that draws on the standard error, if that is a terminal.
pub fn observer() -> Observer {
    if !io::stderr().is_terminal() {
        return Observer::default();
    }
    let line = Arc::new(Mutex::new(Line { start: Instant::now(), progress: Progress::Finished, bar: None }));
    let watched = Arc::downgrade(&line);
    let tick = move || {
        while let Some(line) = watched.upgrade() {
            line.lock().expect("drawing does not panic").draw();
            thread::sleep(TICK);
        }
    };
    // Without the thread, the line moves only when there is news.
    thread::Builder::new().spawn(tick).ok();
    Observer::new(move |progress| {
        let mut line = line.lock().expect("drawing does not panic");
        line.progress = progress;
        line.draw();
    })
}

impl Line {
    fn draw(&mut self) {
        let text = match self.progress {
            Progress::Reading => "reading".to_owned(),
            Progress::Optimizing => "optimizing".to_owned(),
            Progress::Generating { parts: 1, .. } => "generating code".to_owned(),
            Progress::Generating { done, parts } => format!("generating code, {done} of {parts} parts done"),
            Progress::Finished => return self.bar.take().iter().for_each(ProgressBar::finish_and_clear),
        };
        let elapsed = self.start.elapsed();
        if elapsed >= PATIENCE {
            let style = || ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
            let bar = self.bar.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()));
            bar.set_message(format!("{:.1} s: {text}", elapsed.as_secs_f64()));
            bar.tick();
        }
    }
}
