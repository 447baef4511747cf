//! Walks one function, and checks its entry and its exits.

use surmise_ir::analysis::{Cfg, Uses};
use surmise_ir::{Attr, AttrList, Attrs, Builder, Built, Func, Inst, Linkage, Op, SecondaryMap, Slot, Type, Value};

use super::Program;
use super::claims::Owner;
use super::runtime::{ESCAPED, LOST, Runtime, SLOTS};
use super::tags::Tag;

/// Adds the checks of one function. Its methods are spread over the files beside this one.
pub struct Checker<'a> {
    pub b: Builder<'a>,
    pub program: &'a mut Program,
    pub rt: Runtime,
    pub func: Func,
    /// The function's attributes.
    pub attrs: AttrList,
    /// The uses before any check was added.
    pub uses: Uses,
    pub arg_tags: Vec<Tag>,
    pub tags: SecondaryMap<Inst, Option<Tag>>,
    /// The place of each call in the text, counted from 1.
    pub call_numbers: SecondaryMap<Inst, u32>,
    /// The calls out of which no exception may come, and the claim that says so.
    pub sealed_calls: Vec<(Inst, Value)>,
    /// The claim that the function is `nounwind`, once it is needed.
    pub nounwind: Option<Value>,
    /// The runtime's levels in the caller, and in this function.
    pub outer_level: Value,
    pub level: Value,
    /// Whether the `ret` to come is tied to the call before it.
    pub in_tail: bool,
}

impl<'a> Checker<'a> {
    pub fn new(mut b: Builder<'a>, program: &'a mut Program, func: Func) -> Self {
        b.enter(func);
        let body = b.body();
        let mut call_numbers = SecondaryMap::new();
        let calls = body.insts().filter(|&inst| body[inst].op.call().is_some());
        calls.zip(1..).for_each(|(inst, number)| call_numbers[inst] = number);
        let no_level = b.poison(Type::I64);
        Self {
            rt: program.runtime,
            attrs: b[func].attrs,
            uses: Uses::new(body),
            arg_tags: Vec::new(),
            tags: SecondaryMap::new(),
            sealed_calls: Vec::new(),
            nounwind: None,
            outer_level: no_level,
            level: no_level,
            in_tail: false,
            call_numbers,
            b,
            program,
            func,
        }
    }

    pub fn run(mut self) {
        self.split_normal_edges();
        let body = self.b.body();
        // A value's tag is made before any use of it but a phi's.
        let insts: Vec<Inst> = Cfg::new(body).rpo().iter().flat_map(|&block| body.block_insts(block)).collect();
        self.entry(&insts);
        let phis = self.start_tag_phis(&insts);
        for &inst in &insts {
            self.b.position_before(inst);
            match self.b.body()[inst].op {
                Op::Phi => {}
                Op::Ret => self.ret(inst),
                Op::Resume => self.resume(inst),
                Op::LandingPad { .. } => {
                    self.position_after(inst);
                    self.tell(self.rt.recover, &[self.level]);
                }
                Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call_site(inst),
                Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(..) | Op::Fence { .. } => {
                    self.access(inst)
                }
                _ => self.derive_tag(inst),
            }
        }
        self.finish_tag_phis(&phis);
        self.catch_exceptions();
    }

    fn entry(&mut self, insts: &[Inst]) {
        self.b.position_before(insts[0]);
        let own = self.own(Slot::Function);
        let norecurse = self.claim_if(own.has(Attr::NoRecurse), Owner::Function, Attr::NoRecurse);
        let identity = self.identity(self.func.into());
        self.outer_level = self.call(self.rt.enter, &[identity, norecurse.unwrap_or(Value::NULL)]);

        let signature = self.b.signature_of(self.func).clone();
        let args: Vec<Value> = (0..signature.params.len() as u32).map(Value::Arg).collect();
        let lost_args = if signature.variadic || self.has_untagged(&args) { ESCAPED } else { 0 };
        self.watch_call(Owner::Function, &own, lost_args);
        for (&arg, index) in args.iter().zip(0..SLOTS as u32) {
            let attrs = self.own(Slot::Param(index));
            if [Attr::ByVal, Attr::InAlloca, Attr::Preallocated].iter().any(|&attr| attrs.has(attr)) {
                // The argument is the function's own copy, made by code that has no checks.
                self.tell(self.rt.set_slot, &[self.number(index.into()), self.number(0)]);
                self.tell(self.rt.move_horizon, &[]);
            }
            self.watch_argument(Owner::Function, index, arg, &attrs);
        }
        for (&arg, index) in args.iter().zip(0..) {
            let is_passed = index < SLOTS && self.is_tracked(arg);
            let bits = if is_passed { self.call(self.rt.slot, &[self.number(index)]) } else { self.number(LOST) };
            self.arg_tags.push(Tag::of(bits));
        }
        for (&arg, index) in args.iter().zip(0..) {
            let (slot, is_used) = (Slot::Param(index), !self.uses.of(arg).is_empty());
            self.check_value(Owner::Function, slot, arg, &self.own(slot), is_used);
        }
        if insts.iter().any(|&inst| self.call_numbers[inst] != 0) {
            self.level = self.call(self.rt.level, &[]);
        }
    }

    fn ret(&mut self, inst: Inst) {
        if std::mem::take(&mut self.in_tail) {
            return;
        }
        let result = self.b.body().operands(inst).first().copied();
        let args: Vec<Value> = (0..self.arg_tags.len() as u32).map(Value::Arg).collect();
        let params: Vec<Attrs> = (0..args.len() as u32).map(|index| self.own(Slot::Param(index))).collect();
        self.check_return(Owner::Function, &self.own(Slot::Function), result, args.into_iter().zip(&params));
        let mut tag = self.number(LOST);
        if let Some(result) = result {
            self.check_value(Owner::Function, Slot::Return, result, &self.own(Slot::Return), true);
            tag = self.bounded_tag(result);
        }
        let identity = self.identity(self.func.into());
        self.tell(self.rt.leave, &[self.outer_level, identity, tag]);
    }
}

/// Small steps.
impl Checker<'_> {
    /// The function's attributes at one position.
    pub fn own(&self, slot: Slot) -> Attrs {
        self.b.attrs(self.attrs, slot).clone()
    }

    pub fn claim(&mut self, owner: Owner, slot: Slot, attribute: String) -> Value {
        self.program.claims.add(&mut self.b, self.func, owner, slot, attribute)
    }

    /// The claim that a function or a call has a flag, if it `holds`.
    pub fn claim_if(&mut self, holds: bool, owner: Owner, flag: Attr) -> Option<Value> {
        holds.then(|| self.claim(owner, Slot::Function, flag.to_string()))
    }

    /// What a caller and a callee know each other by: the address, or else the name.
    ///
    /// Taking the address of a function that exists only where it is inlined would break the link.
    pub fn identity(&mut self, callee: Value) -> Value {
        let is_inline_only = callee.as_func().is_some_and(|func| {
            self.b[func].header.linkage == Linkage::AvailableExternally || self.b.has_attr(func, Attr::AlwaysInline)
        });
        let has_address = !is_inline_only && self.is_tracked(callee);
        if has_address { callee } else { self.program.claims.name(&mut self.b, callee) }
    }

    pub fn call(&mut self, callee: Func, args: &[Value]) -> Value {
        built(self.b.call(callee, args))
    }

    /// Calls a function of the runtime that has no result.
    pub fn tell(&mut self, callee: Func, args: &[Value]) {
        self.call(callee, args);
    }

    pub fn number(&self, number: u64) -> Value {
        self.b.int(Type::I64, number.into())
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.b.type_of(self.b.body(), value)
    }

    /// Moves to where the result of `inst` is first known.
    pub fn position_after(&mut self, inst: Inst) {
        let body = self.b.body();
        let next = body.next_inst(inst).unwrap_or_else(|| {
            let normal = body.successors(body.block_of(inst)).next().expect("an invoke has a normal edge");
            body.terminator(normal)
        });
        let location = body.metadata.location(inst);
        self.b.position_before(next);
        self.b.set_location(location);
    }
}

/// The result of an instruction of a check.
pub fn built(result: Built) -> Value {
    result.expect("checks are well typed")
}
