//! Each target's config and back end, with no tool but the command.

use crate::folder::{Folder, assert_has, assert_lacks};

/// A loop with a multiplication, which no level removes.
const SCALE: &str = "
    define void @scale(ptr %data, i32 %count, i32 %factor) {
    start:
      br label %next
    next:
      %index = phi i32 [ 0, %start ], [ %after, %next ]
      %at = getelementptr i32, ptr %data, i32 %index
      %old = load volatile i32, ptr %at
      %new = mul i32 %old, %factor
      store volatile i32 %new, ptr %at
      %after = add i32 %index, 1
      %more = icmp ult i32 %after, %count
      br i1 %more, label %next, label %done
    done:
      ret void
    }";

/// Each thread goes through a stack slot, shared memory and a helper, all by flat pointers.
const AMDGPU_KERNEL: &str = r#"
    target triple = "amdgcn-amd-amdhsa"
    @tile = internal addrspace(3) global [64 x i32] poison
    define internal void @copy(ptr %to, ptr %from) {
      %value = load i32, ptr %from
      store i32 %value, ptr %to
      ret void
    }
    define amdgpu_kernel void @reverse(ptr addrspace(1) %data) "target-cpu"="gfx90a" {
      %slots = alloca [4 x i32], addrspace(5)
      %me = call i32 @llvm.amdgcn.workitem.id.x()
      %lane = and i32 %me, 3
      %other = sub i32 63, %me
      %flat_slots = addrspacecast ptr addrspace(5) %slots to ptr
      %flat_data = addrspacecast ptr addrspace(1) %data to ptr
      %slot = getelementptr i32, ptr %flat_slots, i32 %lane
      %own = getelementptr i32, ptr %flat_data, i32 %me
      %put = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %me
      %take = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %other
      call void @copy(ptr %slot, ptr %own)
      call void @copy(ptr %put, ptr %flat_slots)
      fence syncscope("workgroup") release
      call void @llvm.amdgcn.s.barrier()
      fence syncscope("workgroup") acquire
      call void @copy(ptr %own, ptr %take)
      ret void
    }"#;

/// The `e_machine` of a little-endian ELF file.
fn elf_machine(object: &[u8]) -> u16 {
    assert_eq!(&object[..4], b"\x7fELF");
    u16::from_le_bytes([object[18], object[19]])
}

/// Compiles `SCALE` at two levels, looks for the multiplication in its assembly, and gives the usual output.
fn compile_for(triple: &str, multiplication: &str) -> Vec<u8> {
    let folder = Folder::with(SCALE);
    for level in ["-O0", "-O2"] {
        assert_has(&folder.run(&format!("surmise compile in.ll {level} --target {triple} -S -o -")), multiplication);
    }
    folder.run(&format!("surmise compile in.ll --target {triple} -o out"));
    folder.bytes("out")
}

#[test]
fn x86() {
    assert_eq!(elf_machine(&compile_for("x86_64-unknown-linux-gnu", "imull")), 62);
    assert_eq!(elf_machine(&compile_for("i686-unknown-linux-gnu", "imull")), 3);
}

#[test]
fn aarch64() {
    assert_eq!(elf_machine(&compile_for("aarch64-unknown-linux-gnu", "mul\tw")), 183);
}

#[test]
fn arm() {
    assert_eq!(elf_machine(&compile_for("armv7-unknown-linux-gnueabihf", "mul\tr")), 40);
    assert_eq!(elf_machine(&compile_for("thumbv7em-none-eabi", "mul")), 40);
}

#[test]
fn hexagon() {
    assert_eq!(elf_machine(&compile_for("hexagon-unknown-linux-musl", "mpyi(")), 164);
}

#[test]
fn webassembly() {
    assert!(compile_for("wasm32-unknown-wasi", "i32.mul").starts_with(b"\0asm"));
}

#[test]
fn nvptx() {
    assert_has(&String::from_utf8(compile_for("nvptx64-nvidia-cuda", "mul.lo.s32")).unwrap(), ".target sm_75");
    let message = Folder::with(SCALE).fail(2, "surmise compile in.ll --target nvptx64 --emit obj -o out");
    assert_has(&message, "NVPTX has only asm (.ptx)");
}

#[test]
fn amdgpu() {
    assert_eq!(elf_machine(&compile_for("amdgcn-amd-amdhsa", "v_mul_lo_u32")), 224);
}

#[test]
fn other_targets() {
    assert_eq!(elf_machine(&compile_for("riscv64-unknown-linux-gnu --features +m", "mul")), 243);
    assert_eq!(elf_machine(&compile_for("powerpc64le-unknown-linux-gnu", "mullw")), 21);
    assert_eq!(elf_machine(&compile_for("bpfel", " *= ")), 247);
}

#[test]
fn amdgpus_passes_leave_no_flat_access_call_or_stack_slot() {
    let folder = Folder::with(
        AMDGPU_KERNEL.replace("void @copy(ptr %to, ptr %from) {", "void @copy(ptr %to, ptr %from) #0 {")
            + r#" attributes #0 = { "target-cpu"="gfx90a" }"#,
    );
    let optimized = folder.run("surmise compile in.ll -S -o -");
    for part in ["global_load", "ds_write", ".group_segment_fixed_size: 256", ".private_segment_fixed_size: 0"] {
        assert_has(&optimized, part);
    }
    let plain = folder.run("surmise compile in.ll -O0 -S -o -");
    for slow in ["flat_load", "s_swappc"] {
        assert_lacks(&optimized, slow);
        assert_has(&plain, slow);
    }
}

#[test]
fn amdgpu_internalizes_and_inlines_everything_only_when_told() {
    let folder = Folder::with(format!("{AMDGPU_KERNEL} define void @spare() {{ ret void }}"));
    let internalize = "--llvm-arg -amdgpu-internalize-symbols";
    assert_has(&folder.run("surmise compile in.ll -S -o -"), "spare:");
    let internalized = folder.run(&format!("surmise compile in.ll -S -o - {internalize}"));
    assert_has(&internalized, "reverse:");
    assert_lacks(&internalized, "spare:");

    let early = "surmise compile in.ll --print-pipeline --llvm-arg -amdgpu-early-inline-all";
    assert_lacks(&folder.run(early), "amdgpu-always-inline");
    assert_has(&folder.run(&format!("{early} --llvm-arg -amdgpu-function-calls=false")), "amdgpu-always-inline");
}

#[test]
fn a_file_that_states_its_processor_takes_that_of_its_functions() {
    assert_has(&Folder::with(AMDGPU_KERNEL).run("surmise compile in.ll -S -o -"), "amdgcn-amd-amdhsa--gfx90a");
    let folder = Folder::with(
        r#"target triple = "nvptx64-nvidia-cuda"
           define ptx_kernel void @f() "target-cpu"="sm_80" "target-features"="+ptx81" { ret void }"#,
    );
    assert_has(&folder.run("surmise compile in.ll -o -"), ".version 8.1\n.target sm_80");
    assert_has(&folder.run("surmise compile in.ll -o - --cpu sm_90"), ".target sm_90");
}

#[test]
fn a_module_for_another_target_is_refused_with_the_reason() {
    let folder = Folder::with(format!("target triple = \"x86_64-pc-linux-gnu\" {SCALE}"));
    folder.write("out.o", "old");
    let refusal = |options: &str| folder.fail(1, &format!("surmise compile in.ll -o out.o {options}"));
    assert_has(&refusal("--target aarch64-linux-gnu"), "it is for x86_64-pc-linux-gnu, not aarch64-linux-gnu");
    assert_has(&refusal("--target i686-pc-linux-gnu"), "the sizes of types");
    assert_has(&refusal("--target x86_64-unknown-freebsd"), "the system's structures");
    folder.write("in.ll", AMDGPU_KERNEL);
    assert_has(&refusal("--cpu gfx1100"), "@reverse is for gfx90a, not gfx1100");
    assert_eq!(folder.text("out.o"), "old");
}

#[test]
fn another_spelling_of_the_modules_target_is_accepted() {
    for (stated, asked_for) in [
        ("x86_64-pc-linux-gnu", "amd64-unknown-linux-musl"),
        ("arm64-unknown-linux-gnu", "aarch64-linux-gnu"),
        ("armv7-unknown-linux-gnueabihf", "thumbv7-linux-gnueabihf"),
        ("wasm32-unknown-unknown", "wasm32-wasip1"),
    ] {
        let folder = Folder::with(format!("target triple = \"{stated}\" {SCALE}"));
        assert_has(&folder.run(&format!("surmise compile in.ll -O0 -S -o - --target {asked_for}")), "scale:");
    }
}

#[test]
fn the_modules_code_model_reaches_the_back_end() {
    let module = "@far = external dso_local global i8 define ptr @f() { ret ptr @far }";
    let compile = "surmise compile in.ll -S -o - --target x86_64-linux-gnu --relocation-model static";
    assert_lacks(&Folder::with(module).run(compile), "movabsq");
    let large = format!("{module} !llvm.module.flags = !{{!0}} !0 = !{{i32 1, !\"Code Model\", i32 4}}");
    assert_has(&Folder::with(large).run(compile), "movabsq");
}

#[test]
fn the_configs_are_shown_without_libllvm() {
    let folder = Folder::new();
    let all = folder.run("SURMISE_LLVM=absent surmise targets");
    let names: Vec<_> = all.lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).collect();
    assert_eq!(names.join(" "), "X86 AArch64 ARM Hexagon WebAssembly NVPTX AMDGPU RISCV BPF default");

    let amdgpu = folder.run("surmise targets amdgpu");
    for part in ["amdgpu-aa", "shared 3", "amdgpu-lower-module-lds", "globaldce (with -amdgpu-internalize-symbols)"] {
        assert_has(&amdgpu, part);
    }
    assert_lacks(&amdgpu, "NVPTX");
    assert_lacks(&folder.run("surmise targets amdgpu -O1"), "amdgpu-promote-kernel-arguments");
    assert!(folder.run("surmise targets arm64-apple-macos").starts_with("AArch64\n"));
    assert!(folder.run("surmise targets mips-linux-gnu").starts_with("default\n"));
    assert_has(&folder.fail(2, "surmise targets z80"), "none of X86, AArch64");
}
