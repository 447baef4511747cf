//! `!llvm.module.flags`

use rustc_hash::FxHashSet;

use super::metadata::place_of;
use super::{At, Checked, Verifier, VerifyError};
use crate::Symbol;
use crate::metadata::{Md, MdOperand};

const REQUIRE: u128 = 3;
const APPEND: u128 = 5;
const APPEND_UNIQUE: u128 = 6;
const MAX: u128 = 7;
const MIN: u128 = 8;

impl Verifier<'_> {
    pub(super) fn module_flags(&self, flags: &[Md]) -> Result<(), VerifyError> {
        let (mut names, mut required) = (FxHashSet::default(), Vec::new());
        for &flag in flags {
            match self.module_flag(flag).at(place_of(flag))? {
                (REQUIRE, _, pair) => required.push((flag, pair)),
                (_, name, _) if names.insert(name) => {}
                _ => return Err("two module flags cannot have the same name".into()).at(place_of(flag)),
            }
        }
        for (flag, pair) in required {
            let pair = pair.as_node().and_then(|pair| self.module.metadata.tuple(pair));
            if !matches!(pair, Some([MdOperand::String(name), _]) if names.contains(name)) {
                return Err("a requirement must be the name of another module flag and a value".into())
                    .at(place_of(flag));
            }
        }
        Ok(())
    }

    /// How a flag merges, its name and its value.
    fn module_flag(&self, flag: Md) -> Checked<(u128, Symbol, MdOperand)> {
        let (module, metadata) = (self.module, &self.module.metadata);
        let Some(&[behaviour, MdOperand::String(name), value]) = metadata.tuple(flag) else {
            return Err("a module flag is a behaviour, a name and a value".into());
        };
        let Some((_, behaviour @ 1..=MIN)) = self.number(behaviour) else {
            return Err("the behaviour of a module flag is a number from 1 to 8".into());
        };
        let text = module[name].escape_ascii();
        let needs_number =
            matches!(behaviour, MAX | MIN) || matches!(&module[name], b"wchar_size" | b"SemanticInterposition");
        ensure!(!needs_number || self.number(value).is_some(), "the module flag \"{text}\" takes an integer");
        ensure!(
            !matches!(behaviour, APPEND | APPEND_UNIQUE) || value.as_node().is_some(),
            "the module flag \"{text}\" takes a node"
        );
        if &module[name] == b"CG Profile" {
            let members = |operand: MdOperand| operand.as_node().and_then(|md| metadata.tuple(md));
            let is_end = |end| matches!(end, MdOperand::Null | MdOperand::Value(_));
            let is_edge = |&edge: &MdOperand| matches!(members(edge), Some(&[from, to, count]) if is_end(from) && is_end(to) && self.number(count).is_some());
            ensure!(
                members(value).is_some_and(|edges| edges.iter().all(is_edge)),
                "each edge of \"CG Profile\" is two functions and a count"
            );
        }
        Ok((behaviour, name, value))
    }
}
