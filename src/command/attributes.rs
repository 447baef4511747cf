//! `surmise attributes`

use super::common::print_columns;
use super::failure::Failure;
use crate::ipo::{Attributor, Registry};

pub fn run(registry: &Registry) -> Result<(), Failure> {
    let (built_in, all) = (Attributor::attributes(), registry.plan());
    let added = all.names().filter(|name| !built_in.contains(name));
    let attributes = built_in.iter().copied().chain(added).map(|name| (name, "attribute"));
    print_columns(&attributes.chain(Attributor::REWRITES.iter().map(|&name| (name, "rewrite"))).collect::<Vec<_>>())
}
