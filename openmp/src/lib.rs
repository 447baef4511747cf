//! OpenMP optimizations for what clang emits for the host, NVPTX and AMDGPU.
//!
//! This is a specialization of the Attributor, made with its public API alone. [`OpenMp`] extends the information
//! cache, and [`OpenMpOpt`] is the pass.
//!
//! ```
//! use surmise_ipo::{Context, Pipeline, Registry};
//!
//! let mut module = surmise_ir::read(
//!     br#"declare i32 @omp_get_level()
//!         !llvm.module.flags = !{!0}
//!         !0 = !{i32 7, !"openmp", i32 51}"#,
//! )?;
//! let mut registry = Registry::builtin();
//! surmise_openmp::register(&mut registry);
//! Pipeline::parse("openmp-opt", &registry)?.run(&mut module, &mut Context::default())?;
//! assert!(module.to_string().contains("nounwind"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assumptions;
mod cache;
mod device;
mod host;
mod kernels;
mod pass;
mod runtime;

pub use assumptions::Assumption;
pub use cache::{OpenMp, Side};
pub use kernels::{Environment, Kernel, Mode};
pub use pass::{OpenMpOpt, Phase};
pub use runtime::{Conduct, Runtime};

/// Adds `openmp-opt`, `openmp-opt-cgscc` and `openmp-opt-postlink`, which take the places of LLVM's.
pub fn register(registry: &mut surmise_ipo::Registry) {
    for phase in [Phase::Module, Phase::Cgscc, Phase::PostLink] {
        registry.register(OpenMpOpt::new(phase));
    }
}
