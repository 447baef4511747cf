//! The functions that LLVM itself defines.

mod kind;
mod pattern;
mod table;

pub use kind::Intrinsic;
pub(crate) use table::Definition;

use crate::{Body, Func, Function, Header, Inst, Module, Type, Value};

impl Module {
    /// The intrinsic that `func` is, if its name starts with `llvm.`.
    ///
    /// In a module that passes [`verify`](crate::verify), a call to any but [`Intrinsic::Other`] has the
    /// operands that LLVM 22 documents for it.
    #[inline]
    pub fn intrinsic(&self, func: Func) -> Option<Intrinsic> {
        self.name(func).strip_prefix(b"llvm.").map(Intrinsic::from_name)
    }

    /// The intrinsic that an instruction calls, with its arguments.
    #[inline]
    pub fn intrinsic_call<'a>(&self, body: &'a Body, inst: Inst) -> Option<(Intrinsic, &'a [Value])> {
        let site = body.call_site(self, inst)?;
        Some((self.intrinsic(site.callee.as_func()?)?, site.args))
    }

    /// The declaration of an intrinsic with the function type `ty`, which is added if it is missing.
    ///
    /// `name` starts with `llvm.`, and need not list the types of the overload. Returns `None` if the intrinsic
    /// is unknown, if `ty` does not fit it, or if another global has taken its name.
    ///
    /// ```
    /// # use surmise_ir::{Attr, Module, Type};
    /// let mut module = Module::new();
    /// let ty = module.function_type(Type::I32, &[Type::I32]);
    /// let ctpop = module.declare_intrinsic("llvm.ctpop", ty).unwrap();
    /// assert_eq!(module.name(ctpop), b"llvm.ctpop.i32");
    /// assert!(module.has_attr(ctpop, Attr::NoUnwind));
    /// ```
    pub fn declare_intrinsic(&mut self, name: impl AsRef<[u8]>, ty: Type) -> Option<Func> {
        let definition = Definition::of(name.as_ref())?;
        let name = definition.full_name(self, self.signature(ty))?;
        if self.global(&name).is_some() {
            return self.func(&name).filter(|&func| self[func].header.value_type == ty);
        }
        let mut function = Function::new(Header::new(self.symbol(name), ty));
        function.header.address_type = self.ptr_type(self.data_layout.program_address_space());
        function.attrs = definition.attrs(self, self.signature(ty));
        Some(self.add_function(function))
    }
}
