//! How far a worker has come.

use std::fmt;
use std::sync::Arc;

/// What a worker has just started on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Reading the input.
    Reading,
    /// LLVM's passes.
    Optimizing,
    /// The back end.
    Generating {
        /// How many parts of the module have their code.
        done: usize,
        /// How many parts there are.
        parts: usize,
    },
    /// Nothing more: its job has ended, well or not.
    Finished,
}

/// Hears of the [`Progress`] of each worker, on the thread that waits for it. The default does nothing.
#[derive(Clone, Default)]
pub struct Observer(Option<Arc<dyn Fn(Progress) + Send + Sync>>);

impl Observer {
    /// An observer that calls `hear`.
    pub fn new(hear: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(hear)))
    }

    pub(crate) fn tell(&self, progress: Progress) {
        if let Some(hear) = &self.0 {
            hear(progress);
        }
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Observer").finish_non_exhaustive()
    }
}
