//! The layout that a target triple stands for, in a module that states none.

use super::DataLayout;

const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";
const GPU_VECTORS: &str = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
const AMDGPU_SPACES: &str = "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32";
const PROMOTED_INTS: &str = "i8:8:32-i16:16:32";
const WIDE_INTS: &str = "i64:64-i128:128";
const POINTER_32: &str = "p:32:32";

impl DataLayout {
    /// The sizes and alignments that LLVM's tools use for a module with this triple and no `target datalayout`.
    ///
    /// Its [`text`](Self::text) is empty, so such a module is written as it came. An unknown triple has the default.
    ///
    /// ```
    /// use surmise_ir::{DataLayout, Pool, Type};
    ///
    /// let size = |triple| DataLayout::implied_by(triple).alloc_size(&Pool::default(), Type::PTR);
    /// assert_eq!((size("wasm32-unknown-unknown"), size("x86_64-unknown-linux-gnu")), (Some(4), Some(8)));
    /// ```
    pub fn implied_by(triple: &str) -> Self {
        let mut entries = entries(triple);
        entries.retain(|entry| !entry.is_empty());
        let layout = Self::parse(&entries.join("-")).expect("the layouts of known targets are valid");
        Self { text: String::new(), ..layout }
    }
}

/// Mangling and native widths are left out, since nothing here reads them.
fn entries(triple: &str) -> Vec<&'static str> {
    // LLVM takes the parts by their positions, so `x86_64-linux-gnux32` has no environment.
    let mut parts = triple.splitn(4, '-');
    let [arch, _, os, environment] = std::array::from_fn(|_| parts.next().unwrap_or(""));
    let os_is = |names: &[&str]| names.iter().any(|name| os.starts_with(name));
    let is_mach_o = os_is(&["darwin", "macos", "ios", "tvos", "watchos", "xros"]) || environment.ends_with("macho");
    let is_windows = os_is(&["windows", "win32"]);
    let when = |holds: bool, entry| if holds { entry } else { "" };
    let order = when(arch.ends_with("eb") || arch.ends_with("_be") || arch.starts_with("armeb"), "E");

    match arch {
        "x86_64" | "x86_64h" | "amd64" => {
            vec![when(environment.ends_with("x32"), POINTER_32), X86_SPACES, WIDE_INTS, "f80:128-S128"]
        }
        "i386" | "i486" | "i586" | "i686" if os == "elfiamcu" => {
            vec![POINTER_32, X86_SPACES, "i64:32-f64:32-f128:32-a:0:32-S32"]
        }
        "i386" | "i486" | "i586" | "i686" => {
            let is_msvc = is_windows && (environment.is_empty() || environment.starts_with("msvc"));
            let rest = if is_windows { "i64:64-a:0:32-S32" } else { "f64:32:64-S128" };
            vec![POINTER_32, X86_SPACES, "i128:128", if is_msvc || is_mach_o { "f80:128" } else { "f80:32" }, rest]
        }
        "aarch64" | "aarch64_be" | "aarch64_32" | "arm64" | "arm64e" | "arm64ec" | "arm64_32" => {
            let pointer = when(arch.ends_with("_32") || environment == "gnu_ilp32", POINTER_32);
            vec![order, pointer, X86_SPACES, when(!is_mach_o && !is_windows, PROMOTED_INTS), WIDE_INTS, "S128"]
        }
        _ if arch.starts_with("arm") || arch.starts_with("thumb") => {
            let is_microcontroller = arch.contains('v') && arch.ends_with('m');
            let is_old_abi = !environment.contains("eabi") && (is_mach_o && !is_microcontroller || os_is(&["netbsd"]));
            let abi = match is_old_abi {
                true if arch.ends_with("v7k") => "i64:64-S128",
                true => "f64:32:64-v64:32:64-v128:32:128-S32",
                false => "i64:64-v128:64:128-S64",
            };
            vec![order, POINTER_32, "a:0:32", abi]
        }
        "riscv32" | "loongarch32" => vec![POINTER_32, "i64:64-S128"],
        "riscv64" | "loongarch64" | "bpf" | "bpfel" | "bpfeb" => vec![order, WIDE_INTS, "S128"],
        "wasm32" | "wasm64" => {
            let (pointer, long_double) = (when(arch == "wasm32", POINTER_32), when(os == "emscripten", "f128:64"));
            vec![pointer, "p10:8:8-p20:8:8", WIDE_INTS, long_double, "S128-ni:1:10:20"]
        }
        "nvptx" | "nvptx64" => {
            vec![when(arch == "nvptx", "p:32:32-p7:32:32"), "p6:32:32", WIDE_INTS, "i256:256-v16:16-v32:32"]
        }
        "amdgcn" => vec![AMDGPU_SPACES, "i64:64", GPU_VECTORS, "v2048:2048-S32-A5-G1-ni:7:8:9"],
        "r600" => vec![POINTER_32, "i64:64", GPU_VECTORS, "v2048:2048-S32-A5-G1"],
        "spirv32" | "spirv64" => {
            let programs = when(os == "amdhsa", "S32-P4");
            vec![when(arch == "spirv32", POINTER_32), "i64:64", GPU_VECTORS, "G1", programs]
        }
        "powerpc" | "ppc" | "powerpc64" | "ppc64" | "powerpc64le" | "ppc64le" => {
            let (is_wide, is_aix) = (arch.contains("64"), os_is(&["aix"]));
            vec![
                when(!arch.ends_with("le"), "E"),
                if is_wide { WIDE_INTS } else { "p:32:32-i64:64" },
                when(is_aix, "f64:32:64"),
                when(is_wide && (is_aix || os_is(&["linux"])), "S128-v256:256-v512:512"),
            ]
        }
        "s390x" | "systemz" => vec!["E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16"],
        "mips" | "mipsel" => vec![when(arch == "mips", "E"), POINTER_32, PROMOTED_INTS, "i64:64-S64"],
        "mips64" | "mips64el" => {
            let pointer = when(environment.ends_with("abin32"), POINTER_32);
            vec![when(arch == "mips64", "E"), pointer, PROMOTED_INTS, WIDE_INTS, "S128"]
        }
        "sparc" => vec!["E", POINTER_32, WIDE_INTS, "f128:64-S64"],
        "sparcv9" | "sparc64" => vec!["E", WIDE_INTS, "S128"],
        "avr" => vec!["P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-a:8"],
        "msp430" => vec!["p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-S16"],
        "hexagon" => vec![POINTER_32, "a:0-i64:64-v32:32-v512:512-v1024:1024-v2048:2048"],
        "m68k" => vec!["E-p:32:16:32-i32:16:32-a:0:16-S16"],
        "xtensa" => vec![POINTER_32, PROMOTED_INTS, "i64:64"],
        _ => Vec::new(),
    }
}
