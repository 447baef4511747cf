//! Writes the joined object.

use object::write::elf::{Rel, SectionHeader, SectionIndex, Sym, SymbolIndex, Writer};
use object::write::{Result, StringId};
use object::{Endianness, elf};

use super::{Object, Section};

const RELOCATION_ALIGN: u64 = 8;

/// Where a section, or the one with its relocations, goes in the file.
#[derive(Clone, Copy)]
struct Slot {
    index: SectionIndex,
    name: StringId,
    offset: u64,
}

/// The first of the writer's two phases: numbers and offsets for everything.
struct Layout {
    /// For each section, its slot and that of its relocations.
    slots: Vec<(Slot, Option<Slot>)>,
    /// The symbols in the file's order, which has the local ones first, each with its name.
    order: Vec<(usize, Option<StringId>)>,
    symbol_numbers: Vec<SymbolIndex>,
    symbol_table: SectionIndex,
}

pub(super) fn write(object: &Object<'_>) -> Result<Vec<u8>> {
    let prefix = |section: &Section<'_>| if section.has_addends { ".rela" } else { ".rel" }.as_bytes();
    let relocation_names: Vec<_> =
        object.sections.iter().map(|section| [prefix(section), section.name].concat()).collect();
    let mut bytes = Vec::new();
    let mut writer = Writer::new(Endianness::Little, true, &mut bytes);
    let layout = Layout::reserve(object, &relocation_names, &mut writer)?;
    writer.write_file_header(&object.header)?;
    layout.write_contents(object, &mut writer);
    layout.write_tables(object, &mut writer);
    layout.write_headers(object, &mut writer);
    Ok(bytes)
}

impl Layout {
    fn reserve<'a>(object: &'a Object<'_>, relocation_names: &'a [Vec<u8>], writer: &mut Writer<'a>) -> Result<Self> {
        writer.reserve_file_header();
        let mut slots = Vec::new();
        for (section, relocation_name) in object.sections.iter().zip(relocation_names) {
            let offset = writer.reserve(section.bytes.len() as u64, section.header.sh_addralign);
            let own =
                Slot { index: writer.reserve_section_index(), name: writer.add_section_name(section.name), offset };
            let relocations = (!section.relocations.is_empty()).then(|| Slot {
                index: writer.reserve_section_index(),
                name: writer.add_section_name(relocation_name),
                offset: writer.reserve_relocations(section.relocations.len(), section.has_addends),
            });
            slots.push((own, relocations));
        }

        let mut indexes: Vec<_> = (0..object.symbols.len()).collect();
        indexes.sort_by_key(|&index| object.symbols[index].binding() != elf::STB_LOCAL);
        let (mut order, mut symbol_numbers) = (Vec::new(), vec![SymbolIndex(0); indexes.len()]);
        writer.reserve_null_symbol_index();
        for index in indexes {
            let symbol = &object.symbols[index];
            symbol_numbers[index] = writer.reserve_symbol_index(symbol.section.map(|section| slots[section].0.index));
            order.push((index, (!symbol.name.is_empty()).then(|| writer.add_string(&symbol.name))));
        }

        let symbol_table = writer.reserve_symtab_section_index();
        writer.reserve_symtab();
        if writer.symtab_shndx_needed() {
            writer.reserve_symtab_shndx_section_index();
        }
        writer.reserve_symtab_shndx();
        writer.reserve_strtab_section_index();
        writer.reserve_strtab()?;
        writer.reserve_shstrtab_section_index();
        writer.reserve_shstrtab()?;
        writer.reserve_section_headers();
        Ok(Self { slots, order, symbol_numbers, symbol_table })
    }

    fn write_contents(&self, object: &Object<'_>, writer: &mut Writer<'_>) {
        for (section, (own, relocations)) in object.sections.iter().zip(&self.slots) {
            writer.pad_until(own.offset);
            match &section.group {
                // As long as it was, since each member has kept its relocations.
                Some(group) => {
                    let members = group.members.iter().map(|&member| self.slots[member]);
                    let members = members.flat_map(|(own, relocations)| [Some(own), relocations]).flatten();
                    let words = [group.flags].into_iter().chain(members.map(|slot| slot.index.0));
                    words.for_each(|word| writer.write(&word.to_le_bytes()));
                }
                None => writer.write(&section.bytes),
            }
            if relocations.is_some() {
                writer.write_align_relocation();
            }
            for relocation in &section.relocations {
                let r_sym = relocation.symbol.map_or(0, |symbol| self.symbol_numbers[symbol].0);
                writer.write_relocation(section.has_addends, &Rel { r_sym, ..relocation.entry.clone() });
            }
        }
    }

    fn write_tables(&self, object: &Object<'_>, writer: &mut Writer<'_>) {
        writer.write_null_symbol();
        for &(index, name) in &self.order {
            let symbol = &object.symbols[index];
            let section = symbol.section.map(|section| self.slots[section].0.index.0);
            writer.write_symbol(&Sym { section, st_name: writer.string_offset(name), ..symbol.entry.clone() });
        }
        writer.write_symtab_shndx();
        writer.write_strtab();
        writer.write_shstrtab();
    }

    fn write_headers(&self, object: &Object<'_>, writer: &mut Writer<'_>) {
        writer.write_null_section_header();
        for (section, &(own, relocations)) in object.sections.iter().zip(&self.slots) {
            let (sh_link, sh_info) = match &section.group {
                Some(group) => (self.symbol_table.0, self.symbol_numbers[group.signature].0),
                None => (section.link.map_or(0, |link| self.slots[link].0.index.0), 0),
            };
            let sh_name = writer.section_name_offset(Some(own.name));
            writer.write_section_header(&SectionHeader {
                sh_name,
                sh_offset: own.offset,
                sh_link,
                sh_info,
                ..section.header.clone()
            });
            let Some(slot) = relocations else { continue };
            let (sh_type, entry_size) = match section.has_addends {
                true => (elf::SHT_RELA, size_of::<elf::Rela64<Endianness>>()),
                false => (elf::SHT_REL, size_of::<elf::Rel64<Endianness>>()),
            };
            writer.write_section_header(&SectionHeader {
                sh_name: writer.section_name_offset(Some(slot.name)),
                sh_type,
                sh_flags: elf::SHF_INFO_LINK | section.header.sh_flags & elf::SHF_GROUP,
                sh_addr: 0,
                sh_offset: slot.offset,
                sh_size: (section.relocations.len() * entry_size) as u64,
                sh_link: self.symbol_table.0,
                sh_info: own.index.0,
                sh_addralign: RELOCATION_ALIGN,
                sh_entsize: entry_size as u64,
            });
        }
        let locals = object.symbols.iter().filter(|symbol| symbol.binding() == elf::STB_LOCAL).count();
        writer.write_symtab_section_header(1 + locals as u32);
        writer.write_symtab_shndx_section_header();
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
    }
}
