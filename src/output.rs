//! Writes output so that a failure leaves an existing file whole.

use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use rustix::fs::{AtFlags, CWD, OFlags, linkat};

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
    let (folder, mode) = (folder_of(path), old.map_or(0o666, MetadataExt::mode));
    let complete = |file: &File| {
        if let Some(old) = old {
            // Only a privileged user can give a file away, and some file systems have no owners or modes at all.
            fchown(file, Some(old.uid()), Some(old.gid())).ok();
            file.set_permissions(old.permissions()).ok();
        }
        fill(file)
    };
    let mut names = tempfile::Builder::new();
    names.prefix(".surmise-");
    // A file that has no name until it is complete leaves nothing behind, even if the process is killed.
    #[cfg(target_os = "linux")]
    if let Some((file, handle)) = create_unnamed(folder, mode) {
        complete(&file)?;
        let link = |name: &Path| Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        return names.make_in(folder, link)?.persist(path).map_err(|failure| failure.error);
    }
    let temporary = names.make_in(folder, |name| File::options().write(true).create_new(true).mode(mode).open(name))?;
    complete(temporary.as_file())?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A file with no name, if the file system has such, and the path by which it can be given one.
#[cfg(target_os = "linux")]
fn create_unnamed(folder: &Path, mode: u32) -> Option<(File, PathBuf)> {
    let file = File::options().write(true).custom_flags(OFlags::TMPFILE.bits() as i32).mode(mode).open(folder).ok()?;
    let handle = PathBuf::from(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)));
    handle.exists().then_some((file, handle))
}
