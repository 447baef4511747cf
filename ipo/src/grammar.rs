//! Pipeline text, in LLVM's grammar. This file knows no pass.
//!
//! ```text
//! list    = element ("," element)*
//! element = name [parameters [parameters]] ["(" list ")"]
//! parameters = "<" parameter (";" parameter)* ">"
//! parameter = key ["=" value]
//! ```

use std::ops::Range;

use crate::names;

/// How deep lists may nest.
const MAX_DEPTH: usize = 64;

/// A mistake in pipeline text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {}: {message}", span.start + 1)]
pub struct PipelineError {
    /// What is wrong, and for an unknown pass the nearest names.
    pub message: String,
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
}

/// A name with what follows it.
pub(crate) struct Element<'a> {
    pub name: &'a str,
    /// The name with its parameters.
    pub head: &'a str,
    pub parameters: Option<&'a str>,
    /// The second pair of brackets, as in `print<da><normalized-results>`.
    pub more_parameters: Option<&'a str>,
    pub nested: Option<Vec<Element<'a>>>,
    start: usize,
}

impl Element<'_> {
    /// Where the name stands.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.name.len()
    }

    /// An error that points at the name.
    pub fn error(&self, message: String) -> PipelineError {
        PipelineError { message, span: self.span() }
    }
}

/// One of the settings in `name<key;key=value>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter<'a> {
    /// What stands before the `=`.
    pub key: &'a str,
    /// What stands after it, if there is one.
    pub value: Option<&'a str>,
}

impl<'a> Parameter<'a> {
    pub(crate) fn split(text: &'a str) -> Vec<Self> {
        let parse = |text: &'a str| match text.split_once('=') {
            Some((key, value)) => Self { key: key.trim(), value: Some(value) },
            None => Self { key: text.trim(), value: None },
        };
        text.split(';').filter(|text| !text.trim().is_empty()).map(parse).collect()
    }

    /// The names in `key=a,b`.
    pub fn list(&self) -> Result<Vec<String>, String> {
        let names: Vec<_> = self.value.unwrap_or_default().split(',').map(|name| name.trim().to_owned()).collect();
        if names.iter().any(String::is_empty) {
            Err(format!("expected a name in '{}=NAME'", self.key))
        } else {
            Ok(names)
        }
    }

    /// `true`, for a parameter that has no value.
    pub fn flag(&self) -> Result<bool, String> {
        self.value.map_or(Ok(true), |_| Err(format!("parameter '{}' takes no value", self.key)))
    }

    /// The `N` of `key=N`.
    pub fn number(&self) -> Result<u16, String> {
        let number = self.value.and_then(|value| value.trim().parse().ok());
        number.ok_or_else(|| format!("expected a number from 0 to {} in '{}=N'", u16::MAX, self.key))
    }

    /// The message that the key is none of these.
    pub fn unknown(&self, keys: &[&str]) -> String {
        names::unknown("parameter", self.key, keys.iter().copied())
    }
}

/// Splits text into elements. Blank text has none.
pub(crate) fn parse(text: &str) -> Result<Vec<Element<'_>>, PipelineError> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let mut parser = Parser { text, at: 0 };
    let elements = parser.list(0)?;
    if parser.rest().is_empty() { Ok(elements) } else { Err(parser.expected("','")) }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn list(&mut self, depth: usize) -> Result<Vec<Element<'a>>, PipelineError> {
        let mut elements = vec![self.element(depth)?];
        while self.eat(',') {
            elements.push(self.element(depth)?);
        }
        Ok(elements)
    }

    fn element(&mut self, depth: usize) -> Result<Element<'a>, PipelineError> {
        let name = self.rest().split(|c: char| c.is_whitespace() || ",()<>".contains(c)).next().unwrap_or_default();
        if name.is_empty() {
            return Err(self.expected("the name of a pass"));
        }
        let start = self.at;
        self.at += name.len();
        let parameters = self.eat('<').then(|| self.parameters()).transpose()?;
        let takes_more = name.ends_with("print");
        let more_parameters = (takes_more && self.eat('<')).then(|| self.parameters()).transpose()?;
        let head = self.text[start..self.at].trim_end();
        let mut element = Element { name, head, parameters, more_parameters, nested: None, start };
        if self.eat('(') {
            if depth == MAX_DEPTH {
                return Err(element.error(format!("passes nest more than {MAX_DEPTH} deep")));
            }
            element.nested = Some(self.list(depth + 1)?);
            if !self.eat(')') {
                return Err(self.expected("',' or ')'"));
            }
        }
        Ok(element)
    }

    /// Takes the text up to the `>` that matches the `<` just read.
    fn parameters(&mut self) -> Result<&'a str, PipelineError> {
        let rest = self.rest();
        let mut open = 1_isize;
        let end = rest.find(|c| {
            open += isize::from(c == '<') - isize::from(c == '>');
            open == 0
        });
        self.at += end.map_or(rest.len(), |end| end + 1);
        end.map(|end| &rest[..end]).ok_or_else(|| self.expected("'>'"))
    }

    /// Skips blanks, and gives the text after them.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let found = self.rest().starts_with(punctuation);
        self.at += usize::from(found);
        found
    }

    fn expected(&mut self, what: &str) -> PipelineError {
        let next = self.rest().chars().next();
        let found = next.map_or("the end".to_owned(), |c| format!("'{c}'"));
        let span = self.at..self.at + next.map_or(0, char::len_utf8);
        PipelineError { message: format!("expected {what}, found {found}"), span }
    }
}
