//! `call`, `invoke` and `callbr`.

use super::Checked;
use super::body::BodyVerifier;
use super::functions::is_entry_point;
use super::types::Traits;
use crate::{
    Attr, AttrSet, Bundles, Call, CallSite, CastOp, Constant, Flags, Global, Inst, Op, Signature, Slot, Tail, Type,
    TypeKind, Value,
};

/// The attributes that decide how an argument is passed.
const ABI_ATTRS: [Attr; 10] = [
    Attr::SRet,
    Attr::ByVal,
    Attr::InAlloca,
    Attr::InReg,
    Attr::AlignStack,
    Attr::SwiftSelf,
    Attr::SwiftAsync,
    Attr::SwiftError,
    Attr::Preallocated,
    Attr::ByRef,
];

/// Bundles that a call has at most once.
const UNIQUE_BUNDLES: [&str; 10] = [
    "deopt",
    "gc-transition",
    "gc-live",
    "funclet",
    "cfguardtarget",
    "ptrauth",
    "kcfi",
    "preallocated",
    "clang.arc.attachedcall",
    "convergencectrl",
];

impl<'m> BodyVerifier<'_, 'm> {
    /// The type of a constant operand of a call, which may be an intrinsic or inline assembly where it is called.
    #[inline]
    pub(super) fn call_operand(&self, inst: Inst, index: usize, operand: Value) -> Checked<Type> {
        let (verifier, operands) = (self.verifier, self.body.operands(inst));
        let is_callee = || operands[index + 1..].iter().all(|later| later.as_block().is_some());
        match operand {
            Value::Global(global @ Global::Func(_)) if is_callee() => verifier.global(global),
            _ => verifier.constant(operand).or_else(|fault| match operand {
                Value::Const(id)
                    if id.index() < verifier.constants.len()
                        && matches!(self.module[id], Constant::Asm(_))
                        && is_callee() =>
                {
                    Ok(Type::PTR)
                }
                Value::Global(global @ Global::Func(_)) if self.names_attached_call(inst) => verifier.global(global),
                _ => Err(fault),
            }),
        }
    }

    /// Whether a call has the one bundle that takes an intrinsic.
    fn names_attached_call(&self, inst: Inst) -> bool {
        let is_attached =
            |bundle: &crate::Bundle| self.verifier.symbol(bundle.tag).is_ok_and(|tag| tag == b"clang.arc.attachedcall");
        let call = self.body[inst].op.call().filter(|call| call.bundles.index() < self.module.pool.bundles.len());
        call.is_some_and(|call| self.module[call.bundles].iter().any(is_attached))
    }

    /// The signature of a call, if it and the attributes are well formed.
    #[inline]
    pub(super) fn call_type(&self, call: &Call) -> Checked<&'m Signature> {
        self.verifier.ty(call.ty)?;
        let TypeKind::Function(signature) = &self.module[call.ty] else {
            return Err("a call must have a function type".into());
        };
        self.verifier.attr_list(call.attrs, call.ty)?;
        Ok(signature)
    }

    pub(super) fn call(&mut self, inst: Inst, call: &Call) -> Checked {
        let (verifier, module, body) = (self.verifier, self.module, self.body);
        let signature = self.call_type(call)?;
        ensure!(body[inst].ty == signature.ret, "a call must have the result type of its signature");
        let site = self.call_site(inst, call)?;
        let types = &self.scratch.types[..];
        ensure!(module.is_ptr(types[site.args.len() + site.bundle_operands.len()]), "a callee must be a pointer");
        let (fixed, given) = (signature.params.len(), site.args.len());
        ensure!(
            given == fixed || given > fixed && signature.variadic,
            "a call has {given} arguments, but its type has {fixed} parameters"
        );
        ensure!(types[..fixed] == *signature.params, "an argument does not have the type of its parameter");
        ensure!(!is_entry_point(call.conv), "a kernel or shader cannot be called");
        ensure!(
            !signature.variadic || module[call.attrs].params.len() <= given,
            "there are attributes beyond the last argument"
        );
        if given > fixed {
            self.variadic_args(&site, signature)?;
        }
        if verifier.rare_lists[call.attrs.index()] {
            self.rare_attrs(&site)?;
        }
        if call.bundles != Bundles::NONE {
            self.bundles(&site)?;
        }
        match body[inst].op {
            Op::Call(_) if call.tail == Some(Tail::Must) => self.must_tail(inst, &site)?,
            Op::Call(_) => {}
            _ if call.tail.is_some() => return Err("only a `call` can be a tail call".into()),
            Op::Invoke(_) => {
                let pad = body.operands(inst).last().and_then(|unwind| self.leading_op(unwind.as_block()?));
                ensure!(pad.is_some_and(Op::is_eh_pad), "an `invoke` must unwind to a block that starts with a pad");
            }
            _ => {}
        }
        if let Some(declared) = site.callee.as_func().and_then(|callee| verifier.intrinsic(callee)) {
            return self.intrinsic_call(inst, &site, declared);
        }
        ensure!(
            !verifier.ty(call.ty)?.contains(Traits::OVERALIGNED),
            "an argument or result needs too large an alignment"
        );
        ensure!(
            !signature.params.iter().any(|&ty| ty == Type::METADATA || ty == Type::TOKEN),
            "only an intrinsic can take a token or metadata"
        );
        if let Some(Constant::Asm(asm)) = module.as_constant(site.callee) {
            self.inline_asm(inst, &site, asm)?;
        } else {
            ensure!(!matches!(body[inst].op, Op::CallBr(_)), "a `callbr` takes inline assembly or an intrinsic");
        }
        let is_special = || matches!(module[signature.ret], TypeKind::Token | TypeKind::X86Amx);
        ensure!(site.callee.as_func().is_some() || !is_special(), "an indirect call cannot return a token or x86_amx");
        Ok(())
    }

    /// The parts of a call whose labels have passed, if it has enough operands.
    #[inline]
    fn call_site(&self, inst: Inst, call: &Call) -> Checked<CallSite<'m>> {
        let (module, operands) = (self.module, self.body.operands(inst));
        let labels = match self.body[inst].op {
            Op::Call(_) => 0,
            _ => operands.iter().rev().take_while(|operand| operand.as_block().is_some()).count(),
        };
        let mut needed = 1 + labels;
        if call.bundles != Bundles::NONE {
            ensure!(call.bundles.index() < module.pool.bundles.len(), "a list of bundles belongs to another module");
            needed += module[call.bundles].iter().map(|bundle| bundle.len as usize).sum::<usize>();
        }
        ensure!(operands.len() >= needed, "a call lacks its callee or the operands of a bundle");
        Ok(self.body.call_site(module, inst).expect("a call with a callee is a call site"))
    }

    fn variadic_args(&self, site: &CallSite<'_>, signature: &Signature) -> Checked {
        let (verifier, module) = (self.verifier, self.module);
        let sets = module[site.call.attrs].params.iter().enumerate().skip(signature.params.len());
        for (index, &set) in sets.filter(|&(_, &set)| set != AttrSet::EMPTY) {
            let (attrs, ty) = (&module[set], self.scratch.types[index]);
            verifier.param_attrs(set, ty)?;
            let wraps_a_call = || {
                site.callee.as_func().and_then(|callee| module.intrinsic(callee))
                    == Some(crate::Intrinsic::ExperimentalGcStatepoint)
            };
            ensure!(!attrs.has(Attr::SRet) || wraps_a_call(), "a variadic argument cannot be `sret`");
            ensure!(
                !attrs.has(Attr::InAlloca) || index + 1 == site.args.len(),
                "`inalloca` must be on the last argument"
            );
            ensure!(
                !attrs.has(Attr::Returned) || verifier.can_return(ty, signature.ret),
                "a `returned` argument must have the type of the result"
            );
        }
        Ok(())
    }

    /// Checks the attributes that say something about the callee or about an argument's origin.
    #[inline(never)]
    fn rare_attrs(&self, site: &CallSite<'_>) -> Checked {
        let (module, body, callee) = (self.module, self.body, site.callee.as_func());
        let callee_has = |slot, attr| callee.is_some_and(|callee| module.func_attrs(callee, slot).has(attr));
        let own = module.attrs(site.call.attrs, Slot::Function);
        ensure!(
            !own.has(Attr::Speculatable) || callee_has(Slot::Function, Attr::Speculatable),
            "a call can be `speculatable` only if its callee is"
        );
        let takes_preallocated = callee.is_some_and(|callee| module.name(callee) == b"llvm.call.preallocated.arg");
        ensure!(
            !own.has(Attr::Preallocated) || takes_preallocated,
            "only a call to `llvm.call.preallocated.arg` can be `preallocated`"
        );
        let is_builtin = callee.is_some_and(|callee| module.intrinsic(callee).is_some())
            || matches!(module.as_constant(site.callee), Some(Constant::Asm(_)));
        let is_slot = |arg: Value, flag| match arg.as_inst().map(|inst| &body[inst]) {
            Some(inst) if matches!(inst.op, Op::Alloca { .. }) => Some(inst.flags.contains(flag)),
            _ => None,
        };
        for (slot, &arg) in (0..).map(Slot::Param).zip(site.args) {
            let attrs = module.attrs(site.call.attrs, slot);
            ensure!(
                !attrs.has(Attr::ImmArg) || callee_has(slot, Attr::ImmArg),
                "an argument can be `immarg` only if its parameter is"
            );
            ensure!(
                !attrs.has(Attr::ElementType) || is_builtin,
                "`elementtype` is only for intrinsics and inline assembly"
            );
            ensure!(
                !attrs.has(Attr::InAlloca) || is_slot(arg, Flags::INALLOCA) != Some(false),
                "an `inalloca` argument needs an `inalloca` slot"
            );
            if attrs.has(Attr::SwiftError) {
                let is_parameter = matches!(arg, Value::Arg(index) if module.func_attrs(self.func, Slot::Param(index)).has(Attr::SwiftError));
                ensure!(
                    is_slot(arg, Flags::SWIFTERROR).unwrap_or(is_parameter),
                    "a `swifterror` argument must be a `swifterror` slot or parameter"
                );
            }
            if attrs.has(Attr::Preallocated) {
                let has_bundle = site
                    .bundles(module)
                    .any(|(tag, _)| self.verifier.symbol(tag).is_ok_and(|tag| tag == b"preallocated"));
                ensure!(
                    has_bundle != (site.call.tail == Some(Tail::Must)),
                    "a `preallocated` argument needs either its bundle or `musttail`"
                );
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn bundles(&self, site: &CallSite<'_>) -> Checked {
        let (module, body) = (self.module, self.body);
        let mut seen = [false; UNIQUE_BUNDLES.len()];
        let mut types = &self.scratch.types[site.args.len()..];
        for (tag, operands) in site.bundles(module) {
            let own_types = types.split_off(..operands.len()).expect("each operand has a type");
            let tag = self.verifier.symbol(tag)?;
            let Some(index) = UNIQUE_BUNDLES.iter().position(|unique| unique.as_bytes() == tag) else { continue };
            let tag = UNIQUE_BUNDLES[index];
            ensure!(!std::mem::replace(&mut seen[index], true), "a call can have only one \"{tag}\" bundle");
            let is_number = |operand| module.as_unsigned(operand).is_some();
            let made_by = |operand: Value, prefix: &[u8]| {
                let callee = operand.as_inst().and_then(|inst| body.operands(inst).last()?.as_func());
                callee.is_some_and(|callee| {
                    self.verifier.global(callee.into()).is_ok() && module.name(callee).starts_with(prefix)
                })
            };
            let fits = match (tag, operands, own_types) {
                ("deopt" | "gc-transition" | "gc-live", ..) | ("cfguardtarget", [_], _) => true,
                ("funclet", &[Value::Inst(pad)], _) => matches!(body[pad].op, Op::CatchPad | Op::CleanupPad),
                ("kcfi", &[id], [Type::I32]) => is_number(id),
                ("ptrauth", &[key, _], [Type::I32, Type::I64]) => {
                    ensure!(site.callee.as_func().is_none(), "a direct call cannot have a \"ptrauth\" bundle");
                    is_number(key)
                }
                ("preallocated", &[setup], _) => made_by(setup, b"llvm.call.preallocated.setup"),
                ("convergencectrl", &[token], _) => made_by(token, b"llvm.experimental.convergence."),
                ("clang.arc.attachedcall", &[function], _) => function.as_func().is_some(),
                _ => false,
            };
            ensure!(fits, "a \"{tag}\" bundle cannot have these operands");
        }
        Ok(())
    }

    #[inline(never)]
    fn must_tail(&self, inst: Inst, site: &CallSite<'_>) -> Checked {
        let (module, body, call) = (self.module, self.body, site.call);
        let (caller, own, other) = (&module[self.func], module.signature_of(self.func), module.signature(call.ty));
        ensure!(
            !matches!(module.as_constant(site.callee), Some(Constant::Asm(_))),
            "inline assembly cannot be `musttail`"
        );
        ensure!(caller.conv == call.conv, "a `musttail` call must have the convention of its caller");
        ensure!(
            (own.ret, own.variadic) == (other.ret, other.variadic),
            "a `musttail` call must have the type of its caller"
        );
        let (mut result, mut next) = (Value::Inst(inst), body.next_inst(inst));
        if let Some(cast) =
            next.filter(|&next| body[next].op == Op::Cast(CastOp::BitCast) && body.operands(next) == [result])
        {
            (result, next) = (cast.into(), body.next_inst(cast));
        }
        let ret = next.filter(|&next| body[next].op == Op::Ret).ok_or("a `ret` must follow a `musttail` call")?;
        let is_result = |&value: &Value| {
            value == result
                || self.verifier.constant(value).is_ok()
                    && matches!(module.as_constant(value), Some(Constant::Undef(_) | Constant::Poison(_)))
        };
        ensure!(body.operands(ret).iter().all(is_result), "the result of a `musttail` call must be returned");
        if let Some(name @ ("tailcc" | "swifttailcc")) = call.conv.keyword() {
            ensure!(!own.variadic, "a variadic `{name}` call cannot be `musttail`");
            for &set in module[caller.attrs].params.iter().chain(&module[call.attrs].params) {
                for attr in [Attr::InAlloca, Attr::InReg, Attr::SwiftError, Attr::Preallocated, Attr::ByRef] {
                    ensure!(!module[set].has(attr), "`{attr}` rules out a `musttail` call in `{name}`");
                }
            }
            return Ok(());
        }
        let is_intrinsic = site.callee.as_func().is_some_and(|callee| module.intrinsic(callee).is_some());
        ensure!(is_intrinsic || own.params == other.params, "a `musttail` call must have the type of its caller");
        for slot in (0..own.params.len() as u32).map(Slot::Param) {
            let (own, other) = (module.attrs(caller.attrs, slot), module.attrs(call.attrs, slot));
            let align = (own.has(Attr::ByVal) || own.has(Attr::ByRef)).then_some(Attr::Align);
            for attr in ABI_ATTRS.into_iter().chain(align) {
                let agrees = (own.has(attr), own.value(attr)) == (other.has(attr), other.value(attr));
                ensure!(agrees, "a `musttail` call and its caller must agree on `{attr}`");
            }
        }
        Ok(())
    }
}
