//! Whether a module that was made for one triple can be compiled for another.

use crate::Error;

/// Spellings of one architecture, by how they start. Byte order and pointer size are left to the data layout.
const ARCHITECTURES: [&[&str]; 6] = [
    &["x86_64", "amd64"],
    &["i386", "i486", "i586", "i686"],
    &["aarch64", "arm64"],
    &["arm", "thumb"],
    &["powerpc", "ppc"],
    &["s390x", "systemz"],
];

/// Spellings of one system, likewise.
const SYSTEMS: [&[&str]; 17] = [
    &["linux"],
    &["windows", "win32", "mingw", "cygwin"],
    &["darwin", "macos"],
    &["ios"],
    &["freebsd"],
    &["netbsd"],
    &["openbsd"],
    &["fuchsia"],
    &["solaris", "illumos"],
    &["aix"],
    &["wasi"],
    &["emscripten"],
    &["cuda"],
    &["nvcl"],
    &["amdhsa"],
    &["amdpal"],
    &["mesa3d"],
];

/// Refuses a module whose triple, `stated`, names another architecture or system than `wanted` does. Either may be
/// empty, which fits all. The vendor, the version and the environment are free.
///
/// ```
/// use surmise_codegen::check_triple;
///
/// assert!(check_triple("x86_64-pc-linux-gnu", "x86_64-linux-musl").is_ok());
/// assert!(check_triple("x86_64-pc-linux-gnu", "aarch64-linux-gnu").is_err());
/// ```
pub fn check_triple(stated: &str, wanted: &str) -> Result<(), Error> {
    let reason = match (system(stated), system(wanted)) {
        _ if stated.is_empty() || wanted.is_empty() => return Ok(()),
        _ if architecture(stated) != architecture(wanted) => "the sizes of types and the way arguments are passed",
        (Some(own), Some(other)) if own != other => "the system's structures and the names of its functions",
        _ => return Ok(()),
    };
    Err(Error::OtherTarget(format!("it is for {stated}, not {wanted}, and its front end has built in {reason}")))
}

fn architecture(triple: &str) -> &str {
    let name = triple.split('-').next().unwrap_or_default();
    usual_spelling(&ARCHITECTURES, name).unwrap_or(name)
}

fn system(triple: &str) -> Option<&'static str> {
    triple.split('-').skip(1).find_map(|part| usual_spelling(&SYSTEMS, part))
}

fn usual_spelling(table: &[&[&'static str]], name: &str) -> Option<&'static str> {
    table.iter().find(|spellings| spellings.iter().any(|start| name.starts_with(start))).map(|spellings| spellings[0])
}
