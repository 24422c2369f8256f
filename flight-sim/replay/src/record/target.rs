//! One outline, with its place and its standings.

use dropstone::Point;
use dropstone::geometry::WhyNot;
use serde::Serialize;

use super::Standing;
use crate::convert::from_fixed;

/// An outline in a frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TargetRecord {
    /// Unique in its frame.
    pub id: u32,
    /// Its vertices.
    pub outline: Vec<[u16; 2]>,
    /// The pixels inside or on the outline.
    pub area: u32,
    /// The pixel to aim at.
    pub aim: [u16; 2],
    /// Whether the frame's edge cuts it.
    pub cut: bool,
    /// By the first ranker; absent if it was left out.
    #[serde(flatten)]
    pub standing: Option<Standing>,
    /// By the other rankers, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_rankers: Vec<Standing>,
    /// The unit vector toward it, in the rover's frame.
    pub direction: Option<[f64; 3]>,
    /// Estimated, on flat ground.
    pub range_m: Option<f64>,
    /// Estimated, at that range.
    pub size_m: Option<f64>,
    /// Whether it may be fired on.
    pub cleared: bool,
    /// Why not.
    pub why_not: Option<&'static str>,
    /// Its crop in the report's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

impl TargetRecord {
    /// By each ranker, in order.
    pub fn standings(&self) -> impl Iterator<Item = &Standing> {
        self.standing.iter().chain(&self.other_rankers)
    }

    /// Its vertices.
    pub fn points(&self) -> Vec<Point> {
        self.outline.iter().map(|&[x, y]| Point { x, y }).collect()
    }

    /// The pixel to aim at.
    pub fn aim_point(&self) -> Point {
        Point { x: self.aim[0], y: self.aim[1] }
    }

    pub(super) fn of(
        target: &dropstone::Target,
        id: u32,
        points: &[Point],
        standings: Vec<Standing>,
    ) -> Self {
        let outline = &points[target.point_start as usize..][..target.point_count as usize];
        let (aim, mut standings) = (target.aim, standings.into_iter());
        let metres = |q16| (q16 != 0).then(|| from_fixed(q16, 16));
        let cleared = aim.verdict() == WhyNot::Cleared;
        Self {
            id,
            outline: outline.iter().map(|point| [point.x, point.y]).collect(),
            area: target.area_px,
            aim: [target.aim_x as u16, target.aim_y as u16],
            cut: target.cut != 0,
            standing: standings.next(),
            other_rankers: standings.collect(),
            direction: (aim.direction_q30 != [0; 3])
                .then(|| aim.direction_q30.map(|x| from_fixed(x, 30))),
            range_m: metres(aim.range_m_q16),
            size_m: metres(aim.size_m_q16),
            cleared,
            why_not: (!cleared).then(|| aim.verdict().name()),
            picture: None,
        }
    }
}
