//! Heap blocks that could live in their function's frame.

use surmise_ir::analysis::Cycles;
use surmise_ir::analysis::library::{self, Allocation, Contents};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Align, Body, Captures, Func, Inst, Slot, Tail, TargetInfo, Type, Value};

use super::Code;
use crate::InformationCache;
use crate::attributes::{Accesses, Manner, Object};
use crate::cache::{BodyEntry, ModuleEntry};
use crate::lattice::Potential;

/// How many instructions may lie between the allocation of a block that escapes and its `free`.
const MAX_SPAN: usize = 64;

/// What it takes to put one stack slot in the place of all the blocks that a call allocates.
#[derive(Clone, Debug)]
#[doc(alias = "AAHeapToStack")]
pub struct OnStack {
    /// The size in bytes.
    pub size: u64,
    /// An alignment that keeps the allocator's promise.
    pub align: Align,
    /// Whether the slot must be zeroed where the call stood.
    pub is_zeroed: bool,
    /// The calls that free the block. They free nothing else.
    pub frees: Vec<(Func, Inst)>,
    /// The function's calls that may see the block, and so cannot be `tail`.
    pub users: Vec<Inst>,
}

type FreesAndUsers = (Vec<(Func, Inst)>, Vec<Inst>);

impl BodyEntry for Cycles {
    fn build(cache: &InformationCache<'_>, func: Func, _: &Body) -> Self {
        Self::new(&cache.indexed(func).expect("the function has a body").1.cfg)
    }
}

/// Whether any access of the module has `!invariant.group`, and whether any has `!invariant.load`.
struct Invariants {
    groups: bool,
    loads: bool,
}

impl ModuleEntry for Invariants {
    fn build(cache: &InformationCache<'_>) -> Self {
        let any_has = |kind| {
            let mut bodies = cache.module.funcs().filter_map(|func| cache.indexed(func));
            bodies
                .any(|(body, index)| index.accesses.iter().any(|&inst| body.metadata.attachment(inst, kind).is_some()))
        };
        Self { groups: any_has(MdKind::INVARIANT_GROUP), loads: any_has(MdKind::INVARIANT_LOAD) }
    }
}

impl Code<'_> {
    /// How a live call's block can move to the stack, if it has a known size of at most `max_size` and is sure to be
    /// dead before the frame ends and before the call runs again. It reads settled facts.
    pub fn on_stack(&self, inst: Inst, max_size: u64) -> Option<OnStack> {
        let allocation = library::allocation(self.module, (self.func, self.body), inst)?;
        let number_of = |value| match self.potential(inst, value) {
            Potential::Constant(constant) => self.module.as_unsigned(constant),
            _ => None,
        };
        // Blocks of no bytes still have addresses of their own.
        let size = allocation.bytes(self.module, number_of).filter(|&size| size <= max_size)?.max(1);
        let align = allocation.sufficient_align(number_of)?;
        let is_plain = Object::made_by(self.module, self.func, inst).is_some()
            && allocation.contents != Contents::Unknown
            && self.body[inst].ty == Type::PTR
            && self.call(inst)?.has_harmless_bundles()
            && self.potential(inst, inst.into()) == Potential::Unknown;
        if !is_plain || self.has_hidden_edges() || self.needs_own_instances(inst) {
            return None;
        }
        let (frees, users) = self.stays_within(inst, &allocation).or_else(|| self.is_soon_freed(inst, &allocation))?;
        let is_tied = |&user: &Inst| self.body[user].op.call().is_some_and(|call| call.tail == Some(Tail::Must));
        let is_zeroed = allocation.contents == Contents::Zeroed;
        // The zeros would be written to memory that an invariant load may read.
        let is_fixed = is_zeroed && self.cx.entry::<Invariants>().loads;
        (!users.iter().any(is_tied) && !is_fixed).then_some(OnStack { size, align, is_zeroed, frees, users })
    }

    /// Whether metadata may rest on each iteration of a loop getting a block of its own.
    fn needs_own_instances(&self, allocation: Inst) -> bool {
        self.repeats(allocation)
            && (self.body.metadata.attachment(allocation, MdKind::ACCESS_GROUP).is_some()
                || self.cx.entry::<Invariants>().groups)
    }

    fn repeats(&self, inst: Inst) -> bool {
        self.cx.body_entry::<Cycles>(self.func).is_some_and(|cycles| cycles.in_cycle(self.body.block_of(inst)))
    }

    /// Whether only its own thread can reach a stack slot, and then not with atomics.
    fn has_private_stack(&self) -> bool {
        TargetInfo::of(&self.module.triple).is_gpu() || self.module.data_layout.alloca_address_space() != 0
    }

    /// The frees and the users of a block whose address does not escape.
    fn stays_within(&self, inst: Inst, allocation: &Allocation<'_>) -> Option<FreesAndUsers> {
        let object = Object::Heap(self.func, inst);
        let accessed = Accesses::all(self.cx, object).filter(|accessed| !accessed.is_brokered)?;
        let repeats = self.repeats(inst);
        if repeats && accessed.passes_phi {
            return None;
        }
        let (mut frees, mut users) = (Vec::new(), Vec::new());
        for accessor in &accessed.accessors {
            let code = self.cx.body(accessor.func)?;
            let is_harmless = match accessor.manner {
                Manner::Plain | Manner::Pass(_) => true,
                Manner::Atomic => !self.has_private_stack(),
                Manner::Opaque => {
                    let call = code.call(accessor.inst)?;
                    // Instances that share a slot have equal addresses.
                    let keeps_nothing = || {
                        call.all_attrs(Slot::Param(accessor.operand)).any(|attrs| attrs.captures() == Captures::NONE)
                    };
                    call.usage(accessor.operand).nofree
                        && (!repeats || keeps_nothing())
                        && (!self.has_private_stack() || call.is_nosync())
                }
                Manner::Free => {
                    frees.push((accessor.func, accessor.inst));
                    code.freed(accessor.inst, allocation)
                        .is_some_and(|pointer| code.pointees(pointer).all() == Some(&[(object, Some(0))]))
                }
            };
            if !is_harmless {
                return None;
            }
            users.extend((accessor.func == self.func && accessor.manner != Manner::Free).then_some(accessor.inst));
        }
        Some((frees, users))
    }

    /// The same for a block that is sure to be freed by the code that follows. Then no other code frees it, and no
    /// copy of its address is used afterwards.
    fn is_soon_freed(&self, inst: Inst, allocation: &Allocation<'_>) -> Option<FreesAndUsers> {
        let following = std::iter::successors(self.body.next_inst(inst), |&inst| self.body.next_inst(inst));
        let following = following.take(MAX_SPAN);
        let free = following.clone().find(|&next| self.freed(next, allocation) == Some(inst.into()))?;
        let between: Vec<Inst> = following.take_while(|&next| next != free).collect();
        let frees_elsewhere =
            |at: surmise_ir::analysis::Use| at.inst != free && self.freed(at.inst, allocation).is_some();
        let is_sure = !self.has_private_stack()
            && self.is_live(free)
            && !self.live_uses(inst.into()).any(frees_elsewhere)
            && between.iter().all(|&next| self.hands_on_control(next))
            // A `realloc` that fails leaves the block to be freed.
            && between.iter().filter_map(|&next| self.call(next)).all(|call| call.is_nofree());
        is_sure.then(|| (vec![(self.func, free)], between))
    }

    /// What an instruction frees, if it is the counterpart of `allocation`.
    fn freed(&self, inst: Inst, allocation: &Allocation<'_>) -> Option<Value> {
        let free = library::deallocation(self.module, (self.func, self.body), inst)?;
        let is_plain = self.body[inst].op.call().is_some_and(|call| call.tail != Some(Tail::Must));
        (is_plain && free.family == allocation.family).then_some(free.pointer)
    }
}
