//! The transformations of host code. Those of runtime calls alone serve device code too.

use surmise_attributor::Plan;
use surmise_ipo::{Session, Unsound};

use crate::{Phase, Side};

/// The names that [`Session::rewrite`] is given, for the pass to allow or deny.
pub const TRANSFORMATIONS: &[&str] = &[];

/// The attributes that explanations and graphs may ask for.
pub fn plan() -> Plan {
    Plan::default()
}

/// Optimizes runtime calls and parallel regions.
pub fn run(_session: &mut Session<'_>, _phase: Phase, _side: Side) -> Result<(), Unsound> {
    Ok(())
}
