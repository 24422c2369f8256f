//! The order and the names of the values.

use dropstone_base::limits::{BANDS_MAX, DIMS_MAX};
use dropstone_features::Column;

/// Few enough that a value which never varies is not left with rounding for a deviation.
pub(crate) const FRACTION_BITS: u32 = 10;

const RISING: usize = 2;
const OF_BRIGHTNESS: usize = 4;
const PER_BAND: usize = 4;

const fn column(name: &'static str) -> Column {
    Column { name, fraction_bits: FRACTION_BITS }
}

macro_rules! table {
    ($($band:literal)*) => {
        [
            column("patchiness"),
            column("speckle"),
            column("grain"),
            column("mottling"),
            column("shading"),
            column("highlight"),
            $(
                column(concat!("tint_", $band)),
                column(concat!("share_", $band)),
                column(concat!("slope_", $band)),
                column(concat!("spot_", $band)),
            )*
        ]
    };
}

const COLUMNS_MAX: usize = RISING + OF_BRIGHTNESS + PER_BAND * BANDS_MAX as usize;
const _: () = assert!(COLUMNS_MAX <= DIMS_MAX);

static COLUMNS: [Column; COLUMNS_MAX] = table!(1 2 3 4 5 6 7 8);

/// The values for a crop of 1 to 8 bands. One band has only those of brightness.
pub fn dims(bands: u32) -> u32 {
    let coloured = if bands > 1 { bands.min(BANDS_MAX) } else { 0 };
    rising_columns(bands) + OF_BRIGHTNESS as u32 + PER_BAND as u32 * coloured
}

/// How many of the first values are evidence in themselves: the higher, the less the bands agree.
pub fn rising_columns(bands: u32) -> u32 {
    if bands > 1 { RISING as u32 } else { 0 }
}

/// The name and the scale of each value.
pub fn columns(bands: u32) -> &'static [Column] {
    let first = RISING - rising_columns(bands) as usize;
    COLUMNS.get(first..first + dims(bands) as usize).unwrap_or_default()
}
