//! The search for the edit that breaks a program.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use super::failure::Failure;
use crate::ipo::Bisect;

#[derive(clap::Args)]
#[command(next_help_heading = "Finding a bad edit")]
pub struct BisectArgs {
    /// Make only the first N edits of surmise's own passes, and name the last; -1 counts them all
    #[arg(long, alias = "opt-bisect-limit", value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-1..))]
    bisect_limit: Option<i64>,
    /// Find the first edit after which this shell command, which tests OUT, fails
    #[arg(long, value_name = "COMMAND", conflicts_with = "bisect_limit")]
    bisect: Option<String>,
}

/// One run of the whole job: how it ended, and which edits it made.
pub type Attempt = (Result<(), Failure>, Bisect);

impl BisectArgs {
    /// Whether the job is run many times.
    pub fn repeats(&self) -> bool {
        self.bisect.is_some()
    }

    /// Runs the job once, or as often as the search takes.
    pub fn run(&self, mut attempt: impl FnMut(Bisect) -> Attempt) -> Result<(), Failure> {
        match (&self.bisect, self.bisect_limit) {
            (Some(test), _) => search(test, attempt),
            (None, None) => attempt(Bisect::default()).0,
            (None, Some(limit)) => {
                let (outcome, edits) = attempt(Bisect::up_to(limit.try_into().unwrap_or(u64::MAX)));
                let last = edits.last().map(|edit| format!("; the last is {edit}")).unwrap_or_default();
                tell(&format!("made {} edits{last}", edits.made()));
                outcome
            }
        }
    }
}

fn search(test: &str, mut attempt: impl FnMut(Bisect) -> Attempt) -> Result<(), Failure> {
    // With no edit made, a failure is no edit's fault.
    attempt(Bisect::up_to(0)).0?;
    if !passes(test)? {
        return Err(Failure::Usage("--bisect: the command fails even when no edit is made".to_owned()));
    }
    let mut judge = |limit| {
        let (outcome, edits) = attempt(Bisect::up_to(limit));
        let is_bad = outcome.is_err() || !passes(test)?;
        tell(&format!("{} edits: {}", edits.made(), if is_bad { "bad" } else { "good" }));
        Ok::<_, Failure>((is_bad, edits.made()))
    };
    let (true, edits) = judge(u64::MAX)? else {
        tell("no edit is bad");
        return Ok(());
    };
    let first_bad = Bisect::search(edits, |limit| judge(limit).map(|(is_bad, _)| is_bad))?;
    // Once more, so that the output ends with that edit.
    let (outcome, edits) = attempt(Bisect::up_to(first_bad));
    tell(&format!("the first bad edit is number {first_bad}, {}", edits.last().unwrap_or("which was not made again")));
    outcome
}

fn passes(test: &str) -> Result<bool, Failure> {
    let status = Command::new("sh").args(["-c", test]).stdin(Stdio::null()).status();
    Ok(status.map_err(|error| Failure::Usage(format!("--bisect: cannot start sh: {error}")))?.success())
}

fn tell(news: &str) {
    writeln!(io::stderr(), "bisect: {news}").ok();
}
