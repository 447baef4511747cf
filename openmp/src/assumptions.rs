//! What `#pragma omp assumes` promises, as clang writes it into `"llvm.assume"`.

use surmise_attributor::InformationCache;
use surmise_ir::{Attrs, CallSite, Pool, Slot};

/// A promise about a function or a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// It uses no part of OpenMP.
    NoOpenMp,
    /// It calls no routine of the OpenMP API.
    NoOpenMpRoutines,
    /// It has no OpenMP construct.
    NoOpenMpConstructs,
    /// It starts no parallel region or task.
    NoParallelism,
    /// Every thread of a team may run it where one thread was meant to.
    SpmdAmenable,
    /// Its inline assembly calls nothing.
    NoCallAsm,
    /// It is a barrier that all threads of a block reach together.
    AlignedBarrier,
}

impl Assumption {
    /// Its spelling in `"llvm.assume"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoOpenMp => "omp_no_openmp",
            Self::NoOpenMpRoutines => "omp_no_openmp_routines",
            Self::NoOpenMpConstructs => "omp_no_openmp_constructs",
            Self::NoParallelism => "omp_no_parallelism",
            Self::SpmdAmenable => "ompx_spmd_amenable",
            Self::NoCallAsm => "ompx_no_call_asm",
            Self::AlignedBarrier => "ompx_aligned_barrier",
        }
    }

    /// Whether these function attributes state it, or one that implies it.
    pub fn is_in(self, pool: &Pool, attrs: &Attrs) -> bool {
        let sufficient: &[Self] = match self {
            Self::NoOpenMpRoutines | Self::NoOpenMpConstructs => &[self, Self::NoOpenMp],
            Self::NoParallelism => &[self, Self::NoOpenMp, Self::NoOpenMpConstructs],
            _ => &[self],
        };
        let mut stated = attrs.string(pool, "llvm.assume").unwrap_or_default().split(|&byte| byte == b',');
        stated.any(|name| sufficient.iter().any(|assumption| assumption.name().as_bytes() == name))
    }

    /// Whether a call or its callee states it.
    pub fn holds_of(self, cache: &InformationCache<'_>, site: &CallSite<'_>) -> bool {
        let module = cache.module;
        self.is_in(module, module.attrs(site.call.attrs, Slot::Function))
            || cache.resolve(site, site.callee).is_some_and(|callee| self.is_in(module, cache.attrs_of(callee)))
    }
}
