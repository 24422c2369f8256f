//! Gathers the results of a frame's strips.

use dropstone::{Summary, tile_starts};

use super::results::{Corner, ScannedFrame, ScannedTile, ranks};
use super::scanner::Scanner;
use super::strips::Strip;
use super::survey::Surveyed;
use crate::computer::Downlink;
use crate::record::{Basis, Per, Standing};

impl Scanner {
    pub(super) fn record(
        &mut self,
        surveyed: &Surveyed,
        ranked_against: Basis,
        strips: &[Downlink],
    ) -> ScannedFrame {
        let (Surveyed { entries, form, .. }, entry) = (surveyed, &surveyed.entries[0]);
        let Summary { scan, prior, .. } = strips.last().expect("a frame has a strip").summary;
        let (mut tiles, mut dropped) = (Vec::new(), Vec::new());
        let (mut worst, mut explanation) = (None, Default::default());
        for (downlink, strip) in strips.iter().zip(Strip::all_of(*form)) {
            for x in tile_starts(strip.width_px) {
                let corner = Corner { x: strip.left_px + x, y: strip.top_px };
                let Some(row) = downlink.tiles.iter().position(|it| u32::from(it.x) == x) else {
                    dropped.push(corner);
                    continue;
                };
                let standing = self.pairing.standing(&downlink.rankings[0], row);
                let Standing { score, one_in, rare, resembles_sol, .. } = standing;
                tiles.push(ScannedTile { corner, score, rank: 0, one_in, rare, resembles_sol });
                if [x, downlink.tiles[row].y.into()] == [scan.worst_x, scan.worst_y] {
                    (worst, explanation) = (Some(corner), standing.explanation);
                }
            }
        }
        tiles.sort_by_key(|tile| (tile.corner.y, tile.corner.x));
        let scores: Vec<_> = tiles.iter().map(|tile| Some(tile.score)).collect();
        tiles.iter_mut().zip(ranks(&scores)).for_each(|(tile, rank)| tile.rank = rank);
        let mut notes = Vec::new();
        if tiles.is_empty() {
            notes.push("every tile is black or saturated".into());
        }
        ScannedFrame {
            file: entry.name.clone(),
            stacked: entries
                .iter()
                .filter(|_| entries.len() > 1)
                .map(|it| it.name.clone())
                .collect(),
            sol: scan.place.stamp.sol,
            sol_source: entry.sol_source,
            synthetic: entry.synthetic,
            size: [form.width_px, form.height_px],
            bands: self.track.bands,
            prior: self.track.to_string(),
            ranked_against,
            prior_tiles: prior.targets,
            score: worst.map(|_| scan.worst.score().to_num()),
            worst: worst.map(|Corner { x, y }| [x, y]),
            explanation,
            rank: 0,
            one_in: scan.one_in,
            alarm: if self.per == Per::Frame { scan.rare != 0 } else { scan.rare_count > 0 },
            calibrated: self.alarm().calibrated,
            tiles,
            dropped,
            heat_map: None,
            notes,
            cost: self.computer.take_cost(),
        }
    }
}
