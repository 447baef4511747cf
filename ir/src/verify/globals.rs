//! What all globals have in common; variables, aliases and ifuncs.

use rustc_hash::FxHashMap;

use super::types::Traits;
use super::{At, Checked, Verifier, VerifyError};
use crate::{
    Alias, AttrPlaces, Constant, DllStorage, Func, Global, Linkage, Op, Place, Type, TypeKind, Value, Var, Visibility,
};

/// Variables that tell the linker something, and that nothing may use.
pub(super) const RESERVED: [&str; 4] = ["llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"];

impl Verifier<'_> {
    /// Checks what other parts of the module read from a global without asking.
    pub(super) fn header_ids(&self, global: Global) -> Checked {
        let (module, header) = (self.module, &self.module[global]);
        for symbol in [header.name, header.section, header.partition] {
            self.symbol(symbol)?;
        }
        self.ty(header.value_type).and(self.ty(header.address_type))?;
        ensure!(module.is_ptr(header.address_type), "the address of a global must be a pointer");
        if let Global::Func(func) = global {
            ensure!(matches!(module[header.value_type], TypeKind::Function(_)), "a function must have a function type");
            ensure!(module[func].attrs.index() < self.rare_lists.len(), "an attribute list belongs to another module");
            let list = &module[module[func].attrs];
            let mut sets = [&list.function, &list.ret].into_iter().chain(&list.params);
            ensure!(
                sets.all(|set| set.index() < module.pool.attr_sets.len()),
                "a set of attributes belongs to another module"
            );
        }
        Ok(())
    }

    pub(super) fn header(&self, global: Global) -> Checked {
        let (module, header) = (self.module, &self.module[global]);
        let (linkage, is_declaration) = (header.linkage, self.is_declaration(global));
        if is_declaration {
            ensure!(matches!(linkage, Linkage::External | Linkage::ExternWeak), "a declaration cannot be `{linkage}`");
        } else {
            ensure!(linkage != Linkage::ExternWeak, "a definition cannot be `extern_weak`");
        }
        if linkage == Linkage::Appending {
            let is_array = matches!((global, &module[header.value_type]), (Global::Var(_), TypeKind::Array { .. }));
            ensure!(is_array, "only an array variable can be `appending`");
        }
        if let Some(comdat) = header.comdat {
            ensure!(module.comdats.is_valid(comdat), "a comdat belongs to another module");
            ensure!(!self.is_defined_elsewhere(global), "a declaration cannot be in a comdat");
            self.symbol(module[comdat].name)?;
        }
        let is_default = header.visibility == Visibility::Default;
        ensure!(!linkage.is_local() || is_default, "a `{linkage}` global cannot be `{}`", header.visibility);
        match header.dll_storage {
            Some(storage) if linkage.is_local() => {
                return Err(format!("a `{linkage}` global cannot be `{storage}`").into());
            }
            Some(DllStorage::Export) => {
                ensure!(header.visibility != Visibility::Hidden, "a `dllexport` global cannot be `hidden`")
            }
            Some(DllStorage::Import) => {
                ensure!(
                    is_default && !header.dso_local,
                    "a `dllimport` global cannot be `dso_local`, `hidden` or `protected`"
                );
                ensure!(self.is_defined_elsewhere(global), "a definition cannot be `dllimport`");
            }
            None => {}
        }
        self.global_attachments(global)
    }

    pub(super) fn is_declaration(&self, global: Global) -> bool {
        match global {
            Global::Func(func) => self.module[func].body.is_none(),
            Global::Var(var) => self.module[var].initializer.is_none(),
            Global::Alias(_) => false,
        }
    }

    fn is_defined_elsewhere(&self, global: Global) -> bool {
        self.is_declaration(global) || self.module[global].linkage == Linkage::AvailableExternally
    }

    pub(super) fn variable(&self, var: Var) -> Checked {
        let (module, variable) = (self.module, &self.module[var]);
        let ty = variable.header.value_type;
        let traits = self.ty(ty)?;
        let can_hold = traits.contains(Traits::VALUE) && !matches!(module[ty], TypeKind::Token | TypeKind::X86Amx);
        ensure!(can_hold && !traits.contains(Traits::NOT_GLOBAL), "a variable cannot have this type");
        ensure!(!traits.contains(Traits::SCALABLE), "a variable cannot have a scalable type");
        self.attr_set(variable.attrs, AttrPlaces::all(), "a variable")?;
        if let Some(initializer) = variable.initializer {
            ensure!(self.constant(initializer)? == ty, "the initializer must have the type of its variable");
            ensure!(traits.contains(Traits::SIZED), "a variable with an initializer needs a sized type");
            if variable.header.linkage == Linkage::Common {
                ensure!(self.is_zero(initializer), "a `common` variable must start as zero");
                ensure!(!variable.constant, "a `common` variable cannot be constant");
                ensure!(variable.header.comdat.is_none(), "a `common` variable cannot be in a comdat");
            }
        }
        if self.reserved.contains(&var.into()) {
            self.reserved_variable(var)?;
        }
        self.header(var.into())
    }

    /// Whether a valid constant is all zeros, however it is spelled.
    fn is_zero(&self, constant: Value) -> bool {
        let (mut pending, mut seen) = (vec![constant], rustc_hash::FxHashSet::default());
        while let Some(value) = pending.pop() {
            match self.module.as_constant(value) {
                Some(Constant::Int(_, 0) | Constant::Float(_, 0) | Constant::Null(_) | Constant::Zero(_)) => {}
                Some(Constant::WideInt(_, number)) if number.bits() == 0 => {}
                Some(Constant::Bytes(_, bytes)) if bytes.iter().all(|&byte| byte == 0) => {}
                Some(whole @ (Constant::Aggregate(..) | Constant::Splat(..))) => {
                    pending.extend(whole.parts().filter(|&part| seen.insert(part)));
                }
                _ => return false,
            }
        }
        true
    }

    fn reserved_variable(&self, var: Var) -> Checked {
        let (module, variable) = (self.module, &self.module[var]);
        let name = module.name(var).escape_ascii();
        ensure!(
            variable.initializer.is_none() || variable.header.linkage == Linkage::Appending,
            "`@{name}` must be `appending`"
        );
        let TypeKind::Array { len, element } = module[variable.header.value_type] else { return Ok(()) };
        if !module.name(var).ends_with(b"used") {
            let code = module.ptr_type(module.data_layout.program_address_space());
            let fields = module.struct_body(element).map(|body| &body.fields[..]);
            let fits = matches!(fields, Some(&[Type::I32, function, data]) if function == code && module.is_ptr(data));
            ensure!(fits, "`@{name}` must be an array of `{{ i32, ptr, ptr }}`");
            return Ok(());
        }
        ensure!(module.is_ptr(element), "`@{name}` must be an array of pointers");
        let Some(initializer) = variable.initializer.filter(|_| len > 0) else { return Ok(()) };
        let is_named = |&member: &Value| matches!(self.strip_casts(member), Value::Global(global) if !module.name(global).is_empty());
        let lists_globals = matches!(module.as_constant(initializer), Some(Constant::Aggregate(_, members)) if members.iter().all(is_named));
        ensure!(lists_globals, "`@{name}` must list globals that have names");
        Ok(())
    }

    /// A valid constant without the casts and zero offsets around it.
    pub(super) fn strip_casts(&self, mut value: Value) -> Value {
        use crate::CastOp::{AddrSpaceCast, BitCast};
        while let Some(Constant::Expr(expr)) = self.module.as_constant(value) {
            match expr.op {
                Op::Cast(BitCast | AddrSpaceCast) => {}
                Op::Gep(_) if expr.operands[1..].iter().all(|&index| self.is_zero(index)) => {}
                _ => break,
            }
            value = expr.operands[0];
        }
        value
    }

    pub(super) fn aliases(&self) -> Result<(), VerifyError> {
        let (mut visits, mut ends) = (FxHashMap::default(), FxHashMap::default());
        for (alias, data) in self.module.aliases.iter().filter(|(_, data)| !data.header.removed) {
            let own = if data.is_ifunc { self.ifunc(alias, &mut ends) } else { self.alias(alias, &mut visits) };
            own.and_then(|()| self.header(alias.into())).at(Place::Global(alias.into()))?;
        }
        Ok(())
    }

    fn alias(&self, alias: Alias, finished: &mut FxHashMap<Value, bool>) -> Checked {
        let (module, data) = (self.module, &self.module[alias]);
        let linkage = data.header.linkage;
        ensure!(
            !matches!(linkage, Linkage::Common | Linkage::Appending | Linkage::ExternWeak),
            "an alias cannot be `{linkage}`"
        );
        ensure!(self.constant(data.target)? == data.header.address_type, "an alias must have the type of its target");
        let is_address = matches!(module.as_constant(data.target), None | Some(Constant::Expr(_)));
        ensure!(is_address, "the target of an alias must be a global or a constant expression");
        let is_copy = linkage == Linkage::AvailableExternally;
        if is_copy {
            let target_is_copy = matches!(data.target, Value::Global(global) if module[global].linkage == linkage);
            ensure!(target_is_copy, "an `available_externally` alias needs such a target");
        }
        // A depth-first walk that all aliases share, so that a long chain is followed once.
        let mut pending = vec![(data.target, false)];
        while let Some((value, is_leaving)) = pending.pop() {
            if is_leaving {
                finished.insert(value, true);
                continue;
            }
            self.constant(value)?;
            if let Value::Global(global) = value {
                ensure!(is_copy || !self.is_defined_elsewhere(global), "an alias must point to a definition");
            }
            if let Some(&is_finished) = finished.get(&value) {
                ensure!(is_finished, "aliases cannot form a cycle");
                continue;
            }
            finished.insert(value, false);
            pending.push((value, true));
            match value {
                Value::Global(Global::Alias(other)) if !module[other].is_ifunc => {
                    ensure!(
                        !module[other].header.linkage.is_interposable(),
                        "an alias cannot point to an interposable alias"
                    );
                    pending.push((module[other].target, false));
                }
                Value::Const(constant) => pending.extend(module[constant].parts().map(|part| (part, false))),
                _ => {}
            }
        }
        Ok(())
    }

    /// The function that a valid constant stands for. `ends` keeps the answers, so that a long chain is followed once.
    fn behind_aliases(&self, mut value: Value, ends: &mut FxHashMap<Alias, Option<Func>>) -> Checked<Option<Func>> {
        let mut path = Vec::new();
        let end = loop {
            value = self.strip_casts(value);
            let Value::Global(Global::Alias(alias)) = value else { break value.as_func() };
            if let Some(&end) = ends.get(&alias) {
                break end;
            }
            if self.module[alias].is_ifunc {
                break None;
            }
            // This entry ends a cycle.
            ends.insert(alias, None);
            path.push(alias);
            value = self.module[alias].target;
            self.constant(value)?;
        };
        ends.extend(path.into_iter().map(|alias| (alias, end)));
        Ok(end)
    }

    fn ifunc(&self, ifunc: Alias, ends: &mut FxHashMap<Alias, Option<Func>>) -> Checked {
        let (module, data) = (self.module, &self.module[ifunc]);
        let linkage = data.header.linkage;
        let is_definition = !matches!(
            linkage,
            Linkage::Common | Linkage::Appending | Linkage::ExternWeak | Linkage::AvailableExternally
        );
        ensure!(is_definition, "an ifunc cannot be `{linkage}`");
        ensure!(
            self.constant(data.target)? == data.header.address_type,
            "an ifunc must be in the address space of its resolver"
        );
        let resolver = self.behind_aliases(data.target, ends)?.ok_or("the resolver of an ifunc must be a function")?;
        ensure!(!self.is_defined_elsewhere(resolver.into()), "the resolver of an ifunc must be a definition");
        ensure!(module.is_ptr(module.signature_of(resolver).ret), "the resolver of an ifunc must return a pointer");
        Ok(())
    }
}
