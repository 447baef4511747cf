//! Writes guards and barriers.

use rustc_hash::FxHashMap;
use surmise_ir::{
    Attr, AttrList, Attrs, Block, Body, Builder, Flags, Func, Function, Header, Inst, IntPredicate, Linkage, Module,
    Op, Slot, Type, TypeError, Value,
};

use super::schedule::{Guard, Schedule};
use super::steps::Frame;
use crate::device::globalized::add_shared;

/// The runtime functions that guards call.
#[derive(Clone, Copy)]
pub struct Tools {
    pub thread_id: Func,
    pub barrier: Func,
    pub team_thread_id: Func,
}

impl Tools {
    fn barrier(self, b: &mut Builder<'_>) -> Result<Value, TypeError> {
        let args: Vec<Value> = b.signature_of(self.barrier).params.iter().map(|&ty| b.zero(ty)).collect();
        b.call(self.barrier, &args)
    }

    /// Has the threads but the first skip from `start` on to `rest`. Returns the block that they leave from.
    fn skip(self, b: &mut Builder<'_>, start: Inst, rest: Block) -> Result<Block, TypeError> {
        b.position_before(start);
        let id = b.call(self.thread_id, &[])?;
        let is_first = b.icmp(IntPredicate::Eq, id, b.int(Type::I32, 0))?;
        let head = b.block();
        let body = b.body_mut();
        let guarded = body.split_block_before(start);
        let operands = [is_first, guarded.into(), rest.into()];
        body.replace_inst(body.terminator(head), Op::CondBr, Flags::empty(), Type::VOID, &operands);
        Ok(head)
    }

    /// Has all threads but the first leave a kernel before `start`.
    pub fn run_alone(self, module: &mut Module, kernel: Func, user_code: Block) -> Result<(), TypeError> {
        let mut b = Builder::new(module);
        b.enter(kernel);
        let start = b.body().block_insts(user_code).find(|&inst| b.body()[inst].op != Op::Phi);
        let exit = b.append_block("");
        b.position_at_end(exit);
        b.ret_void()?;
        self.skip(&mut b, start.expect("a block ends in a terminator"), exit).map(drop)
    }

    /// Writes the guards and barriers of a function.
    pub fn write(self, module: &mut Module, func: Func, schedule: &Schedule) -> Result<(), TypeError> {
        let mut b = Builder::new(module);
        b.enter(func);
        schedule.guards.iter().for_each(|guard| gather(b.body_mut(), guard));
        for &inst in &schedule.barriers {
            b.position_before(inst);
            self.barrier(&mut b)?;
        }
        let mut results = FxHashMap::default();
        // From the end, so that no instruction changes its block twice.
        for guard in schedule.guards.iter().rev() {
            self.write_guard(&mut b, guard, &mut results)?;
        }
        let body = b.body_mut();
        for inst in body.insts().collect::<Vec<_>>() {
            for at in 0..body.operands(inst).len() {
                let Some(old) = body.operands(inst)[at].as_inst() else { continue };
                let is_outside = |&&new: &&Value| new != inst.into() && body.block_of(old) != body.block_of(inst);
                if let Some(&new) = results.get(&old).filter(is_outside) {
                    body.operands_mut(inst)[at] = new;
                }
            }
        }
        Ok(())
    }

    /// Notes in `results` what stands for each result after the guard.
    fn write_guard(
        self,
        b: &mut Builder<'_>,
        guard: &Guard,
        results: &mut FxHashMap<Inst, Value>,
    ) -> Result<(), TypeError> {
        let (first, last) = (guard.insts[0], guard.insts[guard.insts.len() - 1]);
        let after = b.body().next_inst(last).expect("no terminator is guarded");
        let rest = b.body_mut().split_block_before(after);
        let head = self.skip(b, first, rest)?;
        let guarded = b.body().block_of(first);

        b.position_before(after);
        for &inst in &guard.kept {
            let ty = b.body()[inst].ty;
            results.insert(inst, b.phi(ty, &[(inst.into(), guarded), (b.poison(ty), head)])?);
        }
        if !guard.broadcast.is_empty() {
            self.barrier(b)?;
        }
        for &inst in &guard.broadcast {
            let ty = b.body()[inst].ty;
            let align = b.data_layout.abi_align(b, ty);
            let slot = add_shared(b, b"broadcast", ty, align).into();
            b.position_before(b.body().terminator(guarded));
            b.store(inst.into(), slot)?;
            b.position_before(after);
            results.insert(inst, b.load(ty, slot)?);
        }
        Ok(())
    }

    /// A region that calls `region`, but only in the first thread when the runtime gives each thread a team of its own.
    pub fn once_per_team(self, module: &mut Module, region: Func) -> Result<Func, TypeError> {
        let name = module.symbol([module.name(region), super::ONCE].concat());
        let mut header = Header::new(name, module[region].header.value_type);
        (header.linkage, header.address_type) = (Linkage::Internal, module[region].header.address_type);
        let attrs = module.change_attrs(module[region].attrs, Slot::Function, |attrs| {
            [Attr::Memory, Attr::Speculatable].into_iter().for_each(|attr| attrs.remove(attr));
        });
        let mut body = Body::new(&module.signature_of(region).params);
        let [entry, run, done] = [(); 3].map(|()| body.append_block());
        let args: Vec<Value> = (0..body.arg_types().len() as u32).map(Value::Arg).collect();
        let conv = module[region].conv;
        let func = module.add_function(Function { attrs, conv, body: Some(body), ..Function::new(header) });

        let mut b = Builder::new(module);
        b.enter(func);
        b.position_at_end(entry);
        let (in_team, in_block) = (b.call(self.team_thread_id, &[])?, b.call(self.thread_id, &[])?);
        let takes_part = b.icmp(IntPredicate::Eq, in_team, in_block)?;
        b.cond_br(takes_part, run, done)?;
        b.position_at_end(run);
        b.call(region, &args)?;
        b.br(done);
        b.position_at_end(done);
        b.ret_void()?;
        Ok(func)
    }
}

/// Moves the instructions of a guard down to its last one.
fn gather(body: &mut Body, guard: &Guard) {
    let (&last, others) = guard.insts.split_last().expect("a guard has an instruction");
    for &inst in others {
        body.unlink_inst(inst);
        body.insert_inst_before(inst, last);
    }
}

/// The attributes of a frame, or of a call of it, once it may hold barriers and another thread may do its writes.
pub fn replicated_attrs(module: &Module, list: AttrList, frame: Frame) -> AttrList {
    let list = module.change_attrs(list, Slot::Function, |attrs| {
        [Attr::NoSync, Attr::Memory, Attr::Speculatable].into_iter().for_each(|attr| attrs.remove(attr));
        attrs.add(Attr::Convergent);
    });
    let params = 0..module.signature_of(frame.func).params.len() as u32;
    let forget = |attrs: &mut Attrs| [Attr::NoAlias, Attr::Initializes].into_iter().for_each(|attr| attrs.remove(attr));
    let list = module.change_attrs(list, Slot::Return, forget);
    params
        .filter(|&index| !frame.is_private(index))
        .fold(list, |list, index| module.change_attrs(list, Slot::Param(index), forget))
}
