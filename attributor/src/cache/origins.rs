//! Which kinds of memory each pointer of a body may point to.

use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::{Attr, Body, CastOp, Constant, EntityRef, Func, Global, Inst, Intrinsic, Op, Slot, Type, Value};

use super::{BodyEntry, InformationCache, ModuleEntry};

bitflags::bitflags! {
    /// Memory that callers can see. A pointer to a stack slot, to a constant or to nothing has no origin.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Origin: u8 {
        /// What an argument points to.
        const ARG = 1;
        /// Any other memory.
        const OTHER = 2;
    }
}

/// The origin of each pointer in a body.
pub struct Origins {
    insts: Vec<Origin>,
}

/// Whether null may get to where it is an address: to a function that says so, or to another address space.
struct ReachesNull(bool);

impl ModuleEntry for ReachesNull {
    fn build(cache: &InformationCache<'_>) -> Self {
        let casts = |func| cache.indexed(func).is_some_and(|(_, index)| index.casts_address_spaces);
        Self(cache.module.funcs().any(|func| cache.states(func, Attr::NullPointerIsValid) || casts(func)))
    }
}

/// Where an instruction gets its pointer.
enum Source<'a> {
    Makes(Origin),
    Takes(&'a [Value]),
}

impl Origins {
    /// Where a pointer, or a vector of them, may point.
    pub fn of(&self, cache: &InformationCache<'_>, pointer: Value) -> Origin {
        let module = cache.module;
        match pointer {
            Value::Inst(inst) => self.insts[inst.index()],
            Value::Arg(_) => Origin::ARG,
            Value::Block(_) => Origin::empty(),
            _ => match (module.as_constant(pointer), base_and_offset(module, pointer)) {
                (Some(Constant::Undef(_) | Constant::Poison(_)), _) => Origin::empty(),
                (Some(&Constant::Null(ty)), _) if ty == Type::PTR && !cache.entry::<ReachesNull>().0 => Origin::empty(),
                (_, Some((Global::Var(var), _))) if module[var].constant => Origin::empty(),
                (_, Some(_)) => Origin::OTHER,
                // A number may be the address of anything that has escaped.
                (_, None) => Origin::all(),
            },
        }
    }
}

fn source<'a>(cache: &InformationCache<'_>, body: &'a Body, inst: Inst) -> Source<'a> {
    let operands = body.operands(inst);
    match body[inst].op {
        Op::Alloca { .. } => Source::Makes(Origin::empty()),
        Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => Source::Takes(&operands[..1]),
        Op::Select => Source::Takes(&operands[1..]),
        Op::Phi => Source::Takes(operands),
        _ => {
            let Some(site) = body.call_site(cache.module, inst) else { return Source::Makes(Origin::all()) };
            let callee = cache.resolve(&site, site.callee);
            let states = |slot, attr| {
                let on_callee = |callee| cache.module.func_attrs(callee, slot).has(attr);
                cache.module.attrs(site.call.attrs, slot).has(attr) || callee.is_some_and(on_callee)
            };
            let passed_on = match callee.and_then(|callee| cache.intrinsic(callee)) {
                Some(intrinsic) if returns_its_pointer(intrinsic) => Some(0),
                _ => (0..site.args.len()).find(|&index| states(Slot::Param(index as u32), Attr::Returned)),
            };
            match passed_on {
                Some(index) => Source::Takes(&operands[index..=index]),
                None if states(Slot::Return, Attr::NoAlias) => Source::Makes(Origin::OTHER),
                None => Source::Makes(Origin::all()),
            }
        }
    }
}

/// Whether the result is based on the first operand, which is otherwise left alone.
pub(crate) fn returns_its_pointer(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Ptrmask | LaunderInvariantGroup | StripInvariantGroup | ThreadlocalAddress)
}

impl BodyEntry for Origins {
    fn build(cache: &InformationCache<'_>, func: Func, body: &Body) -> Self {
        let (_, index) = cache.indexed(func).expect("the function has a body");
        let mut origins = Self { insts: vec![Origin::empty(); body.inst_capacity()] };
        let is_pointer = |inst: Inst| cache.module.is_ptr_like(body[inst].ty);
        let mut grown = Vec::new();
        for inst in body.insts().filter(|&inst| is_pointer(inst)) {
            origins.insts[inst.index()] = match source(cache, body, inst) {
                Source::Makes(origin) => origin,
                Source::Takes(inputs) => inputs.iter().map(|&input| origins.of(cache, input)).collect(),
            };
            grown.push(inst);
        }
        while let Some(inst) = grown.pop() {
            let origin = origins.insts[inst.index()];
            for user in index.uses.of(inst.into()).iter().map(|at| at.inst) {
                if !origins.insts[user.index()].contains(origin)
                    && is_pointer(user)
                    && let Source::Takes(inputs) = source(cache, body, user)
                    && (inputs.len() > 1 || inputs[0] == inst.into())
                {
                    origins.insts[user.index()] |= origin;
                    grown.push(user);
                }
            }
        }
        origins
    }
}
