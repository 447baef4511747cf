//! Tests that are IR files: each names the passes to run, and says beside the code what must come of it.
//!
//! ```
//! let case = "
//!     ; run: attributor-light
//!     define i32 @get(ptr %p) {        ; want: nounwind, memory(argmem: read), %p readonly, !ret noundef
//!       %v = load i32, ptr %p          ; has: load i32, ptr %p
//!       ret i32 %v                     ; lacks: store
//!     }
//!     define weak void @replaceable() { ret void }    ; want: !nounwind
//! ";
//! surmise_ipo::testing::check(case, &surmise_ipo::Registry::builtin())?;
//! # Ok::<(), surmise_ipo::testing::Failures>(())
//! ```
//!
//! A comment that starts with a lower-case word and a colon is a directive. Several may share a line, each after its `;`.
//!
//! | Directive | Meaning |
//! | --- | --- |
//! | `run: PIPELINE` | What to run. With several, each starts from the input and must meet every expectation. |
//! | `want: A, B` | The global meets each of these claims. |
//! | `has: TEXT`, `lacks: TEXT` | The printed global contains this text, or does not. Attribute groups are spelled out. |
//! | `counts: NAME`, `counts: !NAME` | This [counter](crate::Stats::counter) is above zero, or is not. |
//!
//! A directive is about the global that its line belongs to, up to the first empty line outside a body. Above all
//! globals, `has` and `lacks` are about the whole module.
//!
//! | Claim | Meaning |
//! | --- | --- |
//! | `nounwind`, `ret align 8`, `%p captures(none)`, `"key"="value"` | The attribute stands there, with just this value. |
//! | `%p captures`, `"key"` | It stands there, with any value. |
//! | `gone`, `%p gone` | The global or the parameter is no longer there. |
//! | `!CLAIM` | Neither the claim nor a stronger one holds: `!%p align 8` also fails on `align 16`. |
//!
//! The output must verify and read back. Each pipeline then runs on the naive [`Schedule`] and on shuffled ones, with
//! every fact rechecked, and must print the same module unless a limit was reached. An update that is not monotone
//! fails the case, by name.

mod case;
mod claim;
mod laws;
mod outcome;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

use case::Case;
pub use laws::check_lattice;
use outcome::Outcome;
use surmise_attributor::Schedule;

use crate::{Pipeline, Registry};

const OTHER_SCHEDULES: [Schedule; 4] =
    [Schedule::Naive, Schedule::Shuffled(1), Schedule::Shuffled(2), Schedule::Shuffled(3)];

/// What went wrong, as text for people.
#[derive(thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct Failures(pub Vec<String>);

/// A test that returns an error has it printed this way.
impl fmt::Debug for Failures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl From<String> for Failures {
    fn from(failure: String) -> Self {
        Self(vec![failure])
    }
}

impl Failures {
    fn unless_empty(failures: Vec<String>) -> Result<(), Self> {
        if failures.is_empty() { Ok(()) } else { Err(Self(failures)) }
    }
}

/// Checks each `.ll` file below `directory`. If the environment variable `CASE` is set, only those whose paths contain it.
pub fn check_directory(directory: impl AsRef<Path>, registry: &Registry) -> Result<(), Failures> {
    let directory = directory.as_ref();
    let filter = env::var("CASE").unwrap_or_default();
    let mut paths = ir_files(directory).map_err(|error| format!("{}: {error}", directory.display()))?;
    paths.retain(|path| path.strip_prefix(directory).is_ok_and(|name| name.to_string_lossy().contains(&filter)));
    if paths.is_empty() {
        return Err(format!("{}: no case matches '{filter}'", directory.display()).into());
    }
    let failures = paths.iter().flat_map(|path| {
        let failures = check_file(path, registry).err().into_iter().flat_map(|failures| failures.0);
        failures.map(move |failure| format!("{}: {failure}", path.display()))
    });
    Failures::unless_empty(failures.collect())
}

/// Checks the text of one case.
pub fn check(text: &str, registry: &Registry) -> Result<(), Failures> {
    let case = Case::parse(text)?;
    let mut failures = Vec::new();
    for pipeline in &case.pipelines {
        let pipeline = Pipeline::parse(pipeline, registry).map_err(|error| format!("run: {error}"))?;
        let outcome = run_on_all_schedules(text, &pipeline).map_err(|error| format!("{pipeline}: {error}"))?;
        failures.extend(case.expectations.iter().filter_map(|expectation| {
            Some(format!("line {}: after {pipeline}, {}", expectation.line, expectation.check(&outcome).err()?))
        }));
    }
    Failures::unless_empty(failures)
}

/// Runs a pipeline on a module that has no directives, with every other check of a case.
/// Returns the output, with attribute groups spelled out.
pub fn check_schedules(text: &str, pipeline: &Pipeline) -> Result<String, Failures> {
    Ok(run_on_all_schedules(text, pipeline)?.text)
}

fn run_on_all_schedules(text: &str, pipeline: &Pipeline) -> Result<Outcome, String> {
    let run = |schedule| Outcome::of(text, pipeline, schedule).map_err(|error| format!("{schedule:?}: {error}"));
    let first = run(Schedule::Fixed)?;
    for schedule in OTHER_SCHEDULES {
        let other = run(schedule)?;
        if first.text != other.text && !first.reached_limit() && !other.reached_limit() {
            let (ours, theirs) = first.text.lines().zip(other.text.lines()).find(|(a, b)| a != b).unwrap_or_default();
            return Err(format!("the output depends on the schedule\n  Fixed: {ours}\n  {schedule:?}: {theirs}"));
        }
    }
    Ok(first)
}

fn check_file(path: &Path, registry: &Registry) -> Result<(), Failures> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    catch_unwind(AssertUnwindSafe(|| check(&text, registry))).unwrap_or_else(|_| Err("panicked".to_owned().into()))
}

fn ir_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut directories) = (Vec::new(), vec![directory.to_owned()]);
    while let Some(directory) = directories.pop() {
        for entry in fs::read_dir(directory)? {
            let path = entry?.path();
            if path.is_dir() {
                directories.push(path);
            } else if path.extension().is_some_and(|extension| extension == "ll") {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
