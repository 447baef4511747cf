//! Tokens. The parser asks for the token that it wants, so none is ever stored or read twice.

use std::borrow::Cow;
use std::fmt;

use append_only_vec::AppendOnlyVec;
use memchr::{memchr, memchr2, memmem};

use super::fault::{Fault, Result, fail, fault, require};

const TRIVIA: u8 = 1;
const WORD: u8 = 2;
const NAME: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\n' | b'\r' | 0 | b';' | b'/' => TRIVIA,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[byte as usize] & class != 0
}

/// `is(NAME, byte)` with no table and no branch, so that it compiles to vector code.
#[inline(always)]
fn is_name_byte(byte: u8) -> bool {
    let within = |byte: u8, first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
    within(byte | 0x20, b'a', b'z')
        | within(byte, b'0', b'9')
        | within(byte, b'-', b'.')
        | (byte == b'_')
        | (byte == b'$')
}

/// What follows a sigil such as `%` or `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    /// At most `u32::MAX`. As wide as the length of a text, since the processor stalls on reading half a word back whole.
    Number(usize),
    Text(&'a [u8]),
}

impl<'a> Name<'a> {
    /// The name of what has none, and takes the next number.
    pub const NONE: Self = Self::Text(b"");

    /// The name as the data model keeps it: empty for a number.
    #[inline]
    pub fn text(self) -> &'a [u8] {
        match self {
            Self::Number(_) => b"",
            Self::Text(text) => text,
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) if text.iter().all(|&byte| is(NAME, byte)) => out.write_str(&excerpt(text)),
            Self::Text(text) => write!(out, "\"{}\"", excerpt(text)),
        }
    }
}

/// Source text, made short and safe for a message.
pub(super) fn excerpt(text: &[u8]) -> String {
    const LIMIT: usize = 200;
    let mut shown = String::new();
    for character in String::from_utf8_lossy(&text[..text.len().min(LIMIT)]).chars() {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    if text.len() > LIMIT { shown + "..." } else { shown }
}

/// The whole text, and room for the few names and strings that differ from their spelling.
pub(super) struct Source<'a> {
    pub text: &'a [u8],
    unescaped: AppendOnlyVec<Box<[u8]>>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, unescaped: AppendOnlyVec::new() }
    }
}

/// A position in one stretch of the text. It always stands at the start of a token or at the end.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The text up to the end of the stretch.
    pub text: &'a [u8],
    pub at: usize,
    source: &'a Source<'a>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(source: &'a Source<'a>, range: std::ops::Range<usize>) -> Self {
        let mut cursor = Self { text: &source.text[..range.end], at: 0, source };
        cursor.move_to(range.start);
        cursor
    }

    /// The byte at `at`, or zero past the end.
    #[inline(always)]
    pub fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    /// The first byte of the next token, or zero at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Moves to the first token at or after `at`.
    #[inline(always)]
    pub fn move_to(&mut self, mut at: usize) {
        let mut byte = self.byte(at);
        if byte == b' ' {
            at += 1;
            byte = self.byte(at);
        }
        self.at = if is(TRIVIA, byte) { skip_trivia(self.text, at) } else { at };
    }

    #[inline(always)]
    pub fn skip(&mut self, bytes: usize) {
        self.move_to(self.at + bytes);
    }

    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.skip(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.missing(&[punctuation])) }
    }

    /// Takes a comma, unless it leads to an instruction's `!attachment`.
    #[inline]
    pub fn eat_operand_comma(&mut self) -> bool {
        let start = self.at;
        let found = self.eat(b',') && self.peek() != b'!';
        if !found {
            self.at = start;
        }
        found
    }

    pub fn eat_ellipsis(&mut self) -> bool {
        let found = self.rest().starts_with(b"...");
        if found {
            self.skip(3);
        }
        found
    }

    #[inline(always)]
    fn end_of(&self, class: u8, mut at: usize) -> usize {
        while at < self.text.len() && is(class, self.text[at]) {
            at += 1;
        }
        at
    }

    /// Like `end_of(NAME, at)`. Mangled names run to hundreds of bytes, so this tests many at once.
    #[inline]
    fn end_of_long_name(&self, at: usize) -> usize {
        const STRIDE: usize = 16;
        let is_in_name = |chunk: &&[u8; STRIDE]| chunk.iter().fold(true, |all, &byte| all & is_name_byte(byte));
        let chunks = self.text[at..].as_chunks().0.iter().take_while(is_in_name).count();
        self.end_of(NAME, at + chunks * STRIDE)
    }

    /// The next keyword, which is not taken. It is empty if something else is next.
    #[inline(always)]
    pub fn word(&self) -> &'a [u8] {
        &self.text[self.at..self.end_of(WORD, self.at)]
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.rest().starts_with(word.as_bytes()) && !is(WORD, self.byte(self.at + word.len()))
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.skip(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.missing(word.as_bytes())) }
    }

    /// Takes the next keyword if `lookup` knows it.
    #[inline(always)]
    pub fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let word = self.word();
        let found = lookup(word)?;
        self.skip(word.len());
        Some(found)
    }

    #[inline(always)]
    pub fn keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&'a [u8]) -> Option<T>) -> Result<T> {
        self.eat_keyword(lookup).ok_or_else(|| self.expected(what))
    }

    /// Takes `word:`, as in the fields of a metadata node.
    #[inline]
    pub fn eat_field(&mut self) -> Option<&'a [u8]> {
        let word = self.word();
        (self.byte(self.at + word.len()) == b':').then(|| {
            self.skip(word.len() + 1);
            word
        })
    }

    /// Takes the label that opens a block.
    pub fn eat_label(&mut self) -> Result<Option<Name<'a>>> {
        let start = self.at;
        let end = if self.peek() == b'"' { self.closing_quote(start)? + 1 } else { self.end_of(NAME, start) };
        if end == start || self.byte(end) != b':' {
            return Ok(None);
        }
        let text = &self.text[start..end];
        let name = match text[0] {
            b'"' => self.quoted_name(start)?,
            _ if text.iter().all(u8::is_ascii_digit) => Name::Number(self.id_at(start)? as usize),
            _ => Name::Text(text),
        };
        self.move_to(end + 1);
        Ok(Some(name))
    }

    /// Takes the sigil that is next, and the name after it.
    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        let start = self.at + 1;
        if self.byte(start).is_ascii_digit() {
            Ok(Name::Number(self.id_at(start)? as usize))
        } else {
            self.text_name(start)
        }
    }

    fn text_name(&mut self, start: usize) -> Result<Name<'a>> {
        if self.byte(start) == b'"' {
            return self.quoted_name(start);
        }
        let end = self.end_of_long_name(start);
        require!(end > start, self.at, "expected a name after '{}'", self.peek() as char);
        self.move_to(end);
        Ok(Name::Text(&self.text[start..end]))
    }

    fn quoted_name(&mut self, quote: usize) -> Result<Name<'a>> {
        self.at = quote;
        let text = self.string()?;
        require!(!text.contains(&0), quote, "a name cannot contain a NUL byte");
        Ok(Name::Text(text))
    }

    /// Takes the digits at `start` as the number of a value, node or group.
    #[inline(always)]
    pub fn id_at(&mut self, start: usize) -> Result<u32> {
        let (mut at, mut number) = (start, 0u64);
        while let digit @ b'0'..=b'9' = self.byte(at) {
            number = number * 10 + u64::from(digit - b'0');
            require!(number <= u64::from(u32::MAX), start, "this number does not fit in 32 bits");
            at += 1;
        }
        self.move_to(at);
        Ok(number as u32)
    }

    /// Whether `!name` is next, as opposed to `!0`, `!{` or `!"`.
    #[inline]
    pub fn at_metadata_name(&self) -> bool {
        let first = self.byte(self.at + 1);
        self.peek() == b'!' && (is(NAME, first) && !first.is_ascii_digit() || first == b'\\')
    }

    /// Takes `!name`.
    #[inline]
    pub fn metadata_name(&mut self) -> Result<&'a [u8]> {
        if !self.at_metadata_name() {
            return Err(self.expected("a metadata name"));
        }
        let start = self.at + 1;
        let plain_end = self.end_of(NAME, start);
        let mut end = plain_end;
        while self.byte(end) == b'\\' {
            end = self.end_of(NAME, end + 1);
        }
        self.move_to(end);
        let text = &self.text[start..end];
        Ok(if end == plain_end { text } else { self.keep(unescape(text)) })
    }

    fn closing_quote(&self, quote: usize) -> Result<usize> {
        match memchr(b'"', &self.text[quote + 1..]) {
            Some(len) => Ok(quote + 1 + len),
            None => fail!(quote, "this string has no closing quote"),
        }
    }

    /// Takes a string, and leaves its escapes as they are.
    pub fn raw_string(&mut self) -> Result<&'a [u8]> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let (start, end) = (self.at + 1, self.closing_quote(self.at)?);
        self.move_to(end + 1);
        Ok(&self.text[start..end])
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        let raw = self.raw_string()?;
        Ok(self.keep(unescape(raw)))
    }

    fn keep(&self, text: Cow<'a, [u8]>) -> &'a [u8] {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => &self.source.unescaped[self.source.unescaped.push(text.into())],
        }
    }

    /// Where the next token ends, whatever it is.
    fn token_end(&self) -> Result<usize> {
        let start = self.at + usize::from(matches!(self.peek(), b'%' | b'@' | b'$' | b'!' | b'#' | b'^'));
        if self.byte(start) == b'"' {
            return Ok(self.closing_quote(start)? + 1);
        }
        require!(!self.rest().starts_with(b"/*"), self.at, "this comment has no closing '*/'");
        let mut end = self.end_of(NAME, start);
        while self.byte(end) == b'\\' || !self.byte(end).is_ascii() {
            end = self.end_of(NAME, end + 1);
        }
        Ok(end.max(self.at + 1))
    }

    /// Takes the next token, whatever it is. A label's colon is part of it.
    pub fn token(&mut self) -> Result<&'a [u8]> {
        if self.is_done() {
            return Err(self.expected("more text"));
        }
        let (start, end) = (self.at, self.token_end()?);
        let end = end + usize::from(self.byte(end) == b':');
        self.move_to(end);
        Ok(&self.text[start..end])
    }

    /// The error for a next token that is not `what`.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Fault> {
        let whole = Self { text: self.source.text, ..*self };
        if whole.is_done() {
            return fault(
                whole.text.trim_ascii_end().len(),
                format_args!("expected {what}, found the end of the file"),
            );
        }
        match whole.token_end() {
            Ok(end) => fault(self.at, format_args!("expected {what}, found '{}'", excerpt(&whole.text[self.at..end]))),
            Err(unterminated) => unterminated,
        }
    }

    #[cold]
    fn missing(&self, token: &[u8]) -> Box<Fault> {
        self.expected(&format!("'{}'", excerpt(token)))
    }
}

/// The first offset from `at` that is not in white space or a comment. A comment with no end counts as a token.
fn skip_trivia(text: &[u8], mut at: usize) -> usize {
    // The step from one instruction to the next.
    if let Some([b'\n', b' ', b' ', next]) = text.get(at..at + 4)
        && !is(TRIVIA, *next)
    {
        return at + 3;
    }
    loop {
        match text.get(at) {
            Some(b' ' | b'\n' | b'\t' | b'\r' | 0) => at += 1,
            Some(b';') => at = memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |len| at + len),
            Some(b'/') if text.get(at + 1) == Some(&b'*') => match memmem::find(&text[at + 2..], b"*/") {
                Some(len) => at += len + 4,
                None => return at,
            },
            _ => return at,
        }
    }
}

/// Replaces `\\` and `\XX`. Any other backslash stands for itself.
pub(super) fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    let Some(first) = memchr(b'\\', raw) else { return Cow::Borrowed(raw) };
    let mut bytes = Vec::with_capacity(raw.len());
    bytes.extend_from_slice(&raw[..first]);
    let hex = |digit: u8| (digit as char).to_digit(16).map(|value| value as u8);
    let mut rest = &raw[first..];
    loop {
        let (byte, len) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => hex(high).zip(hex(low)).map_or((b'\\', 1), |(high, low)| (high << 4 | low, 3)),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
}
