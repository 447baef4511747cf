//! The modules of `tests/traps`, each of which invites one wrong optimization.
//!
//! Lines at the top say what must come of one: `; forbid: REGEX` and `; require: REGEX` are about the output with its
//! attribute groups spelled out, and `; prints: TEXT` is the next line that the program prints.

use std::fs;
use std::process::Command;

pub struct Trap {
    pub name: String,
    pub text: String,
}

pub fn all() -> Vec<Trap> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traps")).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| Trap {
        name: entry.file_name().into_string().unwrap(),
        text: fs::read_to_string(entry.path()).unwrap(),
    };
    entries.map(read).collect()
}

impl Trap {
    pub fn directives<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn is_program(&self) -> bool {
        self.directives("prints").next().is_some()
    }

    pub fn needs_cpp_library(&self) -> bool {
        self.text.contains("@__gxx_personality_v0")
    }

    /// Runs the program once with its facts checked, and once after LLVM has made use of them.
    pub fn run(&self, linker: &str) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.ll"), &self.text).unwrap();
        let expected: String = self.directives("prints").flat_map(|line| [line, "\n"]).collect();
        for options in ["-O0 --passes=attributor,check-facts", "-O2 --passes=attributor"] {
            let script = format!(
                r#"ulimit -c 0; ulimit -t 60; "$0" compile in.ll {options} -o out.o; {linker} out.o -lm -pthread; ./a.out"#
            );
            let mut shell = Command::new("sh");
            let output =
                shell.args(["-ec", &script, env!("CARGO_BIN_EXE_surmise")]).current_dir(&folder).output().unwrap();
            let [printed, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
            assert!(output.status.success(), "{} with {options}: {}\n{errors}", self.name, output.status);
            assert_eq!(printed, expected, "{} with {options}", self.name);
        }
    }
}
