//! Errors, first as an offset and at last with a line and a column.

/// Why a text is not a module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ReadError {
    /// What is wrong.
    pub message: String,
    /// Where, in bytes from the start of the text.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// The character within the line, counted from 1.
    pub column: usize,
}

impl ReadError {
    /// An error at `offset` of `text`.
    pub fn new(text: &[u8], offset: usize, message: impl Into<String>) -> Self {
        let before = &text[..offset.min(text.len())];
        let start = memchr::memrchr(b'\n', before).map_or(content_start(before), |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let column = String::from_utf8_lossy(&before[start..]).chars().count() + 1;
        Self { message: message.into(), offset, line, column }
    }
}

/// An error whose line is not worked out yet. It is boxed so that results fit in registers.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
}

pub(super) type Result<T> = std::result::Result<T, Box<Fault>>;

#[cold]
pub(super) fn fault(offset: usize, message: std::fmt::Arguments<'_>) -> Box<Fault> {
    Box::new(Fault { offset, message: message.to_string() })
}

/// Returns an error at an offset.
macro_rules! fail {
    ($offset:expr, $($message:tt)*) => {
        return Err($crate::read::fault::fault($offset, format_args!($($message)*)))
    };
}
pub(super) use fail;

/// Returns an error at an offset unless a condition holds.
macro_rules! require {
    ($condition:expr, $offset:expr, $($message:tt)*) => {
        if !$condition {
            $crate::read::fault::fail!($offset, $($message)*);
        }
    };
}
pub(super) use require;

/// The offset past a UTF-8 byte order mark.
pub(super) fn content_start(text: &[u8]) -> usize {
    if text.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 }
}

/// Names the kind of file, if its first bytes show that it is not IR text.
pub(super) fn foreign_format(text: &[u8]) -> Option<&'static str> {
    Some(match text {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "this file is encoded as UTF-32; save it as UTF-8",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..0x7F, 0, 1..0x7F, 0, ..] | [0, 1..0x7F, 0, 1..0x7F, ..] => {
            "this file is encoded as UTF-16; save it as UTF-8"
        }
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => "this file is LLVM bitcode, not IR text",
        [0x7F, b'E', b'L', b'F', ..] | [0xCF, 0xFA, 0xED, 0xFE, ..] | [0, b'a', b's', b'm', ..] => {
            "this file is an object file or an executable, not IR text"
        }
        [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => "this file is an archive, not IR text",
        [0x1F, 0x8B, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] | [0xFD, b'7', b'z', b'X', b'Z', ..] => {
            "this file is compressed; unpack it first"
        }
        _ => return None,
    })
}

/// Whether `text`, which is past any IR comments, starts as C or C++ source does.
pub(super) fn looks_like_c(text: &[u8]) -> bool {
    const STARTS: &str = "#include #define #if #pragma #import // int void char long unsigned double float const static \
                          extern struct typedef enum class namespace template using";
    STARTS.split(' ').any(|start| {
        let is_word = start.starts_with(char::is_alphabetic);
        text.strip_prefix(start.as_bytes()).is_some_and(|rest| !is_word || rest.first() == Some(&b' '))
    })
}
