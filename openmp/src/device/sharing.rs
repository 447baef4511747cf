//! Which threads get to see a pointer, and what they do through it.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::lattice::Lattice;
use surmise_attributor::queries::{Call, Code, Offset};
use surmise_attributor::{Arg, Attribute, Cause, Cx, InformationCache, Stage, Summary, product_lattice};
use surmise_ir::analysis::Use;
use surmise_ir::{CastOp, Constant, Func, Global, Inst, ModRef, Op, Value};

use super::calls::{Callee, Role, assumes, keeps_no_copy, parallel, stated_access};
use super::references::walk;
use crate::{Assumption, OpenMp};

/// What a function does with a pointer parameter. It follows the pointer into parallel regions.
pub struct Sharing;

/// What is done with a pointer, and with all that are based on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handling {
    /// Whether every copy of it can be seen. If not, nothing else is promised.
    pub is_tracked: bool,
    /// Whether no parallel region gets it.
    pub stays_outside_regions: bool,
    /// Whether nothing is written through it.
    pub is_unwritten: bool,
    /// Whether nothing is written through it in a parallel region.
    pub is_unwritten_in_regions: bool,
    /// Whether each write is sure to be to this object, and is one that every thread could repeat on a copy.
    pub has_repeatable_writes: bool,
}
product_lattice!(Handling {
    is_tracked,
    stays_outside_regions,
    is_unwritten,
    is_unwritten_in_regions,
    has_repeatable_writes
});

impl Attribute for Sharing {
    const NAME: &'static str = "sharing";
    const STAGE: Stage = Stage::Effects;
    type At = Arg;
    type Fact = Handling;

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        cache.is_exact(arg.func) && (arg.index as usize) < cache.module.signature_of(arg.func).params.len()
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> Handling {
        Handling::of(&cx.body(arg.func).expect("the attribute applies only to definitions"), Value::Arg(arg.index))
    }
}

/// The values that are based on some pointers of one function.
pub struct Derived {
    /// All of them, the first ones included.
    pub all: FxHashSet<Value>,
    /// Those that may also be based on something else.
    pub mixed: FxHashSet<Value>,
    /// All of them, in the order that they were found.
    order: Vec<Value>,
}

impl Derived {
    /// Follows offsets, casts, phis and selects.
    pub fn from(code: &Code<'_>, roots: impl IntoIterator<Item = Value>) -> Self {
        let closure = |roots: Vec<Value>| {
            let mut found = Vec::new();
            walk(roots, |value, next| {
                found.push(value);
                next.extend(code.live_uses(value).filter(|&at| hands_on(code, at)).map(|at| Value::from(at.inst)));
            });
            found
        };
        let order = closure(Vec::from_iter(roots));
        let all: FxHashSet<Value> = order.iter().copied().collect();
        let is_foreign = |value: Value| {
            !all.contains(&value)
                && !matches!(code.module.as_constant(value), Some(Constant::Undef(_) | Constant::Poison(_)))
        };
        let merges = |value: &Value| {
            value.as_inst().is_some_and(|inst| match code.body[inst].op {
                Op::Phi => code.body.incoming(inst).any(|(value, _)| is_foreign(value)),
                Op::Select => code.body.operands(inst)[1..].iter().copied().any(is_foreign),
                _ => false,
            })
        };
        let mixed = closure(order.iter().copied().filter(merges).collect()).into_iter().collect();
        Self { all, mixed, order }
    }

    /// Whether a pointer is sure to be based on one of the first ones.
    pub fn owns(&self, pointer: Value) -> bool {
        self.all.contains(&pointer) && !self.mixed.contains(&pointer)
    }

    /// Whether it is, or else points into a constant.
    pub fn owns_or_is_constant(&self, code: &Code<'_>, pointer: Value) -> bool {
        let (base, _) = Offset::strip(code.module, code.body, pointer);
        self.owns(pointer) || matches!(base, Value::Global(Global::Var(var)) if code.module[var].constant)
    }
}

fn hands_on(code: &Code<'_>, at: Use) -> bool {
    let user = &code.body[at.inst];
    code.module.is_ptr(user.ty)
        && matches!(
            user.op,
            Op::Gep(_) | Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast)
        )
}

impl Handling {
    const WRITTEN: Self = Self {
        is_tracked: true,
        stays_outside_regions: true,
        is_unwritten: false,
        is_unwritten_in_regions: true,
        has_repeatable_writes: true,
    };

    /// What a function does with one of its values.
    pub fn of(code: &Code<'_>, root: Value) -> Self {
        Self::with_leak(code, root).0
    }

    /// The same, with the instruction at which the pointer gets out of sight.
    pub fn with_leak(code: &Code<'_>, root: Value) -> (Self, Option<Inst>) {
        let (derived, mut all) = (Derived::from(code, [root]), Self::best());
        for &value in &derived.order {
            for at in code.live_uses(value).filter(|&at| !hands_on(code, at)) {
                let mut one = Self::at(code, at, value == root);
                if !one.is_tracked {
                    code.cx.blame(|| Cause::Instruction(code.func, at.inst, "lets the pointer escape".to_owned()));
                    return (Self::worst(), Some(at.inst));
                }
                one.has_repeatable_writes &= one.is_unwritten || !derived.mixed.contains(&value);
                all = all.meet(&one);
            }
        }
        (all, None)
    }

    fn at(code: &Code<'_>, at: Use, is_root: bool) -> Self {
        if let Some(call) = code.call(at.inst) {
            let ends_own = is_root && code.body.operands(at.inst)[0].as_inst().is_some();
            return match Callee::of(&call) {
                Callee::Runtime(Role::Free) if ends_own => Self::best(),
                _ => Self::passed(&call, at.index),
            };
        }
        match (code.access(at.inst), code.body[at.inst].op) {
            (Some(access), _) if access.operand == at.index => {
                if access.kind.contains(ModRef::WRITE) {
                    Self::WRITTEN
                } else {
                    Self::best()
                }
            }
            (_, Op::Store(_)) => match code.cx.summary::<Captures>(code.func).get(&at.inst) {
                Some(params) => Self::meet_all(params.iter().map(|&param| code.cx.get::<Sharing>(param).in_region())),
                None => Self::worst(),
            },
            (_, Op::ICmp(_)) => Self::best(),
            _ => Self::worst(),
        }
    }

    fn in_region(self) -> Self {
        Self { stays_outside_regions: false, is_unwritten_in_regions: self.is_unwritten, ..self }
    }

    /// What a call does with one of its operands.
    pub fn passed(call: &Call<'_>, index: u32) -> Self {
        let param = |func| call.code.cx.get::<Sharing>(Arg { func, index });
        if index as usize >= call.site.args.len() {
            return if call.intrinsic() == Some(surmise_ir::Intrinsic::Assume) { Self::best() } else { Self::worst() };
        }
        match Callee::of(call) {
            _ if call.copies(index) => Self::best(),
            Callee::Defined(func) => param(func),
            Callee::OneOf(funcs) => {
                let all = Self::meet_all(funcs.into_iter().map(param));
                Self { has_repeatable_writes: all.is_unwritten, ..all }
            }
            Callee::Runtime(Role::Parallel) if index as usize == parallel::CAPTURES => Self::best(),
            Callee::Runtime(Role::Bounds) => Self::WRITTEN,
            Callee::Runtime(Role::Teamwork) => Self { has_repeatable_writes: false, ..Self::WRITTEN },
            Callee::Runtime(_) => Self::worst(),
            _ if !keeps_no_copy(call, index) => Self::worst(),
            // As for LLVM, `noescape` promises that no other thread gets the pointer, even during the call.
            _ if !stated_access(call, index).contains(ModRef::WRITE) => Self::best(),
            Callee::Intrinsic(_) => Self::WRITTEN,
            Callee::Opaque => Self { has_repeatable_writes: assumes(call, Assumption::SpmdAmenable), ..Self::WRITTEN },
        }
    }
}

/// For each store into the operand array of parallel calls, the parameters of the regions that get the value.
struct Captures;

impl Summary for Captures {
    const NAME: &'static str = "captures of regions";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Value = FxHashMap<Inst, Vec<Arg>>;

    fn compute(cx: &Cx<'_>, func: Func) -> Self::Value {
        let code = cx.body(func).expect("a store stands in a body");
        code.index.slots.iter().filter_map(|&slot| stores_into(&code, slot)).flatten().collect()
    }
}

/// The stores of a slot, if it is only filled and handed to known regions.
fn stores_into(code: &Code<'_>, slot: Inst) -> Option<Vec<(Inst, Vec<Arg>)>> {
    let (module, openmp) = (code.module, code.cx.entry::<OpenMp>());
    let width = i64::from(module.data_layout.pointer_bits(0) / 8);
    let (mut stores, mut regions, mut pending) = (Vec::new(), Vec::new(), vec![(Value::from(slot), 0)]);
    while let Some((pointer, offset)) = pending.pop() {
        for at in code.index.uses.of(pointer) {
            let runtime = openmp.call(module, code.body, at.inst).map(|(runtime, site)| (Role::of(runtime), site));
            match (code.body[at.inst].op, runtime) {
                (Op::Store(_), _) if at.index == 1 && offset % width == 0 => stores.push((at.inst, offset / width)),
                (Op::Cast(CastOp::AddrSpaceCast), _) => pending.push((at.inst.into(), offset)),
                (Op::Gep(_), _) => {
                    let step = Offset::of(module, code.body, at.inst)?.exact()?;
                    pending.push((at.inst.into(), offset.checked_add(step)?));
                }
                (_, Some((Role::Parallel, site))) if at.index as usize == parallel::CAPTURES && offset == 0 => {
                    regions.push(site.args[parallel::REGION].as_func()?);
                }
                _ if is_lifetime_marker(code, at.inst) => {}
                _ => return None,
            }
        }
    }
    regions.sort_unstable();
    regions.dedup();
    let params = |(store, place): (Inst, i64)| {
        let index = u32::try_from(place).ok()?.checked_add(parallel::IDS)?;
        Some((store, regions.iter().map(|&func| Arg { func, index }).collect()))
    };
    stores.into_iter().map(params).collect()
}

/// Whether an instruction starts or ends the life of a slot.
fn is_lifetime_marker(code: &Code<'_>, inst: Inst) -> bool {
    use surmise_ir::Intrinsic::{LifetimeEnd, LifetimeStart};
    matches!(code.module.intrinsic_call(code.body, inst), Some((LifetimeStart | LifetimeEnd, _)))
}
