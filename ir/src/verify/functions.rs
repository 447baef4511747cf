//! The header of a function.

use super::body::{BodyVerifier, Scratch};
use super::{At, Checked, Verifier, VerifyError};
use crate::{Attr, CallConv, Func, Linkage, Place, Slot, Type, TypeKind, UnnamedAddr};

/// Whether only the hardware or a driver starts a function of this convention.
pub(super) fn is_entry_point(conv: CallConv) -> bool {
    // spir_kernel; the amdgpu shaders and amdgpu_kernel; the amdgpu chains
    matches!(conv.0, 76 | 87..=91 | 93 | 95 | 96 | 104 | 105)
}

impl Verifier<'_> {
    pub(super) fn function(&self, func: Func, scratch: &mut Scratch) -> Result<(), VerifyError> {
        let function = &self.module[func];
        if function.header.removed && function.body.is_none() {
            return Ok(());
        }
        self.function_header(func).at(Place::Global(func.into()))?;
        function.body.as_ref().map_or(Ok(()), |body| BodyVerifier::run(self, func, body, scratch))
    }

    fn function_header(&self, func: Func) -> Checked {
        let (module, function) = (self.module, &self.module[func]);
        ensure!(!function.header.removed, "a removed function cannot have a body");
        self.header(func.into())?;
        ensure!(function.header.linkage != Linkage::Common, "a function cannot be `common`");
        self.symbol(function.gc)?;
        for data in [function.prefix, function.prologue, function.personality].into_iter().flatten() {
            self.constant(data)?;
        }
        let (signature, is_intrinsic) = (module.signature_of(func), self.intrinsic(func).is_some());
        ensure!(!signature.params.contains(&Type::LABEL), "a function cannot take a label");
        if !is_intrinsic {
            let is_special = |ty: &Type| matches!(module[*ty], TypeKind::Token | TypeKind::Metadata | TypeKind::X86Amx);
            ensure!(
                !signature.params.iter().any(is_special),
                "only an intrinsic can take a token, metadata or x86_amx"
            );
            ensure!(!is_special(&signature.ret), "only an intrinsic can return a token or x86_amx");
        }
        self.declared_attrs(func, is_intrinsic)?;
        self.convention(func)?;
        match &function.body {
            Some(body) => {
                ensure!(!is_intrinsic, "an intrinsic cannot be defined");
                ensure!(
                    body.arg_types() == &signature.params[..],
                    "the arguments of a body must be its function's parameters"
                );
                ensure!(body.blocks().next().is_some(), "a body needs a block");
            }
            None => ensure!(function.personality.is_none(), "a declaration cannot have a personality"),
        }
        Ok(())
    }

    fn declared_attrs(&self, func: Func, is_intrinsic: bool) -> Checked {
        let (module, function) = (self.module, &self.module[func]);
        let (list, signature) = (&module[function.attrs], module.signature_of(func));
        ensure!(list.params.len() <= signature.params.len(), "there are attributes beyond the last parameter");
        self.attr_list(function.attrs, function.header.value_type)?;
        let attrs = &module[list.function];
        ensure!(!attrs.has(Attr::Builtin), "`builtin` can only stand on a call");
        let is_unnamed = function.header.unnamed_addr == Some(UnnamedAddr::Global);
        ensure!(!attrs.has(Attr::JumpTable) || is_unnamed, "`jumptable` needs `unnamed_addr`");
        for attrs in list.params.iter().map(|&set| &module[set]) {
            ensure!(!attrs.has(Attr::ImmArg) || is_intrinsic, "`immarg` can only stand on an intrinsic");
            ensure!(!attrs.has(Attr::ElementType), "`elementtype` can only stand on a call");
            ensure!(!attrs.has(Attr::SRet) || signature.ret == Type::VOID, "a function with `sret` must return void");
        }
        Ok(())
    }

    fn convention(&self, func: Func) -> Checked {
        if self.module[func].conv == CallConv::C {
            return Ok(());
        }
        let (module, conv, signature) = (self.module, self.module[func].conv, self.module.signature_of(func));
        let name = conv.keyword().unwrap_or_default();
        let is_kernel =
            matches!(name, "amdgpu_kernel" | "spir_kernel" | "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve");
        let is_shader =
            is_kernel || matches!(name, "amdgpu_vs" | "amdgpu_hs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_cs");
        let is_fixed =
            is_shader || matches!(name, "fastcc" | "coldcc" | "intel_ocl_bicc" | "ptx_kernel" | "ptx_device");
        ensure!(!is_kernel || signature.ret == Type::VOID, "a `{name}` function must return void");
        ensure!(!is_fixed || !signature.variadic, "a `{name}` function cannot be variadic");
        for (index, &ty) in (0..).zip(&signature.params).filter(|_| is_shader || name == "x86_intrcc") {
            let attrs = module.func_attrs(func, Slot::Param(index));
            if !is_shader {
                ensure!(
                    index > 0 || attrs.has(Attr::ByVal),
                    "the first parameter of an `{name}` function must be `byval`"
                );
                continue;
            }
            ensure!(!attrs.has(Attr::SRet), "a `{name}` function cannot have an `sret` parameter");
            let on_stack = module.address_space(ty) == Some(module.data_layout.alloca_address_space());
            let is_copy = [Attr::ByVal, Attr::Preallocated, Attr::InAlloca].iter().any(|&attr| attrs.has(attr));
            let uses_stack = is_copy || attrs.has(Attr::ByRef) && on_stack;
            ensure!(name == "spir_kernel" || !uses_stack, "a `{name}` function cannot take a parameter on the stack");
        }
        Ok(())
    }
}
