//! The signatures and attributes of intrinsics.
//!
//! `table.txt`, which `generate.py` writes, is searched where it lies, so it costs nothing at start-up.
//! Its rows are sorted, and their columns are separated by `;`:
//!
//! ```text
//! #04;nounwind memory=0                      a shared set of function attributes
//! scmp;#04;?int range=-1,2;?int;same:1       a name, such a set, the result and the parameters
//! ```
//!
//! A result or parameter is a [pattern](super::pattern) followed by its attributes.

use std::cmp::Ordering;

use crate::{Attr, AttrList, AttrListData, AttrSet, AttrValue, Attrs, Pool, Signature, Type};

const TABLE: &str = include_str!("table.txt");

/// What LLVM knows about one intrinsic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    /// The name without `llvm.` and without the types of an overload.
    pub(crate) name: &'static str,
    columns: &'static str,
}

impl Definition {
    /// The intrinsic that a function of this name is, if the table has it.
    pub(crate) fn of(function_name: &[u8]) -> Option<Self> {
        let name = function_name.strip_prefix(b"llvm.")?;
        let found = stems(name).filter(|stem| !stem.starts_with(b"#")).find_map(row)?;
        (found.name.len() == name.len() || found.is_overloaded()).then_some(found)
    }

    /// Whether the name goes on with the types that a declaration chose.
    pub(crate) fn is_overloaded(self) -> bool {
        self.columns.contains('?')
    }

    /// Whether it belongs to one target. Those have many older forms, which we leave for LLVM to upgrade.
    pub(crate) fn is_target_specific(self) -> bool {
        self.name.starts_with("amdgcn.") || self.name.starts_with("nvvm.")
    }

    /// Whether a name that looks like one of its overloads may be an old name of something else, as many of nvvm's are.
    pub(crate) fn has_lookalikes(self) -> bool {
        self.name.starts_with("nvvm.") && self.is_overloaded()
    }

    /// The patterns of the result and of each parameter.
    pub(super) fn patterns(self) -> impl Iterator<Item = &'static str> {
        self.positions().map(|(pattern, _)| pattern)
    }

    /// The attributes of a declaration whose `signature` fits the intrinsic.
    pub(crate) fn attrs(self, pool: &Pool, signature: &Signature) -> AttrList {
        let shared = self.columns.split(';').next().and_then(|key| row(key.as_bytes()));
        let function = attr_set(pool, shared.expect("a row names a set of attributes").columns, Type::VOID);
        let types = [signature.ret].into_iter().chain(signature.params.iter().copied());
        let mut sets = self.positions().zip(types).map(|((_, words), ty)| attr_set(pool, words, ty));
        let ret = sets.next().expect("a row has a result");
        pool.attr_list(AttrListData { function, ret, params: sets.collect() })
    }

    fn positions(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.columns.split(';').skip(1).map(|column| column.split_once(' ').unwrap_or((column, "")))
    }
}

/// `name`, and then each of its beginnings that a dot follows, longest first.
pub(super) fn stems(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    // No intrinsic's name is longer, and the bound keeps the search linear in a name of many dots.
    const LONGEST: usize = 128;
    let ends = (0..=name.len().min(LONGEST)).rev().filter(|&end| name.get(end).is_none_or(|&byte| byte == b'.'));
    ends.map(|end| &name[..end])
}

fn row(key: &[u8]) -> Option<Definition> {
    let mut rows = TABLE;
    while !rows.is_empty() {
        let start = rows[..rows.len() / 2].rfind('\n').map_or(0, |newline| newline + 1);
        let (line, after) = rows[start..].split_once('\n')?;
        let (name, columns) = line.split_once(';')?;
        match key.cmp(name.as_bytes()) {
            Ordering::Less => rows = &rows[..start],
            Ordering::Equal => return Some(Definition { name, columns }),
            Ordering::Greater => rows = after,
        }
    }
    None
}

fn attr_set(pool: &Pool, words: &str, ty: Type) -> AttrSet {
    let number = |text: &str| text.parse::<i128>().expect("the table's numbers are decimal");
    let bound = |text| pool.int(pool.scalar_type(ty), number(text));
    let mut attrs = Attrs::default();
    for word in words.split_ascii_whitespace() {
        let (keyword, value) = word.split_once('=').unwrap_or((word, ""));
        let attr = Attr::from_keyword(keyword.as_bytes()).expect("the table names known attributes");
        match value.split_once(',') {
            None if value.is_empty() => attrs.add(attr),
            None => attrs.set(attr, AttrValue::Int(number(value) as u64)),
            Some(_) if pool.int_bits(pool.scalar_type(ty)).is_none() => {}
            Some((start, end)) => attrs.set(attr, AttrValue::Range(bound(start), bound(end))),
        }
    }
    pool.attr_set(attrs)
}
