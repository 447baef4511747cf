//! How a target lays values out in memory.

mod implied;
mod parse;
mod sizes;

pub use parse::DataLayoutError;

use crate::{Align, Pool, Type, TypeKind, Value, sign_extend};

/// A parsed `target datalayout`: the sizes, alignments and offsets of types.
///
/// Layouts of aggregates are cached by type id, so a value serves one [`Pool`]. A clone starts afresh.
///
/// ```
/// use surmise_ir::{DataLayout, Pool, Type};
///
/// let (pool, layout) = (Pool::default(), DataLayout::parse("e-i64:64")?);
/// let pair = pool.struct_type(&[Type::I8, Type::I64]);
/// assert_eq!(layout.field_offset(&pool, pair, 1), Some(8));
/// assert_eq!(layout.alloc_size(&pool, pair), Some(16));
/// # Ok::<(), surmise_ir::DataLayoutError>(())
/// ```
#[derive(Clone, Debug)]
pub struct DataLayout {
    text: String,
    big_endian: bool,
    alloca_space: u32,
    program_space: u32,
    globals_space: u32,
    stack_align: Option<Align>,
    /// The three tables are sorted by width.
    ints: Vec<(u32, Alignments)>,
    floats: Vec<(u32, Alignments)>,
    vectors: Vec<(u32, Alignments)>,
    aggregates: Alignments,
    /// Sorted by address space, and space 0 is always there.
    pointers: Vec<(u32, PointerSpec)>,
    space_names: Vec<(String, u32)>,
    cache: sizes::Cache,
}

/// In bytes. The natural alignment of a huge vector exceeds what an [`Align`] holds.
#[derive(Clone, Copy, Debug)]
struct Alignments {
    abi: u64,
    preferred: u64,
}

impl Alignments {
    const fn both(bytes: u64) -> Self {
        Self { abi: bytes, preferred: bytes }
    }
}

#[derive(Clone, Copy, Debug)]
struct PointerSpec {
    bits: u32,
    index_bits: u32,
    align: Alignments,
    non_integral: bool,
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |widths: &[u32]| -> Vec<_> {
            widths.iter().map(|&bits| (bits, Alignments::both(u64::from(bits / 8)))).collect()
        };
        let mut ints = natural(&[8, 16, 32]);
        ints.push((64, Alignments { abi: 4, preferred: 8 }));
        Self {
            text: String::new(),
            big_endian: false,
            alloca_space: 0,
            program_space: 0,
            globals_space: 0,
            stack_align: None,
            ints,
            floats: natural(&[16, 32, 64, 128]),
            vectors: natural(&[64, 128]),
            aggregates: Alignments { abi: 1, preferred: 8 },
            pointers: vec![(
                0,
                PointerSpec { bits: 64, index_bits: 64, align: Alignments::both(8), non_integral: false },
            )],
            space_names: Vec::new(),
            cache: sizes::Cache::default(),
        }
    }
}

impl DataLayout {
    /// The text that the layout was parsed from; empty for the default.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the most significant byte has the lowest address.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The address space of stack slots.
    pub fn alloca_address_space(&self) -> u32 {
        self.alloca_space
    }

    /// The address space of functions.
    pub fn program_address_space(&self) -> u32 {
        self.program_space
    }

    /// The address space for new variables.
    pub fn globals_address_space(&self) -> u32 {
        self.globals_space
    }

    /// The space that `addrspace("name")` means: `A`, `P`, `G`, or a name that the layout gives.
    pub fn named_address_space(&self, name: &[u8]) -> Option<u32> {
        match name {
            b"A" => Some(self.alloca_space),
            b"P" => Some(self.program_space),
            b"G" => Some(self.globals_space),
            _ => self.space_names.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, space)| space),
        }
    }

    /// The name that the layout gives an address space.
    pub fn address_space_name(&self, space: u32) -> Option<&str> {
        self.space_names.iter().find(|&&(_, known)| known == space).map(|(name, _)| name.as_str())
    }

    /// The natural alignment of the stack, if the layout states one.
    pub fn stack_align(&self) -> Option<Align> {
        self.stack_align
    }

    /// The width of a pointer.
    #[inline]
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width at which offsets from a pointer are computed, which is also that of an address.
    #[inline]
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Whether a pointer is more than a stable address, so that it cannot be rebuilt from an integer.
    pub fn is_non_integral(&self, space: u32) -> bool {
        let pointer = self.pointer(space);
        pointer.non_integral || pointer.bits != pointer.index_bits
    }

    #[inline]
    fn pointer(&self, space: u32) -> &PointerSpec {
        let at = if space == 0 { 0 } else { position(&self.pointers, space).unwrap_or(0) };
        &self.pointers[at].1
    }

    /// The bytes that a `getelementptr` adds to its base, if all indices are integer constants.
    ///
    /// The sum wraps at the index width and is read as signed.
    pub fn gep_offset(&self, pool: &Pool, source: Type, address_space: u32, indices: &[Value]) -> Option<i64> {
        let mut offset = 0i128;
        for step in self.gep_steps(pool, source, indices) {
            offset = offset.wrapping_add(match step? {
                GepStep::Field(bytes) => bytes.into(),
                GepStep::Scaled(index, stride) => pool.as_signed(index)?.wrapping_mul(stride.into()),
            });
        }
        let bits = Some(self.index_bits(address_space)).filter(|&bits| bits <= 128)?;
        sign_extend(offset as u128, bits).try_into().ok()
    }

    /// What each index of a `getelementptr` adds to its base. An item is `None` where that depends on `vscale`
    /// or the index is invalid, and the items after it mean nothing.
    pub fn gep_steps<'a>(
        &'a self,
        pool: &'a Pool,
        source: Type,
        indices: &'a [Value],
    ) -> impl Iterator<Item = Option<GepStep>> + 'a {
        let mut current = source;
        indices.iter().enumerate().map(move |(position, &index)| {
            if position > 0 {
                current = match pool[current] {
                    TypeKind::Array { element, .. } => element,
                    // Lanes are packed, so only those without padding have an address.
                    TypeKind::Vector { element, .. } => {
                        (self.size_in_bits(pool, element)? == self.alloc_size(pool, element)? * 8).then_some(element)?
                    }
                    _ => {
                        let field = pool.field_index(index)?;
                        let offset = self.field_offset(pool, current, field)?;
                        current = pool.member_type(current, field)?;
                        return Some(GepStep::Field(offset));
                    }
                };
            }
            match self.alloc_size(pool, current) {
                Some(stride) => Some(GepStep::Scaled(index, stride)),
                None => (pool.as_unsigned(index) == Some(0)).then_some(GepStep::Field(0)),
            }
        })
    }
}

/// What one index of a `getelementptr` adds to the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GepStep {
    /// This many bytes.
    Field(u64),
    /// The index, read as signed, times this many bytes.
    Scaled(Value, u64),
}

/// Where `key` is, or belongs, in a sorted table.
#[inline]
fn position<T>(table: &[(u32, T)], key: u32) -> Result<usize, usize> {
    table.binary_search_by_key(&key, |entry| entry.0)
}
