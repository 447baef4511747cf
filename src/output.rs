//! Writes output so that a failure leaves an existing file whole.

use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use crate::Error;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;
const BUFFER_BYTES: usize = 64 << 10;

/// Where output goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The standard output.
    Stdout,
    /// A file, which is replaced only once all of the output is written; or a device or a pipe.
    Path(PathBuf),
}

impl Destination {
    /// Writes what `produce` writes. A file keeps its permissions, and a symbolic link to it stays a link.
    pub fn write(&self, produce: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<(), Error> {
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            produce(&mut out)?;
            out.flush()
        };
        let written = match self {
            Self::Path(path) if path != Path::new("/dev/stdout") => write_path(path, fill),
            // A copy of the descriptor, since `Stdout` scans all that it is given for newlines.
            _ => io::stdout().as_fd().try_clone_to_owned().and_then(|stdout| fill(&stdout.into())),
        };
        written.map_err(|cause| Error::Write { name: self.to_string(), cause })
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => out.write_str("<stdout>"),
            Self::Path(path) => path.display().fmt(out),
        }
    }
}

fn write_path(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    // Opening changes nothing, and refuses what a plain write would: a folder, a read-only file, a loop of links.
    let existing = match File::options().append(true).open(path) {
        Ok(file) => Some((file.metadata()?, file)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    match (existing, follow_links(path)) {
        (Some((metadata, _)), Some(target)) if metadata.is_file() => replace(&target, Some(&metadata), fill),
        (Some((_, stream)), _) => fill(&stream),
        (None, target) => replace(target.as_deref().unwrap_or(path), None, fill),
    }
}

/// Where the links at `path` lead, whether or not a file is there. `None` for a descriptor such as `/dev/fd/3`,
/// whose owner would not see a file that took the place of the open one.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        let folder = folder_of(&path);
        if folder.canonicalize().is_ok_and(|folder| folder.starts_with("/proc")) {
            return None;
        }
        path = folder.join(target);
    }
    (!path.starts_with("/dev/fd")).then_some(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, old: Option<&Metadata>, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let mode = old.map_or(0o666, MetadataExt::mode);
    let create = |name: &Path| File::options().write(true).create_new(true).mode(mode).open(name);
    let temporary = tempfile::Builder::new().prefix(".surmise-").make_in(folder_of(path), create)?;
    if let Some(old) = old {
        // Only a privileged user can give a file away, and some file systems have no owners or modes at all.
        fchown(temporary.as_file(), Some(old.uid()), Some(old.gid())).ok();
        temporary.as_file().set_permissions(old.permissions()).ok();
    }
    fill(temporary.as_file())?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
