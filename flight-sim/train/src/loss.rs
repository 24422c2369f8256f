//! The loss of a batch, as `flight_sim_network::Loss` defines it.

use burn::tensor::Tensor;
use burn::tensor::module::avg_pool2d;
use burn::tensor::ops::AvgPoolOptions;
use flight_sim_network::{LossKind, Recipe, SSIM_STRIDE_PX, SSIM_WINDOW_PX};

use crate::model::Output;

/// The mean over the batch.
pub fn loss(recipe: &Recipe, input: Tensor<4>, output: Output) -> Tensor<1> {
    let samples = input.shape().num_elements() as f64;
    let errors = input.clone() - output.reconstruction.clone();
    let mut loss = errors.square().mean() * recipe.loss.mse_weight();
    if recipe.loss.kind != LossKind::Mse {
        loss = loss - ssim(input, output.reconstruction, recipe.ssim_constants());
    }
    match output.divergence {
        Some(divergence) => loss + divergence * (recipe.loss.divergence_weight / samples),
        None => loss,
    }
}

fn ssim(x: Tensor<4>, y: Tensor<4>, [c1, c2]: [f64; 2]) -> Tensor<1> {
    let (mean_x, mean_y) = (window_means(x.clone()), window_means(y.clone()));
    let mean_product = mean_x.clone() * mean_y.clone();
    let mean_squares = mean_x.square() + mean_y.square();
    let covariance = window_means(x.clone() * y.clone()) - mean_product.clone();
    let variances = window_means(x.square() + y.square()) - mean_squares.clone();
    let above = (mean_product * 2.0 + c1) * (covariance * 2.0 + c2);
    (above / ((mean_squares + c1) * (variances + c2))).mean()
}

/// Blocks first, so that each sample is read once.
fn window_means(values: Tensor<4>) -> Tensor<4> {
    let blocks = avg_pool2d(values, AvgPoolOptions::new([SSIM_STRIDE_PX; 2]));
    let window = AvgPoolOptions::new([SSIM_WINDOW_PX / SSIM_STRIDE_PX; 2]);
    avg_pool2d(blocks, window.with_stride([1; 2]))
}

#[cfg(test)]
mod tests {
    use burn::tensor::{Device, TensorData};
    use flight_sim_network::TILE_SIDE_PX as SIDE;

    use super::*;

    /// One band with a value on even columns and another on odd ones, so all windows are alike.
    fn stripes(values: [f32; 2]) -> Tensor<4> {
        let data = TensorData::new(values.repeat(SIDE * SIDE / 2), [1, 1, SIDE, SIDE]);
        Tensor::from_data(data, &Device::flex())
    }

    #[test]
    fn each_loss_matches_its_formula() {
        let mut recipe: Recipe = "bands = 1\nencoder = [{}]\ndecoder = [{}]".parse().unwrap();
        // Means 1 and 0.5, variances 4 and 0.25, covariance 1.
        let (input, reconstruction) = (stripes([3.0, -1.0]), stripes([1.0, 0.0]));
        let (mse, ssim) = (2.5, (1.0036 * 2.0324) / (1.2536 * 4.2824));
        let cases = [
            (LossKind::Mse, None, mse),
            (LossKind::Ssim, None, -ssim),
            (LossKind::Hybrid, None, 0.1 * mse - ssim),
            (LossKind::Mse, Some(1024.0), mse + 0.25),
        ];
        for (kind, divergence, expected) in cases {
            recipe.loss.kind = kind;
            let divergence = divergence.map(|sum: f32| Tensor::from_data([sum], &Device::flex()));
            let output = Output { reconstruction: reconstruction.clone(), divergence };
            let found: f64 = loss(&recipe, input.clone(), output).into_scalar();
            assert!((found - expected).abs() < 1e-5, "{kind:?}: {found} for {expected}");
        }
    }
}
