//! One run of a pipeline, and what it printed.

use rustc_hash::FxHashMap;
use surmise_attributor::Schedule;
use surmise_ir::Module;

use crate::{Context, Pipeline, Stats};

pub(super) struct Outcome {
    /// The output, read back from its text.
    pub module: Module,
    /// The output, with attribute groups spelled out.
    pub text: String,
    pub stats: Stats,
}

impl Outcome {
    pub fn of(input: &str, pipeline: &Pipeline, schedule: Schedule) -> Result<Self, String> {
        let mut module = read_valid(input).map_err(|error| format!("invalid input: {error}"))?;
        let mut cx = Context { trial: Some(schedule), ..Context::default() };
        pipeline.run_verified(&mut module, &mut cx).map_err(|error| error.to_string())?;
        surmise_ir::verify(&module).map_err(|error| format!("invalid output: {error}"))?;
        let text = module.to_string();
        let module = read_valid(&text).map_err(|error| format!("the output does not read back: {error}\n{text}"))?;
        Ok(Self { module, text: inline_groups(&text), stats: cx.stats })
    }

    pub fn reached_limit(&self) -> bool {
        self.stats.counters().any(|(name, count)| name.starts_with("limits reached") && count > 0)
    }

    /// The printed definition of the global whose name, with its `@`, is `name`.
    pub fn text_of(&self, name: &str) -> Result<&str, String> {
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            if defined_global(line) == Some(name) {
                let rest = &self.text[start..];
                let body_end = rest.find("\n}\n").filter(|_| line.starts_with("define"));
                return Ok(body_end.map_or(line.trim_end(), |end| &rest[..end + 2]));
            }
            start += line.len();
        }
        Err(format!("{name} is gone"))
    }
}

pub(super) fn read_valid(text: &str) -> Result<Module, String> {
    let module = surmise_ir::read(text.as_bytes()).map_err(|error| error.to_string())?;
    surmise_ir::verify(&module).map_err(|error| error.to_string())?;
    Ok(module)
}

/// The name, with its `@`, of the global whose definition or declaration starts on this line.
pub(super) fn defined_global(line: &str) -> Option<&str> {
    let line = line.trim_start();
    ["@", "define ", "declare "].iter().find(|start| line.starts_with(**start))?;
    let name = &line[line.find('@')?..];
    let end = match name.strip_prefix("@\"") {
        Some(quoted) => quoted.find('"')? + "@\"\"".len(),
        None => name.find([' ', '(', '='])?,
    };
    Some(&name[..end])
}

fn inline_groups(text: &str) -> String {
    let group = |line| str::strip_suffix(str::strip_prefix(line, "attributes #")?, " }")?.split_once(" = { ");
    let groups: FxHashMap<&str, &str> = text.lines().filter_map(group).collect();
    let mut inlined = String::new();
    for line in text.lines().filter(|&line| group(line).is_none()) {
        let mut pieces = line.split(" #");
        inlined.extend(pieces.next());
        for piece in pieces {
            let (number, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            inlined.extend(groups.get(number).map_or([" #", number, rest], |&attrs| [" ", attrs, rest]));
        }
        inlined.push('\n');
    }
    inlined
}
