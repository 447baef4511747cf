//! The interned parts of a module.

use std::ops::Index;
use std::sync::atomic::AtomicU32;

use crate::intern::{Interner, interned};
use crate::{AttrList, AttrListData, AttrSet, Attrs, Bundle, Bundles, Const, Constant, Indices, Type, TypeKind};

interned! {
    /// An interned name or string. IR strings are bytes, and need not be UTF-8.
    Symbol;
}

impl Symbol {
    /// The empty string.
    pub const EMPTY: Self = Self(0);
}

/// Types, constants, attributes and strings, each stored once: equal ids mean equal values.
///
/// Interning takes `&self`, so analyses can make constants while they only borrow the module.
/// Index a pool with an id to read it: `pool[ty]` is a [`TypeKind`].
pub struct Pool {
    pub(crate) symbols: Interner<Box<[u8]>>,
    pub(crate) types: Interner<TypeKind>,
    pub(crate) constants: Interner<Constant>,
    pub(crate) attr_sets: Interner<Attrs>,
    pub(crate) attr_lists: Interner<AttrListData>,
    pub(crate) indices: Interner<Box<[u32]>>,
    pub(crate) bundles: Interner<Box<[Bundle]>>,
    pub(crate) struct_count: AtomicU32,
}

impl Default for Pool {
    fn default() -> Self {
        let pool = Self {
            symbols: Interner::default(),
            types: Interner::default(),
            constants: Interner::default(),
            attr_sets: Interner::default(),
            attr_lists: Interner::default(),
            indices: Interner::default(),
            bundles: Interner::default(),
            struct_count: AtomicU32::new(0),
        };
        // These come first, so that their ids are the associated constants.
        pool.symbol("");
        pool.intern_common_types();
        pool.bool(false);
        pool.bool(true);
        pool.constant(Constant::Null(Type::PTR));
        pool.attr_set(Attrs::default());
        pool.attr_list(AttrListData::default());
        pool.bundles(&[]);
        pool
    }
}

impl Pool {
    /// Interns a string.
    pub fn symbol(&self, text: impl AsRef<[u8]>) -> Symbol {
        Symbol(self.symbols.intern_with::<_, [u8]>(text.as_ref(), Box::from))
    }

    /// The symbol for `text`, if anything in the module has that spelling.
    pub fn find_symbol(&self, text: impl AsRef<[u8]>) -> Option<Symbol> {
        self.symbols.find(text.as_ref()).map(Symbol)
    }

    /// Interns the index path of an `extractvalue` or `insertvalue`.
    pub fn indices(&self, indices: &[u32]) -> Indices {
        Indices(self.indices.intern_with::<_, [u32]>(indices, Box::from))
    }

    /// Interns the tags and sizes of a call's operand bundles.
    pub fn bundles(&self, bundles: &[Bundle]) -> Bundles {
        Bundles(self.bundles.intern_with::<_, [Bundle]>(bundles, Box::from))
    }

    /// One more than the largest [`Type::index`] so far.
    pub fn type_count(&self) -> usize {
        self.types.len()
    }

    /// One more than the largest [`Const::index`] so far.
    pub fn constant_count(&self) -> usize {
        self.constants.len()
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $output:ty,)*) => {$(
        impl Index<$id> for Pool {
            type Output = $output;
            #[inline]
            fn index(&self, id: $id) -> &$output {
                self.$table.get(id.0)
            }
        }

        impl Index<$id> for crate::Module {
            type Output = $output;
            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.pool[id]
            }
        }
    )*};
}

index_by! {
    Symbol => symbols: [u8],
    Type => types: TypeKind,
    Const => constants: Constant,
    AttrSet => attr_sets: Attrs,
    AttrList => attr_lists: AttrListData,
    Indices => indices: [u32],
    Bundles => bundles: [Bundle],
}
