//! A byte buffer that appends numbers, names and strings without `core::fmt`.

const HEX: &[u8; 16] = b"0123456789ABCDEF";

/// The numbers below 1000 with zeros in front.
static PADDED_DIGITS: [[u8; 3]; 1000] = {
    let (mut table, mut number) = ([[0; 3]; 1000], 0);
    while number < 1000 {
        table[number] = [HEX[number / 100], HEX[number / 10 % 10], HEX[number % 10]];
        number += 1;
    }
    table
};

/// The same without the zeros, and in the last byte how many digits are left.
static DIGITS: [[u8; 4]; 1000] = {
    let (mut table, mut number) = ([[0; 4]; 1000], 0);
    while number < 1000 {
        table[number] = match PADDED_DIGITS[number] {
            [b'0', b'0', ones] => [ones, 0, 0, 1],
            [b'0', tens, ones] => [tens, ones, 0, 2],
            [hundreds, tens, ones] => [hundreds, tens, ones, 3],
        };
        number += 1;
    }
    table
};

/// IR text under construction. It is always ASCII.
#[derive(Default)]
pub(super) struct Text(pub(super) Vec<u8>);

impl Text {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn str(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    /// A word and the space after it.
    #[inline]
    pub(super) fn word(&mut self, word: &str) {
        self.str(word);
        self.0.push(b' ');
    }

    /// The first `len` bytes of `block`. A copy of fixed size is a few instructions, and any other a call.
    #[inline]
    fn prefix<const N: usize>(&mut self, block: &[u8; N], len: usize) {
        let end = self.0.len() + len;
        self.0.extend_from_slice(block);
        self.0.truncate(end);
    }

    #[inline]
    pub(super) fn unsigned(&mut self, number: impl Into<u64>) {
        let number = number.into();
        if number < 1000 {
            let digits = &DIGITS[number as usize];
            return self.prefix(digits, digits[3].into());
        }
        self.large(number);
    }

    fn large(&mut self, number: u64) {
        let low = (number % 1000) as usize;
        self.unsigned(number / 1000);
        self.0.extend_from_slice(&PADDED_DIGITS[low]);
    }

    pub(super) fn signed(&mut self, number: impl Into<i128>) {
        let number = number.into();
        if number < 0 {
            self.0.push(b'-');
        }
        match u64::try_from(number.unsigned_abs()) {
            Ok(size) => self.unsigned(size),
            Err(_) => self.str(itoa::Buffer::new().format(number.unsigned_abs())),
        }
    }

    /// The low `digits` hexadecimal digits of `bits`.
    pub(super) fn hex(&mut self, bits: u64, digits: u32) {
        self.0.extend((0..digits).rev().map(|at| HEX[(bits >> (4 * at)) as usize & 15]));
    }

    /// `"bytes"`, with escapes.
    pub(super) fn quoted(&mut self, bytes: &[u8]) {
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
        self.0.push(b'"');
        if all(bytes, is_plain) {
            self.0.extend_from_slice(bytes);
        } else {
            for &byte in bytes {
                match byte {
                    b'\\' => self.str("\\\\"),
                    _ if is_plain(byte) => self.0.push(byte),
                    _ => self.escape(byte),
                }
            }
        }
        self.0.push(b'"');
    }

    /// The name of a value, type or comdat, without its sigil.
    pub(super) fn name(&mut self, name: &[u8]) {
        if name.first().is_some_and(|first| !first.is_ascii_digit()) && all(name, is_name_byte) {
            self.0.extend_from_slice(name);
        } else {
            self.quoted(name);
        }
    }

    /// The name of an attachment kind or of a named list, which has escapes and no quotes.
    pub(super) fn metadata_name(&mut self, name: &[u8]) {
        for (at, &byte) in name.iter().enumerate() {
            if byte == b'$' || is_name_byte(byte) && (at > 0 || !byte.is_ascii_digit()) {
                self.0.push(byte);
            } else {
                self.escape(byte);
            }
        }
    }

    #[inline]
    fn escape(&mut self, byte: u8) {
        self.0.extend_from_slice(&[b'\\', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
    }
}

#[inline]
fn is_name_byte(byte: u8) -> bool {
    (byte | 0x20).is_ascii_lowercase() | byte.is_ascii_digit() | (byte == b'-') | (byte == b'.') | (byte == b'_')
}

/// Having no early exit lets the compiler test many bytes at once.
#[inline]
fn all(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |all, &byte| all & test(byte))
}

/// The text of things that were written before, by a dense index.
#[derive(Default)]
pub(super) struct Cache {
    /// Start times 256 plus length plus one, or zero for none.
    places: Vec<u32>,
    /// Ends in [`Self::BLOCK`] bytes of padding.
    text: Vec<u8>,
}

impl Cache {
    const BLOCK: usize = 32;
    /// Each thread has its own caches, so they stop growing here.
    const MAX_TEXT: usize = 1 << 20;

    /// A cache for indexes below `size`. It keeps no others.
    pub(super) fn new(size: usize) -> Self {
        Self { places: vec![0; size], text: Vec::new() }
    }

    /// Appends the text of `index`, and says whether it was known.
    #[inline]
    pub(super) fn recall(&self, index: usize, out: &mut Text) -> bool {
        let Some(&place @ 1..) = self.places.get(index) else { return false };
        let (text, len) = (&self.text[((place - 1) >> 8) as usize..], (place - 1) as usize & 0xff);
        match text.first_chunk::<{ Self::BLOCK }>() {
            Some(block) if len <= Self::BLOCK => out.prefix(block, len),
            _ => out.0.extend_from_slice(&text[..len]),
        }
        true
    }

    /// Keeps `text` for `index`, unless it is long.
    pub(super) fn keep(&mut self, index: usize, text: &[u8]) {
        let start = self.text.len().saturating_sub(Self::BLOCK);
        if let (Some(place), Ok(len), ..Self::MAX_TEXT) = (self.places.get_mut(index), u8::try_from(text.len()), start)
        {
            *place = ((start as u32) << 8 | u32::from(len)) + 1;
            self.text.truncate(start);
            self.text.extend_from_slice(text);
            self.text.extend_from_slice(&[0; Self::BLOCK]);
        }
    }
}
