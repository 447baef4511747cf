//! Where the time went, and how much was done.

use std::fmt;
use std::time::{Duration, Instant};

/// The cost of one phase or attribute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// The phase, pass or attribute.
    pub name: String,
    /// How many rows it is nested under.
    pub depth: usize,
    /// Wall time, that of its nested rows included.
    pub time: Duration,
    /// Solver nodes made, where that applies.
    pub nodes: Option<u64>,
    /// Solver updates run, where that applies.
    pub updates: Option<u64>,
}

impl Row {
    /// A row with a time and no counts.
    pub fn new(name: impl Into<String>, time: Duration) -> Self {
        Self { name: name.into(), time, ..Self::default() }
    }
}

/// Rows and counters, each in the order of first mention. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    rows: Vec<Row>,
    counters: Vec<(String, u64)>,
    open_phases: usize,
}

/// A row whose time is still running.
pub(crate) struct OpenPhase {
    row: usize,
    start: Instant,
}

impl Stats {
    /// Adds a row. Its depth counts from the [phase](crate::Context::phase) that is running.
    pub fn push(&mut self, row: Row) {
        self.rows.push(Row { depth: self.open_phases + row.depth, ..row });
    }

    /// Adds to a counter, such as that of one kind of edit, or of the times that a limit was reached.
    pub fn count(&mut self, name: &str, amount: u64) {
        match self.counters.iter_mut().find(|(known, _)| known == name) {
            Some((_, total)) => *total += amount,
            None => self.counters.push((name.to_owned(), amount)),
        }
    }

    /// The rows, each before those nested under it.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The counters and their totals.
    pub fn counters(&self) -> impl Iterator<Item = (&str, u64)> {
        self.counters.iter().map(|(name, total)| (name.as_str(), *total))
    }

    /// One counter's total; zero if it was never counted.
    pub fn counter(&self, name: &str) -> u64 {
        self.counters().find(|&(known, _)| known == name).map_or(0, |(_, total)| total)
    }

    /// The time of all outermost rows.
    pub fn total_time(&self) -> Duration {
        self.rows.iter().filter(|row| row.depth == 0).map(|row| row.time).sum()
    }

    pub(crate) fn open(&mut self, name: String) -> OpenPhase {
        self.push(Row::new(name, Duration::ZERO));
        self.open_phases += 1;
        OpenPhase { row: self.rows.len() - 1, start: Instant::now() }
    }

    pub(crate) fn close(&mut self, phase: OpenPhase) {
        self.open_phases -= 1;
        self.rows[phase.row].time = phase.start.elapsed();
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |row: &Row| "  ".repeat(row.depth) + &row.name;
        let total = Row::new("total", self.total_time());
        let rows = self.rows.iter().chain([&total]);
        let widths = rows.clone().map(|row| label(row).len()).chain(self.counters().map(|(name, _)| name.len()));
        let width = widths.fold("counter".len(), usize::max);
        let cell = |count: Option<u64>| count.map(|count| count.to_string()).unwrap_or_default();

        writeln!(out, "{:width$} {:>10} {:>10} {:>10}", "phase", "ms", "nodes", "updates")?;
        for row in rows {
            let ms = row.time.as_secs_f64() * 1e3;
            let line = format!("{:width$} {ms:10.2} {:>10} {:>10}", label(row), cell(row.nodes), cell(row.updates));
            writeln!(out, "{}", line.trim_end())?;
        }
        if !self.counters.is_empty() {
            writeln!(out, "\n{:width$} {:>10}", "counter", "count")?;
        }
        self.counters().try_for_each(|(name, total)| writeln!(out, "{name:width$} {total:10}"))
    }
}
