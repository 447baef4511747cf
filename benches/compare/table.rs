//! Markdown tables that also read well in a terminal.

use std::fmt;

/// A column of labels, then columns of figures.
pub struct Table {
    /// The heading first.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(heading: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { rows: vec![heading.into_iter().map(Into::into).collect()] }
    }

    pub fn push(&mut self, label: &str, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push([label.to_owned()].into_iter().chain(cells.into_iter().map(Into::into)).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.rows.iter().map(|row| row[column].len()).fold(3, usize::max);
        let widths: Vec<_> = (0..self.rows[0].len()).map(width).collect();
        let rule = |(column, &width): (usize, &usize)| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" };
        let rule: Vec<_> = widths.iter().enumerate().map(rule).collect();
        let line = |row: &Vec<String>| {
            let figures = row.iter().zip(&widths).skip(1).map(|(cell, &width)| format!(" {cell:>width$} |"));
            format!("| {:1$} |", row[0], widths[0]) + &figures.collect::<String>()
        };
        let lines: Vec<_> = [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]).map(line).collect();
        out.write_str(&lines.join("\n"))
    }
}
