//! What an optimizer must know of a target, beyond its data layout.

/// Plain facts about a family of processors.
///
/// ```
/// use surmise_ir::TargetInfo;
///
/// assert_eq!(TargetInfo::of("amdgcn-amd-amdhsa").gpu.map(|spaces| spaces.shared), Some(3));
/// assert!(!TargetInfo::of("x86_64-unknown-linux-gnu").is_gpu());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetInfo {
    /// The address spaces, if it is a GPU. There a host starts kernels, and no thread can reach another's stack.
    pub gpu: Option<GpuSpaces>,
}

/// The numbers of a GPU's address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuSpaces {
    /// Pointers that may point into any of the others.
    pub flat: u32,
    /// Memory that every thread and the host can reach.
    pub global: u32,
    /// Memory of one work-group, which lives as long as a kernel runs.
    pub shared: u32,
    /// Memory that no kernel writes.
    pub constant: u32,
    /// One thread's stack.
    pub private: u32,
}

impl TargetInfo {
    /// A processor whose threads share one address space.
    pub const CPU: Self = Self { gpu: None };
    /// AMD's GPUs.
    pub const AMDGPU: Self = Self { gpu: Some(GpuSpaces { flat: 0, global: 1, shared: 3, constant: 4, private: 5 }) };
    /// NVIDIA's GPUs, whose spaces are numbered as AMD's are.
    pub const NVPTX: Self = Self::AMDGPU;
    /// SPIR and SPIR-V.
    pub const SPIR: Self = Self { gpu: Some(GpuSpaces { flat: 4, global: 1, shared: 3, constant: 2, private: 0 }) };

    /// The facts for a target triple. An empty or unknown one is a CPU's.
    pub fn of(triple: &str) -> Self {
        let gpus = [("amdgcn", Self::AMDGPU), ("r600", Self::AMDGPU), ("nvptx", Self::NVPTX), ("spir", Self::SPIR)];
        gpus.into_iter().find(|(prefix, _)| triple.starts_with(prefix)).map_or(Self::CPU, |(_, info)| info)
    }

    /// Whether it is a GPU.
    pub fn is_gpu(&self) -> bool {
        self.gpu.is_some()
    }
}
