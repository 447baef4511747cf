//! Sets of things that may, or must, be the case.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

use super::Lattice;

/// The only members that are possible, such as the callees of a call. Fewer is better.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaySet<T>(Members<T>);

/// Members that are certain, such as the assumptions that hold in a function. More is better.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MustSet<T>(Members<T>);

/// `None` is the set of everything. Facts are cloned at each read, so members are shared.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Members<T>(Option<Arc<BTreeSet<T>>>);

impl<T: Ord + Clone> Members<T> {
    const ALL: Self = Self(None);

    fn none() -> Self {
        Self(Some(Arc::default()))
    }

    fn union(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) if b.is_subset(a) => self.clone(),
            (Some(a), Some(b)) => Self(Some(Arc::new(&**a | &**b))),
            _ => Self::ALL,
        }
    }

    fn intersection(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => Self(Some(Arc::new(&**a & &**b))),
            (None, only) | (only, None) => Self(only.clone()),
        }
    }
}

macro_rules! set_lattices {
    ($($set:ident: $best:expr, $worst:expr, $meet:ident, $join:ident;)*) => {$(
        impl<T: Ord> $set<T> {
            /// The members, unless the set holds everything.
            pub fn members(&self) -> Option<&BTreeSet<T>> {
                self.0.0.as_deref()
            }

            /// Whether `member` is in the set.
            pub fn contains(&self, member: &T) -> bool {
                self.members().is_none_or(|members| members.contains(member))
            }
        }

        impl<T: Ord> FromIterator<T> for $set<T> {
            fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
                Self(Members(Some(Arc::new(members.into_iter().collect()))))
            }
        }

        impl<T: Ord + Clone + Debug + Send + Sync + 'static> Lattice for $set<T> {
            fn best() -> Self {
                Self($best)
            }

            fn worst() -> Self {
                Self($worst)
            }

            fn meet(&self, other: &Self) -> Self {
                Self(self.0.$meet(&other.0))
            }

            fn join(&self, other: &Self) -> Self {
                Self(self.0.$join(&other.0))
            }
        }
    )*};
}

set_lattices! {
    MaySet: Members::none(), Members::ALL, union, intersection;
    MustSet: Members::ALL, Members::none(), intersection, union;
}
