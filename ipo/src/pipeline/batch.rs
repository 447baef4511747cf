//! LLVM's passes, gathered so that they cross the bridge together.

use std::fmt;

use super::settings::Needs;

/// Function passes use these two only if they are cached, and LLVM keeps them through any pass. A new batch starts
/// with no cache, so it asks for them again.
const PROFILE_SUMMARY: &str = "require<profile-summary>";
const GLOBALS_AA: &str = "require<globals-aa>";

/// One of LLVM's passes, or an adaptor with all that it holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Piece {
    /// How LLVM is told of it.
    pub text: String,
    /// How it is typed here, with `llvm::` and the parameters that became options.
    pub spelling: String,
    pub needs: Needs,
    /// The names of the passes in it, in order.
    pub names: Vec<&'static str>,
}

impl Piece {
    /// `head(pieces)`, unless their options clash.
    pub fn nest(head: &str, pieces: &[Self]) -> Result<Self, String> {
        let mut needs = Needs::default();
        pieces.iter().try_for_each(|piece| needs.add(&piece.needs))?;
        Ok(Self {
            text: format!("{head}({})", join(pieces, |piece| &piece.text)),
            spelling: format!("{head}({})", join(pieces, |piece| &piece.spelling)),
            needs,
            names: pieces.iter().flat_map(|piece| &piece.names).copied().collect(),
        })
    }
}

fn join(pieces: &[Piece], part: fn(&Piece) -> &str) -> String {
    pieces.iter().map(part).collect::<Vec<_>>().join(",")
}

/// Passes of LLVM's that one worker runs under one set of options. It displays as pipeline text.
#[derive(Clone, Debug)]
pub struct Batch {
    restored: Vec<&'static str>,
    pub(super) pieces: Vec<Piece>,
    needs: Needs,
}

impl Batch {
    /// The passes, as libLLVM's own parser takes them.
    pub fn passes(&self) -> String {
        let own = self.pieces.iter().map(|piece| piece.text.as_str());
        format!("module({})", self.restored.iter().copied().chain(own).collect::<Vec<_>>().join(","))
    }

    /// The options of LLVM's that the passes need.
    pub fn options(&self) -> Vec<String> {
        self.needs.options()
    }

    /// The names of the first pass and the last.
    pub fn ends(&self) -> (&str, &str) {
        let mut names = self.pieces.iter().flat_map(|piece| &piece.names);
        let first = names.next().expect("a batch has a pass");
        (first, names.next_back().unwrap_or(first))
    }

    /// A batch that starts with `piece`, and goes on from where an earlier one ended.
    pub(super) fn after(earlier: Option<&Self>, piece: Piece) -> Self {
        let has_globals_aa = |batch: &Self| {
            let texts = batch.restored.iter().copied().chain(batch.pieces.iter().map(|piece| piece.text.as_str()));
            texts.rev().find(|&text| text == GLOBALS_AA || text == "invalidate<globals-aa>") == Some(GLOBALS_AA)
        };
        let restored = match earlier {
            Some(batch) if has_globals_aa(batch) => vec![PROFILE_SUMMARY, GLOBALS_AA],
            Some(_) => vec![PROFILE_SUMMARY],
            None => Vec::new(),
        };
        Self { restored, needs: piece.needs.clone(), pieces: vec![piece] }
    }

    pub(super) fn accepts(&self, piece: &Piece) -> bool {
        self.needs.clash(&piece.needs).is_none()
    }

    pub(super) fn push(&mut self, piece: Piece) {
        self.needs.add(&piece.needs).expect("the batch accepts the piece");
        self.pieces.push(piece);
    }
}

impl fmt::Display for Batch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&join(&self.pieces, |piece| &piece.spelling))
    }
}
