//! Joins the ELF objects of a module's parts into one, as `ld -r` would.
//!
//! The inputs are what LLVM has just written for x86-64 or AArch64: 64-bit, little-endian, with explicit addends.
//! Sections of one name are laid end to end, and symbols of one name become one. Then the symbols that were made
//! visible only so that the parts could refer to each other become local again.

mod read;
mod write;

use std::borrow::Cow;
use std::collections::HashSet;

use object::elf;
use object::write::elf::{FileHeader, Rel, SectionHeader, Sym};

/// How the names start that stand for private symbols, which have none in an object.
pub(crate) const PRIVATE_PREFIX: &str = "surmise.private.";
/// Linkers drop local symbols whose names start so.
const TEMPORARY_PREFIX: &[u8] = b".L";

/// One object from several. The hidden symbols that are not in `visible` become local.
pub(crate) fn merge(parts: &[Vec<u8>], visible: &HashSet<Vec<u8>>) -> Result<Vec<u8>, String> {
    let failure = |reason: String| format!("cannot join the parts of the object: {reason}");
    let mut object = read::read(parts).map_err(|error| failure(error.to_string()))?;
    object.localize(visible);
    object.bind_direct_references();
    write::write(&object).map_err(|error| failure(error.to_string()))
}

/// Sections and symbols refer to each other by their places in these lists.
struct Object<'a> {
    header: FileHeader,
    sections: Vec<Section<'a>>,
    symbols: Vec<Symbol<'a>>,
}

struct Section<'a> {
    name: &'a [u8],
    /// Its name, offset, link and info are filled in on writing.
    header: SectionHeader,
    /// Empty if the section takes no room in the file.
    bytes: Vec<u8>,
    /// The section that it is ordered by.
    link: Option<usize>,
    relocations: Vec<Relocation>,
    has_addends: bool,
    group: Option<Group>,
    /// The symbol of its start, once a part has had one.
    symbol: Option<usize>,
}

struct Group {
    flags: u32,
    signature: usize,
    members: Vec<usize>,
}

struct Relocation {
    /// Its symbol is filled in on writing.
    entry: Rel,
    symbol: Option<usize>,
    /// Whether the part that has it does not define its symbol.
    is_foreign: bool,
}

#[derive(Clone)]
struct Symbol<'a> {
    name: Cow<'a, [u8]>,
    /// Its name and section are filled in on writing.
    entry: Sym,
    section: Option<usize>,
}

impl Symbol<'_> {
    fn is_defined(&self) -> bool {
        self.entry.st_shndx != elf::SHN_UNDEF
    }

    fn binding(&self) -> elf::SymbolBind {
        self.entry.st_info.st_bind()
    }

    fn make_local(&mut self) {
        self.entry.st_info = elf::SymbolInfo::new(elf::STB_LOCAL, self.entry.st_info.st_type());
        self.entry.st_other = self.entry.st_other.with_visibility(elf::STV_DEFAULT);
    }

    fn make_temporary(&mut self) {
        self.name = [TEMPORARY_PREFIX, &self.name].concat().into();
    }
}

impl Object<'_> {
    fn localize(&mut self, visible: &HashSet<Vec<u8>>) {
        for symbol in self.symbols.iter_mut().filter(|symbol| symbol.is_defined()) {
            let is_hidden = symbol.entry.st_other.visibility() == elf::STV_HIDDEN;
            // What the back end itself shares between objects, such as a personality's pointer, is weak.
            if is_hidden && symbol.binding() == elf::STB_GLOBAL && !visible.contains(&*symbol.name) {
                symbol.make_local();
                if symbol.name.starts_with(PRIVATE_PREFIX.as_bytes()) {
                    symbol.make_temporary();
                }
            }
        }
    }

    /// Code reaches an exported `dso_local` symbol through a local twin, since a shared library may not refer
    /// directly to what could be preempted. LLVM makes the twin only in the part that has the definition.
    fn bind_direct_references(&mut self) {
        let is_in_group = |section: &Section<'_>| section.header.sh_flags.contains(elf::SHF_GROUP);
        let in_group: Vec<_> = self.sections.iter().map(is_in_group).collect();
        let mut twins = vec![None; self.symbols.len()];
        let relocations = self.sections.iter_mut().flat_map(|section| &mut section.relocations);
        for relocation in relocations.filter(|relocation| relocation.is_foreign) {
            let Some(index) = relocation.symbol else { continue };
            let symbol = &self.symbols[index];
            let is_exported = symbol.binding() == elf::STB_GLOBAL
                && symbol.entry.st_other.visibility() == elf::STV_DEFAULT
                && symbol.section.is_some_and(|section| !in_group[section]);
            if is_exported && is_direct(self.header.e_machine, relocation.entry.r_type) {
                relocation.symbol = Some(*twins[index].get_or_insert_with(|| {
                    let mut twin = self.symbols[index].clone();
                    twin.make_local();
                    twin.make_temporary();
                    self.symbols.push(twin);
                    self.symbols.len() - 1
                }));
            }
        }
    }
}

/// Whether position-independent code takes the address itself, with no table in between.
fn is_direct(machine: elf::Machine, kind: elf::RelocationType) -> bool {
    const AARCH64: [elf::RelocationType; 7] = [
        elf::R_AARCH64_ADR_PREL_PG_HI21,
        elf::R_AARCH64_ADD_ABS_LO12_NC,
        elf::R_AARCH64_LDST8_ABS_LO12_NC,
        elf::R_AARCH64_LDST16_ABS_LO12_NC,
        elf::R_AARCH64_LDST32_ABS_LO12_NC,
        elf::R_AARCH64_LDST64_ABS_LO12_NC,
        elf::R_AARCH64_LDST128_ABS_LO12_NC,
    ];
    if machine == elf::EM_X86_64 { kind == elf::R_X86_64_PC32 } else { AARCH64.contains(&kind) }
}
