//! `nounwind`: a call out of which no exception may come gets a landing pad that reports one.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::analysis::Cfg;
use surmise_ir::{Attr, Block, Flags, Func, Inst, Linkage, Module, Op, Type, Value};

use super::checker::{Checker, built};
use super::claims::Owner;

/// How a function that has no personality gets one.
#[derive(Clone, Copy)]
pub enum Unwinder {
    /// It borrows that of another function.
    Own(Value),
    /// It takes C's, by weak references: where an exception can be thrown, the unwinder has been linked.
    Weak,
}

impl Unwinder {
    pub fn of(module: &Module) -> Self {
        let mut catching = module.bodies().filter(|(_, body)| body.insts().any(|inst| is_pad(body[inst].op)));
        catching.find_map(|(func, _)| module[func].personality).map_or(Self::Weak, Self::Own)
    }
}

fn is_pad(op: Op) -> bool {
    matches!(op, Op::LandingPad { .. })
}

impl Checker<'_> {
    /// Gives the normal edge of each `invoke` a block of its own, for the checks that follow the call.
    pub fn split_normal_edges(&mut self) {
        let body = self.b.body_mut();
        let mut edges = FxHashMap::default();
        let mut targets = FxHashSet::default();
        for block in body.blocks().collect::<Vec<_>>() {
            let invoke = body.terminator(block);
            if let Op::Invoke(_) = body[invoke].op {
                let (middle, at) = (body.insert_block_after(block), body.operands(invoke).len() - 2);
                let target = std::mem::replace(&mut body.operands_mut(invoke)[at], middle.into());
                let branch = body.make_inst(Op::Br, Flags::empty(), Type::VOID, &[target]);
                body.append_inst(branch, middle);
                edges.insert((Value::from(block), target), Value::from(middle));
                targets.extend(target.as_block());
            }
        }
        for target in targets {
            for phi in body.phis(target).collect::<Vec<_>>() {
                for from in body.operands_mut(phi).iter_mut().skip(1).step_by(2) {
                    *from = edges.get(&(*from, target.into())).copied().unwrap_or(*from);
                }
            }
        }
    }

    /// The claim that this function is `nounwind`, if it is.
    pub fn own_nounwind(&mut self) -> Option<Value> {
        if self.nounwind.is_none() {
            self.nounwind = self.claim_if(self.b.has_attr(self.func, Attr::NoUnwind), Owner::Function, Attr::NoUnwind);
        }
        self.nounwind
    }

    pub fn resume(&mut self, inst: Inst) {
        if let Some(claim) = self.own_nounwind() {
            self.report_exception(self.b.body().operands(inst)[0], claim);
        }
    }

    /// Leads the sealed calls to landing pads, and has those report.
    pub fn catch_exceptions(&mut self) {
        let sealed = std::mem::take(&mut self.sealed_calls);
        let mut shared_pad = None;
        // From the end, so that no instruction moves twice.
        for &(inst, _) in sealed.iter().rev() {
            if let Op::Call(_) = self.b.body()[inst].op {
                let pad = *shared_pad.get_or_insert_with(|| self.add_pad());
                self.call_to_invoke(inst, pad);
            }
        }
        let is_nounwind = self.b.has_attr(self.func, Attr::NoUnwind);
        let claims: FxHashMap<Inst, Value> = sealed.into_iter().collect();
        let body = self.b.body();
        let pads: Vec<Inst> = body.insts().filter(|&inst| is_pad(body[inst].op)).collect();
        let Some(cfg) = (!pads.is_empty()).then(|| Cfg::new(body)) else { return };
        for pad in pads {
            let body = self.b.body();
            let claim_of = |&from: &Block| (claims.get(&body.terminator(from)).copied().unwrap_or(Value::NULL), from);
            let incoming: Vec<_> = cfg.preds(body.block_of(pad)).iter().map(claim_of).collect();
            let is_sealed = incoming.iter().any(|&(claim, _)| claim != Value::NULL);
            if is_sealed || is_nounwind {
                // An exception that no clause takes would otherwise pass unseen.
                self.b.body_mut()[pad].op = Op::LandingPad { cleanup: true };
            }
            if is_sealed {
                self.b.position_before(pad);
                let claim = built(self.b.phi(Type::PTR, &incoming));
                self.position_after(pad);
                self.report_exception(pad.into(), claim);
            }
        }
    }

    fn report_exception(&mut self, landed: Value, claim: Value) {
        if self.b.member_type(self.type_of(landed), 0) == Some(Type::PTR) {
            let exception = built(self.b.extract_value(landed, &[0]));
            self.tell(self.rt.unwound, &[exception, claim]);
        }
    }

    /// A pad that lets the exception go on.
    fn add_pad(&mut self) -> Block {
        let (func, body) = (self.func, self.b.body());
        let own_type = body.insts().find(|&inst| is_pad(body[inst].op)).map(|pad| body[pad].ty);
        let ty = own_type.unwrap_or_else(|| self.b.struct_type(&[Type::PTR, Type::I32]));
        let block = self.b.append_block("");
        self.b.position_at_end(block);
        self.b.set_location(None);
        let landed = self.b.landing_pad(ty, true, &[]);
        match self.program.unwinder {
            Unwinder::Own(personality) => {
                self.b[func].personality.get_or_insert(personality);
                self.b.resume(landed);
            }
            Unwinder::Weak => {
                let personality = self.weak_function("__gcc_personality_v0", Type::I32, &[]);
                self.b[func].personality.get_or_insert(personality.into());
                let resume = self.weak_function("_Unwind_Resume", Type::VOID, &[Type::PTR]);
                let exception = built(self.b.extract_value(landed, &[0]));
                built(self.b.call_indirect(
                    self.b.function_type(Type::VOID, &[Type::PTR]),
                    resume.into(),
                    &[exception],
                ));
                self.b.unreachable();
            }
        }
        block
    }

    fn weak_function(&mut self, name: &str, ret: Type, params: &[Type]) -> Func {
        self.b.func(name).unwrap_or_else(|| {
            let func = self.b.declare_function(name, self.b.function_type(ret, params));
            self.b[func].header.linkage = Linkage::ExternWeak;
            func
        })
    }

    fn call_to_invoke(&mut self, inst: Inst, pad: Block) {
        let body = self.b.body_mut();
        let Op::Call(mut call) = body[inst].op else { return };
        call.tail = None;
        let normal = body.split_block_before(body.next_inst(inst).expect("a call ends no block"));
        body.unlink_inst(body.terminator(body.block_of(inst)));
        let operands = [body.operands(inst), &[normal.into(), pad.into()]].concat();
        body.replace_inst(inst, Op::Invoke(call), Flags::empty(), body[inst].ty, &operands);
    }
}
