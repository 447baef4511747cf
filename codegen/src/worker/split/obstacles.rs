//! What only works with all of a module's code in one run of the back end.

use crate::worker::module::Module;

/// Each makes the back end write one table or note for the whole object.
const TABLE_MAKERS: [&str; 4] =
    ["llvm.experimental.stackmap", "llvm.experimental.patchpoint", "llvm.experimental.gc.", "llvm.init.trampoline"];

/// Whether something outside the bodies of its functions keeps the module in one piece.
pub(super) fn must_stay_whole(module: &Module) -> bool {
    let makes_table = |name: Vec<u8>| TABLE_MAKERS.iter().any(|start| name.starts_with(start.as_bytes()));
    module.has_named_metadata("llvm.pseudo_probe_desc")
        || module.has_ifuncs()
        // With other code models, an address depends on the size and the section of its definition.
        || module.flag("Code Model").is_some()
        || statements(module.assembly()).any(|statement| !statement.starts_with(".globl"))
        || module.functions().any(|function| function.has_collector() || makes_table(function.0.name()))
}

/// Whether inline assembly can neither tell another function's assembly anything, nor name a private symbol.
pub(super) fn is_self_contained(assembly: &[u8]) -> bool {
    statements(assembly).all(|statement| {
        // A number is a label that may be used again.
        let rest =
            statement.trim_start_matches(|letter: char| letter.is_ascii_digit() || matches!(letter, ':' | ' ' | '\t'));
        let first = rest.split_whitespace().next().unwrap_or_default();
        let is_directive = first.starts_with('.') && !first.ends_with("align");
        !(is_directive || first.contains(':') || statement.contains(".L") || statement.contains('='))
    })
}

fn statements(assembly: &[u8]) -> impl Iterator<Item = String> {
    let lines = assembly.split(|&byte| matches!(byte, b'\n' | b';'));
    lines.map(|line| String::from_utf8_lossy(line).trim().to_owned()).filter(|line| !line.is_empty())
}
