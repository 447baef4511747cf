//! The grammar of a data layout string.

use super::{Alignments, DataLayout, PointerSpec, position};
use crate::Align;

/// Why a data layout string is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid data layout entry '{entry}': {reason}")]
pub struct DataLayoutError {
    entry: String,
    reason: &'static str,
}

type Parsed<T> = Result<T, &'static str>;

impl DataLayout {
    /// Reads the string of a `target datalayout`.
    pub fn parse(text: &str) -> Result<Self, DataLayoutError> {
        let mut layout = Self { text: text.to_owned(), ..Self::default() };
        let mut non_integral = Vec::new();
        for entry in text.split('-').filter(|_| !text.is_empty()) {
            layout
                .apply(entry, &mut non_integral)
                .map_err(|reason| DataLayoutError { entry: entry.to_owned(), reason })?;
        }
        // `ni` may come before the entry that sizes the same pointers.
        for space in non_integral {
            let spec = PointerSpec { non_integral: true, ..*layout.pointer(space) };
            set(&mut layout.pointers, space, spec);
        }
        Ok(layout)
    }

    fn apply(&mut self, entry: &str, non_integral: &mut Vec<u32>) -> Parsed<()> {
        if let Some(spaces) = entry.strip_prefix("ni") {
            for space in spaces.strip_prefix(':').ok_or("expected 'ni:<address space>'")?.split(':') {
                let space = address_space(space)?;
                ensure(space != 0, "address space 0 is always integral")?;
                non_integral.push(space);
            }
            return Ok(());
        }
        let mut letters = entry.chars();
        let (letter, rest) = (letters.next().ok_or("it is empty")?, letters.as_str());
        let fields: Vec<&str> = rest.split(':').collect();
        match letter {
            'e' | 'E' => {
                ensure(rest.is_empty(), "nothing may follow the byte order")?;
                self.big_endian = letter == 'E';
            }
            'i' | 'f' | 'v' => {
                ensure(matches!(fields.len(), 2 | 3), "expected '<size>:<abi>[:<preferred>]'")?;
                let (bits, align) = (width(fields[0])?, alignments(alignment(fields[1])?, fields.get(2))?);
                ensure(letter != 'i' || bits != 8 || align.abi == 1, "i8 must be aligned to 8 bits")?;
                let table = match letter {
                    'i' => &mut self.ints,
                    'f' => &mut self.floats,
                    _ => &mut self.vectors,
                };
                set(table, bits, align);
            }
            'a' => {
                ensure(matches!(fields.len(), 2 | 3), "expected 'a:<abi>[:<preferred>]'")?;
                ensure(fields[0].is_empty() || number(fields[0]) == Some(0), "an aggregate entry has no size")?;
                let abi = if number(fields[1]) == Some(0) { 1 } else { alignment(fields[1])? };
                self.aggregates = alignments(abi, fields.get(2))?;
            }
            'p' => self.apply_pointer(&fields)?,
            'n' => fields.iter().try_for_each(|field| width(field).map(drop))?,
            'S' => self.stack_align = Align::new(alignment(rest)?),
            'F' => drop(alignment(rest.strip_prefix(['i', 'n']).ok_or("expected 'Fi<abi>' or 'Fn<abi>'")?)?),
            'A' => self.alloca_space = address_space(rest)?,
            'P' => self.program_space = address_space(rest)?,
            'G' => self.globals_space = address_space(rest)?,
            'm' => ensure(matches!(fields[..], ["", "e" | "l" | "m" | "o" | "x" | "w" | "a"]), "unknown mangling")?,
            // Old layouts aligned stack objects apart; that no longer means anything.
            's' => {}
            _ => return Err("unknown specifier"),
        }
        Ok(())
    }

    fn apply_pointer(&mut self, fields: &[&str]) -> Parsed<()> {
        ensure(matches!(fields.len(), 3..=5), "expected 'p[<space>]:<size>:<abi>[:<preferred>[:<index>]]'")?;
        let unflagged = fields[0].trim_start_matches(['u', 'e']);
        let (flags, _) = fields[0].split_at(fields[0].len() - unflagged.len());
        let (space, name) = match unflagged.strip_suffix(')').and_then(|named| named.split_once('(')) {
            Some((space, name)) => (space, Some(name)),
            None => (unflagged, None),
        };
        let space = if space.is_empty() { 0 } else { address_space(space)? };
        ensure(space != 0 || flags.is_empty(), "address space 0 is always integral")?;
        if let Some(name) = name {
            ensure(!matches!(name, "" | "A" | "G" | "P"), "that name of an address space is reserved")?;
            self.space_names.retain(|&(_, named)| named != space);
            ensure(self.named_address_space(name.as_bytes()).is_none(), "two address spaces have that name")?;
            self.space_names.push((name.to_owned(), space));
        }
        let (bits, align) = (width(fields[1])?, alignments(alignment(fields[2])?, fields.get(3))?);
        let index_bits = fields.get(4).map_or(Ok(bits), |field| width(field))?;
        ensure(index_bits <= bits, "the index is wider than the pointer")?;
        set(&mut self.pointers, space, PointerSpec { bits, index_bits, align, non_integral: !flags.is_empty() });
        Ok(())
    }
}

fn set<T>(table: &mut Vec<(u32, T)>, key: u32, value: T) {
    match position(table, key) {
        Ok(at) => table[at].1 = value,
        Err(at) => table.insert(at, (key, value)),
    }
}

fn ensure(holds: bool, otherwise: &'static str) -> Parsed<()> {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn address_space(text: &str) -> Parsed<u32> {
    number(text).filter(|&space| space < 1 << 24).ok_or("an address space is a number below 2^24")
}

fn width(text: &str) -> Parsed<u32> {
    number(text).filter(|bits| (1..1 << 24).contains(bits)).ok_or("a size is a positive number below 2^24")
}

/// Bits in the text, bytes in the result.
fn alignment(text: &str) -> Parsed<u64> {
    let bits = number(text).filter(|bits| bits.is_power_of_two() && (8..1 << 16).contains(bits));
    Ok(u64::from(bits.ok_or("an alignment is a power of two from 8 to 32768 bits")? / 8))
}

fn alignments(abi: u64, preferred: Option<&&str>) -> Parsed<Alignments> {
    let preferred = preferred.map_or(Ok(abi), |text| alignment(text))?;
    ensure(preferred >= abi, "the preferred alignment is below the ABI alignment")?;
    Ok(Alignments { abi, preferred })
}
