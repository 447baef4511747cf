//! A temporary folder to run commands in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const SURMISE: &str = env!("CARGO_BIN_EXE_surmise");
pub const EXAMPLE: &str = include_str!("../../examples/collatz.ll");
pub const EXAMPLE_PRINTS: &str = "77031 takes 350 steps\n";

pub struct Folder(TempDir);

impl Folder {
    /// A folder whose `in.ll` is the bundled example.
    pub fn new() -> Self {
        Self::with(EXAMPLE)
    }

    /// A folder whose `in.ll` is `module`.
    pub fn with(module: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("in.ll", module);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in the folder, in order.
    pub fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell script to run here, with `surmise` on its path, 4 GB of address space and a limit on time.
    pub fn shell(&self, script: &str) -> Command {
        let path = format!("{}:{}", Path::new(SURMISE).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.arg("-ec").arg(format!("ulimit -v 4000000; ulimit -t 300; ulimit -c 0; {script}"));
        shell.current_dir(&self.0).env("PATH", path).env_remove("SURMISE_LLVM").stdin(Stdio::null());
        shell
    }

    /// What a script that must succeed, with nothing on its standard error, prints.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let Output { status, stdout, stderr } = self.shell(script).output().unwrap();
        assert!(status.success() && stderr.is_empty(), "{script}: {status}\n{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// The standard error of a script that must exit with `expected`, and print nothing else.
    #[track_caller]
    pub fn fail(&self, expected: i32, script: &str) -> String {
        let Output { status, stdout, stderr } = self.shell(script).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        assert!(status.code() == Some(expected) && stdout.is_empty(), "{script}: {status}\n{stderr}");
        stderr
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} in:\n{text}");
}
