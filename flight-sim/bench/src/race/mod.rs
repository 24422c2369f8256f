//! Races against other libraries, on the same inputs and the same emulated processor.

use anyhow::Result;

use crate::inputs::Inputs;
use crate::{Filter, Sheet};

/// Runs the races that `filter` takes, on each set of inputs.
pub fn run(_inputs: &[&Inputs], _filter: &Filter) -> Result<Vec<Sheet>> {
    anyhow::bail!("no race is built in")
}
