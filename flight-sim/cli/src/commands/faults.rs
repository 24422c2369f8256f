//! `flight-sim faults`.

use anyhow::Result;
use flight_sim_faults::{Campaign, Findings, Tally};
use flight_sim_replay::Target;
use serde_json::json;

use crate::Outcome;
use crate::options::{TARGETS, one_of};
use crate::show::{self, Page};

#[derive(clap::Args)]
pub struct Args {
    /// The campaigns to run [default: all]
    #[arg(value_parser = one_of(Campaign::ALL))]
    campaign: Vec<Campaign>,
    /// The bits to flip in each campaign, one at a time
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    flips: u32,
    /// Seed the synthetic scenes and the flips
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Run the PowerPC build under QEMU, or this machine's own, which a crash would end
    #[arg(long, default_value = "ppc750", value_parser = one_of(TARGETS))]
    target: Target,
    /// Print one JSON document instead of a table
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let is_asked =
            |campaign: &Campaign| self.campaign.is_empty() || self.campaign.contains(campaign);
        let asked = Vec::from_iter(Campaign::ALL.into_iter().filter(|(_, it)| is_asked(it)));
        let bar = show::progress(asked.len() * self.flips as usize, "flips");
        let run = |&(_, campaign): &_| {
            flight_sim_faults::run(campaign, self.target, self.seed, self.flips, || bar.inc(1))
        };
        let all: Vec<Findings> = asked.iter().map(run).collect::<Result<_>>()?;
        drop(bar);

        let failures = Vec::from_iter(all.iter().flat_map(|findings| &findings.failures));
        if self.json {
            show::json(&json!({ "target": self.target, "seed": self.seed, "campaigns": all }))?;
        } else {
            let mut page = Page::default();
            page.line("campaign\tplace\tflips\tdetected\tpicks checked");
            for ((name, _), findings) in asked.iter().zip(&all) {
                for (place, Tally { flips, detected, picks_checked }) in &findings.places {
                    page.line(format_args!(
                        "{name}\t{place}\t{flips}\t{detected}\t{picks_checked}"
                    ));
                }
            }
            page.line(format_args!("\n{} failures, on synthetic scenes", failures.len()));
            failures.iter().for_each(|failure| page.line(failure));
            page.print()?;
        }
        Ok(if failures.is_empty() { Outcome::Done } else { Outcome::CheckFailed })
    }
}
