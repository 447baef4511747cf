//! The transformations of GPU code.

use surmise_attributor::Plan;
use surmise_ipo::{Session, Unsound};

use crate::Phase;

/// The names that [`Session::rewrite`] is given, for the pass to allow or deny.
pub const TRANSFORMATIONS: &[&str] = &[];

/// The attributes that explanations and graphs may ask for.
pub fn plan() -> Plan {
    Plan::default()
}

/// Optimizes a device module.
pub fn run(_session: &mut Session<'_>, _phase: Phase) -> Result<(), Unsound> {
    Ok(())
}
