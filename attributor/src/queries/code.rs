//! A body as the solver sees it: without its dead parts.

use surmise_ir::analysis::Use;
use surmise_ir::metadata::MdKind;
use surmise_ir::{Access, Block, Body, EntityRef, Flags, Func, Inst, ModRef, Module, Op, Ordering, Type, Value};

use super::Call;
use crate::attributes::Flow;
use crate::cache::{BodyIndex, Site};
use crate::lattice::{Lattice, Potential};
use crate::{Arg, Cause, Cx, Look, Watch};

/// The live code of one function.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    /// Other facts.
    pub cx: &'a Cx<'a>,
    /// The module.
    pub module: &'a Module,
    /// The function.
    pub func: Func,
    /// All of its code, live or not.
    pub body: &'a Body,
    /// The index of that.
    pub index: &'a BodyIndex,
    /// `None` outside the [focus](crate::Settings::focus).
    flow: Option<Watch<'a, Flow>>,
}

/// A `load`, `store`, `cmpxchg` or `atomicrmw`.
#[derive(Clone, Copy, Debug)]
pub struct MemoryAccess {
    /// The address.
    pub pointer: Value,
    /// The place of the address among the operands.
    pub operand: u32,
    /// The type of what is read or written.
    pub ty: Type,
    /// Which of the two it does.
    pub kind: ModRef,
    /// Its alignment, and its strongest ordering.
    pub access: Access,
    /// Whether it is `volatile`.
    pub is_volatile: bool,
}

impl MemoryAccess {
    /// The access that an instruction is.
    #[inline]
    pub fn of(module: &Module, body: &Body, inst: Inst) -> Option<Self> {
        let operands = body.operands(inst);
        let (access, operand, value, kind) = match body[inst].op {
            Op::Load(access) => (access, 0, inst.into(), ModRef::READ),
            Op::Store(access) => (access, 1, operands[0], ModRef::WRITE),
            Op::AtomicRmw(access, _) => (access, 0, operands[1], ModRef::all()),
            Op::CmpXchg(access, on_failure) => {
                (Access { ordering: access.ordering.max(Some(on_failure)), ..access }, 0, operands[1], ModRef::all())
            }
            _ => return None,
        };
        let (ty, is_volatile) = (module.type_of(body, value), body[inst].flags.contains(Flags::VOLATILE));
        Some(Self { pointer: operands[operand as usize], operand, ty, kind, access, is_volatile })
    }

    /// Whether it is neither volatile nor atomic.
    pub fn is_plain(&self) -> bool {
        !self.is_volatile && self.access.ordering.is_none()
    }

    /// Whether it orders other accesses, as orderings above `monotonic` do.
    pub fn orders_others(&self) -> bool {
        self.access.ordering > Some(Ordering::Monotonic)
    }

    /// How many bytes it touches, unless that depends on `vscale`.
    pub fn size(&self, module: &Module) -> Option<u64> {
        module.data_layout.store_size(module, self.ty)
    }
}

/// Whether an instruction other than a call may synchronize with another thread.
#[inline]
pub fn synchronizes(module: &Module, body: &Body, inst: Inst) -> bool {
    match MemoryAccess::of(module, body, inst) {
        Some(access) => access.is_volatile || access.orders_others(),
        None => matches!(body[inst].op, Op::Fence { .. }),
    }
}

/// What one live call gives to a parameter.
#[derive(Clone, Copy)]
pub struct Passed<'a> {
    /// The call.
    pub call: Call<'a>,
    /// How it reaches the function.
    pub site: Site,
    /// The place of the value among its arguments.
    pub index: u32,
    /// The value.
    pub value: Value,
}

impl Cx<'_> {
    /// A function's code, unless it is a declaration. It may not be the code that calls run.
    #[inline]
    pub fn body(&self, func: Func) -> Option<Code<'_>> {
        let (body, index) = self.indexed(func)?;
        let flow = self.settings.focus.contains(func).then(|| self.watch(func));
        Some(Code { cx: self, module: self.module, func, body, index, flow })
    }

    /// A function's code, if it is sure to be what calls run. Only that proves anything to callers.
    #[inline]
    pub fn exact_body(&self, func: Func) -> Option<Code<'_>> {
        if !self.is_exact(func) {
            self.blame(|| Cause::NoExactBody(func));
            return None;
        }
        self.body(func)
    }

    /// The live calls that run a function, if there can be no others.
    pub fn all_live_calls_of(&self, func: Func) -> Option<impl Iterator<Item = (Site, Call<'_>)>> {
        if !self.is_exact(func) || self.has_unknown_uses(func) {
            self.blame(|| Cause::UnknownCallers(func));
            return None;
        }
        Some(self.symbols().sites(func).iter().filter_map(|&site| {
            let caller = self.body(site.caller).filter(|caller| caller.is_live(site.inst))?;
            Some((site, caller.call(site.inst)?))
        }))
    }

    /// What holds of a parameter because it holds of all that is passed to it.
    pub fn meet_passed<'a, L: Lattice>(&'a self, arg: Arg, mut fact: impl FnMut(Passed<'a>) -> L) -> L {
        let Some(calls) = self.all_live_calls_of(arg.func) else { return L::worst() };
        L::meet_all(calls.map(|(site, call)| match site.arg_index(self.module, &call.site, arg.index) {
            Some(index) => {
                let value = call.site.args[index as usize];
                // A broker's operands need not have the types of the callback's parameters.
                let fits = site.is_direct()
                    || call.code.ty(value) == self.module.signature_of(arg.func).params[arg.index as usize];
                if fits && !call.copies(index) { fact(Passed { call, site, index, value }) } else { L::worst() }
            }
            None => L::worst(),
        }))
    }
}

impl<'a> Code<'a> {
    /// Whether an instruction may run.
    #[inline]
    pub fn is_live(&self, inst: Inst) -> bool {
        let is_live = self.flow.is_none_or(|flow| flow.on(inst.index() as u32).is_live(inst));
        self.cx.sees(Look { func: self.func, inst, is_at_value: false }, is_live)
    }

    /// Whether control may pass from a block to one of its successors.
    #[inline]
    pub fn is_edge_live(&self, from: Block, to: Block) -> bool {
        self.flow.is_none_or(|flow| flow.on(self.body.terminator(from).index() as u32).is_edge_live(from, to))
    }

    /// What an operand of a live instruction may be.
    #[inline]
    pub fn potential(&self, user: Inst, operand: Value) -> Potential {
        match self.flow {
            Some(flow) => flow.on(user.index() as u32).potential(self.module, operand),
            None if operand.is_constant() => Potential::of(self.module, operand),
            None => Potential::Unknown,
        }
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    /// Whether null may be the address of an object, for this pointer.
    #[inline]
    pub fn null_is_valid(&self, pointer: Value) -> bool {
        self.cx.null_is_valid(self.func, self.ty(pointer))
    }

    /// The call that an instruction is.
    #[inline]
    pub fn call(&self, inst: Inst) -> Option<Call<'a>> {
        let site = self.body.call_site(self.module, inst)?;
        Some(Call { code: *self, inst, site, callee: self.cx.resolve(&site, site.callee) })
    }

    /// The memory access that an instruction is.
    #[inline]
    pub fn access(&self, inst: Inst) -> Option<MemoryAccess> {
        MemoryAccess::of(self.module, self.body, inst)
    }

    /// The number in an attachment such as `!align`.
    pub fn metadata_number(&self, inst: Inst, kind: MdKind) -> Option<u64> {
        let fields = self.module.metadata.tuple(self.body.metadata.attachment(inst, kind)?)?;
        self.module.as_unsigned(fields.first()?.as_value()?)?.try_into().ok()
    }

    /// The live ones of these instructions.
    #[inline]
    pub fn live(self, insts: &'a [Inst]) -> impl Iterator<Item = Inst> + 'a {
        let mut rest = insts.iter().copied();
        std::iter::from_fn(move || {
            let next = rest.find(|&inst| self.is_live(inst));
            if next.is_none() {
                self.cx.turn_away();
            }
            next
        })
    }

    /// The live calls.
    #[inline]
    pub fn live_calls(self) -> impl Iterator<Item = Call<'a>> {
        self.live(&self.index.calls).filter_map(move |inst| self.call(inst))
    }

    /// Each live `ret` with its value.
    pub fn live_results(self) -> impl Iterator<Item = (Inst, Value)> + 'a {
        self.live(&self.index.returns).filter_map(move |ret| Some((ret, *self.body.operands(ret).first()?)))
    }

    /// The values of a live phi that arrive on live edges, each with the block that it comes from.
    pub fn live_incoming(self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + 'a {
        let block = self.body.block_of(phi);
        self.body.incoming(phi).filter(move |&(_, from)| self.is_edge_live(from, block))
    }

    /// Whether an operand may be used: its instruction is live, and for a phi its edge.
    #[inline]
    pub fn is_use_live(&self, at: Use) -> bool {
        // Without flow every edge is live, and the operands need not be fetched.
        match self.flow.and_then(|_| self.body.operands(at.inst).get(at.index as usize + 1)) {
            Some(&Value::Block(from)) if matches!(self.body[at.inst].op, Op::Phi) => {
                self.is_edge_live(from, self.body.block_of(at.inst))
            }
            _ => self.is_live(at.inst),
        }
    }

    /// The live uses of an argument or instruction.
    #[inline]
    pub fn live_uses(self, value: Value) -> impl Iterator<Item = Use> + 'a {
        self.index.uses.of(value).iter().copied().filter(move |&at| self.is_use_live(at))
    }
}
