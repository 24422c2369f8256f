//! The `spectral` vector.

use nalgebra::DMatrix;

type Image = DMatrix<f64>;

/// The values for a crop, in the flight code's order. Each band is a 64 x 64 image.
pub fn spectral(bands: &[Image]) -> Vec<f64> {
    let count = bands.len() as f64;
    let means: Vec<f64> = bands.iter().map(|band| band.mean().max(1.0)).collect();
    let bands: Vec<Image> = bands.iter().zip(&means).map(|(band, &mean)| band / mean).collect();
    let brightness = bands.iter().sum::<Image>() / count;
    let contrast = |fine, coarse| mean_square(&detail(&brightness, fine, coarse));

    let mut values = [(1, 2), (4, 8), (16, 64)]
        .map(|(fine, coarse)| log_deviation(contrast(fine, coarse), 0.004))
        .to_vec();
    values.push((detail(&brightness, 2, 64).max() + 0.02).log2());
    if bands.len() == 1 {
        return values;
    }

    let covariance = |band: &Image, fine, coarse| {
        detail(band, fine, coarse).component_mul(&detail(&brightness, fine, coarse)).mean()
    };
    let unexplained = |fine: usize, coarse: usize| -> Vec<f64> {
        let rounding = ((fine as f64).powi(-2) - (coarse as f64).powi(-2)) / 12.0;
        let left = |(band, mean): (&Image, &f64)| {
            let explained =
                covariance(band, fine, coarse).powi(2) / (contrast(fine, coarse) + 0.002 * 0.002);
            let rounding = rounding * (1.0 - 1.0 / count) / mean.powi(2);
            (mean_square(&detail(band, fine, coarse)) - explained - rounding).max(0.0)
        };
        bands.iter().zip(&means).map(left).collect()
    };
    let patchiness =
        log_deviation(mean(&unexplained(8, 64)), 0.002) - log_deviation(contrast(8, 64), 0.05);
    values.splice(..0, [patchiness, log_deviation(mean(&unexplained(1, 2)), 0.004)]);

    let tints: Vec<f64> = means.iter().map(|mean| mean.log2()).collect();
    let shares = unexplained(2, 64);
    let colours: Vec<Image> = bands.iter().map(|band| band - &brightness).collect();
    let spots: Vec<Image> = colours.iter().map(|colour| detail(colour, 2, 16)).collect();
    let spot = spots.iter().map(|spot| spot.component_mul(spot)).sum::<Image>().iamax_full();
    for band in 0..bands.len() {
        values.extend([
            tints[band] - mean(&tints),
            log_deviation(shares[band], 0.002) - log_deviation(mean(&shares), 0.002),
            covariance(&colours[band], 1, 64) / (contrast(1, 64) + 0.02 * 0.02),
            spots[band][spot],
        ]);
    }
    values
}

/// The image as squares of side `fine` show it, less what squares of side `coarse` show.
fn detail(image: &Image, fine: usize, coarse: usize) -> Image {
    let blocky = |side: usize| {
        let square_mean = |y, x| image.view((y * side, x * side), (side, side)).mean();
        let small = Image::from_fn(image.nrows() / side, image.ncols() / side, square_mean);
        image.map_with_location(|y, x, _| small[(y / side, x / side)])
    };
    blocky(fine) - blocky(coarse)
}

fn mean_square(image: &Image) -> f64 {
    image.norm_squared() / image.len() as f64
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn log_deviation(variance: f64, floor: f64) -> f64 {
    (variance + floor * floor).log2() / 2.0
}
