//! Sizes, alignments and field offsets.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::FxHashSet;

use super::{Alignments, DataLayout, position};
use crate::{Align, Pool, StructBody, Type, TypeKind};

/// The layout of a sized type.
#[derive(Clone, Copy)]
struct Shape {
    /// `None` if the type is scalable, or too large to count.
    store_size: Option<u64>,
    align: Alignments,
    scalable: bool,
}

impl Shape {
    #[inline]
    fn alloc_size(self) -> Option<u64> {
        align_to(self.store_size?, self.align.abi)
    }
}

#[inline]
fn align_to(size: u64, align: u64) -> Option<u64> {
    Some(size.checked_add(align - 1)? & !(align - 1))
}

struct Aggregate {
    shape: Shape,
    /// Of a struct's fields, for as long as they are known.
    offsets: Box<[u64]>,
}

#[derive(Default)]
struct Entry {
    sized: OnceLock<Box<Aggregate>>,
    /// What made the type unsized when it was last measured: an opaque struct, [`FOR_GOOD`], or 0 for nothing.
    obstacle: AtomicU32,
}

/// An obstacle that no later struct body can lift.
const FOR_GOOD: u32 = u32::MAX;

/// Entries by type id, in chunks that double in length, so that reading takes no lock.
#[derive(Default)]
pub(super) struct Cache([OnceLock<Box<[Entry]>>; 32]);

impl Cache {
    #[inline]
    fn entry(&self, ty: Type) -> &Entry {
        let chunk = (ty.index() + 1).ilog2();
        let entries = self.0[chunk as usize].get_or_init(|| (0..1u64 << chunk).map(|_| Entry::default()).collect());
        &entries[ty.index() + 1 - (1 << chunk)]
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Cache").finish_non_exhaustive()
    }
}

impl DataLayout {
    /// Whether values of the type can be stored. Scalable vectors can; opaque structs cannot.
    #[inline]
    pub fn is_sized(&self, pool: &Pool, ty: Type) -> bool {
        self.shape(pool, ty).is_some()
    }

    /// Whether the type is sized, and its size a multiple of `vscale`.
    pub fn is_scalable(&self, pool: &Pool, ty: Type) -> bool {
        self.shape(pool, ty).is_some_and(|shape| shape.scalable)
    }

    /// The bytes that a store may write. `None` if the type is unsized, scalable or larger than 2^64 bytes.
    #[inline]
    pub fn store_size(&self, pool: &Pool, ty: Type) -> Option<u64> {
        self.shape(pool, ty)?.store_size
    }

    /// The distance between neighbours in an array: the store size, padded to the ABI alignment.
    #[inline]
    pub fn alloc_size(&self, pool: &Pool, ty: Type) -> Option<u64> {
        self.shape(pool, ty)?.alloc_size()
    }

    /// The bits that a value takes: 1 for `i1`, 80 for `x86_fp80`. Those of an aggregate include its padding.
    pub fn size_in_bits(&self, pool: &Pool, ty: Type) -> Option<u64> {
        match pool[ty] {
            TypeKind::Vector { len, scalable: false, element } => {
                Some(u64::from(len) * self.scalar_bits(pool, element)?)
            }
            _ => self.scalar_bits(pool, ty).or_else(|| self.store_size(pool, ty)?.checked_mul(8)),
        }
    }

    /// The alignment that the ABI asks for; 1 for an unsized type.
    #[inline]
    pub fn abi_align(&self, pool: &Pool, ty: Type) -> Align {
        self.shape(pool, ty).map_or(Align::ONE, |shape| Align::of_offset(shape.align.abi))
    }

    /// The alignment for a new stack slot or variable; 1 for an unsized type.
    pub fn preferred_align(&self, pool: &Pool, ty: Type) -> Align {
        self.shape(pool, ty).map_or(Align::ONE, |shape| Align::of_offset(shape.align.preferred))
    }

    /// Where a member of a struct or an array starts, if `index` is in range.
    #[inline]
    pub fn field_offset(&self, pool: &Pool, ty: Type, index: u64) -> Option<u64> {
        match pool[ty] {
            TypeKind::Array { len, element } if index < len => self.alloc_size(pool, element)?.checked_mul(index),
            _ => self.field_offsets(pool, ty)?.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The index and start of the last member of a struct or an array that starts at or before `offset`.
    /// The offset may lie in the padding after that member, but not beyond the aggregate.
    pub fn field_at(&self, pool: &Pool, ty: Type, offset: u64) -> Option<(u64, u64)> {
        if offset >= self.store_size(pool, ty)? {
            return None;
        }
        if let TypeKind::Array { element, .. } = pool[ty] {
            let stride = self.alloc_size(pool, element)?;
            return Some((offset / stride, offset - offset % stride));
        }
        let offsets = self.field_offsets(pool, ty)?;
        let index = offsets.partition_point(|&start| start <= offset) - 1;
        Some((index as u64, offsets[index]))
    }

    #[inline]
    fn field_offsets(&self, pool: &Pool, ty: Type) -> Option<&[u64]> {
        pool.struct_body(ty)?;
        Some(&self.aggregate(pool, ty)?.offsets)
    }

    fn scalar_bits(&self, pool: &Pool, ty: Type) -> Option<u64> {
        match pool[ty] {
            TypeKind::Int(bits) => Some(bits.into()),
            TypeKind::Float(kind) => Some(kind.bits().into()),
            TypeKind::Ptr(space) => Some(self.pointer_bits(space).into()),
            TypeKind::Target { .. } => self.scalar_bits(pool, representation(pool, ty)?),
            _ => None,
        }
    }

    #[inline]
    fn shape(&self, pool: &Pool, ty: Type) -> Option<Shape> {
        let listed_or_natural = |table: &[(u32, Alignments)], bits: u64| {
            let listed = u32::try_from(bits).ok().and_then(|bits| position(table, bits).ok());
            listed.map_or(Alignments::both(bits.div_ceil(8).next_power_of_two()), |at| table[at].1)
        };
        let (bits, align, scalable) = match pool[ty] {
            TypeKind::Int(bits) => {
                let at = position(&self.ints, bits).unwrap_or_else(|wider| wider.min(self.ints.len() - 1));
                (bits.into(), self.ints[at].1, false)
            }
            TypeKind::Ptr(space) => (self.pointer_bits(space).into(), self.pointer(space).align, false),
            TypeKind::Float(kind) => (kind.bits().into(), listed_or_natural(&self.floats, kind.bits().into()), false),
            TypeKind::Vector { len, scalable, element } => {
                let bits = u64::from(len) * self.scalar_bits(pool, element)?;
                (bits, listed_or_natural(&self.vectors, bits), scalable)
            }
            TypeKind::X86Amx => (8192, Alignments::both(64), false),
            TypeKind::Target { .. } => return self.shape(pool, representation(pool, ty)?),
            TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Named(_) => {
                return Some(self.aggregate(pool, ty)?.shape);
            }
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Token | TypeKind::Function(_) => {
                return None;
            }
        };
        Some(Shape { store_size: (!scalable).then(|| u64::div_ceil(bits, 8)), align, scalable })
    }

    #[inline]
    fn aggregate(&self, pool: &Pool, ty: Type) -> Option<&Aggregate> {
        let entry = self.cache.entry(ty);
        if entry.sized.get().is_none() && self.known_obstacle(pool, ty).is_none() {
            self.measure(pool, ty);
        }
        entry.sized.get().map(|aggregate| &**aggregate)
    }

    fn known_obstacle(&self, pool: &Pool, ty: Type) -> Option<u32> {
        if matches!(&pool[ty], TypeKind::Named(named) if named.body().is_none()) {
            return Some(ty.0);
        }
        let obstacle = self.cache.entry(ty).obstacle.load(Ordering::Relaxed);
        (obstacle == FOR_GOOD || obstacle != 0 && pool.struct_body(Type(obstacle)).is_none()).then_some(obstacle)
    }

    /// Fills the cache for `root` and the aggregates in it, innermost first.
    #[cold]
    fn measure(&self, pool: &Pool, root: Type) {
        let mut open = vec![(root, members(pool, root).iter())];
        // A finished type is in the cache, so to enter one twice is to find it inside itself.
        let mut entered = FxHashSet::from_iter([root]);
        let obstacle = loop {
            let Some((ty, rest)) = open.last_mut() else { return };
            let Some(&member) = rest.next() else {
                let Some(aggregate) = self.lay_out(pool, *ty) else { break FOR_GOOD };
                self.cache.entry(*ty).sized.get_or_init(|| Box::new(aggregate));
                open.pop();
                continue;
            };
            let is_aggregate =
                matches!(pool[member], TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Named(_));
            if is_aggregate && self.cache.entry(member).sized.get().is_none() {
                match self.known_obstacle(pool, member) {
                    Some(obstacle) => break obstacle,
                    None if !entered.insert(member) => break FOR_GOOD,
                    None => open.push((member, members(pool, member).iter())),
                }
            }
        };
        for (ty, _) in open {
            self.cache.entry(ty).obstacle.store(obstacle, Ordering::Relaxed);
        }
    }

    /// The layout of an aggregate whose members are in the cache.
    fn lay_out(&self, pool: &Pool, ty: Type) -> Option<Aggregate> {
        if let TypeKind::Array { len, element } = pool[ty] {
            let element = self.shape(pool, element)?;
            let store_size = element.alloc_size().and_then(|stride| stride.checked_mul(len));
            return Some(Aggregate { shape: Shape { store_size, ..element }, offsets: Box::default() });
        }
        let StructBody { fields, packed } = pool.struct_body(ty)?;
        let (mut end, mut strictest, mut scalable) = (Some(0), 1, false);
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let shape = self.shape(pool, field)?;
            let align = if *packed { 1 } else { shape.align.abi };
            let start = end.and_then(|end| align_to(end, align));
            offsets.extend(start);
            end = start.and_then(|start| start.checked_add(shape.alloc_size()?));
            strictest = strictest.max(align);
            scalable |= shape.scalable;
        }
        // The only scalable structs with a size are tuples of one vector type.
        if scalable && !(matches!(pool[fields[0]], TypeKind::Vector { .. }) && fields.iter().all(|&f| f == fields[0])) {
            return None;
        }
        let align = Alignments {
            abi: if *packed { 1 } else { strictest.max(self.aggregates.abi) },
            preferred: strictest.max(self.aggregates.preferred),
        };
        let store_size = end.and_then(|end| align_to(end, strictest));
        Some(Aggregate { shape: Shape { store_size, align, scalable }, offsets: offsets.into() })
    }
}

fn members(pool: &Pool, ty: Type) -> &[Type] {
    match &pool[ty] {
        TypeKind::Array { element, .. } => std::slice::from_ref(element),
        _ => pool.struct_body(ty).map_or(&[], |body| &body.fields),
    }
}

/// The ordinary type that a target type is laid out as, if it has a size.
fn representation(pool: &Pool, ty: Type) -> Option<Type> {
    let TypeKind::Target { name, types, ints } = &pool[ty] else { return None };
    let vector = |len, scalable, element| pool.ty(TypeKind::Vector { len, scalable, element });
    Some(match (&pool[*name], &types[..], &ints[..]) {
        (b"aarch64.svcount", ..) => vector(16, true, Type::I1),
        (b"riscv.vector.tuple", &[part], &[parts]) => {
            let TypeKind::Vector { len, .. } = pool[part] else { return None };
            vector(len.max(8).checked_mul(parts)?, true, Type::I8)
        }
        (b"amdgcn.named.barrier", ..) => vector(4, false, Type::I32),
        (b"llvm.test.vectorelement", ..) => Type::I32,
        (b"spirv.IntegralConstant" | b"spirv.Literal", ..) => return None,
        (b"spirv.Type", _, &[_, size @ 1..=u32::MAX, align @ 1..0x10_0000]) => {
            pool.array_type((size / align).into(), pool.int_type(align * 8))
        }
        (b"spirv.Type", ..) => Type::I32,
        (b"spirv.Padding" | b"dx.Padding", _, &[size, ..]) => pool.array_type(size.into(), Type::I8),
        (name, ..) if name.starts_with(b"spirv.") || name.starts_with(b"dx.") => Type::PTR,
        _ => return None,
    })
}
