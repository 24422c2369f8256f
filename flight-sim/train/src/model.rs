//! The recipe's network in burn.

use burn::module::{Module, Param};
use burn::nn::{BatchNorm, BatchNormConfig, Dropout, DropoutConfig};
use burn::tensor::activation::leaky_relu;
use burn::tensor::module::{conv_transpose2d, conv2d};
use burn::tensor::ops::{ConvOptions, ConvTransposeOptions};
use burn::tensor::{Device, Distribution, Tensor};
use flight_sim_network::{BATCH_NORM_EPSILON, Layer, Recipe};

#[derive(Module, Debug)]
pub struct Autoencoder {
    pub blocks: Vec<Block>,
    dropout: Dropout,
    leaky_slope: f64,
}

#[derive(Module, Debug)]
pub struct Block {
    #[module(skip)]
    pub layer: Layer,
    pub convolution: Convolution,
    pub norm: Option<BatchNorm>,
    pub log_variance: Option<Convolution>,
}

#[derive(Module, Debug)]
pub struct Convolution {
    pub weight: Param<Tensor<4>>,
    pub bias: Option<Param<Tensor<1>>>,
}

/// What the network makes of a batch.
pub struct Output {
    pub reconstruction: Tensor<4>,
    /// A variational network's divergence from the unit Gaussian, summed over the batch.
    pub divergence: Option<Tensor<1>>,
}

impl Autoencoder {
    pub fn new(recipe: &Recipe, device: &Device) -> Self {
        let block = |layer: Layer| Block {
            layer,
            // Batch normalization would cancel a bias.
            convolution: Convolution::new(&layer, !layer.batch_norm, device),
            norm: layer.batch_norm.then(|| {
                BatchNormConfig::new(layer.channels_out)
                    .with_epsilon(BATCH_NORM_EPSILON)
                    .init(device)
            }),
            log_variance: (layer.latent && recipe.variational)
                .then(|| Convolution::new(&layer, true, device)),
        };
        Self {
            blocks: recipe.layers().into_iter().map(block).collect(),
            dropout: DropoutConfig::new(recipe.training.dropout).init(),
            leaky_slope: recipe.leaky_slope,
        }
    }

    /// On a device without gradients this is the network that flies: no dropout, and no noise.
    pub fn forward(&self, mut values: Tensor<4>) -> Output {
        let mut divergence = None;
        for Block { layer, convolution, norm, log_variance } in &self.blocks {
            let log_variance = log_variance.as_ref().map(|head| head.apply(layer, values.clone()));
            values = convolution.apply(layer, values);
            if let Some(norm) = norm {
                values = norm.forward(values);
            }
            if layer.activation {
                values = self.dropout.forward(leaky_relu(values, self.leaky_slope));
            }
            if let Some(log_variance) = log_variance {
                let deviation = (log_variance.clone() / 2.0).exp();
                let terms = values.clone().square() + deviation.clone().square() - log_variance;
                divergence = Some((terms - 1.0).sum() / 2.0);
                if values.device().is_autodiff() {
                    let noise = values.random_like(Distribution::Normal(0.0, 1.0));
                    values = values + deviation * noise;
                }
            }
        }
        Output { reconstruction: values, divergence }
    }
}

impl Convolution {
    fn new(layer: &Layer, has_bias: bool, device: &Device) -> Self {
        let bound = ((layer.channels_in * layer.kernel * layer.kernel) as f64).sqrt().recip();
        let uniform = Distribution::Uniform(-bound, bound);
        Self {
            weight: Param::from_tensor(Tensor::random(layer.weight_shape(), uniform, device)),
            bias: has_bias.then(|| Param::from_tensor(Tensor::zeros([layer.channels_out], device))),
        }
    }

    fn apply(&self, layer: &Layer, input: Tensor<4>) -> Tensor<4> {
        let (weight, bias) = (self.weight.val(), self.bias.as_ref().map(Param::val));
        let (stride, padding) = ([layer.stride; 2], [layer.padding_px(); 2]);
        if layer.transposed {
            let extra = [layer.stride - 1; 2];
            let options = ConvTransposeOptions::new(stride, padding, extra, [1; 2], 1);
            conv_transpose2d(input, weight, bias, options)
        } else {
            conv2d(input, weight, bias, ConvOptions::new(stride, padding, [1; 2], 1))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variational_network_samples_only_while_it_trains() {
        let recipe = "bands = 1\nvariational = true\nencoder = [{}]\ndecoder = [{}]";
        let device = Device::flex().autodiff();
        let mut model = Autoencoder::new(&recipe.parse().unwrap(), &device);
        let constant = |value: f32| Some(Param::from_data([value], &device));
        model.blocks[0].convolution.bias = constant(3.0);
        model.blocks[0].log_variance.as_mut().unwrap().bias = constant(2.0);
        let run = |model: &Autoencoder, device| model.forward(Tensor::zeros([1, 1, 2, 2], device));
        let twice = |model, device| [(); 2].map(|()| run(model, device).reconstruction.into_data());

        let [first, second] = twice(&model, &device);
        assert_ne!(first, second);
        let (settled, plain) = (model.valid(), Device::flex());
        let [first, second] = twice(&settled, &plain);
        assert_eq!(first, second);

        let divergence: f64 = run(&settled, &plain).divergence.unwrap().into_scalar();
        let each = (9.0 + 2f64.exp() - 2.0 - 1.0) / 2.0;
        assert!((divergence - 4.0 * each).abs() < 1e-4, "{divergence}");
    }
}
