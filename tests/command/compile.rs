//! `surmise compile`.

use crate::folder::{EXAMPLE_PRINTS, Folder, assert_has, assert_lacks};

const X86: &str = "surmise compile in.ll --passes= -o - -S --target x86_64-unknown-linux-gnu";

#[test]
fn every_level_makes_a_working_program() {
    let folder = Folder::new();
    for level in ["0", "1", "2", "3", "s", "z"] {
        assert_eq!(folder.run(&format!("surmise compile in.ll -O{level} -o out.o; cc out.o; ./a.out")), EXAMPLE_PRINTS);
    }
}

#[test]
fn llvms_pipeline_runs_at_the_level_asked_for() {
    let folder = Folder::with(
        "define internal i32 @helper() { ret i32 7 }
         define i32 @f() { %v = call i32 @helper() ret i32 %v }",
    );
    assert_has(&folder.run(&format!("{X86} -O0")), "helper");
    assert_lacks(&folder.run(X86), "helper");
}

#[test]
fn assembly_is_chosen_by_option_or_by_extension() {
    let folder = Folder::new();
    folder.run("surmise compile in.ll -O0 -o out.s; surmise compile in.ll -O0 --emit obj -o object.s");
    assert_has(&folder.text("out.s"), "main:");
    assert_eq!(folder.run("surmise compile in.ll -O0 --emit asm -o -"), folder.text("out.s"));
    assert_eq!(folder.run("mv object.s object.o; cc object.o; ./a.out"), EXAMPLE_PRINTS);
}

#[test]
fn code_is_position_independent_unless_asked_otherwise() {
    let folder = Folder::with("@g = internal global i32 0 define ptr @f() { ret ptr @g }");
    assert_has(&folder.run(X86), "g(%rip)");
    assert_has(&folder.run(&format!("{X86} --relocation-model static")), "$g");
}

#[test]
fn the_cpu_the_features_and_llvms_options_reach_the_back_end() {
    let folder = Folder::with("define float @f(float %x) { %y = fadd float %x, %x ret float %y }");
    assert_has(&folder.run(X86), "\taddss\t%xmm0");
    for option in ["--cpu haswell", "-mcpu=haswell", "--features +avx", "-mattr=-fma,+avx"] {
        assert_has(&folder.run(&format!("{X86} {option}")), "\tvaddss\t%xmm0");
    }
    assert_has(&folder.run(&format!("{X86} --llvm-arg -x86-asm-syntax=intel")), "\taddss\txmm0");
    assert_has(&folder.run(&X86.replace("--target x86_64", "-mtriple=aarch64")), "\tfadd\ts0");
    assert_has(&folder.run("surmise compile in.ll -O0 --cpu native -S -o -"), "f:");
}

#[test]
fn an_unknown_target_cpu_or_feature_is_an_error() {
    let folder = Folder::new();
    assert_has(&folder.fail(3, "surmise compile in.ll -O0 --target z80-none -o out.o"), "z80");
    assert_has(&folder.fail(3, "surmise compile in.ll -O0 --target aarch64-linux --cpu z80 -o out.o"), "'z80'");
    assert_has(&folder.fail(3, &format!("{X86} --features +warp")), "'+warp'");
}

#[test]
fn passes_see_the_targets_layout_when_the_module_has_none() {
    // The second field is at offset 8 on 64-bit hosts, and at 4 in LLVM's default layout.
    let folder = Folder::with(
        "define i32 @main() {
           %pair = alloca { i32, i64 }
           %at8 = getelementptr i8, ptr %pair, i64 8
           store i32 0, ptr %at8
           %field = getelementptr { i32, i64 }, ptr %pair, i64 0, i32 1
           store i32 42, ptr %field
           %v = load i32, ptr %at8
           ret i32 %v
         }",
    );
    folder.fail(42, "surmise compile in.ll -o out.o; cc out.o; ./a.out");
}

#[test]
fn a_module_laid_out_for_another_target_is_refused() {
    let folder = Folder::with(r#"target datalayout = "E-m:e-p:32:32" target triple = "mips-unknown-linux-gnu""#);
    assert_has(&folder.fail(1, &X86.replace("x86_64", "mips")), "its data layout is \"E-m:e-p:32:32");
}

#[test]
#[cfg(target_os = "linux")]
fn constructors_and_destructors_run_in_order_from_the_sections_that_every_linker_knows() {
    let function = |name: char| format!("define void @{name}() {{ call i32 @putchar(i32 {}) ret void }}", name as u8);
    let entry = |(priority, name)| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @{name}, ptr null }}");
    let folder = Folder::with(format!(
        "@llvm.global_ctors = appending global [3 x {{ i32, ptr, ptr }}] [{}]
         @llvm.global_dtors = appending global [1 x {{ i32, ptr, ptr }}] [{}]
         declare i32 @putchar(i32)
         define i32 @main() {{ ret i32 0 }} {}",
        [(65535, 'b'), (65535, 'c'), (200, 'a')].map(entry).join(", "),
        entry((65535, 'd')),
        ['a', 'b', 'c', 'd'].map(function).join("\n"),
    ));
    assert_eq!(folder.run("surmise compile in.ll --passes= -o out.s; cc out.s; ./a.out"), "abcd");
    assert_has(&folder.text("out.s"), ".init_array");
    assert_lacks(&folder.text("out.s"), ".ctors");
}
