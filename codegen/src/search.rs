//! Where libLLVM may be.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{self, Path, PathBuf};

use crate::LLVM_MAJOR;

/// A "library" smaller than this is a linker script that names the real one.
const MAX_SCRIPT_BYTES: u64 = 4096;

/// The files to try, in order. What the user named is never passed over for another copy.
pub(crate) fn candidates(named: Option<&Path>) -> Vec<PathBuf> {
    match named {
        Some(folder) if folder.is_dir() => libraries_under(folder),
        // The loader would look up a bare name on its own path.
        Some(file) => vec![follow_script(path::absolute(file).unwrap_or_else(|_| file.to_owned()))],
        None => {
            let toolchain = option_env!("SURMISE_RUST_SYSROOT").filter(|sysroot| !sysroot.is_empty());
            let mut found = toolchain.map(|sysroot| libraries_under(Path::new(sysroot))).unwrap_or_default();
            found.push(format!("libLLVM.so.{LLVM_MAJOR}.1").into());
            found.push(format!("libLLVM-{LLVM_MAJOR}{DLL_SUFFIX}").into());
            for prefix in ["/usr/lib/llvm-", "/usr/lib64/llvm", "/opt/homebrew/opt/llvm@", "/usr/local/opt/llvm@"] {
                found.extend(libraries_under(Path::new(&format!("{prefix}{LLVM_MAJOR}"))));
            }
            found
        }
    }
}

/// The shared libLLVMs in a folder and in its `lib`.
fn libraries_under(folder: &Path) -> Vec<PathBuf> {
    let (major, unversioned) = (LLVM_MAJOR.to_string(), format!("libLLVM{DLL_SUFFIX}"));
    let is_library = |name: &str| name.starts_with("libLLVM") && name.contains(DLL_SUFFIX) && name.contains(&major);
    let entries = [folder.to_owned(), folder.join("lib")].into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut found: Vec<_> = entries
        .filter(|entry| entry.file_name().to_str().is_some_and(|name| is_library(name) || name == unversioned))
        .map(|entry| follow_script(entry.path()))
        .collect();
    // A name with no version may be another version's, so it goes last.
    found.sort_by_key(|file| (file.ends_with(&unversioned), file.clone()));
    found.dedup();
    found
}

/// The library that `file` names if it is a script such as `INPUT(libLLVM.so.22.1)`, and else `file`.
fn follow_script(file: PathBuf) -> PathBuf {
    let small = fs::metadata(&file).is_ok_and(|metadata| metadata.is_file() && metadata.len() < MAX_SCRIPT_BYTES);
    let script = if small { fs::read_to_string(&file).unwrap_or_default() } else { String::new() };
    match script.trim().strip_prefix("INPUT(").and_then(|rest| rest.strip_suffix(')')) {
        Some(library) => file.with_file_name(library.trim()),
        None => file,
    }
}
