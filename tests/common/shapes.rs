//! Modules of any size whose shapes stress an interprocedural solver, shared by the tests and the benchmarks.
//!
//! Each is a whole program, linear in `n` and free of undefined behaviour, that prints a checksum. Running `chain` or
//! `scc` takes stack in proportion to `n`.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;

/// A family of modules.
#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    /// Writes all but `main`, which calls `i32 @entry(i32)`.
    functions: fn(&mut dyn Write, usize) -> Result<()>,
}

pub const SHAPES: [Shape; 3] = [
    Shape { name: "chain", functions: chain },
    Shape { name: "scc", functions: scc },
    Shape { name: "fanin", functions: fanin },
];

const MAIN: &str = r#"@seed = global i32 12345
@format = private constant [15 x i8] c"checksum %08x\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %x = load volatile i32, ptr @seed
  %sum = call i32 @entry(i32 %x)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret i32 0
}
"#;

impl Shape {
    /// Writes the module of size `n`, which is at least 1.
    pub fn save(self, n: usize, path: &Path) -> Result<()> {
        let mut out = BufWriter::new(File::create(path)?);
        (self.functions)(&mut out, n)?;
        out.write_all(MAIN.as_bytes())?;
        out.flush()
    }
}

/// A chain of `n` calls that passes a pointer down.
fn chain(out: &mut dyn Write, n: usize) -> Result<()> {
    for i in 0..n {
        let (linkage, next) = (if i == 0 { "" } else { "internal " }, i + 1);
        writeln!(
            out,
            "define {linkage}i32 @f{i}(ptr %p) {{
  %v = call i32 @f{next}(ptr %p)
  %m = mul i32 %v, 31
  %r = add i32 %m, {i}
  ret i32 %r
}}"
        )?;
    }
    writeln!(out, "define internal i32 @f{n}(ptr %p) {{\n  %v = load i32, ptr %p\n  ret i32 %v\n}}")?;
    entry_with_slot(out, "@f0(ptr %p)")
}

/// One recursive component of `n` functions, a ring with chords, of which only the last writes.
fn scc(out: &mut dyn Write, n: usize) -> Result<()> {
    for i in 0..n {
        let (ring, chord) = ((i + 1) % n, (i * 7 + 3) % n);
        let store = if i == n - 1 { "store i32 %r, ptr %p\n  " } else { "" };
        writeln!(
            out,
            "define internal i32 @f{i}(ptr %p, i32 %d) {{
entry:
  %v = load i32, ptr %p
  %e = sub i32 %d, 1
  switch i32 %d, label %ring [i32 0, label %done i32 3, label %chord]
ring:
  %ring.v = call i32 @f{ring}(ptr %p, i32 %e)
  br label %done
chord:
  %chord.v = call i32 @f{chord}(ptr %p, i32 %e)
  br label %done
done:
  %w = phi i32 [%v, %entry], [%ring.v, %ring], [%chord.v, %chord]
  %m = mul i32 %w, 31
  %r = add i32 %m, {i}
  {store}ret i32 %r
}}"
        )?;
    }
    entry_with_slot(out, &format!("@f0(ptr %p, i32 {})", n + 3))
}

/// One callee with `n` call sites, each in a caller of its own.
fn fanin(out: &mut dyn Write, n: usize) -> Result<()> {
    writeln!(
        out,
        "define internal i32 @callee(ptr %p, i32 %k) {{
  %v = load i32, ptr %p
  %m = mul i32 %v, 31
  %r = add i32 %m, %k
  store i32 %r, ptr %p
  ret i32 %v
}}"
    )?;
    for i in 0..n {
        writeln!(
            out,
            "define internal i32 @f{i}(i32 %x) {{
  %p = alloca i32
  store i32 %x, ptr %p
  %v = call i32 @callee(ptr %p, i32 {i})
  %w = load i32, ptr %p
  %r = add i32 %v, %w
  ret i32 %r
}}"
        )?;
    }
    writeln!(out, "define i32 @entry(i32 %x) {{\n  %h0 = add i32 %x, 1")?;
    for i in 0..n {
        writeln!(out, "  %v{i} = call i32 @f{i}(i32 %h{i})\n  %m{i} = mul i32 %h{i}, 31")?;
        writeln!(out, "  %h{} = add i32 %m{i}, %v{i}", i + 1)?;
    }
    writeln!(out, "  ret i32 %h{n}\n}}")
}

/// An `@entry` that puts its argument in the slot `%p`, and returns what `call` does.
fn entry_with_slot(out: &mut dyn Write, call: &str) -> Result<()> {
    writeln!(out, "define i32 @entry(i32 %x) {{\n  %p = alloca i32\n  store i32 %x, ptr %p")?;
    writeln!(out, "  %r = call i32 {call}\n  ret i32 %r\n}}")
}
