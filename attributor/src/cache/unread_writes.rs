//! Writes to slots and variables that nothing reads.

use rustc_hash::FxHashSet;
use surmise_ir::analysis::Use;
use surmise_ir::{Bundles, CastOp, Flags, Func, Inst, Intrinsic, Op, Ordering, Tail, Value};

use super::{InformationCache, ModuleEntry};

/// Every use that ends at a local variable or a slot of an entry block, if all of them only write to it or mark its
/// lifetime. Once they are gone, nothing needs the object.
pub struct UnreadWrites {
    ordered: Vec<(Func, Inst)>,
    all: FxHashSet<(Func, Inst)>,
}

impl UnreadWrites {
    /// Whether an instruction is one of the writes.
    #[inline]
    pub fn contains(&self, func: Func, inst: Inst) -> bool {
        self.all.contains(&(func, inst))
    }

    /// The writes within one function.
    pub fn within(&self, func: Func) -> impl Iterator<Item = Inst> {
        let rest = &self.ordered[self.ordered.partition_point(|write| write.0 < func)..];
        rest.iter().take_while(move |write| write.0 == func).map(|write| write.1)
    }
}

impl ModuleEntry for UnreadWrites {
    fn build(cache: &InformationCache<'_>) -> Self {
        let (module, symbols) = (cache.module, cache.symbols());
        let mut walk = Walk { cache, writes: Vec::new(), derived: Vec::new() };
        for var in module.vars().filter(|&var| !symbols.escapes(var)) {
            // The variable has to go with its writes, or a debugger would show a stale value.
            let may_go = !module[var].externally_initialized && module[var].header.comdat.is_none();
            if may_go && !symbols.var_uses(var).iter().any(|used| cache.checks_leaks(used.func)) {
                walk.add_object(symbols.var_uses(var).iter().map(|used| (used.func, used.at)));
            }
        }
        for (func, (body, index)) in module.funcs().filter_map(|func| Some((func, cache.indexed(func)?))) {
            for slot in body.block_insts(body.entry()).filter(|&inst| matches!(body[inst].op, Op::Alloca { .. })) {
                walk.add_object(index.uses.of(slot.into()).iter().map(|&at| (func, at)));
            }
        }
        walk.writes.sort_unstable();
        Self { all: walk.writes.iter().copied().collect(), ordered: walk.writes }
    }
}

struct Walk<'a> {
    cache: &'a InformationCache<'a>,
    writes: Vec<(Func, Inst)>,
    derived: Vec<(Func, Inst)>,
}

impl Walk<'_> {
    fn add_object(&mut self, mut uses: impl Iterator<Item = (Func, Use)>) {
        let (cache, before) = (self.cache, self.writes.len());
        let mut is_unread = uses.all(|(func, at)| self.admits(func, at));
        while is_unread && let Some((func, pointer)) = self.derived.pop() {
            let (_, index) = cache.indexed(func).expect("an instruction has a body");
            is_unread = index.uses.of(pointer.into()).iter().all(|&at| self.admits(func, at));
        }
        if !is_unread {
            self.derived.clear();
            self.writes.truncate(before);
        }
    }

    fn admits(&mut self, func: Func, at: Use) -> bool {
        use Intrinsic::*;
        let module = self.cache.module;
        let Some(body) = module[func].body.as_ref().filter(|_| self.cache.may_edit(func)) else { return false };
        let (user, operands) = (&body[at.inst], body.operands(at.inst));
        let list = match (user.op, at.index) {
            (Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast), 0) => &mut self.derived,
            (Op::Store(access), 1) if access.ordering <= Some(Ordering::Unordered) => &mut self.writes,
            (Op::Call(call), 0) if call.bundles == Bundles::NONE && call.tail != Some(Tail::Must) => {
                let callee = operands.last().and_then(|callee| callee.as_func());
                match (callee.and_then(|callee| self.cache.intrinsic(callee)), operands) {
                    (Some(ThreadlocalAddress), _) => &mut self.derived,
                    (Some(LifetimeStart | LifetimeEnd), _)
                    | (Some(Memset | MemsetInline | Memcpy | MemcpyInline | Memmove), [.., Value::FALSE, _]) => {
                        &mut self.writes
                    }
                    _ => return false,
                }
            }
            _ => return false,
        };
        list.push((func, at.inst));
        !user.flags.contains(Flags::VOLATILE)
    }
}
