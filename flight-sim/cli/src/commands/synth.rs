//! `flight-sim synth`.

use std::path::PathBuf;

use anyhow::Result;
use flight_sim_synth::Traverse;
use serde_json::json;

use crate::Outcome;
use crate::show::{self, Page};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the frames, targets.csv and novel.csv
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The same seed gives the same sols
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many sols, of one frame each
    #[arg(long, default_value_t = 12)]
    sols: u32,
    /// Each frame's size in pixels: one side, or both as in 1344x1200
    #[arg(long, default_value = "1024", value_parser = size)]
    size: (u32, u32),
    /// Red, green and blue, with novelties that only colour shows; the same as --bands 3
    #[arg(long, alias = "color", conflicts_with = "bands")]
    colour: bool,
    /// 1 for grey, or up to 6: red, green, blue and three in the near infrared
    #[arg(long, default_value_t = 1)]
    bands: u32,
    /// Print one JSON document instead of a table
    #[arg(long)]
    json: bool,
}

fn size(text: &str) -> Result<(u32, u32), std::num::ParseIntError> {
    let (width, height) = text.split_once('x').unwrap_or((text, text));
    Ok((width.parse()?, height.parse()?))
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let colour = Traverse::colour(self.seed, self.size.0, self.size.1);
        let traverse = if self.colour { colour } else { Traverse { bands: self.bands, ..colour } };
        let (bar, mut sols, mut page) =
            (show::progress(self.sols as usize, "sols"), Vec::new(), Page::default());
        page.line("sol\trocks\tplanted");
        flight_sim_synth::write(&traverse, self.sols, &self.out, |scene| {
            let planted = scene.rocks.iter().find_map(|rock| Some(rock.novelty?.name()));
            sols.push(json!({ "sol": scene.sol, "rocks": scene.rocks.len(), "planted": planted }));
            page.line(format_args!(
                "{}\t{}\t{}",
                scene.sol,
                scene.rocks.len(),
                planted.unwrap_or("-")
            ));
            bar.inc(1);
        })?;
        drop(bar);
        page.line(format_args!(
            "\nWrote {} synthetic sols and their truth to {}",
            self.sols,
            self.out.display()
        ));
        if self.json {
            show::json(&json!({ "synthetic": true, "seed": self.seed, "sols": sols }))?;
        } else {
            page.print()?;
        }
        Ok(Outcome::Done)
    }
}
