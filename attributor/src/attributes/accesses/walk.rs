//! Following the uses of an object's address.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use surmise_ir::analysis::fold::{self, base_and_offset};
use surmise_ir::analysis::{Use, library};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Attr, Capture, CastOp, Func, Inst, Intrinsic, Location, ModRef, Op, Slot, Type, Value};

use super::{ACCESSORS, AccessFacts, Accessor, EVERYWHERE, MAX_NARROW, Manner, Object, word_topics};
use crate::attributes::constants::portable;
use crate::cache::Site;
use crate::lattice::{Lattice, Potential};
use crate::queries::{Call, Code, Offset};
use crate::{Signals, Wake};

/// How many stores that are larger than [`MAX_NARROW`] are told apart.
const MAX_WIDE_STORES: usize = 16;

/// How many uses within callees are followed, beyond one for each use of the object itself.
const MAX_CALLEE_USES: usize = 48;

/// How many phis and selects are followed. Many objects may share them.
const MAX_JOINS: usize = 128;

/// How many offsets of one pointer are told apart.
const MAX_OFFSETS: usize = 4;

/// The token of what hooks say about the object.
const HOOKS: u32 = u32::MAX;

/// The uses that [`Accesses`](super::Accesses) has come across. Each is a token.
#[derive(Default)]
pub struct Trail {
    uses: Vec<Found>,
    /// The offsets that each derived pointer has been followed with. `None` stands for all.
    offsets: FxHashMap<(Func, Value), SmallVec<[Option<i64>; 1]>>,
    callee_uses: usize,
    joins: usize,
    is_started: bool,
}

#[derive(Clone, Copy)]
struct Found {
    func: Func,
    at: Use,
    offset: Option<i64>,
    is_in_callee: bool,
    is_listed: bool,
}

struct Walk<'a> {
    signals: Signals<'a>,
    object: Object,
    facts: &'a AccessFacts,
    trail: &'a mut Trail,
}

pub(super) fn update(signals: Signals<'_>, object: Object, facts: &AccessFacts, trail: &mut Trail, wake: Wake<'_>) {
    let (cx, known) = (signals.cx, trail.uses.len());
    let mut walk = Walk { signals, object, facts, trail };
    signals.listen(HOOKS);
    match object {
        Object::Var(var) if cx.module[var].externally_initialized || cx.has_unknown_uses(var) => walk.escape(),
        _ if std::mem::replace(&mut walk.trail.is_started, true) => {}
        Object::Var(var) => {
            for used in cx.symbols().var_uses(var) {
                let (func, at, offset) = (used.func, used.at, Some(used.offset));
                walk.note_offset(offset);
                walk.trail.uses.push(Found { func, at, offset, is_in_callee: false, is_listed: false });
            }
        }
        Object::Slot(func, inst) | Object::Heap(func, inst) => walk.follow(func, inst.into(), Some(0), false),
    }
    match wake {
        Wake::Changed(tokens) => {
            tokens.iter().filter(|&&token| token != HOOKS).for_each(|&token| walk.visit(token as usize))
        }
        Wake::All | Wake::Quiet => (0..known).for_each(|token| walk.visit(token)),
    }
    let mut next = known;
    while next < walk.trail.uses.len() && !facts.escapes.get() {
        walk.visit(next);
        next += 1;
    }
}

impl Walk<'_> {
    fn escape(&mut self) {
        if !self.facts.escapes.replace(true) {
            self.signals.publish(ACCESSORS);
            self.write_anywhere();
        }
    }

    fn write_anywhere(&mut self) {
        if !self.facts.is_written_anywhere.replace(true) {
            self.signals.publish(EVERYWHERE);
        }
    }

    /// Sets one part of the summary.
    fn set<T: PartialEq>(&self, part: &mut T, value: T) {
        if *part != value {
            *part = value;
            self.signals.publish(ACCESSORS);
        }
    }

    fn note_offset(&self, offset: Option<i64>) {
        let furthest = &mut self.facts.accessed.borrow_mut().furthest;
        let further = furthest.zip(offset).and_then(|(furthest, offset)| Some(furthest.max(offset.try_into().ok()?)));
        self.set(furthest, further);
    }

    fn follow(&mut self, func: Func, pointer: Value, offset: Option<i64>, is_in_callee: bool) {
        let known = self.trail.offsets.entry((func, pointer)).or_default();
        if known.contains(&offset) || known.contains(&None) {
            return;
        }
        let offset = offset.filter(|_| known.len() < MAX_OFFSETS);
        known.push(offset);
        self.note_offset(offset);
        let (body, index) = self.signals.cx.indexed(func).expect("a pointer is followed within a body");
        let uses = index.uses.of(pointer);
        let is_join = pointer.as_inst().is_some_and(|inst| matches!(body[inst].op, Op::Phi | Op::Select));
        self.trail.callee_uses += if is_in_callee { uses.len() } else { 0 };
        self.trail.joins += usize::from(is_join);
        if self.trail.joins > MAX_JOINS
            || 2 * self.trail.callee_uses > MAX_CALLEE_USES + self.trail.uses.len() + uses.len()
        {
            self.signals.cx.report_limit();
            return self.escape();
        }
        self.trail.uses.extend(uses.iter().map(|&at| Found { func, at, offset, is_in_callee, is_listed: false }));
    }

    fn visit(&mut self, token: usize) {
        let Found { func, at, offset, is_in_callee, .. } = self.trail.uses[token];
        if self.facts.escapes.get() {
            return;
        }
        self.signals.listen(token as u32);
        let Some(code) = self.signals.cx.body(func).filter(|code| code.is_use_live(at)) else { return };
        match (code.body[at.inst].op, code.access(at.inst), code.call(at.inst)) {
            _ if !self.signals.cx.may_edit(func) => self.escape(),
            (Op::Gep(_), ..) => match Offset::of(code.module, code.body, at.inst) {
                Some(step) => {
                    // Before an index that goes back, the address may have been anywhere.
                    let goes_back = |&index: &Value| code.module.as_signed(index).is_some_and(|index| index < 0);
                    if code.body.operands(at.inst).iter().skip(2).any(goes_back) {
                        self.note_offset(None);
                    }
                    self.follow(func, at.inst.into(), code.offset_after(at.inst, offset, step), is_in_callee);
                }
                None => self.escape(),
            },
            (op @ (Op::Phi | Op::Select | Op::Cast(CastOp::AddrSpaceCast)), ..) => {
                let is_own = matches!(self.object, Object::Slot(owner, _) | Object::Heap(owner, _) if owner == func);
                if matches!(op, Op::Phi) && is_own {
                    self.set(&mut self.facts.accessed.borrow_mut().passes_phi, true);
                }
                self.follow(func, at.inst.into(), offset, is_in_callee)
            }
            (Op::ICmp(_), ..) => {}
            (_, Some(access), _) if access.operand == at.index && !access.is_volatile => {
                let manner = if access.is_plain() { Manner::Plain } else { Manner::Atomic };
                self.record(&code, token, (access.kind, manner), access.size(code.module));
            }
            (_, _, Some(call)) if (at.index as usize) < call.site.args.len() => self.visit_argument(&call, token),
            _ => self.escape(),
        }
    }

    fn visit_argument(&mut self, call: &Call<'_>, token: usize) {
        let (Found { func, at, offset, is_in_callee, .. }, code) = (self.trail.uses[token], &call.code);
        let module = code.module;
        let is_param =
            |&callee: &Func| code.cx.is_exact(callee) && (at.index as usize) < module.signature_of(callee).params.len();
        let stated = || call.all_attrs(Slot::Param(at.index));
        let is_freed = || {
            library::deallocation(module, (func, code.body), at.inst)
                .is_some_and(|free| free.pointer == call.site.args[at.index as usize])
        };
        if matches!(call.intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) {
        } else if call.intrinsic() == Some(Intrinsic::ThreadlocalAddress) {
            self.follow(func, at.inst.into(), offset, is_in_callee);
        } else if let Some(copy) = call.memory_copy().filter(|copy| !copy.is_volatile) {
            let kind = if at.index == 0 { ModRef::WRITE } else { ModRef::READ };
            self.record(code, token, (kind, Manner::Plain), copy.len);
        } else if let Some(ty) = stated().find_map(|attrs| attrs.ty(Attr::ByVal)) {
            self.record(code, token, (ModRef::READ, Manner::Plain), module.data_layout.alloc_size(module, ty));
        } else if call.copies(at.index) {
            self.escape();
        } else if call.callee.is_some_and(|broker| module[broker].header.attachments.get(MdKind::CALLBACK).is_some()) {
            let Some((callback, params)) = callback_params(call, at.index) else { return self.escape() };
            self.set(&mut self.facts.accessed.borrow_mut().is_brokered, true);
            self.record(code, token, (ModRef::empty(), Manner::Pass(callback)), None);
            params.into_iter().for_each(|param| self.follow(callback, Value::Arg(param), offset, true));
        } else if matches!(self.object, Object::Heap(..)) && is_freed() {
            self.record(code, token, (ModRef::empty(), Manner::Free), None);
        } else if let Some(callee) = call.callee.filter(is_param) {
            self.record(code, token, (ModRef::empty(), Manner::Pass(callee)), None);
            self.follow(callee, Value::Arg(at.index), offset, true);
        } else if call.callee.is_some_and(|callee| code.cx.is_exact(callee)) {
            // A variadic operand would be a second way into a body whose accesses may be listed.
            self.escape();
        } else if stated().any(|attrs| !(attrs.captures().other | attrs.captures().ret).intersects(Capture::PROVENANCE))
        {
            let effects = call.all_attrs(Slot::Function).map(|attrs| attrs.memory().at(Location::Arg));
            let limits =
                stated().map(|attrs| attrs.access()).chain(effects.filter(|_| call.bundle_access().is_empty()));
            let kind = limits.fold(ModRef::all(), |a, b| a & b);
            // Code that it calls back may get the pointer, and name the variable as well.
            let is_closed = call.callee.is_some_and(|to| module[to].body.is_none())
                && call.states(Slot::Function, Attr::NoCallback);
            if matches!(self.object, Object::Var(_)) && kind.contains(ModRef::WRITE) && !is_closed {
                return self.escape();
            }
            self.record(code, token, (kind, Manner::Opaque), None);
        } else {
            self.escape();
        }
    }

    fn record(&mut self, code: &Code<'_>, token: usize, (kind, manner): (ModRef, Manner), size: Option<u64>) {
        let is_listed = std::mem::replace(&mut self.trail.uses[token].is_listed, true);
        let Found { func, at, offset, .. } = self.trail.uses[token];
        let size = size.filter(|&size| size <= u32::MAX.into());
        let accessor = Accessor { func, inst: at.inst, operand: at.index, kind, manner, offset, size };
        let threads = code.cx.execution_domain(func, at.inst);
        {
            let accessed = &mut *self.facts.accessed.borrow_mut();
            let threads = accessed.threads.meet(&threads);
            self.set(&mut accessed.threads, threads);
            if !is_listed {
                accessed.accessors.push(accessor);
                self.signals.publish(ACCESSORS);
            }
        }
        if !kind.contains(ModRef::WRITE) {
            return;
        }
        let Some((offset, size)) = accessor.bytes() else { return self.write_anywhere() };
        let stored = code.constant_written(at.inst);
        let mut bins = if size <= MAX_NARROW { &self.facts.narrow } else { &self.facts.wide }.borrow_mut();
        let bin = bins.entry((offset, size)).or_insert(Potential::None);
        let lowered = bin.meet(&stored);
        if std::mem::replace(bin, lowered) != lowered {
            word_topics(offset, size).for_each(|topic| self.signals.publish(topic));
        }
        if size > MAX_NARROW && bins.len() > MAX_WIDE_STORES {
            drop(bins);
            code.cx.report_limit();
            self.write_anywhere();
        }
    }
}

/// The callback that a broker hands an argument to, and the parameters that get it. The broker leaves it alone.
fn callback_params(call: &Call<'_>, index: u32) -> Option<(Func, SmallVec<[u32; 2]>)> {
    let (Code { cx, module, func, .. }, arg) = (call.code, call.site.args[index as usize]);
    // A broker's body would be a second way to the callback's parameters.
    call.callee.filter(|&broker| module[broker].body.is_none())?;
    let (callback, site) = Site::only_callback(cx, func, call.inst, &call.site)?;
    let signature = Some(module.signature_of(callback)).filter(|found| !found.variadic && cx.is_exact(callback))?;
    let params = (0..signature.params.len() as u32).filter(|&at| site.arg_index(module, &call.site, at) == Some(index));
    let params: SmallVec<_> = params.collect();
    let fits = |&param: &u32| {
        signature.params[param as usize] == call.code.ty(arg)
            && !crate::queries::is_passed_in_memory(module.func_attrs(callback, Slot::Param(param)))
    };
    (!params.is_empty() && params.iter().all(fits)).then_some((callback, params))
}

impl Code<'_> {
    /// The constant that a live store, copy or fill puts in all the bytes that it writes.
    pub fn constant_written(&self, inst: Inst) -> Potential {
        let (module, operands) = (self.module, self.body.operands(inst));
        if matches!(self.body[inst].op, Op::Store(_)) {
            return portable(module, self.potential(inst, operands[0]));
        }
        let written = self.call(inst).and_then(|call| call.memory_copy()).and_then(|copy| match copy.fill {
            Some(fill) => {
                (module.as_unsigned(fill)? == 0).then_some(module.zero(module.array_type(copy.len?, Type::I8)))
            }
            None => {
                let ty = module[base_and_offset(module, operands[1])?.0].value_type;
                let is_whole = module.data_layout.store_size(module, ty)? == copy.len?;
                is_whole.then(|| fold::load(module, operands[1], ty))?
            }
        });
        written.map_or(Potential::Unknown, |written| portable(module, Potential::of(module, written)))
    }
}
