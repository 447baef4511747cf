//! Each intrinsic of our table gets the name and the attributes that LLVM gives it.

use std::collections::{BTreeMap, BTreeSet};

use crate::tools::text;

/// A type that matches a pattern of the table. `chosen` has the overloads so far, as a lane and a count of lanes.
fn instance(pattern: &str, chosen: &mut Vec<(String, u32)>) -> (String, u32) {
    // Divisible by each number of parts that a pattern asks for.
    const LANES: u32 = 840;
    let parts: Vec<&str> = pattern.splitn(3, ':').collect();
    let other = parts.get(1).map(|index| chosen.get(index.parse::<usize>().unwrap()).cloned());
    // A result may follow a later overload, which is then a vector.
    let (lane, count) = other.flatten().unwrap_or(("i32".into(), LANES));
    let found = match parts[0] {
        "?any" | "?int" => ("i32".into(), 0),
        "?float" | "f32" => ("float".into(), 0),
        "?vector" => (lane, count),
        "?ptr" => ("ptr".into(), 0),
        "?ptrs" => ("ptr".into(), count),
        "same" => (lane, count),
        "lane" => (lane, 0),
        "part" => (lane, count / parts[2].parse::<u32>().unwrap()),
        "shape" => (instance(parts[2], chosen).0, count),
        "isVoid" => ("void".into(), 0),
        "Metadata" => ("metadata".into(), 0),
        "f16" => ("half".into(), 0),
        "bf16" => ("bfloat".into(), 0),
        "f64" => ("double".into(), 0),
        _ if let Some(space) = pattern.strip_prefix('p') => (format!("ptr addrspace({space})"), 0),
        _ if let Some(vector) = pattern.strip_prefix('v') => {
            let (count, lane) = vector.split_at(vector.find(char::is_alphabetic).unwrap());
            (instance(lane, chosen).0, count.parse().unwrap())
        }
        _ => (pattern.into(), 0),
    };
    if pattern.starts_with('?') {
        chosen.push(found.clone());
    }
    found
}

fn declaration(row: &str) -> String {
    let columns: Vec<&str> = row.split(';').map(|column| column.split(' ').next().unwrap()).collect();
    let patterns = || columns[2..].iter().flat_map(|column| column.split('+'));
    // A first round finds the overloads, since a pattern may name a later one.
    let mut chosen = Vec::new();
    patterns().for_each(|pattern| drop(instance(pattern, &mut chosen)));
    let mut spell = |pattern| match instance(pattern, &mut chosen) {
        (lane, 0) => lane,
        (lane, count) => format!("<{count} x {lane}>"),
    };
    let types: Vec<String> = patterns().map(&mut spell).collect();
    let (results, params) = types.split_at(columns[2].split('+').count());
    let result = if let [only] = results { only.clone() } else { format!("{{ {} }}", results.join(", ")) };
    format!("declare {result} @llvm.{}({})\n", columns[0], params.join(", "))
}

/// Each declaration of a module with its group of attributes spelled out.
fn declarations(module: &str) -> BTreeSet<String> {
    let groups = module.lines().filter_map(|line| line.strip_prefix("attributes ")?.split_once(" = "));
    let groups: BTreeMap<_, _> = groups.collect();
    let spelled =
        |line: &str| line.split(' ').map(|word| *groups.get(word).unwrap_or(&word)).collect::<Vec<_>>().join(" ");
    module.lines().filter(|line| line.starts_with("declare ")).map(spelled).collect()
}

#[test]
fn declarations_get_the_attributes_of_llvm() {
    // Calls of `llvm.dbg.*` become records, and the declarations go.
    let is_kept = |row: &&str| !row.starts_with('#') && !row.starts_with("dbg.");
    let module: String =
        include_str!("../../ir/src/intrinsic/table.txt").lines().filter(is_kept).map(declaration).collect();
    let mut ours = surmise::ir::read(module.as_bytes()).unwrap();
    // The reader leaves the overloads of nvvm out of a name, since many old names only look like them.
    for func in ours.funcs().collect::<Vec<_>>() {
        let name = ours.name(func).to_vec();
        if ours.declare_intrinsic(&name, ours[func].header.value_type).unwrap() != func {
            ours.remove(func);
        }
    }
    let ours = ours.to_string();
    let (theirs, ours) = (declarations(&text("opt-22", &["-S"], &ours)), declarations(&ours));
    assert_eq!(ours.len(), module.lines().count());
    assert_eq!(ours.symmetric_difference(&theirs).collect::<Vec<_>>(), [""; 0]);
}
