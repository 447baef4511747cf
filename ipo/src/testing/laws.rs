//! A test of a lattice that is written by hand.

use surmise_attributor::lattice::{Lattice, broken_law};

use super::Failures;

/// Checks the laws of a [`Lattice`] on every triple of these claims, its best and its worst, and names the first
/// that is broken.
///
/// ```
/// use surmise_attributor::lattice::AtMost;
///
/// surmise_ipo::testing::check_lattice([AtMost(1), AtMost(8)])?;
/// # Ok::<(), surmise_ipo::testing::Failures>(())
/// ```
pub fn check_lattice<L: Lattice>(claims: impl IntoIterator<Item = L>) -> Result<(), Failures> {
    let claims: Vec<L> = [L::best(), L::worst()].into_iter().chain(claims).collect();
    for a in &claims {
        for b in &claims {
            if let Some((law, c)) = claims.iter().find_map(|c| Some((broken_law(a, b, c)?, c))) {
                return Err(format!("{law} fails for a = {a:?}, b = {b:?}, c = {c:?}").into());
            }
        }
    }
    Ok(())
}
