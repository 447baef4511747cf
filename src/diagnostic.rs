//! An error with its place in a text.

use std::fmt;

/// How many characters of a line are shown on each side of the place.
const CONTEXT: usize = 100;

/// A mistake in a text. It displays as `name:line:column: message`, with the line and a caret below.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The name of the text.
    pub name: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The character within the line, counted from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// The line, clipped and made safe to print, and under it a caret.
    pub excerpt: String,
}

impl Diagnostic {
    /// A mistake that is `offset` bytes into `text`.
    pub fn new(name: &str, text: &[u8], offset: usize, message: impl Into<String>) -> Self {
        let (before, after) = text.split_at(offset.min(text.len()));
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        let before = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
        let after = String::from_utf8_lossy(after.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let width = before.chars().count();

        let ellipsis = |clipped: bool| if clipped { "..." } else { "" };
        let head = before.chars().skip(width.saturating_sub(CONTEXT)).map(printable);
        let head: String = ellipsis(width > CONTEXT).chars().chain(head).collect();
        let mut rest = after.trim_end().chars().map(printable);
        let tail: String = rest.by_ref().take(CONTEXT).collect();
        let indent: String = head.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        let excerpt = format!("{head}{tail}{}\n{indent}^", ellipsis(rest.next().is_some()));
        Self { name: name.to_owned(), line, column: width + 1, message: message.into(), excerpt }
    }
}

/// Keeps a binary file's bytes from driving the terminal.
fn printable(c: char) -> char {
    if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}: {}\n{}", self.name, self.line, self.column, self.message, self.excerpt)
    }
}

impl std::error::Error for Diagnostic {}
