//! The names that libLLVM knows, so that pipeline text is checked before any worker starts.
//!
//! `llvm.txt` has what `opt --print-passes` lists, machine passes aside. Under each `[unit kind]` heading, a line is
//! either names, or `name: key key=` for one name and its parameters. A key may be typed with `no-` before it.

use std::sync::LazyLock;

use crate::Unit;

/// Where one of LLVM's names may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// By itself in pipeline text.
    Pass,
    /// In `require<>` and `invalidate<>`.
    Analysis,
    /// In an alias-analysis pipeline.
    AliasAnalysis,
}

impl Role {
    /// Each role.
    pub const ALL: [Self; 3] = [Self::Pass, Self::Analysis, Self::AliasAnalysis];

    /// What a list of such names is called.
    pub fn plural(self) -> &'static str {
        ["passes", "analyses", "alias analyses"][self as usize]
    }
}

/// A pass or an analysis of libLLVM's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LlvmName {
    /// Its spelling, which for a printer includes the subject: `print<loops>`.
    pub name: &'static str,
    /// What it is.
    pub role: Role,
    /// What it runs on.
    pub unit: Unit,
    /// The keys of its parameters. One that takes a value ends in `=`.
    pub parameters: Vec<&'static str>,
}

/// The names that libLLVM has for every target.
pub(crate) fn common() -> &'static [LlvmName] {
    static NAMES: LazyLock<Vec<LlvmName>> = LazyLock::new(|| {
        let mut names = Vec::new();
        for section in include_str!("llvm.txt").split('[').skip(1) {
            let (unit, rest) = section.split_once(' ').expect("a heading starts with a unit");
            let (role, lines) = rest.split_once(']').expect("a heading is closed");
            let unit = unit.parse().expect("a heading names a unit");
            let role = Role::ALL.into_iter().find(|known| known.plural() == role).expect("a heading names a role");
            let entry =
                |name, keys: &'static str| LlvmName { name, role, unit, parameters: keys.split_whitespace().collect() };
            for line in lines.lines() {
                match line.split_once(':') {
                    Some((name, keys)) => names.push(entry(name, keys)),
                    None => names.extend(line.split_whitespace().map(|name| entry(name, ""))),
                }
            }
        }
        names
    });
    &NAMES
}
