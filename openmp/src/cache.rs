//! The OpenMP part of the information cache.

use rustc_hash::FxHashMap;
use surmise_attributor::InformationCache;
use surmise_attributor::cache::{ModuleEntry, Site};
use surmise_ir::{Body, CallSite, Func, Inst, Module, SecondaryMap};

use crate::{Kernel, Runtime};

/// Where the code of an OpenMP module runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// On a CPU, with `libomp`. That holds for code that is offloaded to a CPU too.
    Host,
    /// On a GPU, with the device runtime.
    Device,
}

impl Side {
    /// The side of a module, unless it was compiled without OpenMP.
    pub fn of(module: &Module) -> Option<Self> {
        let flags = module.metadata.named_nodes(module.find_symbol("llvm.module.flags")?);
        let has_flag = |name: &str| {
            let mut keys = flags.iter().filter_map(|&flag| module.metadata.tuple(flag)?.get(1)?.as_string());
            keys.any(|key| &module[key] == name.as_bytes())
        };
        let is_gpu = || module.triple.is_empty() || surmise_ir::TargetInfo::of(&module.triple).is_gpu();
        has_flag("openmp").then(|| if has_flag("openmp-device") && is_gpu() { Self::Device } else { Self::Host })
    }
}

/// The runtime functions and the kernels of a module. In a solve it is `cx.entry::<OpenMp>()`.
///
/// A function with the name of a runtime function and another type is not taken for it.
pub struct OpenMp {
    runtime_of: SecondaryMap<Func, Option<Runtime>>,
    funcs: Vec<Option<Func>>,
    kernels: Vec<Kernel>,
    kernel_numbers: FxHashMap<Func, usize>,
}

impl OpenMp {
    /// Reads it off a module, in time for its functions and the instructions of its kernels.
    pub fn new(module: &Module) -> Self {
        let funcs: Vec<_> = Runtime::ALL.iter().map(|runtime| runtime.find(module)).collect();
        let mut runtime_of = SecondaryMap::new();
        for (&runtime, func) in Runtime::ALL.iter().zip(&funcs) {
            func.inspect(|&func| runtime_of[func] = Some(runtime));
        }
        let mut openmp = Self { runtime_of, funcs, kernels: Vec::new(), kernel_numbers: FxHashMap::default() };
        openmp.kernels = Kernel::all(module, &openmp);
        openmp.kernel_numbers = openmp
            .kernels
            .iter()
            .enumerate()
            .flat_map(|(number, it)| [(it.func, number), (it.entry, number)])
            .collect();
        openmp
    }

    /// The module's declaration or definition of a runtime function.
    pub fn func(&self, runtime: Runtime) -> Option<Func> {
        self.funcs[runtime as usize]
    }

    /// The runtime function that `func` is.
    pub fn runtime(&self, func: Func) -> Option<Runtime> {
        self.runtime_of[func]
    }

    /// The runtime function that an instruction calls by name, with the right type and no operand bundle.
    pub fn call<'a>(&self, module: &Module, body: &'a Body, inst: Inst) -> Option<(Runtime, CallSite<'a>)> {
        let site = body.call_site(module, inst)?;
        let callee = site.callee.as_func()?;
        let runtime = self.runtime(callee)?;
        let is_regular = (site.call.ty, site.call.conv) == (module[callee].header.value_type, module[callee].conv)
            && site.call.bundles == surmise_ir::Bundles::NONE;
        is_regular.then_some((runtime, site))
    }

    /// The direct calls of a runtime function, those with operand bundles included.
    pub fn sites<'a>(&self, cache: &'a InformationCache<'_>, runtime: Runtime) -> impl Iterator<Item = Site> + use<'a> {
        let sites = self.func(runtime).map_or(&[][..], |func| cache.symbols().sites(func));
        sites.iter().copied().filter(|site| site.is_direct())
    }

    /// The kernels, in source order.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The kernel that `func` is.
    pub fn kernel(&self, func: Func) -> Option<&Kernel> {
        self.kernel_or_stub(func).filter(|kernel| kernel.func == func)
    }

    /// The kernel that `func` is, or is the [entry](Kernel::entry) of.
    pub fn kernel_or_stub(&self, func: Func) -> Option<&Kernel> {
        self.kernel_numbers.get(&func).map(|&number| &self.kernels[number])
    }
}

impl ModuleEntry for OpenMp {
    fn build(cache: &InformationCache<'_>) -> Self {
        Self::new(cache.module)
    }
}
