//! `surmise explain`

use std::io::{self, Write};

use serde::Serialize;

use super::failure::Failure;
use super::inquiry::Input;
use crate::explain::{Explanation, Function, Question};
use crate::ipo::Registry;
use crate::ir::Slot;
use crate::{Destination, Driver};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The function, by its symbol or its demangled name [default: a summary of the module]
    #[arg(value_name = "@FUNCTION")]
    function: Option<String>,
    /// An attribute such as nounwind or readonly; after %NAME that of a parameter, after ret that of the result
    #[arg(value_name = "ATTRIBUTE")]
    words: Vec<String>,
    /// Rank the root causes that block the most facts; @FUNCTION may be left out
    #[arg(long)]
    summary: bool,
    /// How many root causes a summary lists
    #[arg(long, value_name = "N", default_value = "20")]
    top: usize,
    /// How many reasons are given for a fact that holds, before further branches are left out
    #[arg(long, value_name = "N", default_value = "40")]
    max_steps: usize,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    function: Function,
    notes: &'a [String],
    explanations: Vec<Explanation>,
}

pub fn run(args: &Args, registry: &Registry) -> Result<(), Failure> {
    args.input.drive(|driver| explain(driver, args, registry))
}

fn explain(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    // A summary needs no function, so there one must have its `@`.
    let function = args.function.as_deref().filter(|name| !args.summary || name.starts_with('@'));
    let words = args.function.iter().filter(|_| function.is_none()).chain(&args.words);
    let words = words.map(String::as_str).collect::<Vec<_>>().join(" ");
    let (place, attribute) = match words.split_once(' ').unwrap_or((&words, "")) {
        (place, rest) if ["ret", "return"].contains(&place) || place.starts_with('%') => (Some(place), rest),
        _ => (None, &*words),
    };
    let param = place.filter(|place| place.starts_with('%'));
    if let Some(param) = param.filter(|_| function.is_none()) {
        return Err(Failure::Usage(format!("the parameter {param} needs an @FUNCTION before it")));
    }
    let inquiry = args.input.open(driver, registry, function.as_slice(), param)?;
    let slot = inquiry.param.map(Slot::Param).or(place.map(|_| Slot::Return));
    let question = Question { slot, attribute: Some(attribute).filter(|attribute| !attribute.is_empty()) };

    let mut explainer = inquiry.explainer(driver);
    explainer.max_steps = args.max_steps;
    match inquiry.funcs.first() {
        Some(&func) if !args.summary => {
            let explanations = driver.cx.phase("explain", |_| explainer.explain(func, question))?;
            let answer = Answer { function: explainer.function(func), notes: &inquiry.notes, explanations };
            print(args, &answer, |out| answer.write(question.attribute.is_some(), out))
        }
        func => {
            let ranking = driver.cx.phase("rank", |_| explainer.rank(func.copied(), question, args.top))?;
            inquiry.notes.iter().for_each(|note| driver.log += &format!("note: {note}\n"));
            print(args, &ranking, |out| writeln!(out, "{ranking}"))
        }
    }
}

fn print(
    args: &Args,
    answer: &impl Serialize,
    text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    Ok(Destination::Stdout.write(|out| {
        if !args.json {
            return text(out);
        }
        serde_json::to_writer_pretty(&mut *out, answer)?;
        writeln!(out)
    })?)
}

impl Answer<'_> {
    fn write(&self, is_detailed: bool, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.function)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "  note: {note}"))?;
        for alike in self.explanations.chunk_by(|a, b| a.position == b.position) {
            if alike[0].slot != Some(Slot::Function) {
                writeln!(out, "{}", alike[0].position)?;
            }
            for explanation in alike {
                if is_detailed { writeln!(out, "  {explanation:#2}")? } else { writeln!(out, "  {explanation}")? }
            }
        }
        Ok(())
    }
}
