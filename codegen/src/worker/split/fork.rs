//! Runs tasks in copies of this process, which has one thread.

use std::collections::BTreeMap;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::panic::{self, AssertUnwindSafe};
use std::process::{self, ExitStatus};

use crate::worker::{Failure, die_with_parent, discard_output, send_output_to};

/// The exit status of a child whose result is an error message.
const REPORTED: i32 = 70;

/// A task under way. What it prints is held back, so that the log does not depend on which task is quicker.
struct Child {
    task: usize,
    id: libc::pid_t,
    log_pipe: PipeReader,
    log: Vec<u8>,
    result_pipe: PipeReader,
}

/// Starts the tasks in the order given, at most `limit` at a time, and gives their results in rising order of task.
/// `tell` hears how many are done.
pub(super) fn run_each(
    tasks: &[usize],
    limit: usize,
    work: impl Fn(usize) -> Result<Vec<u8>, Failure>,
    tell: impl Fn(usize),
) -> Result<Vec<Vec<u8>>, Failure> {
    let (mut waiting, mut running, mut done) = (tasks.iter(), Vec::new(), BTreeMap::new());
    while done.len() < tasks.len() {
        tell(done.len());
        for &task in waiting.by_ref().take(limit - running.len()) {
            running.push(start(task, &work)?);
        }
        let finished = next_to_finish(&mut running)?;
        let mut child = running.swap_remove(finished);
        let (status, bytes) = child.finish()?;
        if !matches!(status.code(), Some(0 | REPORTED)) {
            // The other children die with this process.
            io::stderr().write_all(&child.log)?;
            return Err(format!("its process ended with no result ({status})").into());
        }
        done.insert(child.task, (child.log, status, bytes));
    }
    let results = done.into_values().map(|(log, status, bytes)| {
        io::stderr().write_all(&log)?;
        if status.success() { Ok(bytes) } else { Err(String::from_utf8_lossy(&bytes).into_owned().into()) }
    });
    results.collect()
}

fn start(task: usize, work: impl Fn(usize) -> Result<Vec<u8>, Failure>) -> io::Result<Child> {
    let ((log_pipe, log_end), (result_pipe, mut result_end)) = (io::pipe()?, io::pipe()?);
    let parent = process::id();
    // SAFETY: a worker has no other thread that could hold a lock, and the child never returns from here.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            die_with_parent();
            let serve = || -> io::Result<i32> {
                send_output_to(&log_end)?;
                drop(log_end);
                let (status, bytes) = match work(task) {
                    Ok(bytes) => (0, bytes),
                    Err(Failure(_, message)) => (REPORTED, message.into_bytes()),
                };
                // The end of the log tells the parent to read the result.
                discard_output()?;
                result_end.write_all(&bytes).map(|()| status)
            };
            let status = (parent_id() == parent).then(|| panic::catch_unwind(AssertUnwindSafe(serve)));
            // SAFETY: ends the child without running what the parent would at its own end.
            unsafe { libc::_exit(if let Some(Ok(Ok(status))) = status { status } else { 1 }) }
        }
        id => Ok(Child { task, id, log_pipe, log: Vec::new(), result_pipe }),
    }
}

/// Gathers the logs until one ends, and gives that child's place.
fn next_to_finish(running: &mut [Child]) -> io::Result<usize> {
    loop {
        let watch = |child: &Child| libc::pollfd { fd: child.log_pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let mut watched: Vec<_> = running.iter().map(watch).collect();
        // SAFETY: there are that many entries.
        if unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, -1) } < 0 {
            return Err(io::Error::last_os_error());
        }
        for (index, child) in running.iter_mut().enumerate().filter(|&(index, _)| watched[index].revents != 0) {
            let mut buffer = [0; 4096];
            match child.log_pipe.read(&mut buffer)? {
                0 => return Ok(index),
                count => child.log.extend_from_slice(&buffer[..count]),
            }
        }
    }
}

impl Child {
    /// How it ended, and its result or its error message.
    fn finish(&mut self) -> io::Result<(ExitStatus, Vec<u8>)> {
        let (mut bytes, mut status) = (Vec::new(), 0);
        self.result_pipe.read_to_end(&mut bytes)?;
        // SAFETY: waits for a child of this process.
        if unsafe { libc::waitpid(self.id, &mut status, 0) } < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((ExitStatus::from_raw(status), bytes))
    }
}
