//! Help with names that were mistyped.

/// Up to three names that `typed` may be a slip for, the likeliest first.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const MIN_SIMILARITY: f64 = 0.75;
    const MAX_GAP: f64 = 0.15;
    let typed = typed.to_lowercase();
    // In a short name, two swapped letters leave too little that is alike.
    let is_one_slip =
        |name: &str| typed.len() > 2 && typed.len() == name.len() && strsim::osa_distance(&typed, name) == 1;
    let similarity =
        |name: &str| strsim::jaro_winkler(&typed, name).max(if is_one_slip(name) { MIN_SIMILARITY } else { 0.0 });
    let scored = names.into_iter().map(|name| (similarity(&name.to_lowercase()), name));
    let mut near: Vec<_> = scored.filter(|&(similarity, _)| similarity >= MIN_SIMILARITY).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = near.first().map_or(0.0, |&(similarity, _)| similarity);
    let mut seen = rustc_hash::FxHashSet::default();
    near.retain(|&(similarity, name)| similarity >= best - MAX_GAP && seen.insert(name));
    near.into_iter().take(3).map(|(_, name)| name).collect()
}

/// The message that `typed` is no `kind` of those that `names` lists.
pub fn unknown<'a>(kind: &str, typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(typed, names).as_slice() {
        [] => format!("unknown {kind} '{typed}'"),
        near => format!("unknown {kind} '{typed}'; did you mean '{}'?", near.join("' or '")),
    }
}
