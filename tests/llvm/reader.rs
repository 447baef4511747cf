//! LLVM agrees with the reader's own tests on what is IR, and on what it means.

use surmise::ir::{self, DataLayout, Module};

use crate::round_trip::as_llvm_sees;
use crate::tools::{text, try_run};

#[test]
fn accepted_cases_mean_the_same_to_llvm() {
    for case in include_str!("../../ir/tests/read/accepted.txt").split("\n\n") {
        let ours = ir::read(case.as_bytes()).unwrap().to_string();
        assert_eq!(as_llvm_sees(&ours), as_llvm_sees(case));
    }
}

#[test]
fn llvm_refuses_the_refused_cases() {
    for case in include_str!("../../ir/tests/read/refused.txt").split("\n\n") {
        assert!(!try_run("opt-22", &["-disable-output"], case.replace('»', "")).status.success(), "{case}");
    }
}

const TRIPLES: &str = "\
    x86_64-unknown-linux-gnu x86_64-pc-linux-gnux32 x86_64-linux-gnux32 x86_64-apple-darwin x86_64-pc-windows-msvc
    i686-pc-linux-gnu i386-apple-darwin i686-pc-windows-msvc i686-pc-windows-gnu i686-pc-win32 i386-pc-elfiamcu
    aarch64 aarch64_be arm64-apple-macosx arm64_32-apple-watchos aarch64-pc-windows-msvc aarch64-pc-linux-gnu_ilp32
    arm armv7-unknown-linux-gnueabihf armeb thumbv7em-none-eabi armv7-apple-ios thumbv7k-apple-watchos
    thumbv7m-apple-darwin arm-unknown-netbsd armv7-unknown-netbsd-eabi riscv32 riscv64 loongarch32 loongarch64
    wasm32 wasm64 wasm32-unknown-emscripten nvptx nvptx64-nvidia-cuda amdgcn-amd-amdhsa r600 spirv32 spirv64
    spirv64-amd-amdhsa powerpc powerpc64 powerpc64-ibm-aix powerpc64le-unknown-linux-gnu s390x mips mipsel mips64
    mips64el mips64-unknown-linux-gnuabin32 sparc sparcv9 bpfel bpfeb avr msp430 hexagon m68k xtensa";

/// All that a layout says about the parameter types of `@f`.
fn answers(module: &Module, layout: &DataLayout) -> String {
    let spaces = [layout.alloca_address_space(), layout.program_address_space(), layout.globals_address_space()];
    let mut answers = format!("{} {spaces:?}\n", layout.is_big_endian());
    for &ty in &module.signature_of(module.func("f").unwrap()).params {
        let aligns = [layout.abi_align(module, ty), layout.preferred_align(module, ty)];
        answers += &format!("{} {:?} {aligns:?}\n", module.display_type(ty), layout.alloc_size(module, ty));
    }
    answers
}

#[test]
fn triples_imply_the_layouts_that_llvm_gives_them() {
    let mut types = ["half", "float", "double", "x86_fp80", "fp128", "{ i8 }"].map(String::from).to_vec();
    types.extend([1, 8, 16, 32, 64, 128, 256].map(|bits| format!("i{bits}")));
    types.extend([2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256].map(|lanes| format!("<{lanes} x i8>")));
    types.extend((0..=10).chain([20, 270, 271, 272]).map(|space| format!("ptr addrspace({space})")));
    for triple in TRIPLES.split_whitespace() {
        let bare = format!("target triple = \"{triple}\"\ndeclare void @f({})", types.join(", "));
        let module = ir::read(text("opt-22", &["-S"], bare).as_bytes()).unwrap();
        assert_ne!(module.data_layout.text(), "", "{triple}");
        assert_eq!(
            answers(&module, &DataLayout::implied_by(triple)),
            answers(&module, &module.data_layout),
            "{triple}"
        );
    }
}
