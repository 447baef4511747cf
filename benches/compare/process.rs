//! Runs and measures other programs.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use wait4::Wait4;

const MEMORY_BYTES: u64 = 8 << 30;

/// What one run took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub megabytes: f64,
}

impl Cost {
    pub fn best(self, other: Self) -> Self {
        Self {
            seconds: self.seconds.min(other.seconds),
            processor_seconds: self.processor_seconds.min(other.processor_seconds),
            megabytes: self.megabytes.min(other.megabytes),
        }
    }
}

/// Limits this process and, each for itself, all that it starts.
pub fn set_limits(seconds: u64) -> Result<()> {
    for (resource, limit) in [(Resource::As, MEMORY_BYTES), (Resource::Cpu, seconds), (Resource::Core, 0)] {
        let maximum = getrlimit(resource).maximum;
        setrlimit(resource, Rlimit { current: Some(limit.min(maximum.unwrap_or(limit))), maximum })?;
    }
    Ok(())
}

/// What a program that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    ensure!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The cost of one run, from its start to its exit; `None` if it fails.
pub fn measure(command: &mut Command) -> Result<Option<Cost>> {
    let start = Instant::now();
    let mut child = command.stderr(Stdio::null()).spawn().with_context(|| cannot_start(command))?;
    let usage = child.wait4()?;
    let cost = Cost {
        seconds: start.elapsed().as_secs_f64(),
        processor_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
        megabytes: usage.rusage.maxrss as f64 / 1e6,
    };
    Ok(usage.status.success().then_some(cost))
}

fn cannot_start(command: &Command) -> String {
    format!("cannot run {:?}; the benchmarks need Debian's llvm-22, llvm-22-dev and clang-22", command.get_program())
}
