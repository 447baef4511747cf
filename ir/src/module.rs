//! A module and its symbol table.

use std::collections::hash_map::Entry;
use std::ops::{Deref, Index, IndexMut};

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::metadata::Metadata;
use crate::{
    Alias, AliasData, Body, Comdat, ComdatData, DataLayout, Func, Function, Global, Header, Pool, Signature, Symbol,
    Type, Value, Var, Variable,
};

/// One unit of LLVM IR.
///
/// Index it with an id to read that item: `module[func]` is a [`Function`], and `module[ty]` a
/// [`TypeKind`](crate::TypeKind). It dereferences to its [`Pool`], so `module.int(Type::I32, 1)` makes a constant.
/// The tables are public so that one can be edited while another is read; add to them with the `add_` methods.
#[derive(Default)]
pub struct Module {
    /// Types, constants, attributes and strings.
    pub pool: Pool,
    /// `source_filename`
    pub source_filename: Option<Symbol>,
    /// `target triple`; empty if there is none.
    pub triple: String,
    /// `target datalayout`; its text is empty if there is none.
    pub data_layout: DataLayout,
    /// `module asm`, each line ended by a newline.
    pub asm: Vec<u8>,
    /// Identified structs, in source order.
    pub structs: Vec<Type>,
    /// Comdats.
    pub comdats: PrimaryMap<Comdat, ComdatData>,
    /// Variables, removed ones included.
    pub variables: PrimaryMap<Var, Variable>,
    /// Aliases and ifuncs, removed ones included.
    pub aliases: PrimaryMap<Alias, AliasData>,
    /// Functions, removed ones included.
    pub functions: PrimaryMap<Func, Function>,
    /// Metadata nodes, kinds and named lists.
    pub metadata: Metadata,
    pub(crate) names: FxHashMap<Symbol, Global>,
}

impl Module {
    /// An empty module.
    pub fn new() -> Self {
        Self::default()
    }

    /// The functions, defined and declared, in source order.
    pub fn funcs(&self) -> impl Iterator<Item = Func> + '_ {
        self.functions.iter().filter(|(_, function)| !function.header.removed).map(|(func, _)| func)
    }

    /// The defined functions and their bodies, in source order.
    pub fn bodies(&self) -> impl Iterator<Item = (Func, &Body)> {
        self.functions.iter().filter_map(|(func, function)| Some((func, function.body.as_ref()?)))
    }

    /// The variables, in source order.
    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.variables.iter().filter(|(_, variable)| !variable.header.removed).map(|(var, _)| var)
    }

    /// The variables, then the aliases, then the functions.
    pub fn globals(&self) -> impl Iterator<Item = Global> + '_ {
        let aliases = self.aliases.keys().map(Global::Alias).filter(|&alias| !self[alias].removed);
        self.vars().map(Global::Var).chain(aliases).chain(self.funcs().map(Global::Func))
    }

    /// The global of this name, given without the `@`.
    pub fn global(&self, name: impl AsRef<[u8]>) -> Option<Global> {
        self.names.get(&self.find_symbol(name)?).copied()
    }

    /// The function of this name, given without the `@`.
    pub fn func(&self, name: impl AsRef<[u8]>) -> Option<Func> {
        Value::from(self.global(name)?).as_func()
    }

    /// A global's name, without the `@`.
    pub fn name(&self, global: impl Into<Global>) -> &[u8] {
        &self[self[global.into()].name]
    }

    /// Whether code may reach a global through its section and not its name: a linker gives out the bounds of a section
    /// that is named like a C identifier, and a runtime may read a variable in any.
    pub fn is_found_by_section(&self, global: Global) -> bool {
        let section = &self[self[global].section];
        let is_identifier = || section.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        !section.is_empty() && (matches!(global, Global::Var(_)) || is_identifier())
    }

    /// The constants that a global holds outside its code: an initializer, an alias's target, or a function's prefix,
    /// prologue and personality.
    pub fn held_by(&self, global: Global) -> impl Iterator<Item = Value> + use<> {
        let held = match global {
            Global::Var(var) => [self[var].initializer, None, None],
            Global::Alias(alias) => [Some(self[alias].target), None, None],
            Global::Func(func) => [self[func].prefix, self[func].prologue, self[func].personality],
        };
        held.into_iter().flatten()
    }

    /// A function's result and parameter types.
    #[inline]
    pub fn signature_of(&self, func: Func) -> &Signature {
        self.signature(self[func].header.value_type)
    }

    /// The type of a constant or of a global's address.
    ///
    /// # Panics
    /// If the value belongs to a body: use [`Module::type_of`] for those.
    #[inline]
    pub fn constant_type(&self, value: Value) -> Type {
        match value {
            Value::Const(constant) => self[constant].ty(),
            Value::Global(global) => self[global].address_type,
            _ => panic!("{value:?} has a type only within its function"),
        }
    }

    /// The type of an operand of `body`.
    #[inline]
    pub fn type_of(&self, body: &Body, value: Value) -> Type {
        body.local_type(value).unwrap_or_else(|| self.constant_type(value))
    }

    /// Adds an opaque struct type. [`Pool::set_struct_body`] gives it fields.
    pub fn add_struct(&mut self, name: Symbol) -> Type {
        let ty = self.pool.named_struct(name);
        self.structs.push(ty);
        ty
    }

    /// Adds a function. A name that is taken gets a numeric suffix.
    pub fn add_function(&mut self, function: Function) -> Func {
        let func = self.functions.push(function);
        self.claim_name(func.into());
        func
    }

    /// Adds a variable. A name that is taken gets a numeric suffix.
    pub fn add_variable(&mut self, variable: Variable) -> Var {
        let var = self.variables.push(variable);
        self.claim_name(var.into());
        var
    }

    /// Adds an alias or an ifunc. A name that is taken gets a numeric suffix.
    pub fn add_alias(&mut self, alias: AliasData) -> Alias {
        let alias = self.aliases.push(alias);
        self.claim_name(alias.into());
        alias
    }

    /// Gives a global another name. A name that is taken gets a numeric suffix.
    pub fn rename(&mut self, global: impl Into<Global>, name: Symbol) {
        let global = global.into();
        let old = std::mem::replace(&mut self[global].name, name);
        self.names.remove(&old);
        self.claim_name(global);
    }

    /// Takes out a global that no instruction or constant uses any more. Metadata that names it reads as null.
    pub fn remove(&mut self, global: impl Into<Global>) {
        let global = global.into();
        if std::mem::replace(&mut self[global].removed, true) {
            return;
        }
        let name = self[global].name;
        self.names.remove(&name);
        match global {
            Global::Func(func) => self[func].body = None,
            Global::Var(var) => self[var].initializer = None,
            Global::Alias(_) => {}
        }
    }

    fn claim_name(&mut self, global: Global) {
        let wanted = self[global].name;
        if wanted == Symbol::EMPTY {
            return;
        }
        let mut name = wanted;
        // Suffixes start from the table's size, so that many copies of one name do not retry each other's.
        for suffix in self.names.len().. {
            if let Entry::Vacant(free) = self.names.entry(name) {
                free.insert(global);
                break;
            }
            name = self.symbol([&self[wanted], format!(".{suffix}").as_bytes()].concat());
        }
        self[global].name = name;
    }
}

impl Deref for Module {
    type Target = Pool;
    #[inline]
    fn deref(&self) -> &Pool {
        &self.pool
    }
}

macro_rules! index_table {
    ($($id:ty => $table:ident: $output:ty,)*) => {$(
        impl Index<$id> for Module {
            type Output = $output;
            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Module {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $output {
                &mut self.$table[id]
            }
        }
    )*};
}

index_table! {
    Func => functions: Function,
    Var => variables: Variable,
    Alias => aliases: AliasData,
    Comdat => comdats: ComdatData,
}

impl Index<Global> for Module {
    type Output = Header;
    #[inline]
    fn index(&self, global: Global) -> &Header {
        match global {
            Global::Func(func) => &self[func].header,
            Global::Var(var) => &self[var].header,
            Global::Alias(alias) => &self[alias].header,
        }
    }
}

impl IndexMut<Global> for Module {
    fn index_mut(&mut self, global: Global) -> &mut Header {
        match global {
            Global::Func(func) => &mut self[func].header,
            Global::Var(var) => &mut self[var].header,
            Global::Alias(alias) => &mut self[alias].header,
        }
    }
}
