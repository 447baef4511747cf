//! Real programs run on each target, and the GPUs' own tools accept our code for them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::packages::{self, Package};
use crate::tools::{SURMISE, run, text};

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/llvm/inputs");
const DRIVERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/compare/drivers");
/// IR as the front end makes it for `-O2`.
const TO_BITCODE: [&str; 6] = ["-O2", "-Xclang", "-disable-llvm-passes", "-w", "-c", "-emit-llvm"];
const WORDS_PRINTS: &str = "and2 bat1 cat1 hat1 the3 3";

struct Program {
    package: Package,
    /// The sources within the package.
    pattern: &'static str,
    driver: &'static str,
    /// Whether it is also compiled one file at a time.
    is_small: bool,
}

const BZIP2: Program =
    Program { package: packages::BZIP2, pattern: "bzip2-1.0.8/*.c", driver: "bzip2.c", is_small: true };
const LUA: Program = Program { package: packages::LUA, pattern: "lua-5.4.9/*.c", driver: "lua.c", is_small: false };
/// The programs that come with bzip2's library.
const OTHER_PROGRAMS: [&str; 6] = ["bzip2", "bzip2recover", "dlltest", "mk251", "spewG", "unzcrash"];

/// A folder to work in.
struct Work(TempDir);

impl Work {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Compiles `program` with clang's `flags` and the command, has `finish` link the objects and run the result, and
    /// compares what that prints with what clang's own build for the host does.
    fn check(&self, program: &Program, flags: &[&str], finish: impl Fn(&[&str]) -> String) {
        let pattern = packages::fetch(self.0.path(), program.package).unwrap().join(program.pattern);
        let include = format!("-I{}", pattern.parent().unwrap().display());
        let sources = glob::glob(pattern.to_str().unwrap()).unwrap().map(Result::unwrap);
        let sources = sources.filter(|file| !OTHER_PROGRAMS.iter().any(|name| file.file_stem().unwrap() == *name));
        let sources: Vec<_> =
            sources.chain([Path::new(DRIVERS).join(program.driver)]).map(|file| file.display().to_string()).collect();

        run("clang-22", &[&["-w", "-lm", &include, "-o", &self.path("host")], &borrowed(&sources)[..]].concat(), "");
        let expected = text(self.path("host"), &[], "");
        assert!(!expected.is_empty());

        let modules: Vec<_> = (0..sources.len()).map(|index| self.path(&format!("{index}.bc"))).collect();
        for (source, module) in sources.iter().zip(&modules) {
            run("clang-22", &[flags, &TO_BITCODE, &[&include, source, "-o", module]].concat(), "");
        }
        let whole = self.path("whole.o");
        run(SURMISE, &[&["compile", "-O2", "--whole-program", "-o", &whole], &borrowed(&modules)[..]].concat(), "");
        assert_eq!(finish(&[&whole]), expected, "as a whole program");
        if !program.is_small {
            return;
        }

        let objects: Vec<_> = modules.iter().map(|module| format!("{module}.o")).collect();
        for (module, object) in modules.iter().zip(&objects) {
            run(SURMISE, &["compile", "-O2", module, "-o", object], "");
        }
        assert_eq!(finish(&borrowed(&objects)), expected, "file by file");
    }

    /// Links with clang and lld, and gives the program's path.
    fn link(&self, flags: &[&str], objects: &[&str]) -> String {
        let program = self.path("program");
        run("clang-22", &[&["-fuse-ld=lld", "-o", &program], objects, flags].concat(), "");
        program
    }

    /// Compiles `kernels.cu` with clang's `flags` and the command, and gives the output's path.
    fn compile_kernels(&self, flags: &[&str], options: &[&str]) -> String {
        let source = format!("{INPUTS}/kernels.cu");
        let device = ["--offload-device-only", "-nogpuinc", "-nogpulib", &source, "-o-"];
        let (module, output) = (run("clang-22", &[flags, &TO_BITCODE, &device].concat(), ""), self.path("kernels"));
        run(SURMISE, &[&["compile", "-", "-o", &output], options].concat(), module);
        output
    }
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn check_on_linux(program: &Program, triple: &str, emulator: &str) {
    let (work, target) = (Work::new(), format!("--target={triple}"));
    work.check(program, &[&target], |objects| text(emulator, &[&work.link(&[&target, "-static", "-lm"], objects)], ""));
}

#[test]
fn x86_64_runs_bzip2_and_lua() {
    for program in [BZIP2, LUA] {
        let work = Work::new();
        work.check(&program, &["--target=x86_64-linux-gnu"], |objects| text(work.link(&["-lm"], objects), &[], ""));
    }
}

#[test]
fn aarch64_runs_bzip2_and_lua() {
    [BZIP2, LUA].iter().for_each(|program| check_on_linux(program, "aarch64-linux-gnu", "qemu-aarch64"));
}

#[test]
fn arm_runs_bzip2_and_lua() {
    [BZIP2, LUA].iter().for_each(|program| check_on_linux(program, "armv7-linux-gnueabihf", "qemu-arm"));
}

#[test]
fn hexagon_runs_bzip2() {
    let (work, headers) = (Work::new(), format!("-I{INPUTS}/freestanding"));
    // The newest processor that Debian's qemu has.
    let flags = ["--target=hexagon-unknown-linux-musl", "-mv67", "-ffreestanding", "-DBZ_NO_STDIO", &headers];
    let [runtime, program] = ["runtime.o", "program"].map(|name| work.path(name));
    run(
        "clang-22",
        &[&flags[..], &["-O1", "-c", &format!("{INPUTS}/freestanding/hexagon.c"), "-o", &runtime]].concat(),
        "",
    );
    work.check(&BZIP2, &flags, |objects| {
        run("ld.lld-22", &[&["-static", "-o", &program, &runtime], objects].concat(), "");
        text("qemu-hexagon", &[&program], "")
    });
}

#[test]
fn webassembly_runs_bzip2() {
    let (work, flags) = (Work::new(), ["--target=wasm32-wasi", "--sysroot=/usr"]);
    work.check(&BZIP2, &flags, |objects| {
        // Not under the usual limits, since node sets aside far more address space than it uses.
        let mut node = Command::new("timeout");
        let output =
            node.args(["120", "node", &format!("{INPUTS}/wasi.mjs"), &work.link(&flags, objects)]).output().unwrap();
        assert!(output.status.success(), "node: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    });
}

#[test]
fn ptxas_accepts_the_ptx() {
    let (work, ptxas) = (Work::new(), env::var("PTXAS").unwrap_or("ptxas".to_owned()));
    for level in ["-O0", "-O2"] {
        let ptx = work.compile_kernels(&["-xcuda", "--offload-arch=sm_90", "--cuda-feature=+ptx80"], &[level]);
        run(&ptxas, &["--gpu-name=sm_90", &ptx, "-o", &work.path("kernels.cubin")], "");
        let symbols = text("llvm-nm-22", &[&work.path("kernels.cubin")], "");
        assert!(symbols.contains("T multiply\n") && symbols.contains("T histogram\n"), "{symbols}");
    }
}

#[test]
fn lld_links_the_amdgpu_object() {
    let work = Work::new();
    for (cpu, options) in [("gfx90a", &["-O2"][..]), ("gfx90a", &["-O0"]), ("gfx1100", &["-O3", "--whole-program"])] {
        let object = work.compile_kernels(&["-xhip", &format!("--offload-arch={cpu}")], options);
        run("ld.lld-22", &["-shared", "--no-undefined", &object, "-o", &work.path("kernels.hsaco")], "");
        let facts =
            text("llvm-readelf-22", &["--file-header", "--dyn-syms", "--notes", &work.path("kernels.hsaco")], "");
        for part in [cpu, "multiply.kd", "histogram.kd", ".group_segment_fixed_size: 2048"] {
            assert!(facts.contains(part), "no {part} in {facts}");
        }
    }
}

#[test]
fn an_object_made_in_parts_unwinds_and_shares_its_comdats_with_either_linker() {
    let (work, source) = (Work::new(), format!("{INPUTS}/words.cpp"));
    let [object, other, program] = ["words.o", "other.o", "words"].map(|name| work.path(name));
    let module = run("clang++-22", &[&TO_BITCODE[..], &["-fcf-protection", &source, "-o-"]].concat(), "");
    run(SURMISE, &["compile", "-", "-o", &object], &module);
    // Only an object that was joined from parts has such names.
    assert!(String::from_utf8_lossy(&fs::read(&object).unwrap()).contains(".Lsurmise.private."));
    // The same inline functions again, which come first or last.
    run("clang++-22", &["-O1", "-Dmain=unused", "-c", &source, "-o", &other], "");
    for linker in ["-fuse-ld=bfd", "-fuse-ld=lld"] {
        for objects in [&[&*object][..], &[&object, &other], &[&other, &object]] {
            run("clang++-22", &[&[linker, "-Wl,--gc-sections,--fatal-warnings", "-o", &program], objects].concat(), "");
            assert_eq!(text(&program, &[], ""), WORDS_PRINTS, "{linker} {objects:?}");
        }
    }
}

#[test]
fn debug_info_that_was_made_in_parts_is_valid_and_finds_every_variable() {
    let (work, source) = (Work::new(), format!("{INPUTS}/words.cpp"));
    let [object, program] = ["words.o", "words"].map(|name| work.path(name));
    let module = run("clang++-22", &[&TO_BITCODE[..], &["-g", &source, "-o-"]].concat(), "");
    run(SURMISE, &["compile", "-", "-o", &object], &module);
    run("clang++-22", &["-fuse-ld=lld", &object, "-o", &program], "");
    assert_eq!(text(&program, &[], ""), WORDS_PRINTS);
    run("llvm-dwarfdump-22", &["--verify", &program], "");
    for variable in ["--name=WORD", "--name=failures"] {
        let entries = text("llvm-dwarfdump-22", &[variable, &program], "");
        assert_eq!(
            ["DW_TAG_variable", "DW_AT_location"].map(|part| entries.matches(part).count()),
            [2, 2],
            "{entries}"
        );
    }
    let symbols = text("llvm-nm-22", &[&program], "");
    let main = symbols.lines().find_map(|line| line.strip_suffix(" T main")).unwrap();
    assert!(text("llvm-addr2line-22", &["-e", &program, main], "").ends_with("words.cpp:10\n"));
}
