//! Intrinsics that are declared only by being called.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::cursor::Name;
use super::fault::{Result, fail};
use crate::intrinsic::Definition;
use crate::{Func, Function, Global, Header, Module, Type};

/// The targets that have intrinsics. A name of theirs that we do not know may be one that LLVM does.
const TARGETS: &str = "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore";

/// For each name and signature, its declaration and the offset of its first call.
#[derive(Default)]
pub(super) struct Undeclared<'a>(FxHashMap<(&'a [u8], Type), (Func, usize)>);

impl<'a> Undeclared<'a> {
    /// Declares the callees of `calls`: each a name, a signature and an offset.
    pub fn declare(module: &mut Module, mut calls: Vec<(&'a [u8], Type, usize)>) -> Self {
        // This is the order in which LLVM declares them.
        calls.sort_unstable_by_key(|&(name, _, offset)| (name, Reverse(offset)));
        let mut declared = FxHashMap::default();
        for (name, ty, offset) in calls {
            declared.entry((name, ty)).or_insert_with(|| (declare(module, name, ty), offset)).1 = offset;
        }
        Self(declared)
    }

    pub fn get(&self, name: &[u8], ty: Type) -> Option<Func> {
        self.0.get(&(name, ty)).map(|&(func, _)| func)
    }

    pub fn first_call(&self, callee: Global) -> Option<usize> {
        self.0.values().filter(|&&(func, _)| callee == func.into()).map(|&(_, offset)| offset).min()
    }

    /// Rejects the first name that is no intrinsic, now that old ones are upgraded.
    pub fn check(&self, module: &Module) -> Result<()> {
        let is_unknown = |name: &[u8], func: Func| {
            let target = name.split(|&byte| byte == b'.').nth(1);
            !module[func].header.is_removed()
                && Definition::of(name).is_none()
                && !TARGETS.split(' ').any(|known| target == Some(known.as_bytes()))
        };
        let unknown = self.0.iter().filter(|&(&(name, _), &(func, _))| is_unknown(name, func));
        match unknown.map(|(&(name, _), &(_, offset))| (offset, name)).min() {
            Some((offset, name)) => fail!(offset, "'@{}' is not declared, and is no intrinsic", Name::Text(name)),
            None => Ok(()),
        }
    }
}

/// An old form is declared as it is written, and left for upgrading.
fn declare(module: &mut Module, name: &[u8], ty: Type) -> Func {
    if Definition::of(name).is_some_and(|known| !known.has_lookalikes())
        && let Some(func) = module.declare_intrinsic(name, ty)
    {
        return func;
    }
    let address_type = module.ptr_type(module.data_layout.program_address_space());
    module.add_function(Function::new(Header { address_type, ..Header::new(module.symbol(name), ty) }))
}
