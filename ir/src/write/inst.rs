//! The spelling of instructions.

use super::printer::Printer;
use crate::{
    Align, AttrSet, Bundles, CallConv, EntityRef, Flags, Indices, Inst, Op, Ordering, Symbol, Tail, Type, TypeKind,
    Value,
};

/// Starts the next line of an instruction that has several.
const CONTINUATION: &str = "\n          ";

/// The modifiers in the order that they are written. A word for several comes before its members.
const FLAG_WORDS: &[(Flags, &str)] = &[
    (Flags::INBOUNDS.union(Flags::NUSW), " inbounds"),
    (Flags::INBOUNDS, " inbounds"),
    (Flags::NUSW, " nusw"),
    (Flags::NUW, " nuw"),
    (Flags::NSW, " nsw"),
    (Flags::EXACT, " exact"),
    (Flags::DISJOINT, " disjoint"),
    (Flags::NNEG, " nneg"),
    (Flags::SAMESIGN, " samesign"),
    (Flags::WEAK, " weak"),
    (Flags::VOLATILE, " volatile"),
    (Flags::FAST, " fast"),
    (Flags::REASSOC, " reassoc"),
    (Flags::NNAN, " nnan"),
    (Flags::NINF, " ninf"),
    (Flags::NSZ, " nsz"),
    (Flags::ARCP, " arcp"),
    (Flags::CONTRACT, " contract"),
    (Flags::AFN, " afn"),
    (Flags::INALLOCA, " inalloca"),
    (Flags::SWIFTERROR, " swifterror"),
];

impl Printer<'_> {
    /// Each modifier after a space.
    #[inline]
    pub(super) fn flags(&mut self, mut flags: Flags) {
        for &(mask, word) in FLAG_WORDS {
            if flags.is_empty() {
                break;
            }
            if flags.contains(mask) {
                flags.remove(mask);
                self.str(word);
            }
        }
    }

    /// An instruction with its result and attachments, and with no indent or line end.
    pub(super) fn inst(&mut self, inst: Inst) {
        let body = self.body();
        let data = &body[inst];
        if data.ty != Type::VOID {
            self.value(inst.into());
            self.str(" = ");
        }
        if let Op::Call(call) = &data.op
            && let Some(tail) = call.tail
        {
            self.out.word(tail.keyword());
        }
        self.str(data.op.keyword());
        if let Op::Load(access) | Op::Store(access) = &data.op
            && access.ordering.is_some()
        {
            self.str(" atomic");
        }
        self.flags(data.flags);
        self.operands(inst, data.op, data.ty, body.operands(inst));
        if let Some(location) = body.metadata.location(inst) {
            self.str(", !dbg ");
            self.node_ref(location);
        }
        for (kind, md) in body.metadata.other_attachments(inst) {
            self.str(", ");
            self.attachment(kind, md);
        }
    }

    /// All that follows the keyword and the modifiers.
    fn operands(&mut self, inst: Inst, op: Op, ty: Type, operands: &[Value]) {
        match (op, operands) {
            (Op::Call(_) | Op::Invoke(_) | Op::CallBr(_), _) => self.call(inst),
            (Op::Load(access), _) => {
                self.type_then(ty, operands);
                self.atomic(access.scope, access.ordering);
                self.align(access.align);
            }
            (Op::Store(access), _) => {
                self.plain(operands);
                self.atomic(access.scope, access.ordering);
                self.align(access.align);
            }
            (Op::CmpXchg(access, failure), _) => {
                self.plain(operands);
                self.atomic(access.scope, access.ordering);
                self.keyword(failure.keyword());
                self.align(access.align);
            }
            (Op::AtomicRmw(access, operation), _) => {
                self.keyword(operation.keyword());
                self.plain(operands);
                self.atomic(access.scope, access.ordering);
                self.align(access.align);
            }
            (Op::Fence { ordering, scope }, _) => self.atomic(scope, Some(ordering)),
            (Op::Gep(source), _) => self.type_then(source, operands),
            (Op::Alloca { ty: element, align }, &[count]) => {
                let is_single = self.type_of(count) == Type::I32 && self.module.as_unsigned(count) == Some(1);
                self.type_then(element, if is_single { &[] } else { operands });
                self.align(align);
                if let Some(space @ 1..) = self.module.address_space(ty) {
                    self.number_within(", addrspace(", space, ")");
                }
            }
            (Op::Binary(_), &[left, right]) => self.pair(left, right),
            (Op::ICmp(predicate), &[left, right]) => {
                self.keyword(predicate.keyword());
                self.pair(left, right);
            }
            (Op::FCmp(predicate), &[left, right]) => {
                self.keyword(predicate.keyword());
                self.pair(left, right);
            }
            (Op::Cast(_), _) => {
                self.plain(operands);
                self.str(" to ");
                self.ty(ty);
            }
            (Op::VaArg, _) => {
                self.plain(operands);
                self.str(", ");
                self.ty(ty);
            }
            (Op::Phi, _) => {
                self.type_then(ty, &[]);
                for (at, incoming) in operands.chunks(2).enumerate() {
                    self.str(if at == 0 { " [ " } else { ", [ " });
                    self.list(incoming, |printer, &value| printer.value(value));
                    self.str(" ]");
                }
            }
            (Op::ExtractValue(path) | Op::InsertValue(path), _) => self.member(operands, path),
            (Op::Ret, []) => self.str(" void"),
            (Op::Switch, &[value, default, ref cases @ ..]) => {
                self.plain(&[value, default]);
                self.str(" [");
                for case in cases.chunks(2) {
                    self.str("\n   ");
                    self.plain(case);
                }
                self.str("\n  ]");
            }
            (Op::IndirectBr, &[address, ref targets @ ..]) => {
                self.plain(&[address]);
                self.str(",");
                self.bracketed(targets);
            }
            (Op::LandingPad { cleanup }, clauses) => self.landing_pad(ty, cleanup, clauses),
            (Op::CatchPad | Op::CleanupPad, &[parent, ref args @ ..]) => {
                self.str(" within ");
                self.value(parent);
                self.bracketed(args);
            }
            (Op::CatchSwitch { unwinds_to_caller }, &[parent, ref targets @ ..]) => {
                let (handlers, unwind) = targets.split_at(targets.len().saturating_sub((!unwinds_to_caller).into()));
                self.str(" within ");
                self.value(parent);
                self.bracketed(handlers);
                self.unwind(unwind);
            }
            (Op::CleanupRet, &[pad, ref unwind @ ..]) => {
                self.str(" from ");
                self.value(pad);
                self.unwind(unwind);
            }
            (Op::CatchRet, &[pad, target]) => {
                self.str(" from ");
                self.value(pad);
                self.str(" to ");
                self.typed(target);
            }
            _ => self.plain(operands),
        }
    }

    fn keyword(&mut self, word: &str) {
        self.str(" ");
        self.str(word);
    }

    /// Typed operands after a space.
    #[inline]
    fn plain(&mut self, operands: &[Value]) {
        if !operands.is_empty() {
            self.str(" ");
            self.typed_list(operands);
        }
    }

    /// A type, and then typed operands.
    #[inline]
    fn type_then(&mut self, ty: Type, operands: &[Value]) {
        self.str(" ");
        self.ty(ty);
        for &operand in operands {
            self.str(", ");
            self.typed(operand);
        }
    }

    /// Two operands that share a type.
    fn pair(&mut self, left: Value, right: Value) {
        self.str(" ");
        self.typed(left);
        self.str(", ");
        self.value(right);
    }

    fn bracketed(&mut self, operands: &[Value]) {
        self.str(" [");
        self.typed_list(operands);
        self.str("]");
    }

    fn member(&mut self, operands: &[Value], path: Indices) {
        self.plain(operands);
        self.module[path].iter().for_each(|&index| self.number_within(", ", index, ""));
    }

    /// Where an exception goes: to the one label in `target`, or if there is none to the caller.
    fn unwind(&mut self, target: &[Value]) {
        self.str(if target.is_empty() { " unwind to caller" } else { " unwind" });
        self.plain(target);
    }

    #[inline]
    fn atomic(&mut self, scope: Symbol, ordering: Option<Ordering>) {
        let Some(ordering) = ordering else { return };
        if scope != Symbol::EMPTY {
            self.str(" syncscope(");
            self.quoted(scope);
            self.str(")");
        }
        self.keyword(ordering.keyword());
    }

    #[inline]
    pub(super) fn align(&mut self, align: Align) {
        self.number_within(", align ", align.bytes(), "");
    }

    fn landing_pad(&mut self, ty: Type, cleanup: bool, clauses: &[Value]) {
        self.type_then(ty, &[]);
        if cleanup {
            self.str(CONTINUATION);
            self.str("cleanup");
        }
        for &clause in clauses {
            let is_filter = matches!(self.module[self.type_of(clause)], TypeKind::Array { .. });
            self.str(CONTINUATION);
            self.str(if is_filter { "filter " } else { "catch " });
            self.typed(clause);
        }
    }

    /// The convention after a space, unless it is the default.
    #[inline]
    pub(super) fn call_conv(&mut self, conv: CallConv) {
        if conv != CallConv::C {
            match conv.keyword() {
                Some(word) => self.keyword(word),
                None => self.number_within(" cc", conv.0, ""),
            }
        }
    }

    fn call(&mut self, inst: Inst) {
        let (module, body) = (self.module, self.body());
        let site = body.call_site(module, inst).expect("a call has a callee");
        let (attrs, signature) = (&module[site.call.attrs], module.signature(site.call.ty));
        self.call_conv(site.call.conv);
        self.attr_set(attrs.ret);
        let space = |printer: &mut Self| printer.program_space(printer.type_of(site.callee));
        match site.callee.as_func() {
            Some(func) => self.cached(|caches| &mut caches.callee_spaces, func.index(), space),
            None => space(self),
        }
        self.type_then(if signature.variadic { site.call.ty } else { signature.ret }, &[]);
        self.str(" ");
        self.value(site.callee);
        self.str("(");
        self.list(site.args.iter().enumerate(), |printer, (at, &arg)| match attrs.params.get(at) {
            None | Some(&AttrSet::EMPTY) => printer.typed(arg),
            Some(&set) => {
                printer.ty(printer.type_of(arg));
                printer.attr_set(set);
                printer.str(" ");
                printer.value(arg);
            }
        });
        self.close_params(site.args.len(), self.variadic && site.call.tail == Some(Tail::Must));
        self.function_attrs(site.call.attrs, attrs.function);
        if site.call.bundles != Bundles::NONE {
            self.str(" [ ");
            self.list(site.bundles(module), |printer, (tag, operands)| {
                printer.quoted(tag);
                printer.str("(");
                printer.typed_list(operands);
                printer.str(")");
            });
            self.str(" ]");
        }
        if let [normal, ref others @ ..] = body.operands(inst)[site.args.len() + site.bundle_operands.len() + 1..] {
            self.str(CONTINUATION);
            self.str("to ");
            self.typed(normal);
            if let Op::Invoke(_) = body[inst].op { self.unwind(others) } else { self.bracketed(others) }
        }
    }
}
