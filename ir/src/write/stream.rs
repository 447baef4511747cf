//! Formats pieces on all cores, and hands them to a writer in order while later ones are still being made.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How far each thread may run ahead of the writer. This bounds the text held in memory.
const PIECES_AHEAD: usize = 4;

#[derive(Default)]
struct State {
    claimed: usize,
    written: usize,
    finished: BTreeMap<usize, Vec<u8>>,
    spare: Vec<Vec<u8>>,
    stopped: bool,
}

struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    count: usize,
    window: usize,
}

type Guard<'a> = MutexGuard<'a, State>;

impl Queue {
    fn lock(&self) -> Guard<'_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Formats the next piece if the window allows it, and else waits for a change.
    fn work<'a>(&'a self, mut state: Guard<'a>, format: &mut impl FnMut(usize, &mut Vec<u8>)) -> Guard<'a> {
        let piece = state.claimed;
        if piece >= self.count.min(state.written + self.window) {
            return self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.claimed += 1;
        let mut text = state.spare.pop().unwrap_or_default();
        drop(state);
        text.clear();
        format(piece, &mut text);
        let mut state = self.lock();
        state.finished.insert(piece, text);
        self.changed.notify_all();
        state
    }
}

/// Stops the queue unless it is forgotten, so that an error or a panic leaves no thread waiting.
struct Stop<'a>(&'a Queue);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.lock().stopped = true;
        self.0.changed.notify_all();
    }
}

/// Passes the text of the pieces `0..count` to `emit`, in order. Each thread calls `formatter` once.
pub(super) fn stream<F: FnMut(usize, &mut Vec<u8>)>(
    count: usize,
    formatter: impl Fn() -> F + Sync,
    mut emit: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let threads = rayon::current_num_threads().min(count);
    let queue = Queue { state: Mutex::default(), changed: Condvar::new(), count, window: PIECES_AHEAD * threads };
    rayon::in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| {
                let stop = Stop(&queue);
                let mut format = formatter();
                let mut state = queue.lock();
                while !state.stopped && state.claimed < count {
                    state = queue.work(state, &mut format);
                }
                std::mem::forget(stop);
            });
        }
        // This thread formats too, so the text is finished even if the pool never gets to the others.
        let _stop = Stop(&queue);
        let mut format = formatter();
        let mut state = queue.lock();
        while !state.stopped && state.written < count {
            let next = state.written;
            let Some(text) = state.finished.remove(&next) else {
                state = queue.work(state, &mut format);
                continue;
            };
            drop(state);
            emit(&text)?;
            state = queue.lock();
            state.written += 1;
            state.spare.push(text);
            queue.changed.notify_all();
        }
        Ok(())
    })
}
