//! The small top-level items: directives, types, comdats and use-list orders.

use super::cursor::{Cursor, Name};
use super::fault::{Result, fail, require};
use super::parser::Parser;
use crate::{ComdatData, ComdatKind, DataLayout, Global, Module, Type};

/// Takes `source_filename`, `target`, `module asm` or a summary entry. Tells whether it was the data layout.
pub(super) fn directive(cursor: &mut Cursor<'_>, module: &mut Module) -> Result<bool> {
    let mut is_layout = false;
    if cursor.peek() == b'^' {
        summary_entry(cursor)?;
    } else if cursor.eat_word("source_filename") {
        cursor.expect(b'=')?;
        module.source_filename = Some(module.symbol(cursor.string()?));
    } else if cursor.eat_word("module") {
        cursor.expect_word("asm")?;
        module.asm.extend_from_slice(cursor.string()?);
        if module.asm.last().is_some_and(|&last| last != b'\n') {
            module.asm.push(b'\n');
        }
    } else {
        cursor.expect_word("target")?;
        is_layout = cursor.eat_word("datalayout");
        if !is_layout && !cursor.eat_word("triple") {
            return Err(cursor.expected("'triple' or 'datalayout'"));
        }
        cursor.expect(b'=')?;
        let start = cursor.at;
        let Ok(text) = str::from_utf8(cursor.string()?) else { fail!(start, "this string is not UTF-8") };
        if is_layout {
            module.data_layout = match DataLayout::parse(text) {
                Ok(layout) => layout,
                Err(error) => fail!(start, "{error}"),
            };
        } else {
            module.triple = text.into();
        }
    }
    if cursor.is_done() { Ok(is_layout) } else { Err(cursor.expected("a top-level entity")) }
}

/// Skips `^N = kind: value`. A summary is derived from the module, and any edit would make it stale.
fn summary_entry(cursor: &mut Cursor<'_>) -> Result<()> {
    let start = cursor.at;
    require!(matches!(cursor.name()?, Name::Number(_)), start, "a summary entry has a number");
    cursor.expect(b'=')?;
    let is_number = cursor.keyword("a kind of summary entry such as 'gv'", |word| match word {
        b"flags" | b"blockcount" => Some(true),
        b"gv" | b"module" | b"typeid" | b"typeidCompatibleVTable" => Some(false),
        _ => None,
    })?;
    cursor.expect(b':')?;
    if is_number {
        return cursor.number::<u64>().map(drop);
    }
    cursor.expect(b'(')?;
    let mut open = 1usize;
    while open > 0 {
        match cursor.token()? {
            b"(" => open += 1,
            b")" => open -= 1,
            _ => {}
        }
    }
    Ok(())
}

impl<'a> Parser<'a, '_> {
    /// Takes `%name = type`, and tells whether a struct follows. Anything else only gets a second name.
    pub(super) fn type_name(&mut self) -> Result<(Name<'a>, bool)> {
        let name = self.name()?;
        self.expect(b'=')?;
        self.expect_word("type")?;
        Ok((name, self.at_struct() || self.at_word("opaque")))
    }

    /// Takes a type definition, and gives the name and meaning of one that is not a struct.
    pub(super) fn type_definition(&mut self) -> Result<Option<(Name<'a>, Type)>> {
        let (name, is_struct) = self.type_name()?;
        if !is_struct {
            return Ok(Some((name, self.ty()?)));
        }
        if !self.eat_word("opaque") {
            let ty = self.scope.types.get(name).expect("structs are declared before any is defined");
            self.module.set_struct_body(ty, self.struct_body()?);
        }
        Ok(None)
    }

    /// Takes `$name = comdat kind`.
    pub(super) fn comdat(&mut self) -> Result<(Name<'a>, ComdatData)> {
        let name = self.comdat_name()?;
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let kind = self.keyword("a kind of comdat such as 'any'", ComdatKind::from_keyword)?;
        Ok((name, ComdatData { name: self.module.symbol(name.text()), kind }))
    }

    /// Takes a `uselistorder` or a `uselistorder_bb` outside any function.
    pub(super) fn use_list_order(&mut self) -> Result<()> {
        if self.eat_word("uselistorder_bb") {
            let (start, global) = (self.at, self.global()?);
            self.expect(b',')?;
            match global {
                Some((Global::Func(func), _)) => drop(self.label_in(func)?),
                _ => fail!(start, "'uselistorder_bb' takes a function"),
            }
        } else {
            self.expect_word("uselistorder")?;
            self.typed_constant()?;
        }
        self.use_list_indexes()
    }
}
