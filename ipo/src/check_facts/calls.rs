//! Calls: hands tags to the callee, and checks the attributes that it does not.

use surmise_ir::{Attr, AttrList, Attrs, Constant, Func, Inst, Intrinsic, ModRef, Module, Op, Slot, Tail, Type, Value};

use super::checker::Checker;
use super::claims::Owner;
use super::library;
use super::runtime::{ESCAPED, LOST, SLOTS};
use super::tags::Tag;
use super::watchers::is_watchable;

/// How many tags the runtime's `pass` takes itself.
const PASSED_AT_ONCE: usize = 3;

/// Whether a callee is an intrinsic or inline assembly, and so has no address.
pub fn is_primitive(module: &Module, callee: Value) -> bool {
    callee.as_func().is_some_and(|func| module.intrinsic(func).is_some())
        || matches!(module.as_constant(callee), Some(Constant::Asm(_)))
}

/// What a call runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// A body with checks, unless the linker picks another.
    Checked(Func),
    /// A function of another module.
    Declared(Func),
    /// Anything else: the runtime finds out whether it had checks.
    Unknown,
}

/// A call, taken apart.
pub struct Site {
    inst: Inst,
    owner: Owner,
    callee: Value,
    pub target: Target,
    /// The call's own attributes, and those of the function that it names.
    pub lists: [AttrList; 2],
    pub args: Vec<Value>,
    /// How many of the arguments have a parameter.
    fixed: usize,
    pub result: Option<Value>,
}

impl Checker<'_> {
    pub fn call_site(&mut self, inst: Inst) {
        let (module, body) = (&*self.b, self.b.body());
        let parts = body.call_site(module, inst).expect("it is a call");
        let (call, callee, bundled) = (*parts.call, parts.callee, parts.bundle_operands.to_vec());
        let func = callee.as_func().filter(|&func| module[func].header.value_type == call.ty);
        let intrinsic = func.and_then(|func| module.intrinsic(func));
        let site = Site {
            inst,
            owner: Owner::Call { number: self.call_numbers[inst], callee },
            callee,
            target: match func {
                Some(func) if self.program.checked.contains(&func) => Target::Checked(func),
                Some(func) if module[func].body.is_none() => Target::Declared(func),
                _ => Target::Unknown,
            },
            lists: [call.attrs, func.map_or(AttrList::EMPTY, |func| module[func].attrs)],
            args: parts.args.to_vec(),
            // If the types differ, no argument is sure to reach a parameter of its kind.
            fixed: if func == callee.as_func() { module.signature(call.ty).params.len() } else { 0 },
            result: (body[inst].ty != Type::VOID).then_some(inst.into()),
        };
        self.in_tail = call.tail == Some(Tail::Must) || intrinsic == Some(Intrinsic::ExperimentalDeoptimize);
        if intrinsic.is_some_and(library::is_hint) {
            return;
        }
        bundled.into_iter().for_each(|operand| self.escape(operand));
        if self.in_tail {
            self.tail_call(&site);
        } else if intrinsic.is_some_and(library::passes_pointer_on) {
            self.tags[inst] = Some(self.tag(site.args[0]));
        } else if is_primitive(&self.b, callee) {
            let tags = self.argument_tags(&site, false);
            self.foreign_effects(&site, &tags);
        } else {
            self.ordinary_call(&site);
        }
    }

    /// Nothing may follow the call, so the function leaves before it.
    fn tail_call(&mut self, site: &Site) {
        self.check_arguments(site);
        self.tell(self.rt.lose_track, &[]);
        self.tell(self.rt.abandon, &[self.outer_level]);
        if !is_primitive(&self.b, site.callee) {
            self.pass_tags(site, site.callee);
        }
    }

    fn ordinary_call(&mut self, site: &Site) {
        let (func, attrs) = (site.callee.as_func(), self.left_to_check(site, Slot::Function));
        let allocator = library::allocator(&self.b, (self.func, self.b.body()), site.inst);
        let is_declared = matches!(site.target, Target::Declared(_));
        let switches_stacks = func.is_some_and(|func| library::switches_stacks(&self.b, func));
        self.check_arguments(site);
        self.seal(site, &attrs);

        // Whatever is entered after a jump out of foreign code is no callee of what is active now.
        let jumps = is_declared && (switches_stacks || attrs.has(Attr::NoReturn));
        let is_announced = !is_declared || !jumps && allocator.is_none() && self.may_call_back(site);
        let own: Vec<_> = (0..site.args.len() as u32).map(|at| self.own_promises(site, Slot::Param(at))).collect();
        let promises = self.own_promises(site, Slot::Function);
        let mut is_watched = false;
        if is_announced || own.iter().chain([&promises]).any(is_watchable) {
            self.pass_tags(site, if is_announced { site.callee } else { Value::NULL });
            let lost_args = if site.fixed < site.args.len() || self.has_untagged(&site.args) { ESCAPED } else { 0 };
            is_watched = self.watch_call(site.owner, &promises, lost_args);
            for ((&arg, attrs), index) in site.args.iter().zip(&own).take(site.fixed).zip(0..) {
                is_watched |= self.watch_argument(site.owner, index, arg, attrs);
            }
        }
        let tags = self.argument_tags(site, is_watched && (is_declared || allocator.is_some()));
        let muted = allocator.map(|allocator| self.start_allocator(site, allocator, &tags));
        if is_declared && allocator.is_none() {
            self.foreign_effects(site, &tags);
        }

        self.position_after(site.inst);
        let gives_pointer = site.result.is_some_and(|result| self.is_tracked(result));
        let mut tag = self.number(LOST);
        match site.target {
            _ if self.either_has(site, Slot::Function, Attr::ReturnsTwice) => self.tell(self.rt.recover, &[self.level]),
            Target::Declared(_) if is_announced || switches_stacks => self.tell(self.rt.come_back, &[self.level]),
            Target::Declared(_) if is_watched => self.tell(self.rt.abandon, &[self.level]),
            Target::Declared(_) => {}
            Target::Checked(callee) if !gives_pointer && self.is_exact(callee) => {}
            _ => {
                let identity = self.identity(site.callee);
                tag = self.call(self.rt.result_of, &[identity, self.level]);
            }
        }
        if switches_stacks {
            self.tell(self.rt.forget, &[]);
        }
        if is_watched && !is_declared {
            self.tell(self.rt.finish, &[self.level]);
        }
        if let (Some(allocator), Some(muted)) = (allocator, muted) {
            tag = self.finish_allocator(site, allocator, muted).unwrap_or(tag);
        }
        self.tags[site.inst] = gives_pointer.then_some(Tag::of(tag));
        self.check_result(site, &attrs);
    }

    fn is_exact(&self, func: Func) -> bool {
        let linkage = self.b[func].header.linkage;
        !linkage.is_interposable() && !linkage.is_odr()
    }

    pub fn either_has(&self, site: &Site, slot: Slot, attr: Attr) -> bool {
        site.lists.iter().any(|&list| self.b.attrs(list, slot).has(attr))
    }

    /// The attributes that the call states, less those that its callee is sure to check.
    fn own_promises(&self, site: &Site, slot: Slot) -> Attrs {
        let [own, callee] = site.lists.map(|list| self.b.attrs(list, slot));
        let mut attrs = own.clone();
        let is_stricter = own.has(Attr::NoUndef) && !callee.has(Attr::NoUndef);
        if matches!(site.target, Target::Checked(_)) && !is_stricter {
            let repeated = own.kinds().filter(|&attr| callee.has(attr) && callee.value(attr) == own.value(attr));
            repeated.for_each(|attr| attrs.remove(attr));
        }
        if own.has(Attr::ByVal) || callee.has(Attr::ByVal) {
            // They are about the callee's copy.
            return Attrs::default();
        }
        [Attr::NoUndef, Attr::SwiftError].into_iter().filter(|&attr| callee.has(attr)).for_each(|attr| attrs.add(attr));
        if let Some(kind) = callee.value(Attr::AllocKind) {
            attrs.set(Attr::AllocKind, kind.clone());
        }
        attrs
    }

    /// The call's own promises, and those of a callee that has no checks.
    fn left_to_check(&self, site: &Site, slot: Slot) -> Attrs {
        let mut attrs = self.own_promises(site, slot);
        if !matches!(site.target, Target::Checked(_)) {
            let declared = self.b.attrs(site.lists[1], slot);
            for attr in declared.kinds() {
                match declared.value(attr) {
                    Some(value) if !attrs.has(attr) => attrs.set(attr, value.clone()),
                    Some(_) => {}
                    None => attrs.add(attr),
                }
            }
        }
        attrs
    }

    fn check_arguments(&mut self, site: &Site) {
        for (&arg, index) in site.args.iter().zip(0..) {
            let slot = Slot::Param(index);
            let is_used =
                !matches!(site.target, Target::Checked(callee) if self.program.ignored.contains(&(callee, index)));
            self.check_value(site.owner, slot, arg, &self.left_to_check(site, slot), is_used);
            if let Some(ty) = site.lists.iter().find_map(|&list| self.b.attrs(list, slot).ty(Attr::ByVal)) {
                self.touch(arg, ModRef::READ, self.size_of_type(ty), true);
            }
        }
    }

    fn check_result(&mut self, site: &Site, attrs: &Attrs) {
        let params: Vec<_> = (0..site.args.len() as u32).map(|at| self.left_to_check(site, Slot::Param(at))).collect();
        self.check_return(site.owner, attrs, site.result, site.args.iter().copied().zip(&params));
        if let Some(result) = site.result {
            let is_used = !self.uses.of(result).is_empty();
            self.check_value(site.owner, Slot::Return, result, &self.left_to_check(site, Slot::Return), is_used);
        }
    }

    /// Notes the claim that an exception from this call would break.
    fn seal(&mut self, site: &Site, attrs: &Attrs) {
        if matches!(site.target, Target::Checked(callee) if self.b.has_attr(callee, Attr::NoUnwind)) {
            return;
        }
        let is_invoke = matches!(self.b.body()[site.inst].op, Op::Invoke(_));
        let claim = self.claim_if(attrs.has(Attr::NoUnwind), site.owner, Attr::NoUnwind);
        if let Some(claim) = claim.or_else(|| if is_invoke { None } else { self.own_nounwind() }) {
            self.sealed_calls.push((site.inst, claim));
        }
    }

    /// Fills the runtime's slots. The callee gets them if it finds that it is the `expected` one.
    fn pass_tags(&mut self, site: &Site, expected: Value) {
        let passed = site.fixed.min(SLOTS as usize);
        let mut tags = vec![self.number(LOST); site.args.len().clamp(PASSED_AT_ONCE, SLOTS as usize)];
        for (index, &arg) in site.args.iter().enumerate() {
            if index < passed {
                tags[index] = self.bounded_tag(arg);
            } else if !matches!(site.target, Target::Declared(_)) {
                self.escape(arg);
            }
        }
        let expected = self.identity(expected);
        self.tell(self.rt.pass, &[&[expected], &tags[..PASSED_AT_ONCE]].concat());
        for (index, &tag) in tags.iter().enumerate().skip(PASSED_AT_ONCE) {
            let is_read = self.is_tracked(site.args[index]) || site.target == Target::Unknown;
            if is_read {
                self.tell(self.rt.set_slot, &[self.number(index as u64), tag]);
            }
        }
    }

    /// The tags of the arguments: `from_slots`, if they are to have the bits of the call's own watchers.
    fn argument_tags(&mut self, site: &Site, from_slots: bool) -> Vec<Value> {
        let tag = |(&arg, index): (&Value, u64)| {
            let is_in_slot = from_slots && index < SLOTS.min(site.fixed as u64) && self.is_tracked(arg);
            if is_in_slot { self.call(self.rt.slot, &[self.number(index)]) } else { self.tag(arg).bits }
        };
        site.args.iter().zip(0..).map(tag).collect()
    }
}
