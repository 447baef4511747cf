//! Adds one part after another to the joined object.

use std::collections::HashMap;

use object::read::elf::{FileHeader as _, SectionHeader as _, SectionTable, SymbolTable};
use object::write::elf::{FileHeader, Rel, SectionHeader, Sym};
use object::{LittleEndian, Result, elf};

use super::{Group, Object, Relocation, Section, Symbol};

type Elf = elf::FileHeader64<LittleEndian>;
const ORDER: LittleEndian = LittleEndian;
const X86_NOP: u8 = 0x90;

/// A section of the joined object, and where a part's contents start in it.
type Place = (usize, u64);

struct Reader<'a> {
    object: Object<'a>,
    /// The sections that later parts add to, by name, type, flags and entry size.
    shared: HashMap<(&'a [u8], u32, u64, u64), usize>,
    globals: HashMap<&'a [u8], usize>,
}

/// What one of a part's symbols has become.
#[derive(Clone, Copy, Default)]
struct Target {
    symbol: Option<usize>,
    /// What references must add, since the symbol stands for a section that now starts earlier.
    offset: u64,
    is_foreign: bool,
}

pub(super) fn read(parts: &[Vec<u8>]) -> Result<Object<'_>> {
    let header = FileHeader::from_raw(ORDER, Elf::parse(&*parts[0])?);
    let object = Object { header, sections: Vec::new(), symbols: Vec::new() };
    let mut reader = Reader { object, shared: HashMap::new(), globals: HashMap::new() };
    for (index, part) in parts.iter().enumerate() {
        let sections = Elf::parse(&**part)?.sections(ORDER, &**part)?;
        let places = reader.add_sections(part, &sections, index == 0)?;
        let targets = reader.add_symbols(&sections.symbols(ORDER, part, elf::SHT_SYMTAB)?, &places, index == 0)?;
        reader.add_references(part, &sections, &places, &targets)?;
    }
    Ok(reader.object)
}

impl<'a> Reader<'a> {
    fn add_sections(
        &mut self,
        part: &'a [u8],
        table: &SectionTable<'a, Elf>,
        is_first: bool,
    ) -> Result<Vec<Option<Place>>> {
        let rebuilt =
            [elf::SHT_NULL, elf::SHT_SYMTAB, elf::SHT_SYMTAB_SHNDX, elf::SHT_STRTAB, elf::SHT_REL, elf::SHT_RELA];
        let mut places = Vec::new();
        for section in table.iter() {
            let header = SectionHeader::from_raw(ORDER, section);
            let name = table.section_name(ORDER, section)?;
            let is_group = header.sh_type == elf::SHT_GROUP;
            let stands_alone = is_group || header.sh_flags.intersects(elf::SHF_GROUP | elf::SHF_LINK_ORDER);
            // Notes, comments and attributes tell of the whole module, and each part repeats them.
            let is_loaded = header.sh_flags.contains(elf::SHF_ALLOC);
            let is_note = header.sh_type == elf::SHT_NOTE || !is_loaded && !name.starts_with(b".debug_");
            if rebuilt.contains(&header.sh_type) || is_note && !stands_alone && !is_first {
                places.push(None);
                continue;
            }
            let (key, next) =
                ((name, header.sh_type.0, header.sh_flags.0, header.sh_entsize), self.object.sections.len());
            let index = if stands_alone { next } else { *self.shared.entry(key).or_insert(next) };
            if index == next {
                self.object.sections.push(Section {
                    name,
                    header: SectionHeader { sh_size: 0, ..header.clone() },
                    bytes: Vec::new(),
                    link: None,
                    relocations: Vec::new(),
                    has_addends: true,
                    group: None,
                    symbol: None,
                });
            }
            places.push(Some((index, self.append(index, &header, section.data(ORDER, part)?))));
        }
        Ok(places)
    }

    /// Puts contents at the end of a section, and gives their offset.
    fn append(&mut self, index: usize, header: &SectionHeader, bytes: &[u8]) -> u64 {
        let section = &mut self.object.sections[index];
        let offset = section.header.sh_size.next_multiple_of(header.sh_addralign.max(1));
        section.header.sh_size = offset + header.sh_size;
        section.header.sh_addralign = section.header.sh_addralign.max(header.sh_addralign);
        if header.sh_type != elf::SHT_NOBITS {
            // So that a disassembler keeps in step.
            let is_x86_code =
                self.object.header.e_machine == elf::EM_X86_64 && header.sh_flags.contains(elf::SHF_EXECINSTR);
            section.bytes.resize(offset as usize, if is_x86_code { X86_NOP } else { 0 });
            section.bytes.extend_from_slice(bytes);
        }
        offset
    }

    fn add_symbols(
        &mut self,
        table: &SymbolTable<'a, Elf>,
        places: &[Option<Place>],
        is_first: bool,
    ) -> Result<Vec<Target>> {
        let mut targets = vec![Target::default()];
        for (index, raw) in table.enumerate().skip(1) {
            let (name, mut entry) = (table.symbol_name(ORDER, raw)?, Sym::from_raw(ORDER, raw, None));
            let own_section = table.symbol_section(ORDER, raw, index)?;
            let place = own_section.and_then(|section| places[section.0]);
            let kind = entry.st_info.st_type();
            if own_section.is_some() && place.is_none() || kind == elf::STT_FILE && !is_first {
                targets.push(Target::default());
                continue;
            }
            let (section, offset) = (place.map(|(section, _)| section), place.map_or(0, |(_, offset)| offset));
            if kind != elf::STT_SECTION {
                entry.st_value += offset;
            }
            let symbol = Symbol { name: name.into(), entry, section };
            let (is_foreign, next) = (!symbol.is_defined(), self.object.symbols.len());
            let (index, offset) = match section {
                Some(section) if kind == elf::STT_SECTION => {
                    (*self.object.sections[section].symbol.get_or_insert(next), offset)
                }
                _ if symbol.binding() == elf::STB_LOCAL => (next, 0),
                _ => (*self.globals.entry(name).or_insert(next), 0),
            };
            match self.object.symbols.get_mut(index) {
                Some(known) => resolve(known, symbol),
                None => self.object.symbols.push(symbol),
            }
            targets.push(Target { symbol: Some(index), offset, is_foreign });
        }
        Ok(targets)
    }

    /// Adds what refers to sections and symbols by number: relocations, groups and links.
    fn add_references(
        &mut self,
        part: &'a [u8],
        table: &SectionTable<'a, Elf>,
        places: &[Option<Place>],
        targets: &[Target],
    ) -> Result<()> {
        let joined = |index: u32| places[index as usize].map(|(section, _)| section);
        for (section, place) in table.iter().zip(places) {
            let info = section.sh_info(ORDER);
            if let Some((index, _)) = *place {
                self.object.sections[index].link = joined(section.sh_link(ORDER));
                if let Some((flags, members)) = section.group(ORDER, part)? {
                    let signature = targets[info as usize].symbol.expect("a group's signature is kept");
                    let members = members.iter().filter_map(|member| joined(member.get(ORDER))).collect();
                    self.object.sections[index].group = Some(Group { flags: flags.0, signature, members });
                }
                continue;
            }
            let (entries, has_addends): (Vec<_>, _) = match (section.rela(ORDER, part)?, section.rel(ORDER, part)?) {
                (Some((entries, _)), _) => {
                    (entries.iter().map(|raw| Rel::from_rela(ORDER, raw, false)).collect(), true)
                }
                // Only the call graph's profile has these, and they patch nothing.
                (_, Some((entries, _))) => (entries.iter().map(|raw| Rel::from_rel(ORDER, raw)).collect(), false),
                _ => continue,
            };
            let Some((index, start)) = places[info as usize] else { continue };
            let patched = &mut self.object.sections[index];
            patched.has_addends = has_addends;
            patched.relocations.extend(entries.into_iter().map(|entry| {
                let Target { symbol, offset, is_foreign } = targets[entry.r_sym as usize];
                let entry = Rel { r_offset: entry.r_offset + start, r_addend: entry.r_addend + offset as i64, ..entry };
                Relocation { entry, symbol, is_foreign }
            }));
        }
        Ok(())
    }
}

/// Keeps the first definition of a name, or else its strongest mention.
fn resolve<'a>(known: &mut Symbol<'a>, other: Symbol<'a>) {
    if !known.is_defined() && (other.is_defined() || known.binding() == elf::STB_WEAK) {
        *known = other;
    }
}
