//! The spelling of a module's header and of its globals.

use super::numbering::is_unnamed_struct;
use super::printer::Printer;
use crate::{
    Alias, Body, CastOp, Constant, Func, Global, Header, Linkage, Op, SanitizerFlags, Slot, Symbol, ThreadLocal, Type,
    Value, Var, Visibility,
};

const SANITIZER_WORDS: [(SanitizerFlags, &str); 4] = [
    (SanitizerFlags::NO_SANITIZE_ADDRESS, ", no_sanitize_address"),
    (SanitizerFlags::NO_SANITIZE_HWADDRESS, ", no_sanitize_hwaddress"),
    (SanitizerFlags::SANITIZE_MEMTAG, ", sanitize_memtag"),
    (SanitizerFlags::SANITIZE_ADDRESS_DYNINIT, ", sanitize_address_dyninit"),
];

impl<'a> Printer<'a> {
    /// All that stands before the first global.
    pub(super) fn preamble(&mut self) {
        let module = self.module;
        if let Some(name) = module.source_filename {
            self.string_line("source_filename = ", &module[name]);
        }
        for (start, text) in [("target datalayout = ", module.data_layout.text()), ("target triple = ", &module.triple)]
        {
            if !text.is_empty() {
                self.string_line(start, text.as_bytes());
            }
        }
        self.paragraph(module.asm.split_inclusive(|&byte| byte == b'\n'), |printer, line| {
            printer.string_line("module asm ", line.strip_suffix(b"\n").unwrap_or(line));
        });
        let structs = |unnamed| module.structs.iter().filter(move |&&ty| is_unnamed_struct(module, ty) == unnamed);
        self.paragraph(structs(true).chain(structs(false)).copied(), Self::struct_definition);
        for comdat in module.comdats.values() {
            self.str("\n$");
            self.out.name(&module[comdat.name]);
            self.join("", [" = comdat ", comdat.kind.keyword(), "\n"]);
        }
    }

    /// An empty line and then each item, unless there is none.
    pub(super) fn paragraph<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (at, item) in items.into_iter().enumerate() {
            self.str(if at == 0 { "\n" } else { "" });
            write(self, item);
        }
    }

    fn string_line(&mut self, start: &str, text: &[u8]) {
        self.str(start);
        self.out.quoted(text);
        self.str("\n");
    }

    fn struct_definition(&mut self, ty: Type) {
        self.ty(ty);
        self.str(" = type ");
        match self.module.struct_body(ty) {
            Some(body) => self.struct_body(body),
            None => self.str("opaque"),
        }
        self.str("\n");
    }

    /// A global's lines. An empty line parts it from `previous`, unless they are one-line items of one sort.
    pub(super) fn definition(&mut self, global: Global, previous: Option<Global>) {
        let continues = match (previous, global) {
            (Some(Global::Var(_)), Global::Var(_)) => true,
            (Some(Global::Alias(a)), Global::Alias(b)) => self.module[a].is_ifunc == self.module[b].is_ifunc,
            _ => false,
        };
        self.str(if continues { "" } else { "\n" });
        match global {
            Global::Var(var) => self.variable(var),
            Global::Alias(alias) => self.alias(alias),
            Global::Func(func) => self.function(func),
        }
        self.str("\n");
    }

    fn optional_word(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.join("", [" ", word]);
        }
    }

    /// `start` and a quoted string, unless that is empty.
    fn optional_string(&mut self, start: &str, text: Symbol) {
        if text != Symbol::EMPTY {
            self.str(start);
            self.quoted(text);
        }
    }

    /// From the linkage to the thread-local model, each after a space.
    fn linkage(&mut self, header: &Header) {
        let is_hidden = header.visibility != Visibility::Default;
        let is_always_local = header.linkage.is_local() || is_hidden && header.linkage != Linkage::ExternWeak;
        self.optional_word((header.linkage != Linkage::External).then(|| header.linkage.keyword()));
        self.optional_word((header.dso_local && !is_always_local).then_some("dso_local"));
        self.optional_word(is_hidden.then(|| header.visibility.keyword()));
        self.optional_word(header.dll_storage.map(|storage| storage.keyword()));
        match header.thread_local {
            None => {}
            Some(ThreadLocal::GeneralDynamic) => self.str(" thread_local"),
            Some(model) => self.join("", [" thread_local(", model.keyword(), ")"]),
        }
    }

    fn unnamed_addr(&mut self, header: &Header) {
        self.optional_word(header.unnamed_addr.map(|scope| scope.keyword()));
    }

    fn comdat(&mut self, start: &str, header: &Header) {
        let Some(comdat) = header.comdat else { return };
        let name = self.module[comdat].name;
        self.str(start);
        if name != header.name() || name == Symbol::EMPTY {
            self.str("($");
            self.out.name(&self.module[name]);
            self.str(")");
        }
    }

    fn attachments(&mut self, separator: &str, header: &Header) {
        for (kind, md) in header.attachments.iter() {
            self.str(separator);
            self.attachment(kind, md);
        }
    }

    fn variable(&mut self, var: Var) {
        let variable = &self.module[var];
        let header = &variable.header;
        let is_external = variable.initializer.is_none() && header.linkage == Linkage::External;
        self.global(var.into());
        self.str(if is_external { " = external" } else { " =" });
        self.linkage(header);
        self.unnamed_addr(header);
        if let Some(space @ 1..) = self.module.address_space(header.address_type) {
            self.number_within(" addrspace(", space, ")");
        }
        self.optional_word(variable.externally_initialized.then_some("externally_initialized"));
        self.str(if variable.constant { " constant " } else { " global " });
        self.ty(header.value_type);
        if let Some(initializer) = variable.initializer {
            self.str(" ");
            // Few initializers repeat, so they would only fill the cache.
            match self.module.as_constant(initializer) {
                Some(constant) => self.constant(constant),
                None => self.value(initializer),
            }
        }
        self.optional_string(", section ", header.section);
        self.optional_string(", partition ", header.partition);
        if let Some(model) = variable.code_model {
            self.join("", [", code_model \"", model.keyword(), "\""]);
        }
        self.join("", SANITIZER_WORDS.iter().filter(|(flag, _)| variable.sanitizer.contains(*flag)).map(|row| row.1));
        self.comdat(", comdat", header);
        header.align.into_iter().for_each(|align| self.align(align));
        self.attachments(", ", header);
        self.group(variable.attrs);
    }

    fn alias(&mut self, alias: Alias) {
        let data = &self.module[alias];
        self.global(alias.into());
        self.str(" =");
        self.linkage(&data.header);
        self.unnamed_addr(&data.header);
        self.str(if data.is_ifunc { " ifunc " } else { " alias " });
        self.ty(data.header.value_type);
        self.str(", ");
        let states_own_type = matches!(self.module.as_constant(data.target), Some(Constant::Expr(expr))
            if matches!(expr.op, Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast | CastOp::IntToPtr)));
        if states_own_type {
            self.value(data.target)
        } else {
            self.typed(data.target)
        }
        self.optional_string(", partition ", data.header.partition);
        self.attachments(", ", &data.header);
    }

    fn function(&mut self, func: Func) {
        self.function_header(func);
        if let Some(body) = self.body {
            self.attachments(" ", &self.module[func].header);
            self.blocks(body);
        }
    }

    pub(super) fn function_header(&mut self, func: Func) {
        let module = self.module;
        let function = &module[func];
        let (header, attrs, signature) = (&function.header, &module[function.attrs], module.signature_of(func));
        (self.body, self.variadic) = (function.body.as_ref(), signature.variadic);
        if let Some(body) = self.body {
            body.prefetch_insts();
            body.prefetch_names();
            body.prefetch_operands();
            self.locals.to_mut().fill(body);
            self.str("define");
        } else {
            self.str("declare");
            self.attachments(" ", header);
        }
        self.linkage(header);
        self.call_conv(function.conv);
        self.attr_set(attrs.ret);
        self.str(" ");
        self.ty(signature.ret);
        self.str(" ");
        self.global(func.into());
        self.str("(");
        self.list((0..).zip(&signature.params), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.attr_set(attrs.get(Slot::Param(index)));
            if printer.body.is_some() {
                printer.str(" ");
                printer.value(Value::Arg(index));
            }
        });
        self.close_params(signature.params.len(), signature.variadic);
        self.unnamed_addr(header);
        self.program_space(header.address_type);
        self.function_attrs(function.attrs, attrs.function);
        self.optional_string(" section ", header.section);
        self.optional_string(" partition ", header.partition);
        self.comdat(" comdat", header);
        header.align.into_iter().for_each(|align| self.number_within(" align ", align.bytes(), ""));
        self.optional_string(" gc ", function.gc);
        let data =
            [(" prefix ", function.prefix), (" prologue ", function.prologue), (" personality ", function.personality)];
        for (start, value) in data {
            if let Some(value) = value {
                self.str(start);
                self.typed(value);
            }
        }
    }

    fn blocks(&mut self, body: &'a Body) {
        self.str(" {");
        for (at, block) in body.blocks().enumerate() {
            if at > 0 || !body.name(block).is_empty() {
                self.str("\n");
                self.local(block.into());
                self.str(":");
            }
            self.str("\n");
            for inst in body.block_insts(block) {
                for record in body.metadata.records(inst) {
                    self.str("    ");
                    self.record(record);
                    self.str("\n");
                }
                self.str("  ");
                self.inst(inst);
                self.str("\n");
            }
        }
        self.str("}");
    }
}
