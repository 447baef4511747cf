//! Counts the instructions that a program runs, which unlike its time is the same on every run.

/// The arguments of `valgrind`, before the program's.
pub const VALGRIND: [&str; 3] = ["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"];

/// The count in what `valgrind` printed on its standard error.
pub fn count(report: &[u8]) -> Option<u64> {
    String::from_utf8_lossy(report).rsplit_once("refs:")?.1.lines().next()?.trim().replace(',', "").parse().ok()
}
