//! Functions, variables, aliases and ifuncs.
//!
//! Each is read in two steps. Its *head* ends before anything that may name another global, and tells the kind and the
//! address space, which those that name it need. The rest is read once all heads are known.

use super::cursor::Name;
use super::fault::{Result, fail, require};
use super::parser::Parser;
use crate::metadata::Attachments;
use crate::{
    AliasData, Attr, AttrPlaces, AttrSet, CodeModel, DllStorage, Function, Global, Header, Linkage, SanitizerFlags,
    Slot, Symbol, ThreadLocal, Type, UnnamedAddr, Value, Variable, Visibility,
};

pub(super) enum Definition {
    Function(Box<Function>),
    Variable(Variable),
    Alias(AliasData),
}

/// What the second step needs from the first.
pub(super) struct Head<'a> {
    pub name: Name<'a>,
    pub name_offset: usize,
    /// Where the rest starts.
    resume: usize,
    /// Whether a body or an initializer follows.
    is_definition: bool,
    /// The name and offset of each argument of a function.
    args: Vec<(Name<'a>, usize)>,
}

impl<'a> Parser<'a, '_> {
    /// Takes the head of a global, and skips the rest.
    pub(super) fn head(&mut self) -> Result<(Head<'a>, Definition)> {
        let parsed = if self.peek() == b'@' { self.data_head()? } else { self.function_head()? };
        self.at = self.text.len();
        Ok(parsed)
    }

    /// Takes the rest of a global. The cursor is at the start of its head.
    pub(super) fn rest_of(&mut self, global: Global, head: &Head<'a>) -> Result<Definition> {
        let attachments = if self.eat_word("declare") { self.attachments()? } else { Attachments::default() };
        self.at = head.resume;
        Ok(match global {
            Global::Func(func) => {
                let mut function = Box::new(self.module[func].clone());
                function.header.attachments = attachments;
                self.finish_function(&mut function, head)?;
                Definition::Function(function)
            }
            Global::Var(var) => Definition::Variable(self.finish_variable(self.module[var].clone(), head)?),
            Global::Alias(alias) => Definition::Alias(self.finish_alias(self.module[alias].clone())?),
        })
    }

    /// Takes the linkage and what goes with it, and tells whether a linkage was written.
    fn linkage(&mut self) -> Result<(Header, bool)> {
        let (start, mut header) = (self.at, Header::new(Symbol::EMPTY, Type::VOID));
        let linkage = self.eat_keyword(Linkage::from_keyword);
        header.linkage = linkage.unwrap_or_default();
        header.dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        header.visibility = self.eat_keyword(Visibility::from_keyword).unwrap_or_default();
        header.dll_storage = self.eat_keyword(DllStorage::from_keyword);
        let is_imported = header.dll_storage == Some(DllStorage::Import);
        require!(!(header.dso_local && is_imported), start, "a 'dllimport' global cannot be 'dso_local'");
        if header.linkage.is_local() {
            let linkage = header.linkage;
            require!(header.visibility == Visibility::Default, start, "'{linkage}' needs the default visibility");
            require!(header.dll_storage.is_none(), start, "'{linkage}' cannot go with a DLL storage class");
        }
        Ok((header, linkage.is_some()))
    }

    fn data_head(&mut self) -> Result<(Head<'a>, Definition)> {
        let (name_offset, name) = (self.at, self.name()?);
        self.expect(b'=')?;
        let (mut header, has_linkage) = self.linkage()?;
        header.name = self.module.symbol(name.text());
        if self.eat_word("thread_local") {
            let model = |word| ThreadLocal::from_keyword(word).filter(|&model| model != ThreadLocal::GeneralDynamic);
            header.thread_local = Some(match self.peek() {
                b'(' => {
                    self.in_parens(|parser| parser.keyword("'localdynamic', 'initialexec' or 'localexec'", model))?
                }
                _ => ThreadLocal::GeneralDynamic,
            });
        }
        header.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let is_definition = !has_linkage || !matches!(header.linkage, Linkage::External | Linkage::ExternWeak);
        let is_ifunc = self.eat_word("ifunc");
        let definition = if is_ifunc || self.eat_word("alias") {
            header.value_type = self.ty()?;
            self.expect(b',')?;
            let (start, target) = (self.at, self.alias_target()?);
            header.address_type = self.module.constant_type(target);
            require!(self.module.is_ptr(header.address_type), start, "the target of an alias or ifunc is a pointer");
            self.at = start;
            Definition::Alias(AliasData { header, target, is_ifunc })
        } else {
            let space = self.address_space()?.unwrap_or(0);
            header.address_type = self.pointer_type(space);
            let externally_initialized = self.eat_word("externally_initialized");
            let constant = self.eat_word("constant");
            if !constant && !self.eat_word("global") {
                return Err(self.expected("'global' or 'constant'"));
            }
            let (start, ty) = (self.at, self.ty()?);
            require!(
                self.has_address(ty) && !self.is_function_type(ty),
                start,
                "a variable cannot be '{}'",
                self.show(ty)
            );
            header.value_type = ty;
            Definition::Variable(Variable { constant, externally_initialized, ..Variable::new(header, None) })
        };
        Ok((Head { name, name_offset, resume: self.at, is_definition, args: Vec::new() }, definition))
    }

    /// Takes an aliasee or a resolver. Some expressions stand here without their type.
    fn alias_target(&mut self) -> Result<Value> {
        if matches!(self.word(), b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr")
            && let Some(expression) = self.expression()?
        {
            return Ok(expression);
        }
        self.typed_constant()
    }

    fn finish_alias(&mut self, mut alias: AliasData) -> Result<AliasData> {
        alias.target = self.alias_target()?;
        while self.eat(b',') {
            if alias.is_ifunc && self.at_metadata_name() {
                let (kind, md) = self.attachment()?;
                alias.header.attachments.push(kind, md);
            } else {
                self.expect_word("partition")?;
                alias.header.partition = self.symbol()?;
            }
        }
        Ok(alias)
    }

    fn finish_variable(&mut self, mut variable: Variable, head: &Head<'a>) -> Result<Variable> {
        if head.is_definition {
            variable.initializer = Some(self.constant(variable.header.value_type)?);
        }
        while self.eat(b',') {
            let header = &mut variable.header;
            if self.eat_word("align") {
                header.align = Some(self.alignment()?);
            } else if self.at_metadata_name() {
                let (kind, md) = self.attachment()?;
                header.attachments.push(kind, md);
            } else if self.eat_word("section") {
                header.section = self.symbol()?;
            } else if self.eat_word("partition") {
                header.partition = self.symbol()?;
            } else if self.eat_word("comdat") {
                self.comdat_use(header, head)?;
            } else if self.eat_word("code_model") {
                let (start, model) = (self.at, CodeModel::from_keyword(self.string()?));
                require!(model.is_some(), start, "a code model is tiny, small, kernel, medium or large");
                variable.code_model = model;
            } else {
                variable.sanitizer |= self.keyword("a property of a variable such as 'align'", |word| match word {
                    b"no_sanitize_address" => Some(SanitizerFlags::NO_SANITIZE_ADDRESS),
                    b"no_sanitize_hwaddress" => Some(SanitizerFlags::NO_SANITIZE_HWADDRESS),
                    b"sanitize_memtag" => Some(SanitizerFlags::SANITIZE_MEMTAG),
                    b"sanitize_address_dyninit" => Some(SanitizerFlags::SANITIZE_ADDRESS_DYNINIT),
                    _ => None,
                })?;
            }
        }
        variable.attrs = self.function_attrs()?;
        Ok(variable)
    }

    /// Takes what follows `comdat`. Without a name, it is the global's own.
    fn comdat_use(&mut self, header: &mut Header, head: &Head<'a>) -> Result<()> {
        let start = self.at;
        let name = if self.peek() == b'(' { self.in_parens(Self::comdat_name)? } else { Name::Text(head.name.text()) };
        header.comdat = self.scope.comdats.get(name);
        if header.comdat.is_none() {
            require!(name != Name::NONE, start, "a global with no name must name its comdat");
            self.undefined(start, format_args!("${name}"));
        }
        Ok(())
    }

    /// Takes `$name`.
    pub(super) fn comdat_name(&mut self) -> Result<Name<'a>> {
        if self.peek() != b'$' || self.byte(self.at + 1).is_ascii_digit() {
            return Err(self.expected("the name of a comdat"));
        }
        self.name()
    }

    fn attachments(&mut self) -> Result<Attachments> {
        let mut attachments = Attachments::default();
        while self.at_metadata_name() {
            let (kind, md) = self.attachment()?;
            attachments.push(kind, md);
        }
        Ok(attachments)
    }

    fn function_head(&mut self) -> Result<(Head<'a>, Definition)> {
        let is_definition = self.eat_word("define");
        if !is_definition {
            self.expect_word("declare")?;
            self.attachments()?;
        }
        let (start, (mut header, _)) = (self.at, self.linkage()?);
        let is_valid = match header.linkage {
            Linkage::External => true,
            Linkage::Appending | Linkage::Common => false,
            linkage => is_definition != (linkage == Linkage::ExternWeak),
        };
        let what = if is_definition { "definition" } else { "declaration" };
        require!(is_valid, start, "a function {what} cannot have '{}' linkage", header.linkage);

        let (conv, ret_attrs) = (self.call_conv()?, self.value_attrs(AttrPlaces::RETURN)?);
        let (start, ret) = (self.at, self.type_or_void()?);
        self.check_result_type(ret, start)?;
        if self.peek() != b'@' {
            return Err(self.expected("the name of a function"));
        }
        let (name_offset, name) = (self.at, self.name()?);
        header.name = self.module.symbol(name.text());

        let (base, mut args) = (self.scratch.types.len(), Vec::new());
        let variadic = self.parameter_list(|parser| {
            let (ty, attrs) = (parser.parameter_type()?, parser.value_attrs(AttrPlaces::PARAM)?);
            parser.scratch.types.push(ty);
            parser.scratch.sets.push(attrs);
            let (offset, name) = (parser.at, if parser.peek() == b'%' { parser.name()? } else { Name::NONE });
            args.push((name, offset));
            Ok(())
        })?;
        header.value_type = self.intern_signature(ret, base, variadic);
        header.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let space = self.address_space()?.unwrap_or(self.module.data_layout.program_address_space());
        header.address_type = self.pointer_type(space);

        let (start, attrs) = (self.at, self.own_attrs(&mut header)?);
        let attrs = self.intern_attr_list(attrs, ret_attrs);
        if self.module.attrs(attrs, Slot::Function).has(Attr::Builtin) {
            fail!(start, "'builtin' stands only on calls");
        }
        let function = Box::new(Function { conv, attrs, ..Function::new(header) });
        Ok((Head { name, name_offset, resume: self.at, is_definition, args }, Definition::Function(function)))
    }

    /// Takes a function's attributes, and moves an `align` among them to the header.
    fn own_attrs(&mut self, header: &mut Header) -> Result<AttrSet> {
        let set = self.function_attrs()?;
        header.align = self.module[set].align();
        if header.align.is_none() {
            return Ok(set);
        }
        let mut attrs = self.module[set].clone();
        attrs.remove(Attr::Align);
        Ok(self.module.attr_set(attrs))
    }

    fn finish_function(&mut self, function: &mut Function, head: &Head<'a>) -> Result<()> {
        let header = &mut function.header;
        for (word, symbol) in [("section", &mut header.section), ("partition", &mut header.partition)] {
            if self.eat_word(word) {
                *symbol = self.symbol()?;
            }
        }
        if self.eat_word("comdat") {
            self.comdat_use(header, head)?;
        }
        if self.eat_word("align") {
            // One among the attributes wins.
            header.align.get_or_insert(self.alignment()?);
        }
        if self.eat_word("gc") {
            function.gc = self.symbol()?;
        }
        let constants = [&mut function.prefix, &mut function.prologue, &mut function.personality];
        for (word, constant) in ["prefix", "prologue", "personality"].into_iter().zip(constants) {
            if self.eat_word(word) {
                *constant = Some(self.typed_constant()?);
            }
        }
        // The argument names of a declaration are only checked.
        self.scratch.locals.begin(self.module.signature(header.value_type), &head.args)?;
        if head.is_definition {
            header.attachments = self.attachments()?;
            function.body = Some(self.body()?);
        }
        Ok(())
    }
}
