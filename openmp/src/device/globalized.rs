//! Globalized variables: locals that clang allocates with `__kmpc_alloc_shared`, since another thread might use them.

use rustc_hash::FxHashMap;
use surmise_attributor::queries::Code;
use surmise_ir::analysis::Cycles;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Align, CastOp, ConstExpr, Constant, Flags, Func, Header, Inst, Linkage, Module, Op, Slot, Tail, Type, Value, Var,
    Variable,
};

use super::references::walk;
use crate::{OpenMp, Runtime};

/// The address space of a team's shared memory, on both targets.
pub const SHARED_SPACE: u32 = 3;
/// What the runtime aligns its blocks to.
const RUNTIME_ALIGN: u64 = 16;

/// One call of `__kmpc_alloc_shared`.
#[derive(Clone, Debug)]
pub struct Globalized {
    pub func: Func,
    pub alloc: Inst,
    frees: Vec<Inst>,
    align: Align,
    /// Its size, if one slot of a frame can stand for it. If not, why.
    pub bytes: Result<u64, &'static str>,
}

impl Globalized {
    /// Those of one function, in source order.
    pub fn all(code: &Code<'_>) -> Vec<Self> {
        let (module, body, openmp) = (code.module, code.body, code.cx.entry::<OpenMp>());
        let calls = |inst, wanted| openmp.call(module, body, inst).is_some_and(|(runtime, _)| runtime == wanted);
        let allocs: Vec<Inst> =
            code.index.calls.iter().copied().filter(|&inst| calls(inst, Runtime::AllocShared)).collect();
        if allocs.is_empty() || !code.cx.may_edit(code.func) || openmp.runtime(code.func).is_some() {
            return Vec::new();
        }
        let cycles = Cycles::new(&code.index.cfg);
        let read = |alloc: Inst| {
            let users = code.index.uses.of(alloc.into()).iter().map(|at| at.inst);
            let frees: Vec<Inst> = users.filter(|&inst| calls(inst, Runtime::FreeShared)).collect();
            let size = module.as_unsigned(body.operands(alloc)[0]).and_then(|size| u32::try_from(size).ok());
            let bytes = match size {
                None => Err("has a size that is not constant"),
                _ if frees.iter().chain([&alloc]).any(|&inst| body[inst].op.is_terminator()) => Err("may unwind"),
                _ if frees.is_empty() && !code.index.returns.is_empty() => Err("is not freed by its function"),
                _ if cycles.in_cycle(body.block_of(alloc)) && outlives_iteration(code, alloc, &frees) => {
                    Err("may be made again before it is freed")
                }
                Some(size) => Ok(size.into()),
            };
            let stated = code.call(alloc).and_then(|call| call.all_attrs(Slot::Return).find_map(|it| it.align()));
            Self { func: code.func, alloc, frees, align: stated.unwrap_or(Align::of_offset(RUNTIME_ALIGN)), bytes }
        };
        allocs.into_iter().map(read).collect()
    }

    /// The room that it takes, with padding.
    pub fn footprint(&self) -> Option<u64> {
        self.bytes.ok().map(|bytes| bytes.next_multiple_of(self.align.bytes()))
    }

    fn storage_type(&self, module: &Module) -> Type {
        module.array_type(self.bytes.expect("only a variable with a slot is moved"), Type::I8)
    }

    /// Makes variables of one function slots of its frame.
    pub fn move_to_stack(module: &mut Module, func: Func, variables: &[Self]) {
        let slot_type = module.ptr_type(module.data_layout.alloca_address_space());
        let one = module.int(Type::I32, 1);
        let mut body = module[func].body.take().expect("a variable stands in a body");
        for variable in variables.iter().rev() {
            variable.frees.iter().for_each(|&free| body.remove_inst(free));
            let (alloc, ty) = (variable.alloc, body[variable.alloc].ty);
            let alloca = Op::Alloca { ty: variable.storage_type(module), align: variable.align };
            let slot = if ty == slot_type {
                body.remove_inst(alloc);
                body.replace_inst(alloc, alloca, Flags::empty(), ty, &[one]);
                body.metadata.remove_attachment(alloc, MdKind::DBG);
                alloc
            } else {
                let slot = body.make_inst(alloca, Flags::empty(), slot_type, &[one]);
                body.replace_inst(alloc, Op::Cast(CastOp::AddrSpaceCast), Flags::empty(), ty, &[slot.into()]);
                slot
            };
            body.insert_inst_before(slot, body.first_inst(body.entry()).expect("a block ends in a terminator"));
        }
        // `tail` promises that the callee leaves the frame alone.
        for inst in body.insts().collect::<Vec<_>>() {
            if let Some(call) = body[inst].op.call_mut().filter(|call| call.tail == Some(Tail::May)) {
                call.tail = None;
            }
        }
        module[func].body = Some(body);
    }

    /// Makes variables of one function globals in shared memory.
    pub fn move_to_shared(module: &mut Module, func: Func, variables: &[Self]) {
        let mut body = module[func].body.take().expect("a variable stands in a body");
        let mut addresses = FxHashMap::default();
        for variable in variables {
            let name = Some(body.name(variable.alloc)).filter(|name| !name.is_empty()).unwrap_or(b"local");
            let var = add_shared(module, &[name, b"_shared"].concat(), variable.storage_type(module), variable.align);
            let (op, ty) = (Op::Cast(CastOp::AddrSpaceCast), body[variable.alloc].ty);
            let cast = ConstExpr { op, flags: Flags::empty(), ty, operands: [var.into()].into(), in_range: None };
            let is_flat = ty != module[var].header.address_type;
            let address = if is_flat { module.constant(Constant::Expr(cast.into())) } else { var.into() };
            addresses.insert(Value::from(variable.alloc), address);
            variable.frees.iter().chain([&variable.alloc]).for_each(|&inst| body.remove_inst(inst));
        }
        body.map_values(|value| addresses.get(&value).copied().unwrap_or(value));
        module[func].body = Some(body);
    }
}

/// Adds a variable of which each team has its own.
pub fn add_shared(module: &mut Module, name: &[u8], ty: Type, align: Align) -> Var {
    let mut header = Header::new(module.symbol(name), ty);
    (header.address_type, header.linkage) = (module.ptr_type(SHARED_SPACE), Linkage::Internal);
    header.align = Some(align);
    module.add_variable(Variable::new(header, Some(module.poison(ty))))
}

/// Whether a path leads from an allocation back to it, past none of its frees.
fn outlives_iteration(code: &Code<'_>, alloc: Inst, frees: &[Inst]) -> bool {
    let (body, cfg) = (code.body, &code.index.cfg);
    let (start, mut comes_back) = (body.block_of(alloc), false);
    let is_freed_in = |block| frees.iter().any(|&free| body.block_of(free) == block);
    if !is_freed_in(start) {
        walk(cfg.succs(start).iter().copied(), |block, next| {
            comes_back |= block == start;
            next.extend(cfg.succs(block).iter().filter(|_| block != start && !is_freed_in(block)));
        });
    }
    comes_back
}
