//! Functions, variables and aliases.

use crate::metadata::Attachments;
use crate::{
    Align, AttrList, AttrSet, Body, CallConv, CodeModel, ComdatKind, DllStorage, Linkage, Symbol, ThreadLocal, Type,
    UnnamedAddr, Value, Visibility, entity,
};

entity! {
    /// A function, defined or declared.
    Func "func";
    /// A global variable.
    Var "var";
    /// An alias or an ifunc.
    Alias "alias";
    /// A comdat.
    Comdat "comdat";
}

/// Anything with an `@name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Global {
    /// A function.
    Func(Func),
    /// A variable.
    Var(Var),
    /// An alias or an ifunc.
    Alias(Alias),
}

impl From<Func> for Global {
    fn from(func: Func) -> Self {
        Self::Func(func)
    }
}

impl From<Var> for Global {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

impl From<Alias> for Global {
    fn from(alias: Alias) -> Self {
        Self::Alias(alias)
    }
}

/// What all globals have.
#[derive(Clone, Debug)]
pub struct Header {
    /// Empty for a global that IR text numbers. [`Module::rename`](crate::Module::rename) changes it.
    pub(crate) name: Symbol,
    pub(crate) removed: bool,
    /// The type of what the global holds; for a function, its signature.
    pub value_type: Type,
    /// The pointer type of its address.
    pub address_type: Type,
    /// How it links.
    pub linkage: Linkage,
    /// Who sees it.
    pub visibility: Visibility,
    /// Whether it is marked as resolving within its own linkage unit.
    pub dso_local: bool,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<DllStorage>,
    /// The model, if each thread has its own.
    pub thread_local: Option<ThreadLocal>,
    /// Where its address does not matter.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// The section; empty for the default.
    pub section: Symbol,
    /// The partition; empty for the default.
    pub partition: Symbol,
    /// The comdat that it belongs to.
    pub comdat: Option<Comdat>,
    /// The stated alignment.
    pub align: Option<Align>,
    /// Attached metadata.
    pub attachments: Attachments,
}

impl Header {
    /// An external global in address space 0.
    pub fn new(name: Symbol, value_type: Type) -> Self {
        Self {
            name,
            removed: false,
            value_type,
            address_type: Type::PTR,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dso_local: false,
            dll_storage: None,
            thread_local: None,
            unnamed_addr: None,
            section: Symbol::EMPTY,
            partition: Symbol::EMPTY,
            comdat: None,
            align: None,
            attachments: Attachments::default(),
        }
    }

    /// The same under another name, for a global that is yet to be added.
    #[must_use]
    pub fn renamed(self, name: Symbol) -> Self {
        Self { name, ..self }
    }

    /// The name; empty for a global that IR text numbers.
    pub fn name(&self) -> Symbol {
        self.name
    }

    /// Whether the global was taken out of its module. Its id stays valid.
    pub fn is_removed(&self) -> bool {
        self.removed
    }
}

/// What a [`Func`] is.
#[derive(Clone, Debug)]
pub struct Function {
    /// Name, signature and linkage.
    pub header: Header,
    /// The calling convention.
    pub conv: CallConv,
    /// Attributes of the function, its result and its parameters.
    pub attrs: AttrList,
    /// The garbage collector's name; empty for none.
    pub gc: Symbol,
    /// `prefix` data.
    pub prefix: Option<Value>,
    /// `prologue` data.
    pub prologue: Option<Value>,
    /// The exception personality.
    pub personality: Option<Value>,
    /// The code, unless this is a declaration.
    pub body: Option<Body>,
}

impl Function {
    /// A declaration with no attributes.
    pub fn new(header: Header) -> Self {
        Self {
            header,
            conv: CallConv::C,
            attrs: AttrList::EMPTY,
            gc: Symbol::EMPTY,
            prefix: None,
            prologue: None,
            personality: None,
            body: None,
        }
    }
}

/// What a [`Var`] is.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Name, type and linkage.
    pub header: Header,
    /// Whether it is `constant` and not `global`.
    pub constant: bool,
    /// Whether something outside may set it before the program starts.
    pub externally_initialized: bool,
    /// The first value, unless this is a declaration.
    pub initializer: Option<Value>,
    /// Its own code model.
    pub code_model: Option<CodeModel>,
    /// What sanitizers should know.
    pub sanitizer: SanitizerFlags,
    /// Its attributes.
    pub attrs: AttrSet,
}

impl Variable {
    /// A mutable variable: a definition with an initializer, or else a declaration.
    pub fn new(header: Header, initializer: Option<Value>) -> Self {
        Self {
            header,
            constant: false,
            externally_initialized: false,
            initializer,
            code_model: None,
            sanitizer: SanitizerFlags::empty(),
            attrs: AttrSet::EMPTY,
        }
    }
}

bitflags::bitflags! {
    /// The sanitizer marks of a variable.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SanitizerFlags: u8 {
        /// `no_sanitize_address`
        const NO_SANITIZE_ADDRESS = 1;
        /// `no_sanitize_hwaddress`
        const NO_SANITIZE_HWADDRESS = 2;
        /// `sanitize_memtag`
        const SANITIZE_MEMTAG = 4;
        /// `sanitize_address_dyninit`
        const SANITIZE_ADDRESS_DYNINIT = 8;
    }
}

/// What an [`Alias`] is.
#[derive(Clone, Debug)]
pub struct AliasData {
    /// Name, type and linkage.
    pub header: Header,
    /// The aliasee, or an ifunc's resolver.
    pub target: Value,
    /// Whether the loader calls `target` to get the address.
    pub is_ifunc: bool,
}

/// What a [`Comdat`] is.
#[derive(Clone, Debug)]
pub struct ComdatData {
    /// Its `$name`.
    pub name: Symbol,
    /// How the linker picks one.
    pub kind: ComdatKind,
}
