//! LLVM's tools accept our bitcode and objects, and we accept their bitcode.

use crate::tools::{SURMISE, run, text};

const PROGRAM: &str = r#"
#include <cstdio>
struct Noisy {
    const char *name;
    Noisy(const char *name) : name(name) { std::printf("+%s ", name); }
    ~Noisy() { std::printf("-%s ", name); }
};
Noisy first("a"), second("b");
inline Noisy shared("c");
__attribute__((constructor(200))) static void late() { std::printf("200 "); }
__attribute__((constructor(101))) static void early() { std::printf("101 "); }
__attribute__((destructor)) static void last() { std::printf("end"); }
int main() {
    try { Noisy local("d"); throw 7; } catch (int code) { std::printf("%d ", code); }
}
"#;
/// As when clang builds it alone. The inline variable has its own entry, before that of the other globals.
const PRINTS: &str = "101 200 +c +a +b +d -d 7 -b -a -c end";

fn clang_bitcode() -> Vec<u8> {
    run("clang++-22", &["-xc++", "-O1", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-", "-o-"], PROGRAM)
}

#[test]
fn bitcode_from_clang_goes_back_to_opt_and_clang() {
    let folder = tempfile::tempdir().unwrap();
    let [bitcode, program] = ["out.bc", "program"].map(|name| folder.path().join(name).display().to_string());
    run(SURMISE, &["opt", "-", "-o", &bitcode], clang_bitcode());
    assert!(text("opt-22", &["-S", "-passes=verify", &bitcode], "").contains("@main("));
    for flags in [&["-O0"][..], &["-O2", "-flto", "-fuse-ld=lld"]] {
        run("clang++-22", &[flags, &[&bitcode, "-o", &program]].concat(), "");
        assert_eq!(text(&program, &[], ""), PRINTS);
    }
}

#[test]
fn constructors_run_in_order_with_either_linker_and_either_library() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (bitcode, program) = (clang_bitcode(), path("program"));
    for (flags, output) in [(&["-O0"][..], "a.o"), (&["-O2"], "b.s"), (&["--llvm", "/usr/lib/llvm-22"], "c.o")] {
        run(SURMISE, &[&["compile", "-", "-o", &path(output)], flags].concat(), &bitcode);
        for linker in ["-fuse-ld=bfd", "-fuse-ld=lld"] {
            run("clang++-22", &[linker, &path(output), "-o", &program], "");
            assert_eq!(text(&program, &[], ""), PRINTS, "{flags:?} {linker}");
        }
    }
}
