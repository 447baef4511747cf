//! The directives of a case.

use surmise_ir::Module;

use super::claim::Claim;
use super::outcome::{Outcome, defined_global, read_valid};

pub(super) struct Case<'a> {
    pub pipelines: Vec<&'a str>,
    pub expectations: Vec<Expectation<'a>>,
}

pub(super) struct Expectation<'a> {
    pub line: usize,
    test: Test<'a>,
}

enum Test<'a> {
    Claim(Claim<'a>),
    Text { global: Option<&'a str>, text: &'a str, is_wanted: bool },
    Counter { name: &'a str, is_wanted: bool },
}

/// What a line belongs to.
#[derive(Clone, Copy)]
enum Scope<'a> {
    Module,
    Global(&'a str),
    BetweenGlobals,
}

impl<'a> Case<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let input = read_valid(text).map_err(|error| format!("invalid input: {error}"))?;
        let mut case = Self { pipelines: Vec::new(), expectations: Vec::new() };
        let (mut scope, mut open_braces) = (Scope::Module, 0);
        for (line, whole) in (1..).zip(text.lines()) {
            let code_end = unquoted(whole).find(|&(_, letter)| letter == ';').map_or(whole.len(), |(at, _)| at);
            let (code, comments) = whole.split_at(code_end);
            if let Some(name) = defined_global(code) {
                scope = Scope::Global(name);
            } else if whole.trim().is_empty() && open_braces == 0 && matches!(scope, Scope::Global(_)) {
                scope = Scope::BetweenGlobals;
            }
            open_braces += unquoted(code).map(|(_, letter)| nesting(letter)).sum::<i32>();
            // Semicolons also separate the parameters of a pass.
            let pieces = if comments.starts_with("; run:") && comments.contains('<') { 2 } else { usize::MAX };
            for (directive, rest) in comments.splitn(pieces, ';').filter_map(as_directive) {
                case.add(&input, line, scope, directive, rest).map_err(|error| format!("line {line}: {error}"))?;
            }
        }
        match (case.pipelines.is_empty(), case.expectations.is_empty()) {
            (true, _) => Err("the case has no 'run:'".to_owned()),
            (_, true) => Err("the case expects nothing".to_owned()),
            _ => Ok(case),
        }
    }

    fn add(&mut self, input: &Module, line: usize, scope: Scope<'a>, name: &str, rest: &'a str) -> Result<(), String> {
        let mut expect = |test| self.expectations.push(Expectation { line, test });
        let is_wanted = name == "has";
        match (name, scope) {
            ("run" | "want" | "has" | "lacks" | "counts", _) if rest.is_empty() => {
                return Err(format!("nothing follows '{name}:'"));
            }
            ("run", _) => self.pipelines.push(rest),
            ("counts", _) => {
                expect(Test::Counter { name: rest.trim_start_matches('!'), is_wanted: !rest.starts_with('!') })
            }
            ("want", Scope::Global(global)) => {
                for claim in list_items(rest) {
                    expect(Test::Claim(Claim::parse(input, global, claim)?));
                }
            }
            ("has" | "lacks", Scope::Global(global)) => {
                expect(Test::Text { global: Some(global), text: rest, is_wanted })
            }
            ("has" | "lacks", Scope::Module) => expect(Test::Text { global: None, text: rest, is_wanted }),
            ("want" | "has" | "lacks", _) => return Err(format!("this '{name}:' belongs to no global")),
            _ => return Err(format!("unknown directive '{name}:'")),
        }
        Ok(())
    }
}

impl Expectation<'_> {
    pub fn check(&self, outcome: &Outcome) -> Result<(), String> {
        match self.test {
            Test::Claim(ref claim) => claim.check(outcome),
            Test::Text { global, text, is_wanted } => {
                let printed = global.map_or(Ok(outcome.text.as_str()), |global| outcome.text_of(global))?;
                let verb = if is_wanted { "is missing from" } else { "is in" };
                if printed.contains(text) == is_wanted { Ok(()) } else { Err(format!("'{text}' {verb}\n{printed}")) }
            }
            Test::Counter { name, is_wanted } => match outcome.stats.counter(name) {
                count if (count > 0) == is_wanted => Ok(()),
                count => Err(format!("'{name}' counts {count}")),
            },
        }
    }
}

fn as_directive(comment: &str) -> Option<(&str, &str)> {
    let (name, rest) = comment.trim().split_once(':')?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'))
        .then(|| (name, rest.trim()))
}

/// The characters outside double quotes, with their offsets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_quoted = false;
    text.char_indices().filter(move |&(_, letter)| {
        is_quoted ^= letter == '"';
        !is_quoted
    })
}

fn nesting(letter: char) -> i32 {
    i32::from(matches!(letter, '(' | '{')) - i32::from(matches!(letter, ')' | '}'))
}

/// Splits at the commas that no brackets or quotes enclose.
fn list_items(list: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in unquoted(list) {
        depth += nesting(letter);
        if letter == ',' && depth == 0 {
            items.push(list[start..at].trim());
            start = at + 1;
        }
    }
    items.push(list[start..].trim());
    items
}
