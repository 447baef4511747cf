//! Calls to inline assembly.

use super::Checked;
use super::body::BodyVerifier;
use crate::{Attr, CallSite, InlineAsm, Inst, Op, Slot, Type, TypeKind};

impl BodyVerifier<'_, '_> {
    /// Checks that the constraints describe the arguments, results and labels of the call.
    #[inline(never)]
    pub(super) fn inline_asm(&self, inst: Inst, site: &CallSite<'_>, asm: &InlineAsm) -> Checked {
        let (module, body) = (self.module, self.body);
        self.verifier.symbol(asm.text)?;
        let text = self.verifier.symbol(asm.constraints)?;
        let signature = module.signature(site.call.ty);
        ensure!(!signature.variadic, "inline assembly cannot be variadic");
        let (mut results, mut args, mut labels) = (0, 0, 0);
        for constraint in text.split(|&byte| byte == b',').filter(|_| !text.is_empty()) {
            let is_indirect = match constraint {
                [] | [b'=' | b'~' | b'!' | b'*'] => return Err("a constraint of inline assembly is empty".into()),
                [b'=', b'*', ..] | [b'*', ..] => true,
                [b'=' | b'!' | b'~', ..] => {
                    results += usize::from(constraint[0] == b'=');
                    labels += usize::from(constraint[0] == b'!');
                    continue;
                }
                _ => false,
            };
            let has_type = module.attrs(site.call.attrs, Slot::Param(args)).has(Attr::ElementType);
            ensure!(
                has_type == is_indirect,
                "an argument of inline assembly has `elementtype` exactly if its constraint is indirect"
            );
            args += 1;
        }
        ensure!(args as usize == site.args.len(), "inline assembly needs one argument for each input constraint");
        let returned = match &module[signature.ret] {
            TypeKind::Struct(_) | TypeKind::Named(_) => {
                module.struct_body(signature.ret).map(|body| body.fields.len()).filter(|&len| len > 1)
            }
            _ => Some(usize::from(signature.ret != Type::VOID)),
        };
        // LLVM lets a call ignore its only output.
        let fits = returned == Some(results) || (returned, results) == (Some(0), 1);
        ensure!(fits, "inline assembly needs one result for each output constraint");
        let is_callbr = matches!(body[inst].op, Op::CallBr(_));
        let targets =
            if is_callbr { body.operands(inst).len() - site.args.len() - site.bundle_operands.len() - 2 } else { 0 };
        ensure!(labels == targets, "inline assembly needs one indirect target for each label constraint");
        ensure!(!is_callbr || !asm.unwind, "a `callbr` cannot unwind");
        Ok(())
    }
}
