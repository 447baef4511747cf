//! The state of one writing thread, and the spelling of types and operands.

use std::borrow::Cow;

use super::numbering::{LocalNumbers, ModuleNumbers};
use super::plan::Plan;
use super::text::{Cache, Text};
use crate::{Body, EntityRef, Global, Module, StructBody, Symbol, Type, TypeKind, Value};

/// Makes text for one module.
pub(super) struct Printer<'a> {
    pub(super) module: &'a Module,
    pub(super) numbers: &'a ModuleNumbers,
    /// Without one, attribute groups are spelled out and a node's number is its id.
    pub(super) plan: Option<&'a Plan>,
    pub(super) out: Text,
    /// The body that local values belong to.
    pub(super) body: Option<&'a Body>,
    pub(super) locals: Cow<'a, LocalNumbers>,
    /// Whether that body's function is variadic.
    pub(super) variadic: bool,
    /// Set on naming something that was removed.
    pub(super) dangling: bool,
    pub(super) caches: Caches,
}

#[derive(Default)]
pub(super) struct Caches {
    pub(super) types: Cache,
    pub(super) constants: Cache,
    pub(super) typed_constants: Cache,
    pub(super) functions: Cache,
    pub(super) variables: Cache,
    /// The ` addrspace(N)` of a call to each function.
    pub(super) callee_spaces: Cache,
    pub(super) attr_sets: Cache,
    /// What each attribute list says of its function.
    pub(super) groups: Cache,
}

impl<'a> Printer<'a> {
    /// A printer for a few words, which costs nothing to make.
    pub(super) fn new(module: &'a Module, numbers: &'a ModuleNumbers) -> Self {
        Self {
            module,
            numbers,
            plan: None,
            out: Text::default(),
            body: None,
            locals: Cow::default(),
            variadic: false,
            dangling: false,
            caches: Caches::default(),
        }
    }

    /// A printer for the whole module.
    pub(super) fn planned(module: &'a Module, numbers: &'a ModuleNumbers, plan: &'a Plan) -> Self {
        let caches = Caches {
            types: Cache::new(module.type_count()),
            constants: Cache::new(module.constant_count()),
            typed_constants: Cache::new(module.constant_count()),
            functions: Cache::new(module.functions.len()),
            variables: Cache::new(module.variables.len()),
            callee_spaces: Cache::new(module.functions.len()),
            attr_sets: Cache::new(module.attr_sets.len()),
            groups: Cache::new(module.attr_lists.len()),
        };
        Self { plan: Some(plan), caches, ..Self::new(module, numbers) }
    }

    #[inline]
    pub(super) fn str(&mut self, text: &str) {
        self.out.str(text);
    }

    /// Each item, with a comma and a space between neighbours.
    #[inline]
    pub(super) fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (at, item) in items.into_iter().enumerate() {
            if at > 0 {
                self.str(", ");
            }
            write(self, item);
        }
    }

    /// The words, with `separator` between neighbours.
    pub(super) fn join<'w>(&mut self, separator: &str, words: impl IntoIterator<Item = &'w str>) {
        for (at, word) in words.into_iter().enumerate() {
            self.str(if at > 0 { separator } else { "" });
            self.str(word);
        }
    }

    pub(super) fn quoted(&mut self, text: Symbol) {
        self.out.quoted(&self.module[text]);
    }

    /// `before`, a number and `after`.
    #[inline]
    pub(super) fn number_within(&mut self, before: &str, number: impl Into<u64>, after: &str) {
        self.str(before);
        self.out.unsigned(number);
        self.str(after);
    }

    /// Repeats what `write` made for `index` before, or else calls it.
    #[inline]
    pub(super) fn cached(
        &mut self,
        cache: impl Fn(&mut Caches) -> &mut Cache,
        index: usize,
        write: impl FnOnce(&mut Self),
    ) {
        if !cache(&mut self.caches).recall(index, &mut self.out) {
            self.fill_cache(cache, index, write);
        }
    }

    #[cold]
    fn fill_cache(&mut self, cache: impl Fn(&mut Caches) -> &mut Cache, index: usize, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        self.nested(write);
        if !self.dangling {
            cache(&mut self.caches).keep(index, &self.out.0[start..]);
        }
    }

    /// Runs one level of a recursion, on a fresh piece of stack if little is left.
    #[inline]
    pub(super) fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        stacker::maybe_grow(64 << 10, 1 << 20, || write(self));
    }

    #[inline]
    pub(super) fn ty(&mut self, ty: Type) {
        self.cached(|caches| &mut caches.types, ty.index(), |printer| printer.spell_type(ty));
    }

    fn spell_type(&mut self, ty: Type) {
        match self.module[ty] {
            TypeKind::Void => self.str("void"),
            TypeKind::Label => self.str("label"),
            TypeKind::Metadata => self.str("metadata"),
            TypeKind::Token => self.str("token"),
            TypeKind::X86Amx => self.str("x86_amx"),
            TypeKind::Int(bits) => self.number_within("i", bits, ""),
            TypeKind::Float(kind) => self.str(kind.keyword()),
            TypeKind::Ptr(0) => self.str("ptr"),
            TypeKind::Ptr(space) => self.number_within("ptr addrspace(", space, ")"),
            TypeKind::Array { len, element } => {
                self.number_within("[", len, " x ");
                self.ty(element);
                self.str("]");
            }
            TypeKind::Vector { len, scalable, element } => {
                self.number_within(if scalable { "<vscale x " } else { "<" }, len, " x ");
                self.ty(element);
                self.str(">");
            }
            TypeKind::Struct(ref body) => self.struct_body(body),
            TypeKind::Named(ref named) => {
                self.str("%");
                self.name_or_number(&self.module[named.name], |printer| printer.numbers.structure(printer.module, ty));
            }
            TypeKind::Function(ref signature) => {
                self.ty(signature.ret);
                self.str(" (");
                self.list(&signature.params, |printer, &param| printer.ty(param));
                self.close_params(signature.params.len(), signature.variadic);
            }
            TypeKind::Target { name, ref types, ref ints } => {
                self.str("target(");
                self.quoted(name);
                for &param in types {
                    self.str(", ");
                    self.ty(param);
                }
                ints.iter().for_each(|&param| self.number_within(", ", param, ""));
                self.str(")");
            }
        }
    }

    /// Ends a list of `count` parameters or arguments.
    #[inline]
    pub(super) fn close_params(&mut self, count: usize, variadic: bool) {
        if variadic {
            self.str(if count == 0 { "..." } else { ", ..." });
        }
        self.str(")");
    }

    pub(super) fn struct_body(&mut self, body: &StructBody) {
        self.braced(body.packed, &body.fields, Self::ty);
    }

    /// The members of a struct type or constant.
    pub(super) fn braced<T: Copy>(&mut self, packed: bool, members: &[T], write: impl FnMut(&mut Self, T)) {
        let padding = if members.is_empty() { "" } else { " " };
        self.str(if packed { "<{" } else { "{" });
        self.str(padding);
        self.list(members.iter().copied(), write);
        self.str(padding);
        self.str(if packed { "}>" } else { "}" });
    }

    /// `name`, or if that is empty the number that stands for it.
    pub(super) fn name_or_number(&mut self, name: &[u8], number: impl FnOnce(&Self) -> Option<u32>) {
        if !name.is_empty() {
            self.out.name(name);
        } else if let Some(number) = number(self) {
            self.out.unsigned(number);
        } else {
            self.str("<removed>");
        }
    }

    pub(super) fn global(&mut self, global: Global) {
        match global {
            Global::Func(func) => self.cached(|caches| &mut caches.functions, func.index(), |p| p.spell_global(global)),
            Global::Var(var) => self.cached(|caches| &mut caches.variables, var.index(), |p| p.spell_global(global)),
            Global::Alias(_) => self.spell_global(global),
        }
    }

    fn spell_global(&mut self, global: Global) {
        self.dangling |= self.module[global].is_removed();
        self.str("@");
        self.name_or_number(self.module.name(global), |printer| printer.numbers.global(printer.module, global));
    }

    /// The name or number of an argument, instruction or block, without the `%`.
    #[inline]
    pub(super) fn local(&mut self, value: Value) {
        match self.locals.get(value) {
            Some(number) => self.out.unsigned(number),
            None => self.name_or_number(self.body().name(value), |_| None),
        }
    }

    #[inline]
    pub(super) fn body(&self) -> &'a Body {
        self.body.expect("a local value is written within its function")
    }

    /// An operand without its type.
    pub(super) fn value(&mut self, value: Value) {
        match value {
            Value::Inst(_) | Value::Arg(_) | Value::Block(_) => {
                self.str("%");
                self.local(value);
            }
            Value::Const(id) => self.cached(|caches| &mut caches.constants, id.index(), |p| p.constant(&p.module[id])),
            Value::Global(global) => self.global(global),
            Value::Metadata(arg) => self.body_operand(self.body().metadata.arg(arg)),
        }
    }

    /// An operand after its type.
    #[inline]
    pub(super) fn typed(&mut self, value: Value) {
        if let Value::Const(id) = value {
            let constant = |printer: &mut Self| printer.typed_constant(&printer.module[id]);
            return self.cached(|caches| &mut caches.typed_constants, id.index(), constant);
        }
        self.ty(self.type_of(value));
        self.str(" ");
        self.value(value);
    }

    pub(super) fn typed_list(&mut self, values: &[Value]) {
        self.list(values, |printer, &value| printer.typed(value));
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        if value.is_constant() { self.module.constant_type(value) } else { self.module.type_of(self.body(), value) }
    }

    /// ` addrspace(N)` of a function or a callee, where leaving it out would mean another.
    #[inline]
    pub(super) fn program_space(&mut self, address_type: Type) {
        let space = self.module.address_space(address_type).unwrap_or(0);
        if space != 0 || self.module.data_layout.program_address_space() != 0 {
            self.number_within(" addrspace(", space, ")");
        }
    }
}
