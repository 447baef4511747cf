//! The laws that the solver expects of a lattice.

use super::Lattice;

/// The first law of a [`Lattice`] that these claims break. Idempotence follows from the others.
pub fn broken_law<L: Lattice>(a: &L, b: &L, c: &L) -> Option<&'static str> {
    let laws = [
        ("meet(a, best) = a", a.meet(&L::best()) == *a),
        ("join(a, worst) = a", a.join(&L::worst()) == *a),
        ("meet(a, b) = meet(b, a)", a.meet(b) == b.meet(a)),
        ("join(a, b) = join(b, a)", a.join(b) == b.join(a)),
        ("meet(a, join(a, b)) = a", a.meet(&a.join(b)) == *a),
        ("join(a, meet(a, b)) = a", a.join(&a.meet(b)) == *a),
        ("meet(meet(a, b), c) = meet(a, meet(b, c))", a.meet(b).meet(c) == a.meet(&b.meet(c))),
        ("join(join(a, b), c) = join(a, join(b, c))", a.join(b).join(c) == a.join(&b.join(c))),
        ("a implies widen(a)", a.implies(&a.widen())),
    ];
    laws.into_iter().find(|&(_, holds)| !holds).map(|(law, _)| law)
}
