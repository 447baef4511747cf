//! The sources of C programs, which packages on crates.io ship.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

/// A name and an exact version.
pub type Package = (&'static str, &'static str);

pub const BZIP2: Package = ("bzip2-sys", "0.1.13");
pub const LUA: Package = ("lua-src", "551.1.1");

/// Makes `work` a Cargo package that depends on `packages`, and whose program is `main.rs`.
pub fn write_manifest(work: &Path, packages: &[Package]) -> io::Result<()> {
    let head = r#"package = { name = "program", edition = "2021" }
bin = [{ name = "program", path = "main.rs" }]
profile.release = { lto = "fat", codegen-units = 1 }
[workspace]
[dependencies]
"#;
    let lines = packages.iter().map(|(name, version)| format!("{name} = \"={version}\"\n"));
    fs::write(work.join("Cargo.toml"), lines.fold(head.to_owned(), |text, line| text + &line))
}

/// Fetches a package into `work`, and gives its folder.
pub fn fetch(work: &Path, package: Package) -> io::Result<PathBuf> {
    write_manifest(work, &[package])?;
    let output = Command::new(env!("CARGO")).args(["vendor", "--respect-source-config"]).current_dir(work).output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!(
            "cannot fetch {}: {}",
            package.0,
            String::from_utf8_lossy(&output.stderr)
        )));
    }
    Ok(work.join("vendor").join(package.0))
}
