//! From a topic to its explanation.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::{Cause, FactId, Goal};

use crate::blame::{Root, Want};
use crate::recursion::Recursion;
use crate::search::{Chain, Verdicts};
use crate::support::{Support, supports};
use crate::topics::{Topic, slot_of};
use crate::words::{Phrase, Words};
use crate::{Explanation, Kind, Step};

pub fn tell(words: &Words<'_>, verdicts: &mut Verdicts, topic: Topic, max_steps: usize) -> Explanation {
    let (cx, want) = (words.cx, topic.want);
    let (fact, failure) = (cx.settled(want.fact), topic.failure(cx));
    let (steps, omitted) = match failure {
        None => tree(words, want, max_steps),
        Some(start) => {
            let mut steps = Vec::new();
            if start != want {
                steps.push(words.step(0, want, words.link(fact, cx.settled(start.fact), None)));
            }
            add_chain(words, &verdicts.shortest_chain(cx, start), &mut steps);
            (steps, 0)
        }
    };
    Explanation {
        position: words.position(&fact.subject()),
        slot: slot_of(&fact.subject()),
        attribute: fact.family(),
        claim: words.claim(want),
        fact: fact.describe(),
        holds: failure.is_none(),
        withheld: (failure.is_none() && !fact.is_stated(want.goal) && !fact.is_best())
            .then(|| fact.withheld())
            .flatten(),
        steps,
        omitted,
    }
}

fn add_chain(words: &Words<'_>, Chain { links, last, root }: &Chain, steps: &mut Vec<Step>) {
    let cx = words.cx;
    for &(want, blocker) in links {
        let phrase = words.link(cx.settled(want.fact), cx.settled(blocker.want.fact), blocker.at);
        steps.push(words.step(steps.len(), want, phrase));
    }
    if let Root::Told(cause @ (Cause::MayRecurse(func) | Cause::Recurses(func)), _) = root
        && cx.settled(last.fact).subject().func() == Some(*func)
        && let Some(calls) = Recursion::of(cx, cause).steps(words, *func, steps.len(), &words.claim(*last))
    {
        return steps.extend(calls);
    }
    steps.push(words.step(steps.len(), *last, words.root(cx.settled(last.fact), root)));
}

/// The reasons of a fact that holds, and how many were left out. Each branch that is begun is followed to an end.
fn tree(words: &Words<'_>, start: Want, max_steps: usize) -> (Vec<Step>, usize) {
    let cx = words.cx;
    let frame = |want: Want| (want, supports(cx, want.fact, want.goal).into_iter().enumerate());
    let (mut steps, mut omitted, mut stack) = (Vec::new(), 0, vec![frame(start)]);
    let mut depths: FxHashMap<FactId, usize> = [(start.fact, 0)].into_iter().collect();
    let mut told = FxHashSet::default();
    while let Some((want, rest)) = stack.last_mut() {
        let (want, fact) = (*want, cx.settled(want.fact));
        let next = rest.next();
        let Some((_, support)) = next.filter(|&(place, _)| place == 0 || steps.len() < max_steps) else {
            omitted += next.iter().len() + rest.len();
            depths.remove(&want.fact);
            stack.pop();
            continue;
        };
        let (depth, mut phrase) = (stack.len() - 1, words.support(fact, support));
        if let Support::Input(read) = support {
            let input = cx.settled(read.input);
            if let Some(&first) = depths.get(&read.input) {
                let members = stack[first..].iter().map(|(want, _)| words.position(&cx.settled(want.fact).subject()));
                let start = format!("{}, and nothing refutes the cycle", phrase.text);
                phrase = Phrase::around(&start, members.collect(), phrase.at);
            } else if told.insert(read.input) {
                let keeps_goal = input.family() == fact.family() && input.meets(want.goal);
                depths.insert(read.input, stack.len());
                stack.push(frame(Want { fact: read.input, goal: if keeps_goal { want.goal } else { Goal::Same } }));
            } else {
                phrase = Phrase::new(Kind::Fact, format!("{}, as above", phrase.text), phrase.at);
            }
        }
        steps.push(words.step(depth, want, phrase));
    }
    (steps, omitted)
}
