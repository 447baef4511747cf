//! Writes the function that runs several regions, and has one fork start it.
//!
//! Values cross between the caller and that function in one struct on the caller's stack, the frame.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::{
    Access, Attr, Attrs, Builder, Built, Constant, Flags, Func, Inst, IntPredicate, Intrinsic, Linkage, Module, Op,
    Slot, Type, TypeError, Value,
};

use super::Run;
use crate::host::regions::FIRST_CAPTURE;

/// The attributes that the new function takes from its caller, because they say how code is built.
const INHERITED: [Attr; 6] = [
    Attr::NullPointerIsValid,
    Attr::SanitizeAddress,
    Attr::SanitizeHwAddress,
    Attr::SanitizeMemory,
    Attr::SanitizeThread,
    Attr::UwTable,
];
const TARGET_KEYS: [&str; 4] = ["target-cpu", "target-features", "tune-cpu", "frame-pointer"];
/// The third parameter of the new function.
const FRAME: Value = Value::Arg(2);

/// The runtime functions that the new code calls.
#[derive(Clone, Copy)]
pub struct Entries {
    pub barrier: Func,
    pub master: Func,
    pub end_master: Func,
}

struct Frame {
    ty: Type,
    /// What the caller stores, and then what the gaps do.
    values: Vec<Value>,
    inputs: usize,
    fields: FxHashMap<Value, (u32, Type)>,
}

/// Merges each run of one function.
pub(super) fn merge_all(module: &mut Module, runs: &[Run], entries: Entries) {
    for run in runs {
        merge(&mut Builder::new(module), run, entries).expect("the types were checked when the run was planned");
    }
    let revived: FxHashSet<Value> = runs.iter().flat_map(|run| &run.revived).copied().collect();
    let mut body = module[runs[0].func].body.take().expect("a caller has a body");
    let is_stale = |&inst: &Inst| match module.intrinsic_call(&body, inst) {
        Some((Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, [slot])) => revived.contains(slot),
        _ => false,
    };
    for marker in Vec::from_iter(body.insts().filter(is_stale)) {
        body.remove_inst(marker);
    }
    // Debug records may still name what has moved.
    body.repair(module, |_| true);
    module[runs[0].func].body = Some(body);
}

fn merge(b: &mut Builder<'_>, run: &Run, entries: Entries) -> Result<(), TypeError> {
    b.enter(run.func);
    let frame = Frame::new(b, run);
    let merged = define(b, run, &frame, entries)?;

    b.enter(run.func);
    b.position_before(b.body().first_inst(b.body().entry()).expect("a block ends in a terminator"));
    let slot = b.alloca(frame.ty)?;
    let first = run.forks[0];
    b.position_before(first);
    b.set_location(b.body().metadata.location(first));
    for &input in &frame.values[..frame.inputs] {
        let field = frame.address(b, slot, input)?;
        b.store(input, field)?;
    }
    let site = b.body().call_site(b, first).expect("a fork is a call");
    let (fork, ident) = (site.callee.as_func().expect("a fork is direct"), site.args[0]);
    b.call(fork, &[ident, b.int(Type::I32, 1), merged.into(), slot])?;

    // Each result keeps its id, and so its uses, and becomes a load.
    for &result in &run.results {
        b.position_before(result);
        let (field, ty) = (frame.address(b, slot, result.into())?, b.body()[result].ty);
        let load = Op::Load(Access::plain(b.data_layout.abi_align(b, ty)));
        b.body_mut().replace_inst(result, load, Flags::empty(), ty, &[field]);
    }
    let moved = run.gaps.iter().flatten().filter(|&&inst| !frame.fields.contains_key(&inst.into()));
    moved.chain(&run.forks).for_each(|&inst| b.body_mut().remove_inst(inst));
    Ok(())
}

/// Defines the function that runs the regions and the gaps.
fn define(b: &mut Builder<'_>, run: &Run, frame: &Frame, entries: Entries) -> Result<Func, TypeError> {
    let copy = |&inst: &Inst| {
        let old = &b.body()[inst];
        (inst, old.op, old.flags, old.ty, b.body().operands(inst).to_vec())
    };
    let gaps: Vec<Vec<_>> = run.gaps.iter().map(|gap| gap.iter().map(copy).collect()).collect();
    let args_of = |&fork| b.body().call_site(b, fork).expect("a fork is a call").args.to_vec();
    let forks: Vec<Vec<Value>> = run.forks.iter().map(args_of).collect();

    let first = forks[0][FIRST_CAPTURE - 1].as_func().expect("a region has a function");
    let name = format!("{}.merged", String::from_utf8_lossy(b.name(first)));
    let header = surmise_ir::Header::new(b.symbol(name), b.function_type(Type::VOID, &[Type::PTR; 3]));
    let merged = b.add_function(surmise_ir::Function::new(header));
    b[merged].header.address_type = b[first].header.address_type;
    (b[merged].header.linkage, b[merged].header.dso_local) = (Linkage::Internal, true);
    b[merged].attrs = b.change_attrs(b[merged].attrs, Slot::Function, |attrs| inherit(b, run.func, attrs));
    b[merged].body = Some(surmise_ir::Body::new(&[Type::PTR; 3]));
    b.enter(merged);
    let entry = b.append_block("");
    b.position_at_end(entry);

    let team = [forks[0][0], b.load(Type::I32, Value::Arg(0))?];
    for (number, args) in forks.iter().enumerate() {
        let mut passed = vec![Value::Arg(0), Value::Arg(1)];
        for &capture in &args[FIRST_CAPTURE..] {
            passed.push(frame.read(b, capture)?);
        }
        b.call(args[FIRST_CAPTURE - 1].as_func().expect("a region has a function"), &passed)?;
        let Some(gap) = gaps.get(number) else { break };
        b.call(entries.barrier, &team)?;
        if gap.is_empty() {
            continue;
        }
        let (alone, together) = (b.append_block(""), b.append_block(""));
        let answer = b.call(entries.master, &team)?;
        let is_master = b.icmp(IntPredicate::Ne, answer, b.int(Type::I32, 0))?;
        b.cond_br(is_master, alone, together)?;
        b.position_at_end(alone);
        let mut copies = FxHashMap::default();
        for (old, op, flags, ty, operands) in gap {
            let operands = operands.iter().map(|&it| copies.get(&it).map_or_else(|| frame.read(b, it), |&new| Ok(new)));
            let operands = operands.collect::<Result<Vec<_>, _>>()?;
            let new = Value::from(b.insert(*op, *flags, *ty, &operands));
            copies.insert(Value::from(*old), new);
            if frame.fields.contains_key(&(*old).into()) {
                let field = frame.address(b, FRAME, (*old).into())?;
                b.store(new, field)?;
            }
        }
        b.call(entries.end_master, &team)?;
        b.br(together);
        b.position_at_end(together);
        b.call(entries.barrier, &team)?;
    }
    b.ret_void()?;
    Ok(merged)
}

fn inherit(module: &Module, caller: Func, attrs: &mut Attrs) {
    let own = module.func_attrs(caller, Slot::Function);
    attrs.add(Attr::NoUnwind);
    for attr in INHERITED.into_iter().filter(|&attr| own.has(attr)) {
        match own.value(attr) {
            Some(value) => attrs.set(attr, value.clone()),
            None => attrs.add(attr),
        }
    }
    let is_target_key = |key| TARGET_KEYS.iter().any(|known| known.as_bytes() == &module[key]);
    for &(key, value) in own.strings().iter().filter(|&&(key, _)| is_target_key(key)) {
        attrs.set_string(module, key, value);
    }
}

impl Frame {
    fn new(b: &Builder<'_>, run: &Run) -> Self {
        let body = b.body();
        let captures = run
            .forks
            .iter()
            .flat_map(|&fork| &body.call_site(b, fork).expect("a fork is a call").args[FIRST_CAPTURE..]);
        let operands = run.gaps.iter().flatten().flat_map(|&inst| body.operands(inst));
        // An address may be that of a thread-local variable, which must be the master's.
        let is_number = |value| matches!(b.as_constant(value), Some(Constant::Int(..) | Constant::Float(..)));
        let needed = captures.filter(|&&value| !is_number(value)).chain(operands.filter(|value| !value.is_constant()));
        let mut seen: FxHashSet<Value> = run.gaps.iter().flatten().map(|&inst| inst.into()).collect();
        let mut values: Vec<Value> = needed.copied().filter(|&value| seen.insert(value)).collect();
        let inputs = values.len();
        values.extend(run.results.iter().map(|&inst| Value::from(inst)));
        let types: Vec<Type> = values.iter().map(|&value| b.type_of(body, value)).collect();
        let fields = values.iter().copied().zip((0..).zip(types.iter().copied())).collect();
        Self { ty: b.struct_type(&types), values, inputs, fields }
    }

    fn address(&self, b: &mut Builder<'_>, frame: Value, value: Value) -> Built {
        b.field_address(self.ty, frame, self.fields[&value].0)
    }

    /// A value of the caller, within the new function.
    fn read(&self, b: &mut Builder<'_>, value: Value) -> Built {
        let Some(&(_, ty)) = self.fields.get(&value) else { return Ok(value) };
        let field = self.address(b, FRAME, value)?;
        b.load(ty, field)
    }
}
