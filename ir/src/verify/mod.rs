//! Checks that a module is valid LLVM IR.
//!
//! Types and constants are judged once, in tables, and a use of one costs a look-up. Bodies are checked on all cores,
//! each in one pass. No id is followed before it is known to be in range, so a module that was put together wrongly
//! gets an error like any other.

/// Ends the check with a message unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::verify::fault(format_args!($($message)+)));
        }
    };
}

mod asm;
mod attachments;
mod attrs;
mod body;
mod calls;
mod constants;
mod debug_info;
mod exceptions;
mod flow;
mod function_attrs;
mod functions;
mod globals;
mod insts;
mod intrinsics;
mod metadata;
mod module_flags;
mod passed;
mod types;

use std::fmt;

use rayon::prelude::*;

use crate::{EntityRef, Func, Global, Header, Module, Place, Symbol, Type};

/// The first rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// Where it is broken.
    pub place: Place,
    /// What is wrong.
    pub message: String,
}

/// Checks that `module` is valid LLVM IR, which every analysis and pass takes for granted.
///
/// The error is the same for every thread count: the first among the variables, the aliases, the functions and the
/// named metadata, each in source order. Debug info that LLVM would drop with a warning is accepted.
///
/// ```
/// # use surmise_ir::{Body, Function, Header, Module, Type, verify};
/// let mut module = Module::new();
/// let func = module.add_function(Function::new(Header::new(module.symbol("f"), module.function_type(Type::VOID, &[]))));
/// assert!(verify(&module).is_ok());
///
/// module[func].body.insert(Body::new(&[])).append_block();
/// assert_eq!(verify(&module).unwrap_err().message, "a block must end in a terminator");
/// ```
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    let verifier = Verifier::new(module)?;
    for var in module.vars() {
        verifier.variable(var).at(Place::Global(var.into()))?;
    }
    verifier.aliases()?;
    let funcs = (0..module.functions.len()).into_par_iter().map(Func::new);
    let results = funcs.map_init(body::Scratch::default, |scratch, func| verifier.function(func, scratch));
    results.find_map_first(Result::err).map_or(Ok(()), Err)?;
    verifier.named_metadata()
}

/// What is wrong, before it is known where.
type Fault = Box<str>;
type Checked<T = ()> = Result<T, Fault>;

#[cold]
fn fault(message: fmt::Arguments<'_>) -> Fault {
    message.to_string().into()
}

impl From<crate::TypeError> for Fault {
    #[cold]
    fn from(error: crate::TypeError) -> Self {
        error.0.into()
    }
}

trait At<T> {
    fn at(self, place: Place) -> Result<T, VerifyError>;
}

impl<T> At<T> for Checked<T> {
    #[inline]
    fn at(self, place: Place) -> Result<T, VerifyError> {
        self.map_err(|message| VerifyError { place, message: message.into() })
    }
}

/// The module, and what is worked out once for all of its parts.
struct Verifier<'m> {
    module: &'m Module,
    types: Vec<types::TypeFacts>,
    constants: Vec<constants::ConstFacts>,
    /// The address type of each function and variable that was not removed. A header is too large to visit at each use.
    func_addresses: Vec<Option<Type>>,
    var_addresses: Vec<Option<Type>>,
    /// For each function, what it is if its name starts with `llvm.`.
    intrinsics: Vec<Option<Box<intrinsics::Declared>>>,
    /// For each attribute list, whether a call that has it needs more than the usual checks.
    rare_lists: Vec<bool>,
    /// Variables such as `llvm.used`, which nothing may use.
    reserved: Vec<Global>,
    has_debug_records: bool,
    passed: passed::Passed,
}

impl<'m> Verifier<'m> {
    /// Makes the tables, and checks the ids that one part of the module follows into another.
    fn new(module: &'m Module) -> Result<Self, VerifyError> {
        let address = |header: &Header| (!header.removed).then_some(header.address_type);
        let mut verifier = Self {
            module,
            func_addresses: module.functions.values().map(|function| address(&function.header)).collect(),
            var_addresses: module.variables.values().map(|variable| address(&variable.header)).collect(),
            types: types::judge_all(module),
            constants: Vec::new(),
            intrinsics: Vec::new(),
            rare_lists: attrs::rare_lists(module),
            reserved: globals::RESERVED.iter().filter_map(|name| module.global(name)).collect(),
            has_debug_records: module.bodies().any(|(_, body)| body.metadata.has_records()),
            passed: passed::Passed::new(module),
        };
        for global in module.globals() {
            verifier.header_ids(global).at(Place::Global(global))?;
        }
        for &ty in &module.structs {
            verifier.ty(ty).at(Place::Module)?;
        }
        verifier.intrinsics = module.functions.keys().map(|func| intrinsics::Declared::of(module, func)).collect();
        verifier.judge_constants();
        verifier.metadata_ids()?;
        Ok(verifier)
    }

    #[inline]
    fn symbol(&self, symbol: Symbol) -> Checked<&'m [u8]> {
        ensure!(symbol.index() < self.module.pool.symbols.len(), "a string belongs to another module");
        Ok(&self.module[symbol])
    }
}
