//! The functions that LLVM itself defines.

mod kind;

pub use kind::Intrinsic;

use crate::{Func, Module};

impl Module {
    /// The intrinsic that `func` is, if its name starts with `llvm.`.
    #[inline]
    pub fn intrinsic(&self, func: Func) -> Option<Intrinsic> {
        let mut name = self.name(func).strip_prefix(b"llvm.")?;
        loop {
            if let Some(intrinsic) = Intrinsic::from_keyword(name) {
                return Some(intrinsic);
            }
            let Some(dot) = name.iter().rposition(|&byte| byte == b'.') else { return Some(Intrinsic::Other) };
            name = &name[..dot];
        }
    }
}
