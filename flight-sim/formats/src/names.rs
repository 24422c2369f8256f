//! When a frame was taken, where its label does not say.

use crate::source::Source;
use serde::Serialize;

/// MSL's spacecraft clock at the start of sol 0.
const MSL_EPOCH_S: u32 = 397_445_340;
const SOL_S: f64 = 88_775.244;

/// Where a frame's sol came from, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SolSource {
    /// The label's `PLANET_DAY_NUMBER`.
    Label,
    /// An MSL camera's file name.
    FileName,
    /// A number after `sol` in the path.
    Path,
    /// Nothing gives it, so the frame has a sol of its own, in name order.
    NameOrder,
}

impl SolSource {
    /// Whether the sol is a real one.
    pub fn is_dated(self) -> bool {
        self != Self::NameOrder
    }
}

pub struct When {
    pub sol: Option<(u32, SolSource)>,
    pub clock: Option<u32>,
}

/// MSL's spacecraft clock in the first whole second of a sol.
pub fn msl_sol_start_clock(sol: u32) -> u32 {
    (f64::from(MSL_EPOCH_S) + f64::from(sol) * SOL_S).ceil() as u32
}

pub fn when(source: &Source) -> When {
    let name = source.data_path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let clock = engineering_camera_clock(&name);
    let by_name = clock.map(|clock| (f64::from(clock - MSL_EPOCH_S) / SOL_S) as u32);
    let path = std::path::absolute(&source.data_path).unwrap_or_default();
    let candidates = [
        (source.facts.sol, SolSource::Label),
        (by_name.or_else(|| science_camera_sol(&name)), SolSource::FileName),
        (sol_in_path(&path.to_string_lossy()), SolSource::Path),
    ];
    When {
        sol: candidates.into_iter().find_map(|(sol, source)| Some((sol?, source))),
        clock: source.facts.clock.or(clock),
    }
}

/// The digits that `text` starts with.
pub fn leading_digits(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default()
}

/// Navcam, the Hazcams and ChemCam: `NLB_517071516EDR_...`.
pub fn engineering_camera_clock(name: &str) -> Option<u32> {
    let digits = leading_digits(name.get(4..)?);
    let camera = matches!(name.as_bytes(), [b'N' | b'F' | b'R' | b'C', b'L' | b'R', ..]);
    digits.parse().ok().filter(|&clock| camera && digits.len() == 9 && clock >= MSL_EPOCH_S)
}

/// Mastcam, MAHLI and MARDI: `0174MR000935...`.
pub fn science_camera_sol(name: &str) -> Option<u32> {
    let camera = ["ML", "MR", "MH", "MD"].contains(&name.get(4..6)?);
    name[..4].parse().ok().filter(|_| camera && leading_digits(&name[6..]).len() >= 4)
}

/// The last `sol12`, `SOL_0012` or `sol/12` that is not the end of a longer word.
fn sol_in_path(path: &str) -> Option<u32> {
    let path = path.to_ascii_lowercase();
    path.rmatch_indices("sol").find_map(|(at, word)| {
        let rest = &path[at + word.len()..];
        let rest = rest.strip_prefix(['_', '-', ' ', '=', '/']).unwrap_or(rest);
        leading_digits(rest).parse().ok().filter(|_| !path[..at].ends_with(char::is_alphabetic))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn camera_names_are_told_from_other_numbers() {
        assert_eq!(engineering_camera_clock("NLB_517071516EDR_F054.JPG"), Some(517_071_516));
        assert_eq!(engineering_camera_clock("IMG_517071516.JPG"), None);
        assert_eq!(engineering_camera_clock("NLB_000000001EDR.JPG"), None);
        assert_eq!(science_camera_sol("0174MR0009350080201949C00.JPG"), Some(174));
        assert_eq!(science_camera_sol("2024MLK.JPG"), None);
        assert_eq!(science_camera_sol("ÉÉÉÉÉ.JPG"), None);
    }

    #[test]
    fn the_sol_nearest_the_file_wins() {
        assert_eq!(sol_in_path("sol1/SOL_0012/solid.png"), Some(12));
        assert_eq!(sol_in_path("raw/sol/01000/a.png"), Some(1000));
        assert_eq!(sol_in_path("aerosol3/a.png"), None);
    }
}
