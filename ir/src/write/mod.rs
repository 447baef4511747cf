//! Writes a module as LLVM 22 text IR.
//!
//! A parallel survey numbers the attribute groups and the metadata nodes that something reaches. The module is then
//! cut into pieces of similar size, which are formatted on all cores and passed on in order, so that only a few are in
//! memory at a time. No number or order depends on the ids of interned things, or on how the pieces fall.

mod attrs;
mod constant;
mod display;
mod global;
mod inst;
mod metadata;
mod numbering;
mod plan;
mod printer;
mod stream;
mod text;

use std::io::{self, Write};
use std::ops::Range;

use attrs::Setting;
pub use display::{FunctionText, ModuleText};
use numbering::{ModuleNumbers, in_text_order};
use plan::Plan;
use printer::Printer;

use crate::{Global, Module};

/// About how many lines one piece has. Its text should fit a core's cache.
const PIECE_LINES: usize = 2048;

/// Writes `module` as text IR, in large blocks: `out` needs no buffer.
///
/// Metadata nodes that nothing reaches are left out. A debug record or `metadata` operand that mentions something
/// removed reads as poison, and a node's operand as null. The bytes are the same for any number of threads.
///
/// ```
/// use surmise_ir::{Header, Module, Type, Variable};
///
/// let mut module = Module::new();
/// let header = Header::new(module.symbol("answer"), Type::I32);
/// module.add_variable(Variable::new(header, Some(module.int(Type::I32, 42))));
///
/// let mut text = Vec::new();
/// surmise_ir::write(&module, &mut text)?;
/// assert_eq!(text, b"@answer = global i32 42\n");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// The first error that `out` returns.
pub fn write(module: &Module, out: &mut impl Write) -> io::Result<()> {
    emit(module, |text| out.write_all(text))
}

/// A part of the text that one thread formats.
enum Piece {
    Preamble,
    Globals(Range<usize>),
    GroupsAndNamedMetadata,
    Nodes(Range<usize>),
}

fn emit(module: &Module, mut emit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut is_first = true;
    // Each paragraph starts with an empty line, which the first does not need.
    emit_pieces(module, &mut |text| {
        let starts_text = is_first && !text.is_empty();
        is_first &= !starts_text;
        emit(text.strip_prefix(b"\n").filter(|_| starts_text).unwrap_or(text))
    })
}

/// Not generic, so that the writer is compiled once.
fn emit_pieces(module: &Module, emit: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let globals: Vec<Global> = in_text_order(module).collect();
    let runs = runs(module, &globals);
    let (plan, numbers) = (Plan::new(module, &globals, &runs), ModuleNumbers::default());

    let mut pieces = vec![Piece::Preamble];
    pieces.extend(runs.into_iter().map(Piece::Globals));
    pieces.push(Piece::GroupsAndNamedMetadata);
    let node_count = plan.nodes.len();
    pieces.extend((0..node_count).step_by(PIECE_LINES).map(|at| Piece::Nodes(at..node_count.min(at + PIECE_LINES))));

    let formatter = || {
        let (mut printer, pieces, globals, plan) =
            (Printer::planned(module, &numbers, &plan), &pieces, &globals, &plan);
        move |piece: usize, text: &mut Vec<u8>| {
            std::mem::swap(&mut printer.out.0, text);
            printer.piece(&pieces[piece], globals, plan);
            std::mem::swap(&mut printer.out.0, text);
        }
    };
    stream::stream(pieces.len(), formatter, emit)
}

/// Cuts `globals` into runs of about [`PIECE_LINES`] lines.
fn runs(module: &Module, globals: &[Global]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let (mut start, mut lines) = (0, 0);
    for (end, &global) in (1..).zip(globals) {
        let body = if let Global::Func(func) = global { module[func].body.as_ref() } else { None };
        // A global's own line is about as long as four instructions.
        lines += 4 + body.map_or(0, |body| body.inst_capacity());
        if lines >= PIECE_LINES || end == globals.len() {
            runs.push(start..end);
            (start, lines) = (end, 0);
        }
    }
    runs
}

impl Printer<'_> {
    fn piece(&mut self, piece: &Piece, globals: &[Global], plan: &Plan) {
        match piece {
            Piece::Preamble => self.preamble(),
            Piece::Globals(run) => {
                run.clone().for_each(|at| self.definition(globals[at], globals[..at].last().copied()));
            }
            Piece::GroupsAndNamedMetadata => {
                self.paragraph((0u32..).zip(&plan.groups), |printer, (number, &set)| {
                    printer.number_within("attributes #", number, " = {");
                    printer.attrs(&printer.module[set], Setting::Group);
                    printer.str(" }\n");
                });
                self.paragraph(&self.module.metadata.named, Self::named_metadata);
            }
            Piece::Nodes(run) => {
                self.str(if run.start == 0 { "\n" } else { "" });
                for number in run.clone() {
                    self.number_within("!", number as u64, " = ");
                    self.node_definition(plan.nodes[number]);
                    self.str("\n");
                }
            }
        }
    }
}
