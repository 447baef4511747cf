//! Damaged text gives a module or an error with a place, and never a panic.

use std::panic::catch_unwind;

use surmise_ir::{locate, read, verify};

use crate::{SAMPLES, respelled};

/// A seeded SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) as usize % bound
    }
}

fn mutated(sample: &str, random: &mut Random) -> Vec<u8> {
    const ODD_WORDS: &str = "0 -1 4294967296 18446744073709551616 void label metadata token i1 ptr {} [0 <2 x \
                             null undef zeroinitializer !{} !0 %0 @0 #0 ... * \" /* ; \\ \0 é";
    let odd: Vec<&str> = ODD_WORDS.split(' ').collect();
    let is_word = |byte: &u8| !b" \n,()[]{}<>=".contains(byte);
    let words: Vec<&[u8]> = sample.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let mut changed = words.clone();
    for _ in 0..=random.below(2) {
        let (at, other) = (random.below(changed.len()), words[random.below(words.len())]);
        // Many words with one start are of one kind, and such a change gets past the grammar.
        let alike: Vec<_> = words.iter().filter(|word| word[0] == changed[at][0]).collect();
        match random.below(8) {
            0 => drop(changed.remove(at)),
            1 => changed.insert(at, other),
            2 => changed[at] = other,
            3 | 4 if !alike.is_empty() => changed[at] = alike[random.below(alike.len())],
            _ => changed[at] = odd[random.below(odd.len())].as_bytes(),
        }
    }
    let mut text = changed.concat();
    let at = random.below(text.len());
    match random.below(10) {
        0 => text.truncate(at),
        1 => text[at] = random.below(256) as u8,
        _ => {}
    }
    text
}

/// Takes the text as far as it goes, and tells whether it is valid.
fn is_valid(text: &[u8]) -> bool {
    let module = match read(text) {
        Ok(module) => module,
        Err(error) => {
            assert!(error.offset <= text.len() && !error.message.is_empty(), "{error}");
            return false;
        }
    };
    if let Err(error) = verify(&module) {
        assert!(locate(text, error.place).is_none_or(|offset| offset < text.len()));
        return false;
    }
    let written = module.to_string();
    assert_eq!(respelled(&written).lines().count(), written.lines().count());
    true
}

/// `SURMISE_MUTATIONS` asks for a longer run.
#[test]
fn damaged_samples_never_panic() {
    let rounds = std::env::var("SURMISE_MUTATIONS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut valid = 0;
    for seed in 0..rounds {
        let text = mutated(SAMPLES[seed % SAMPLES.len()], &mut Random(seed as u64));
        let outcome = catch_unwind(|| is_valid(&text));
        valid += usize::from(outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&text))));
    }
    assert!(valid > rounds / 50 && valid < rounds / 2, "{valid} of {rounds} are valid, which tests little");
}
