//! Finds the edit that breaks a program, by making only the first so many.

use surmise_ir::{Func, Module};

/// Numbers the edits of our passes, and refuses all after a limit. By default it is off, and allows everything.
///
/// Running a pass counts as an edit. A pass that asks [`allows`](Self::allows) before each of its changes can be
/// searched more finely; it must ask in an order in which any first few leave the program right.
#[derive(Clone, Debug, Default)]
pub struct Bisect {
    limit: Option<u64>,
    made: u64,
    last: Option<String>,
    pass: String,
}

impl Bisect {
    /// Allows the first `limit` edits.
    pub fn up_to(limit: u64) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }

    /// Whether edits are counted at all.
    pub fn is_on(&self) -> bool {
        self.limit.is_some()
    }

    /// Whether the next edit may be made.
    pub fn allows(&mut self, describe: impl FnOnce() -> String) -> bool {
        let Some(limit) = self.limit else { return true };
        if self.made == limit {
            return false;
        }
        self.made += 1;
        if self.made == limit {
            self.last = Some(format!("{}: {}", self.pass, describe()));
        }
        true
    }

    /// Keeps the planned changes that may be made. Each is described by its function, and by what happens there.
    pub fn retain<T>(&mut self, module: &Module, planned: &mut Vec<T>, what: &str, func_of: impl Fn(&T) -> Func) {
        planned.retain(|change| self.allows(|| format!("in {}, {what}", module.display_global(func_of(change)))));
    }

    /// How many edits were allowed.
    pub fn made(&self) -> u64 {
        self.made
    }

    /// The edit whose number is the limit, with its pass, if there were that many.
    pub fn last(&self) -> Option<&str> {
        self.last.as_deref()
    }

    /// The lowest limit at which `is_bad` holds, given that it does not at 0 and does at `edits`.
    pub fn search<E>(edits: u64, mut is_bad: impl FnMut(u64) -> Result<bool, E>) -> Result<u64, E> {
        let (mut good, mut bad) = (0, edits);
        while good + 1 < bad {
            let middle = u64::midpoint(good, bad);
            if is_bad(middle)? { bad = middle } else { good = middle }
        }
        Ok(bad)
    }

    pub(crate) fn start_pass(&mut self, pass: &str) {
        pass.clone_into(&mut self.pass);
    }
}
