//! Calls to intrinsics.

use super::body::BodyVerifier;
use super::{Checked, Verifier};
use crate::intrinsic::Definition;
use crate::{
    Attr, AttrValue, CallSite, Constant, EntityRef, Func, Inst, Intrinsic, Module, Op, Slot, Symbol, Type, Value,
};

/// A function whose name starts with `llvm.`.
pub(super) struct Declared {
    func: Func,
    kind: Intrinsic,
    /// The name in the table of intrinsics, if the signature fits it. Empty otherwise.
    name: &'static str,
    /// Whether LLVM would refuse a call because of the signature.
    is_mistyped: bool,
    /// The parameters that only take constants.
    immediates: Vec<u32>,
}

impl Declared {
    pub(super) fn of(module: &Module, func: Func) -> Option<Box<Self>> {
        let kind = Some(func).filter(|&func| !module[func].header.removed).and_then(|func| module.intrinsic(func))?;
        let (definition, signature) = (Definition::of(module.name(func)), module.signature_of(func));
        let fitting = definition.filter(|definition| definition.overloads(module, signature).is_some());
        let may_be_old =
            |definition: Definition| definition.is_target_specific() || definition.name.starts_with("dbg.");
        let params = 0..signature.params.len() as u32;
        Some(Box::new(Self {
            func,
            kind,
            name: fitting.map_or("", |definition| definition.name),
            is_mistyped: fitting.is_none() && definition.is_some_and(|definition| !may_be_old(definition)),
            immediates: params.filter(|&at| module.func_attrs(func, Slot::Param(at)).has(Attr::ImmArg)).collect(),
        }))
    }
}

impl Verifier<'_> {
    #[inline]
    pub(super) fn intrinsic(&self, func: Func) -> Option<&Declared> {
        self.intrinsics[func.index()].as_deref()
    }
}

impl BodyVerifier<'_, '_> {
    /// Checks a call that has passed as a call.
    pub(super) fn intrinsic_call(&mut self, inst: Inst, site: &CallSite<'_>, declared: &Declared) -> Checked {
        let (module, body, args) = (self.module, self.body, site.args);
        let full_name = || module.name(declared.func).escape_ascii();
        ensure!(
            site.call.ty == module[declared.func].header.value_type,
            "a call to `@{}` must have the type of its declaration",
            full_name()
        );
        ensure!(!declared.is_mistyped, "the declaration of `@{}` does not fit the intrinsic", full_name());
        for &index in &declared.immediates {
            self.immediate(declared.func, index, args[index as usize])?;
        }
        if matches!(body[inst].op, Op::Invoke(_)) {
            ensure!(declared.name.is_empty() || can_be_invoked(declared.name), "`@{}` cannot be invoked", full_name());
        }
        let (number, result, types) = (|at: usize| module.as_unsigned(args[at]), body[inst].ty, &self.scratch.types);
        let has_one_deopt = || site.bundles(module).any(|(tag, _)| &module[tag] == b"deopt");
        use Intrinsic::*;
        match declared.kind {
            LifetimeStart | LifetimeEnd => {
                let is_slot = args[0].as_inst().is_some_and(|slot| matches!(body[slot].op, Op::Alloca { .. }));
                ensure!(
                    is_slot || matches!(module.as_constant(args[0]), Some(Constant::Poison(_))),
                    "a lifetime marker takes an `alloca` or `poison`"
                );
            }
            Assume => return self.assumptions(site),
            VaStart => ensure!(module.signature_of(self.func).variadic, "`llvm.va_start` needs a variadic function"),
            Bswap => ensure!(self.lane_bits(result).is_multiple_of(16), "`llvm.bswap` needs an even number of bytes"),
            Scmp | Ucmp => {
                ensure!(
                    self.lane_bits(result) >= 2 && module.lanes(result) == module.lanes(types[0]),
                    "a three-way comparison gives two or more bits for each lane"
                );
            }
            Ptrmask => {
                let space = module.address_space(module.scalar_type(result));
                let fits = space.map(|space| module.data_layout.index_bits(space)) == Some(self.lane_bits(types[1]));
                ensure!(
                    fits && module.lanes(result) == module.lanes(types[1]),
                    "`llvm.ptrmask` takes pointers, and masks of their index width"
                );
            }
            IsFpclass => ensure!(number(1) < Some(1 << 10), "`llvm.is.fpclass` tests for an unknown class"),
            Prefetch => ensure!(
                number(1) < Some(2) && number(2) < Some(4) && number(3) < Some(2),
                "an operand of `llvm.prefetch` is out of range"
            ),
            ThreadlocalAddress => {
                ensure!(
                    matches!(args[0], Value::Global(global) if module[global].thread_local.is_some()),
                    "`llvm.threadlocal.address` takes a thread-local global"
                );
            }
            Lround | Llround | Lrint | Llrint => {
                ensure!(
                    module.lanes(result) == module.lanes(types[0]),
                    "`@{}` must keep the number of lanes",
                    full_name()
                );
            }
            MemcpyElementUnorderedAtomic | MemmoveElementUnorderedAtomic | MemsetElementUnorderedAtomic => {
                let size = number(3)
                    .filter(|size| size.is_power_of_two())
                    .ok_or("the size of an atomic element must be a power of two")?;
                for pointer in (0..2).filter(|&at| module.is_ptr(types[at])) {
                    let align = module.attrs(site.call.attrs, Slot::Param(pointer as u32)).int(Attr::Align);
                    ensure!(
                        align.map(u128::from) >= Some(size),
                        "each pointer to atomic elements needs an `align` of their size"
                    );
                }
            }
            ExperimentalGuard => ensure!(has_one_deopt(), "`llvm.experimental.guard` needs a \"deopt\" bundle"),
            ExperimentalDeoptimize => {
                ensure!(has_one_deopt(), "`llvm.experimental.deoptimize` needs a \"deopt\" bundle");
                let returns_it = body.next_inst(inst).is_some_and(|next| {
                    body[next].op == Op::Ret && body.operands(next).iter().all(|&value| value == inst.into())
                });
                ensure!(
                    returns_it && result == module.signature_of(self.func).ret,
                    "the result of `llvm.experimental.deoptimize` must be returned at once"
                );
            }
            ExperimentalGcStatepoint => return self.statepoint(site),
            ExperimentalNoaliasScopeDecl => {
                let list = self.metadata_arg(args[0]).and_then(|list| list.as_node());
                let list = list.filter(|&list| module.metadata.tuple(list).is_some_and(|scopes| scopes.len() == 1));
                return self.verifier.scope_list(list.ok_or("a scope declaration takes a list of one scope")?);
            }
            Localescape => {
                ensure!(self.block == body.entry(), "`llvm.localescape` must be in the entry block");
                ensure!(
                    !std::mem::replace(&mut self.has_localescape, true),
                    "a function can call `llvm.localescape` only once"
                );
            }
            Localrecover => {
                let owner = args[0].as_func().filter(|&owner| module[owner].body.is_some());
                ensure!(owner.is_some(), "`llvm.localrecover` takes a function that the module defines");
            }
            _ => return self.other_intrinsic(inst, site, declared.name),
        }
        Ok(())
    }

    fn immediate(&self, callee: Func, index: u32, arg: Value) -> Checked {
        let module = self.module;
        let is_number =
            matches!(module.as_constant(arg), Some(Constant::Int(..) | Constant::WideInt(..) | Constant::Float(..)));
        ensure!(is_number, "an `immarg` argument must be a plain number");
        if let Some(&AttrValue::Range(start, end)) = module.func_attrs(callee, Slot::Param(index)).value(Attr::Range) {
            self.verifier.constant(start).and(self.verifier.constant(end))?;
            if let [Some(start), Some(end), Some(number)] = [start, end, arg].map(|value| module.as_unsigned(value)) {
                let is_inside =
                    if start <= end { (start..end).contains(&number) } else { !(end..start).contains(&number) };
                ensure!(is_inside, "an `immarg` argument is outside the range of its parameter");
            }
        }
        Ok(())
    }

    /// The width of an integer, or of the lanes of a vector of them; zero for any other type.
    fn lane_bits(&self, ty: Type) -> u32 {
        self.module.int_bits(self.module.scalar_type(ty)).unwrap_or(0)
    }

    fn metadata_arg(&self, arg: Value) -> Option<crate::metadata::MdOperand> {
        if let Value::Metadata(arg) = arg { Some(self.body.metadata.arg(arg)) } else { None }
    }

    fn assumptions(&self, site: &CallSite<'_>) -> Checked {
        let module = self.module;
        for (tag, operands) in site.bundles(module) {
            let is_ptr = |&operand: &Value| module.is_ptr(module.type_of(self.body, operand));
            let is_int = |&operand: &Value| module.int_bits(module.type_of(self.body, operand)).is_some();
            let fits = match (&module[tag], Attr::from_keyword(&module[tag]), operands) {
                (b"ignore", ..) => true,
                (b"separate_storage", _, operands) => operands.len() == 2 && operands.iter().all(is_ptr),
                (_, None, _) => return Err("each bundle of `llvm.assume` must be named after an attribute".into()),
                (_, Some(Attr::Align), [pointer, numbers @ ..]) => {
                    is_ptr(pointer) && (1..=2).contains(&numbers.len()) && numbers.iter().all(is_int)
                }
                (_, Some(Attr::Dereferenceable), [pointer, size]) => is_ptr(pointer) && is_int(size),
                (_, Some(attr), _) if attr.form() == crate::AttrForm::Int => {
                    matches!(operands, &[_, number] if module.as_unsigned(number).is_some())
                }
                (_, Some(attr), _) => operands.len() == usize::from(attr.places().contains(crate::AttrPlaces::PARAM)),
            };
            ensure!(fits, "a \"{}\" assumption cannot have these operands", module[tag].escape_ascii());
        }
        Ok(())
    }

    fn statepoint(&self, site: &CallSite<'_>) -> Checked {
        const FIRST_ARG: usize = 5;
        let module = self.module;
        let target = module.attrs(site.call.attrs, Slot::Param(2)).ty(Attr::ElementType).map(|ty| &module[ty]);
        let Some(crate::TypeKind::Function(target)) = target else {
            return Err("the callee of a statepoint needs a function type as its `elementtype`".into());
        };
        let count = module.as_unsigned(site.args[3]).unwrap_or(0) as usize;
        let fits = site.args.len() == FIRST_ARG + count + 2
            && (count == target.params.len() || target.variadic && count > target.params.len());
        ensure!(
            fits && self.scratch.types[FIRST_ARG..].starts_with(&target.params),
            "the arguments of a statepoint must fit its callee"
        );
        Ok(())
    }

    /// Checks a call to an intrinsic that no analysis tells apart.
    #[inline(never)]
    fn other_intrinsic(&self, inst: Inst, site: &CallSite<'_>, name: &str) -> Checked {
        let (module, args, types, result) = (self.module, site.args, &self.scratch.types, self.body[inst].ty);
        let has_token = || site.bundles(module).any(|(tag, _)| &module[tag] == b"convergencectrl");
        let len = |ty| module.lanes(ty).map_or(0, |(len, _)| u128::from(len));
        let number = |at: usize| module.as_unsigned(args[at]).unwrap_or(u128::MAX);
        let (holds, rule) = match name {
            "gcroot" | "gcread" | "gcwrite" => (module[self.func].gc != Symbol::EMPTY, "needs a function with a `gc`"),
            "experimental.convergence.entry" => {
                let is_placed = self.block == self.body.entry() && module.has_attr(self.func, Attr::Convergent);
                (is_placed && !has_token(), "takes no token, and belongs in the entry block of a `convergent` function")
            }
            "experimental.convergence.anchor" => (!has_token(), "takes no token"),
            "experimental.convergence.loop" => (has_token(), "needs a \"convergencectrl\" bundle"),
            "call.preallocated.arg" => (
                module.attrs(site.call.attrs, Slot::Function).has(Attr::Preallocated),
                "needs `preallocated` on the call",
            ),
            "get.active.lane.mask" => (module.scalar_type(result) == Type::I1, "gives a vector of i1"),
            "experimental.get.vector.length" => (module.as_signed(args[1]) > Some(0), "needs a positive factor"),
            "get.dynamic.area.offset" => {
                let layout = &module.data_layout;
                (
                    module.int_bits(result) == Some(layout.pointer_bits(layout.alloca_address_space())),
                    "gives an integer as wide as a stack pointer",
                )
            }
            "stepvector" => (self.lane_bits(result) >= 8, "gives integers of eight or more bits"),
            "vector.extract" | "vector.insert" => {
                let (part, index) = if name == "vector.extract" { (result, number(1)) } else { (types[1], number(2)) };
                let is_scalable = |ty| module.lanes(ty).is_some_and(|(_, scalable)| scalable);
                let is_inside =
                    is_scalable(part) != is_scalable(types[0]) || index.saturating_add(len(part)) <= len(types[0]);
                let fits =
                    module.scalar_type(part) == module.scalar_type(types[0]) && index % len(part) == 0 && is_inside;
                (fits, "needs a part that fits the vector, at a multiple of its length")
            }
            "vector.splice.left" | "vector.splice.right" => {
                let is_scalable = module.lanes(result).is_some_and(|(_, scalable)| scalable);
                let vscale =
                    module.func_attrs(self.func, Slot::Function).int(Attr::VScaleRange).filter(|_| is_scalable);
                let least_len = len(result) * vscale.map_or(1, |packed| u128::from(packed >> 32));
                (number(2) < least_len + u128::from(name.ends_with("right")), "needs an offset within the vector")
            }
            "vector.reduce.fadd"
            | "vector.reduce.fmul"
            | "vector.reduce.fmax"
            | "vector.reduce.fmin"
            | "vector.reduce.fmaximum"
            | "vector.reduce.fminimum" => (module.is_float_like(result), "takes floats"),
            _ if name.starts_with("vector.reduce.") => (module.is_int_like(result), "takes integers"),
            "vp.trunc" | "vp.zext" | "vp.sext" | "vp.fptrunc" | "vp.fpext" | "vp.fptoui" | "vp.fptosi"
            | "vp.uitofp" | "vp.sitofp" | "vp.ptrtoint" | "vp.inttoptr" => {
                let cast = crate::CastOp::from_keyword(&name.as_bytes()["vp.".len()..]);
                (
                    cast.is_some_and(|cast| module.check_cast(cast, types[0], result).is_ok()),
                    "must convert as its instruction does",
                )
            }
            "fptrunc.round" => (
                self.text_arg(args[1]).is_some_and(|mode| is_rounding_mode(mode) && mode != b"round.dynamic"),
                "needs a fixed rounding mode",
            ),
            _ if name.starts_with("experimental.constrained.") => {
                let mut texts = args
                    .iter()
                    .rev()
                    .take_while(|arg| matches!(arg, Value::Metadata(_)))
                    .map(|&arg| self.text_arg(arg));
                let traps =
                    matches!(texts.next(), Some(Some(b"fpexcept.ignore" | b"fpexcept.maytrap" | b"fpexcept.strict")));
                let is_mode = |text: &[u8]| {
                    if name.contains("fcmp") {
                        crate::FloatPredicate::from_keyword(text).is_some()
                    } else {
                        is_rounding_mode(text)
                    }
                };
                (
                    traps && texts.all(|text| text.is_some_and(is_mode)),
                    "needs a known rounding mode or predicate, and exception behaviour",
                )
            }
            _ if name.starts_with("dbg.") => {
                (!self.verifier.has_debug_records, "cannot be called in a module that has debug records")
            }
            _ => return Ok(()),
        };
        ensure!(holds, "`llvm.{name}` {rule}");
        Ok(())
    }

    fn text_arg(&self, arg: Value) -> Option<&[u8]> {
        Some(&self.module[self.metadata_arg(arg)?.as_string()?])
    }
}

fn is_rounding_mode(text: &[u8]) -> bool {
    matches!(
        text.strip_prefix(b"round."),
        Some(b"dynamic" | b"tonearest" | b"tonearestaway" | b"downward" | b"upward" | b"towardzero")
    )
}

fn can_be_invoked(name: &str) -> bool {
    matches!(name, "donothing" | "coro.resume" | "coro.destroy" | "experimental.gc.statepoint")
        || ["seh.", "coro.await.suspend.", "experimental.patchpoint"].iter().any(|family| name.starts_with(family))
}
