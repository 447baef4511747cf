//! `surmise passes`

use super::common::print_columns;
use super::failure::Failure;
use crate::ipo::Registry;

pub fn run(registry: &Registry) -> Result<(), Failure> {
    print_columns(&registry.passes().map(|pass| (pass.name(), pass.description())).collect::<Vec<_>>())
}
