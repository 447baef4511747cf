//! Builds real programs into whole-program IR, from sources that crates.io packages ship.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::packages::{self, Package};
use crate::process::output;

/// The clean-up that comes before interprocedural passes in LLVM's own pipeline.
const EARLY_PASSES: &str = "-passes=inferattrs,function(lower-expect,simplifycfg,sroa,early-cse,simplifycfg),globaldce";

pub const LIBRARIES: [&str; 3] = ["-lm", "-lpthread", "-ldl"];

pub struct Program {
    pub name: &'static str,
    /// The file in `drivers` that has `main`.
    driver: &'static str,
    /// The first has the C or C++ sources.
    packages: &'static [Package],
    language: Language,
}

enum Language {
    /// `folder` is within the package and on the include path, and `sources` are patterns within it.
    Clang {
        folder: &'static str,
        sources: &'static [&'static str],
        flags: &'static [&'static str],
    },
    Rust,
}

pub const PROGRAMS: [Program; 7] = [
    Program {
        name: "bzip2",
        driver: "bzip2.c",
        packages: &[packages::BZIP2],
        language: Language::Clang {
            folder: "bzip2-1.0.8",
            sources: &["*compress.c", "*table.c", "blocksort.c", "bzlib.c", "huffman.c"],
            flags: &[],
        },
    },
    lua("lua", &[]),
    lua("lua-debug", &["-g"]),
    Program {
        name: "zstd",
        driver: "zstd.c",
        packages: &[("zstd-sys", "2.2.1")],
        language: Language::Clang {
            folder: "zstd/lib",
            sources: &["common/*.c", "compress/*.c", "decompress/*.c"],
            flags: &["-DZSTD_DISABLE_ASM"],
        },
    },
    Program {
        name: "sqlite",
        driver: "sqlite.c",
        packages: &[("libsqlite3-sys", "0.41.0")],
        language: Language::Clang { folder: "sqlite3", sources: &["sqlite3.c"], flags: &[] },
    },
    Program {
        name: "spirv-cross",
        driver: "spirv-cross.cpp",
        packages: &[("spirv_cross", "0.23.1")],
        language: Language::Clang {
            folder: "src/vendor/SPIRV-Cross",
            sources: &["spirv_[gp]*.cpp", "spirv_cfg.cpp", "spirv_cross.cpp", "spirv_cross_parsed_ir.cpp"],
            flags: &[],
        },
    },
    Program {
        name: "regex",
        driver: "regex.rs",
        packages: &[("regex", "1.12.2"), ("serde_json", "1.0.145")],
        language: Language::Rust,
    },
];

const fn lua(name: &'static str, flags: &'static [&'static str]) -> Program {
    let language = Language::Clang { folder: "lua-5.4.9", sources: &["*.c"], flags };
    Program { name, driver: "lua.c", packages: &[packages::LUA], language }
}

impl Program {
    /// Makes sure that `folder` has NAME.ll, NAME.bc and NAME.expected (what it prints). Gives the path of the first.
    pub fn build_once(&self, folder: &Path) -> Result<PathBuf> {
        let [text, bitcode, expected] =
            ["ll", "bc", "expected"].map(|kind| folder.join(self.name).with_extension(kind));
        if expected.exists() {
            return Ok(text);
        }
        eprintln!("building {}", self.name);
        fs::create_dir_all(folder)?;
        let work = tempfile::tempdir()?;
        let linked = self.compile(work.path())?;
        let has_debug_info = matches!(self.language, Language::Clang { flags, .. } if flags.contains(&"-g"));
        let strip = (!has_debug_info).then_some("-strip-debug");
        output(Command::new("opt-22").args(strip).args([EARLY_PASSES, "-o"]).args([&bitcode, &linked]))?;
        output(Command::new("llvm-dis-22").arg("-o").args([&text, &bitcode]))?;
        fs::write(expected, link_and_run(&bitcode)?)?;
        Ok(text)
    }

    /// Makes one unoptimized module of the whole program in `work`.
    fn compile(&self, work: &Path) -> Result<PathBuf> {
        let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/compare/drivers").join(self.driver);
        let cargo = |args: &[&str]| output(Command::new(env!("CARGO")).current_dir(work).args(args));
        let Language::Clang { folder, sources, flags } = self.language else {
            packages::write_manifest(work, self.packages)?;
            fs::copy(driver, work.join("main.rs"))?;
            let raw = r#"build.rustflags=["-Cno-prepopulate-passes", "-Cpasses=name-anon-globals"]"#;
            cargo(&["rustc", "--release", "--target-dir=target", "--config", raw, "--", "--emit=llvm-bc"])?;
            return matches(work, "target/release/deps/program-*.bc")?.pop().context("rustc wrote no bitcode");
        };
        let root = packages::fetch(work, self.packages[0])?.join(folder);
        let sources = sources.iter().map(|pattern| matches(&root, pattern)).collect::<Result<Vec<_>>>()?.concat();
        let linked = work.join("linked.bc");
        let mut link = Command::new("llvm-link-22");
        for (index, source) in sources.iter().chain([&driver]).enumerate() {
            let part = work.join(format!("{index}.bc"));
            let mut clang = Command::new("clang-22");
            clang.args(["-O2", "-Xclang", "-disable-llvm-passes", "-w", "-DNDEBUG", "-c", "-emit-llvm"]).args(flags);
            output(clang.arg("-I").args([&root, source]).arg("-o").arg(&part))?;
            link.arg(part);
        }
        output(link.arg("-o").arg(&linked))?;
        Ok(linked)
    }
}

/// The files under `root` that match, in order of name.
fn matches(root: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let root = glob::Pattern::escape(&root.to_string_lossy());
    Ok(glob::glob(&format!("{root}/{pattern}"))?.collect::<Result<_, _>>()?)
}

/// What the program in a module or an object prints.
pub fn link_and_run(code: &Path) -> Result<String> {
    let work = tempfile::tempdir()?;
    let program = work.path().join("program");
    output(Command::new("clang++-22").arg(code).args(LIBRARIES).args(["-w", "-o"]).arg(&program))?;
    output(Command::new("timeout").arg("120").arg(program))
}
