//! Cutting the text into top-level items, which are then parsed on their own.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::cursor::{Cursor, Source};
use super::fault::{Result, content_start, fail, looks_like_c};

/// What a top-level item is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// `target`, `source_filename`, `module asm` or a `^` summary entry.
    Directive,
    Type,
    Comdat,
    AttrGroup,
    /// A function, variable, alias or ifunc.
    Global,
    Node,
    NamedMetadata,
    UseListOrder,
}

/// The text of one item, with the comments after it.
pub(super) type Item = Range<usize>;

/// The items of each kind, in source order. Together they cover the text.
#[derive(Default)]
pub(super) struct Items {
    by_kind: [Vec<Item>; Kind::UseListOrder as usize + 1],
    open: Option<(Kind, usize)>,
}

impl Items {
    pub fn of(&self, kind: Kind) -> &[Item] {
        &self.by_kind[kind as usize]
    }

    #[inline]
    fn close(&mut self, end: usize) {
        if let Some((kind, start)) = self.open.take() {
            self.by_kind[kind as usize].push(start..end);
        }
    }

    #[inline]
    fn open(&mut self, kind: Kind, start: usize) {
        self.close(start);
        self.open = Some((kind, start));
    }
}

/// The kind of item that could start at the cursor.
#[inline]
fn kind_at(cursor: &Cursor<'_>) -> Option<Kind> {
    Some(match cursor.peek() {
        b'!' if cursor.at_metadata_name() => Kind::NamedMetadata,
        b'!' => Kind::Node,
        b'@' => Kind::Global,
        b'%' => Kind::Type,
        b'$' => Kind::Comdat,
        b'^' => Kind::Directive,
        _ => match cursor.word() {
            b"define" | b"declare" => Kind::Global,
            b"attributes" => Kind::AttrGroup,
            b"target" | b"source_filename" | b"module" => Kind::Directive,
            b"uselistorder" | b"uselistorder_bb" => Kind::UseListOrder,
            _ => return None,
        },
    })
}

/// A cursor at the first item, or at the end of a text that has none.
fn first_item<'a>(source: &'a Source<'a>) -> Result<Cursor<'a>> {
    let cursor = Cursor::new(source, content_start(source.text)..source.text.len());
    if cursor.is_done() || kind_at(&cursor).is_some() {
        return Ok(cursor);
    }
    if looks_like_c(cursor.rest()) {
        fail!(cursor.at, "this looks like C or C++ source, not LLVM IR; compile it with `clang -S -emit-llvm` first");
    }
    Err(cursor.expected("a top-level entity"))
}

/// Guesses that items start lines and that a function ends at the first `}` that starts one, as compilers write them.
///
/// This looks at little more than line ends. The guess is right if every item then parses to its very end.
pub(super) fn by_lines<'a>(source: &'a Source<'a>) -> Result<Items> {
    let (mut cursor, mut items) = (first_item(source)?, Items::default());
    let body_end = memmem::Finder::new("\n}");
    while !cursor.is_done() {
        if let Some(kind) = kind_at(&cursor) {
            items.open(kind, cursor.at);
        }
        if cursor.at_word("define") {
            cursor.at += body_end.find(cursor.rest()).map_or(cursor.rest().len(), |len| len + 1);
        }
        cursor.at += memchr(b'\n', cursor.rest()).map_or(cursor.rest().len(), |len| len + 1);
    }
    items.close(source.text.len());
    Ok(items)
}

/// Finds the items of any text, token by token.
pub(super) fn by_tokens<'a>(source: &'a Source<'a>) -> Result<Items> {
    let (mut cursor, mut items) = (first_item(source)?, Items::default());
    let mut open_braces = 0usize;
    while !cursor.is_done() {
        let (start, kind) = (cursor.at, kind_at(&cursor));
        // The parser reports a string or comment with no end, unless it finds an earlier cause.
        let token = match cursor.token() {
            Ok(token) => token,
            Err(fault) if items.open.is_none() => return Err(fault),
            Err(_) => break,
        };
        let starts_item = match token {
            b"{" | b"}" => {
                open_braces = open_braces.saturating_add_signed(if token == b"{" { 1 } else { -1 });
                false
            }
            b"define" | b"declare" | b"attributes" | b"source_filename" | b"module" => true,
            b"target" => cursor.peek() != b'(',
            b"uselistorder" | b"uselistorder_bb" => open_braces == 0,
            [b'%', ..] => {
                let mut ahead = cursor;
                ahead.eat(b'=') && ahead.at_word("type")
            }
            b"!" => {
                let mut ahead = cursor;
                ahead.peek().is_ascii_digit() && ahead.token().is_ok() && ahead.peek() == b'='
            }
            [b'@' | b'$' | b'!' | b'^', ..] => cursor.peek() == b'=',
            _ => false,
        };
        if let Some(kind) = kind.filter(|_| starts_item || items.open.is_none()) {
            items.open(kind, start);
            open_braces = 0;
        }
    }
    items.close(source.text.len());
    Ok(items)
}
