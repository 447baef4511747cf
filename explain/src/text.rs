//! Answers as text for people.

use std::fmt::{self, Display, Formatter};

use surmise_ipo::SourceLocation;

use crate::{Explanation, Function, Kind, Ranking, Step};

/// A sentence names this many steps at each end of a longer chain.
const STEPS_AT_EACH_END: usize = 3;
/// Deeper steps are indented no further.
const MAX_INDENT: usize = 16;
/// How many of an obstacle's claims the table names.
const MAX_CLAIMS: usize = 6;

/// ` (file:line)`, or nothing.
pub(crate) fn at(location: Option<&SourceLocation>) -> String {
    location.map(|location| format!(" ({}:{})", location.file, location.line)).unwrap_or_default()
}

impl Display for Function {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "@{}", self.name)?;
        if self.display != self.name {
            write!(out, " = {}", self.display)?;
        }
        out.write_str(&at(self.location.as_ref()))
    }
}

impl Step {
    /// The instruction's place in the source, or for a root cause without one, the function's.
    pub fn location(&self) -> Option<&SourceLocation> {
        match &self.site {
            Some(site) => site.location.as_ref(),
            None => self.function.as_ref().filter(|_| self.kind != Kind::Fact)?.location.as_ref(),
        }
    }

    fn write_instruction(&self, indent: usize, out: &mut Formatter<'_>) -> fmt::Result {
        let Some(site) = &self.site else { return Ok(()) };
        write!(out, "\n{:indent$}| {}", "", site.instruction.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

impl Display for Step {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.text, at(self.location()))
    }
}

impl Explanation {
    fn write_sentence(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let not = if self.holds { "" } else { "not " };
        write!(out, "{not}{}", self.claim)?;
        if self.holds && self.fact != self.claim {
            write!(out, " [{}]", self.fact)?;
        }
        if let Some(reason) = self.withheld {
            write!(out, " (not written, since {reason})")?;
        }
        let path = self.steps.iter().enumerate().take_while(|(place, step)| step.depth == *place).count();
        let skipped = STEPS_AT_EACH_END..path.saturating_sub(STEPS_AT_EACH_END);
        let mut claim = &self.claim;
        for step in &self.steps[..path] {
            if skipped.len() > 1 && skipped.contains(&step.depth) {
                if step.depth == skipped.start {
                    write!(out, ", and so on for {} steps to {}", skipped.len(), self.steps[skipped.end].position)?;
                }
                continue;
            }
            match step.depth {
                0 => write!(out, ": {step}")?,
                _ if step.claim == *claim => write!(out, ", which {step}")?,
                _ => write!(out, ", which is {not}{}: it {step}", step.claim)?,
            }
            claim = &step.claim;
        }
        match self.steps.len() - path + self.omitted {
            0 => Ok(()),
            1 => write!(out, "; and 1 more reason"),
            more => write!(out, "; and {more} more reasons"),
        }
    }
}

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_sentence(out)?;
        if !out.alternate() {
            return Ok(());
        }
        let indent = out.width().unwrap_or(0) + 2;
        if !self.holds && !self.claim.ends_with(&self.fact) && !self.fact.starts_with("not ") {
            write!(out, "\n{:indent$}found: {}", "", self.fact)?;
        }
        for step in &self.steps {
            let indent = indent + if self.holds { 2 * step.depth.min(MAX_INDENT) } else { 0 };
            let not = if self.holds { "" } else { "not " };
            write!(out, "\n{:indent$}{} [{not}{}] {step}", "", step.position, step.claim)?;
            step.write_instruction(indent + 2, out)?;
        }
        match self.omitted {
            0 => Ok(()),
            omitted => write!(out, "\n{:indent$}({omitted} more left out)", ""),
        }
    }
}

impl Display for Ranking {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} of {} facts fail. Root causes: {}.", self.failed, self.facts, self.causes)?;
        if !self.obstacles.is_empty() {
            write!(out, "\n\n blocks   alone  cause")?;
        }
        for obstacle in &self.obstacles {
            let cause = &obstacle.cause;
            write!(out, "\n{:7} {:7}  {} {cause}", obstacle.blocks, obstacle.alone, cause.position)?;
            cause.write_instruction(19, out)?;
            let claims = obstacle.claims.iter().take(MAX_CLAIMS).map(|(claim, count)| format!("{claim} {count}"));
            let rest = (obstacle.claims.len() > MAX_CLAIMS).then(|| "...".to_owned());
            write!(out, "\n{:19}for {}", "", claims.chain(rest).collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}
