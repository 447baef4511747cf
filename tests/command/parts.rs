//! Objects that are made in parts, on several cores.

use std::fmt::Write;
use std::sync::{Arc, Mutex};

use surmise::codegen::{Compile, Job, Llvm, Observer, Product, Progress, Run};

use crate::folder::{Folder, SURMISE, assert_has, assert_lacks};

const COMPILE: &str = "surmise compile in.ll --passes=no-op-module";
/// Any option for LLVM keeps the module in one piece.
const WHOLE: &str = "--llvm-arg -no-such-option";
/// Enough for three parts.
const FILLERS: usize = 40;
const FILLER_SIZE: usize = 500;

/// What is defined before the fillers, and so in the first part: one of each kind of symbol.
const EARLY: &str = r#"
    $shared = comdat any
    $inline = comdat any
    @format = private unnamed_addr constant [10 x i8] c"%d %s %g\0A\00"
    @word = private unnamed_addr constant [8 x i8] c"copied!\00"
    @counter = internal global i32 0
    @0 = private global i32 11
    @per_thread = internal thread_local global i32 5
    @shared = linkonce_odr global i32 100, comdat
    @tentative = common global i32 0
    @exported = dso_local global i32 7
    @replaceable = weak constant [8 x i8] c"default\00"
    @kept_hidden = hidden global i32 1
    @callbacks = internal constant [2 x ptr] [ptr @early, ptr @late]
    @labels = internal constant [2 x ptr] [ptr blockaddress(@jump, %one), ptr blockaddress(@jump, %two)]
    @nickname = internal alias i32 (i32), ptr @late
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
    declare i32 @printf(ptr, ...)
    declare extern_weak void @absent()
    define internal i32 @early(i32 %x) noinline { %y = mul i32 %x, 3 ret i32 %y }
    define linkonce_odr i32 @inline(i32 %x) comdat { %y = add i32 %x, 1000 ret i32 %y }
    define dso_local double @half(double %x) { %y = fmul double %x, 0.5 ret double %y }
"#;

/// What is defined after them, and uses each.
const LATE: &str = r#"
    define internal void @start() { store i32 20, ptr @counter ret void }
    define internal i32 @late(i32 %x) { %y = call i32 @early(i32 %x) ret i32 %y }
    define internal i32 @jump(i32 %which) {
      %at = getelementptr ptr, ptr @labels, i32 %which
      %label = load volatile ptr, ptr %at
      indirectbr ptr %label, [label %one, label %two]
    one:
      ret i32 1
    two:
      ret i32 2
    }
    define void @entry() {
      %text = alloca [16 x i8]
      %rest = getelementptr i8, ptr %text, i32 7
      call void @llvm.memcpy(ptr %text, ptr @word, i64 8, i1 false)
      call void @llvm.memcpy(ptr %rest, ptr @replaceable, i64 8, i1 false)
      %mine = call ptr @llvm.threadlocal.address(ptr @per_thread)
      %a = load i32, ptr @counter
      %b = load i32, ptr @0
      %c = load i32, ptr %mine
      %d = load i32, ptr @shared
      %e = load i32, ptr @tentative
      %f = load i32, ptr @exported
      %g = load i32, ptr @kept_hidden
      %callback = load volatile ptr, ptr getelementptr (ptr, ptr @callbacks, i32 1)
      %h = call i32 %callback(i32 %a)
      %i = call i32 @nickname(i32 %b)
      %j = call i32 @inline(i32 %c)
      %k = call i32 @jump(i32 %g)
      %l = ptrtoint ptr @absent to i32
      %s1 = add i32 %d, %e
      %s2 = add i32 %s1, %f
      %s3 = add i32 %s2, %h
      %s4 = add i32 %s3, %i
      %s5 = add i32 %s4, %j
      %s6 = add i32 %s5, %k
      %s7 = add i32 %s6, %l
      %sum = call i32 @filler0(i32 %s7)
      %half = call double @half(double 2.5)
      %more = fadd double %half, 0.125
      call i32 (ptr, ...) @printf(ptr @format, i32 %sum, ptr %text, double %more)
      ret void
    }
"#;
/// 100 + 0 + 7 + 3 * 20 + 3 * 11 + 1005 + 2 + 0, and 1 for each filler.
const PRINTS: &str = "1247 copied!changed 1.375\n";
const MAIN: &str =
    "void entry(void); const char replaceable[8] = \"changed\"; int counter = 9; int early(void) { return 0; }
                    int main(void) { entry(); }";

/// A module with `early` in its first part and `late` in its last. Between them is a chain of local functions.
fn module(early: &str, late: &str) -> String {
    let mut text = format!("{early}\n");
    for index in 0..FILLERS {
        writeln!(text, "define internal i32 @filler{index}(i32 %v0) {{").unwrap();
        (0..FILLER_SIZE).for_each(|step| writeln!(text, "%v{} = xor i32 %v{step}, 1", step + 1).unwrap());
        writeln!(text, "%next = add i32 %v{FILLER_SIZE}, 1").unwrap();
        writeln!(text, "%rest = call i32 @filler{}(i32 %next) ret i32 %rest }}", index + 1).unwrap();
    }
    text + &format!("define internal i32 @filler{FILLERS}(i32 %v) {{ ret i32 %v }} {late}")
}

/// In how many parts a module's object is made.
fn parts_of(module: &str, triple: &str) -> usize {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let observer = Observer::new({
        let heard = heard.clone();
        move |progress| heard.lock().unwrap().push(progress)
    });
    let options = Compile { triple: triple.to_owned(), ..Compile::default() };
    let job = Job::Run(Run { options, product: Product::Code, ..Run::default() });
    Llvm { worker: Some(SURMISE.into()), observer, ..Llvm::default() }.run(&job, module.as_bytes()).unwrap();
    match heard.lock().unwrap()[..] {
        [Progress::Reading, Progress::Optimizing, .., Progress::Generating { done, parts }, Progress::Finished] => {
            assert_eq!(done + 1, parts);
            parts
        }
        ref other => panic!("{other:?}"),
    }
}

#[test]
fn only_a_large_module_for_a_suitable_target_is_cut() {
    let large = module(EARLY, LATE);
    assert_eq!(parts_of(&large, "x86_64-linux-gnu"), 3);
    assert_eq!(parts_of(&large, "aarch64-linux-gnu"), 3);
    for triple in ["i686-linux-gnu", "x86_64-linux-gnux32", "aarch64_be-linux-gnu", "x86_64-windows-gnu"] {
        assert_eq!(parts_of(&module("", ""), triple), 1, "{triple}");
    }
    assert_eq!(parts_of("define void @f() { ret void }", "x86_64-linux-gnu"), 1);
}

#[test]
fn what_ties_functions_together_keeps_them_in_one_part() {
    let with_assembly = |text: &str| format!("define void @f() {{ call void asm \"{text}\", \"\"() ret void }}");
    let parts = |early: &str, late: &str| parts_of(&module(early, late), "x86_64-linux-gnu");
    assert_eq!(parts("", &with_assembly(".p2align 4; 1: nop")), 3);
    assert_eq!(parts("module asm \".globl wanted\"", ""), 3);
    assert_eq!(parts("", &with_assembly("mark: nop")), 1);
    assert_eq!(parts("", &with_assembly("1: .set limit, 1")), 1);
    assert_eq!(parts("", &with_assembly(".set limit, 1")), 1);
    assert_eq!(parts("module asm \"helper: ret\"", ""), 1);
    let address = "define ptr @g() { ret ptr blockaddress(@f, %on) }";
    assert_eq!(parts("define void @f() { br label %on on: ret void }", address), 1);
    assert_eq!(parts("@f = ifunc void (), ptr @pick", "define ptr @pick() { ret ptr null }"), 1);
}

#[test]
fn the_program_works_and_the_object_is_the_same_for_every_thread_count() {
    let folder = Folder::with(module(EARLY, LATE));
    folder.write("main.c", MAIN);
    folder.run(&format!("for n in 1 2 7; do {COMPILE} -j $n -o $n.o; cmp 1.o $n.o; done"));
    assert_eq!(folder.run("cc main.c 1.o; ./a.out"), PRINTS);
    assert_eq!(folder.run(&format!("{COMPILE} -O0 -o 0.o; cc main.c 0.o; ./a.out")), PRINTS);
}

#[test]
#[cfg(target_os = "linux")]
fn the_object_has_the_symbols_that_one_made_whole_has() {
    let folder = Folder::with(module(EARLY, LATE));
    folder.run(&format!("{COMPILE} -o parts.o; {COMPILE} {WHOLE} -o whole.o"));
    assert_ne!(folder.bytes("parts.o"), folder.bytes("whole.o"));
    // Type, binding, visibility and name.
    let symbols = |file: &str| {
        folder.run(&format!("readelf -sW {file} | awk 'NF == 8 && $4 != \"SECTION\" && $8 !~ /^[.$]/ {{ print $4, $5, $6, $8 }}' | sort -u"))
    };
    assert_eq!(symbols("parts.o"), symbols("whole.o"));
    assert_has(&symbols("parts.o"), "FUNC LOCAL DEFAULT early");
    assert_has(&symbols("parts.o"), "OBJECT GLOBAL HIDDEN kept_hidden");
    assert_lacks(&symbols("parts.o"), "format");
}

#[test]
#[cfg(target_os = "linux")]
fn the_object_links_into_a_shared_library() {
    let folder = Folder::with(module(EARLY, LATE));
    folder.write("main.c", MAIN);
    assert_eq!(
        folder.run(&format!("{COMPILE} -o out.o; cc -shared out.o -o out.so; cc main.c ./out.so; ./a.out")),
        PRINTS
    );
}

#[test]
fn warnings_keep_their_order_and_a_failure_in_any_part_fails_all() {
    let calling = |name: &str, kind: &str| {
        format!(
            "declare void @{name}() \"dontcall-{kind}\"=\"\" define void @use_{name}() {{ call void @{name}() ret void }}"
        )
    };
    let folder = Folder::with(module(&calling("first", "warn"), &calling("second", "warn")));
    let log = folder.fail(0, &format!("{COMPILE} -j 3 -o out.o; rm out.o"));
    assert!(log.find("first").unwrap() < log.find("second").unwrap(), "{log}");

    folder.write("in.ll", module("", &calling("forbidden", "error")));
    assert_has(&folder.fail(3, &format!("{COMPILE} -o out.o")), "forbidden");
    folder.write("in.ll", module("", "define void @f() { call void @llvm.amdgcn.s.barrier() ret void }"));
    assert_has(&folder.fail(3, &format!("{COMPILE} -o out.o")), "Cannot select");
    assert_eq!(folder.listing(), ["in.ll"]);
}
