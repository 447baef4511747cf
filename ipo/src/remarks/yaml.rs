//! Remarks in the form that `opt -pass-remarks-output` writes, and `opt-viewer` and `llvm-remarkutil` read.

use std::fmt::{self, Display, Formatter};

use super::{Remark, Remarks, SourceLocation};

impl Display for Remarks {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.all().iter().try_for_each(|remark| remark.fmt(out))
    }
}

impl Display for Remark {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "--- !{:?}", self.kind)?;
        writeln!(out, "Pass:            {}", Scalar(&self.pass))?;
        writeln!(out, "Name:            {}", Scalar(self.name))?;
        if let Some(SourceLocation { file, line, column }) = &self.location {
            writeln!(out, "DebugLoc:        {{ File: {}, Line: {line}, Column: {column} }}", Scalar(file))?;
        }
        writeln!(out, "Function:        {}", Scalar(&self.function))?;
        writeln!(out, "Args:\n  - String:          {}\n...", Scalar(&self.message))
    }
}

/// Text, quoted unless YAML is sure to read it as a string without that.
struct Scalar<'a>(&'a str);

impl Display for Scalar<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
        let text = self.0;
        let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter))
            && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
        if is_plain {
            return out.write_str(text);
        }
        if !text.contains(char::is_control) {
            return write!(out, "'{}'", text.replace('\'', "''"));
        }
        out.write_str("\"")?;
        for letter in text.chars() {
            match letter {
                '"' | '\\' => write!(out, "\\{letter}")?,
                _ if letter.is_control() => write!(out, "\\x{:02X}", u32::from(letter))?,
                _ => write!(out, "{letter}")?,
            }
        }
        out.write_str("\"")
    }
}
