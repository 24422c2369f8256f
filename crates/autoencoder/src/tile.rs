//! Takes one tile through the network, a unit at a time.

use dropstone_base::limits::{BANDS_MAX, CROP_PX, CROP_SIDE_PX};
use dropstone_base::{Carver, Crop, Progress};
use dropstone_math::{div_u64, sqrt_u64};
use dropstone_ranker::{Cursor, Score};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::budget::Budget;
use crate::compare::{self, Samples};
use crate::format::{LAYERS_MAX, Measure, Normalization, SAMPLE_MAX, STANDARD_BITS, Scaling};
use crate::model::Model;
use crate::normalize::{self, Band};
use crate::planes::{Ends, MARGIN_PX};
use crate::rescale::Rescale;
use crate::{convolve, ssim};

// The phases. In a layer, a cursor's part is the convolution's; elsewhere it is a channel.
const STATISTICS: u32 = 0;
const INPUT: u32 = 1;
const DISTANCE: u32 = 2;
const ERRORS: u32 = 3;
const OUTLIERS: u32 = 4;
const LAYER_FIRST: u32 = 5;
const LAYER_LAST: u32 = LAYER_FIRST + LAYERS_MAX;

/// What the phases leave for later ones.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Totals {
    scalings: [Scaling; BANDS_MAX as usize],
    error_squares: u64,
    latent_squares: u64,
    similarity: i64,
    outliers: u64,
}

pub(crate) fn scratch_bytes(model: &Model) -> usize {
    let layers = (0..=LAYERS_MAX).map_while(|index| model.layer(index));
    let most = layers.map(|layer| {
        let others = layer.input.bytes() + convolve::work_bytes(&layer);
        // Once the last layer is done, the samples of one band take the place of its input.
        layer.output.bytes() + others.max(size_of::<Samples>())
    });
    size_of::<Totals>() + most.max().unwrap_or(0)
}

pub(crate) struct Tile<'a> {
    model: &'a Model<'a>,
    measure: Measure,
    bands: &'a [Crop],
    maps: &'a mut [Crop],
    totals: &'a mut Totals,
    scratch: &'a mut [u8],
}

impl<'a> Tile<'a> {
    /// `None` if the model does not suit the tile or the measure.
    pub fn new(
        model: &'a Model<'a>,
        measure: Measure,
        bands: &'a [Crop],
        maps: &'a mut [Crop],
        scratch: &'a mut [u8],
    ) -> Option<Self> {
        model.offers(measure).ok().filter(|()| model.bands() as usize == bands.len())?;
        let (totals, scratch) = Totals::mut_from_prefix(scratch).ok()?;
        Some(Self { model, measure, bands, maps, totals, scratch })
    }

    /// Does one unit. `None` if the memory is short.
    pub fn advance(&mut self, cursor: &mut Cursor) -> Option<Progress> {
        let mut budget = Budget::default();
        loop {
            let channel = cursor.part as usize;
            if let LAYER_FIRST..=LAYER_LAST = cursor.phase {
                if !self
                    .convolve(cursor.phase - LAYER_FIRST, &mut cursor.part, &mut budget)?
                    .is_done()
                {
                    return Some(Progress::Pending);
                }
            } else if budget.grant(0, self.cost(cursor.phase), 1) == 0 {
                return Some(Progress::Pending);
            } else if channel + 1 < self.do_channel(cursor.phase, channel)? {
                cursor.part += 1;
                continue;
            }
            (cursor.phase, cursor.part) = (self.phase_after(cursor.phase), 0);
            if cursor.phase == STATISTICS {
                return Some(Progress::Done);
            }
        }
    }

    /// Returns how many channels the phase has.
    fn do_channel(&mut self, phase: u32, channel: usize) -> Option<usize> {
        match phase {
            STATISTICS => {
                self.totals.zero();
                normalize::measure(self.model, self.bands, &mut self.totals.scalings);
                Some(1)
            }
            INPUT => self.quantize(channel).map(|()| self.bands.len()),
            DISTANCE => self.add_distance(channel),
            ERRORS | OUTLIERS => self.compare(phase, channel).map(|()| self.bands.len()),
            _ => None,
        }
    }

    /// Of one channel of a phase that is not a layer.
    fn cost(&self, phase: u32) -> usize {
        let by_pixel = self.model.normalization() == Normalization::Pixel;
        let normalizing = if by_pixel { 170_000 } else { 30_000 };
        match phase {
            STATISTICS => 25_000 * self.bands.len(),
            INPUT => normalizing,
            ERRORS if self.measure == Measure::Loss => normalizing + 240_000,
            ERRORS | OUTLIERS => normalizing + 60_000,
            _ => 200_000,
        }
    }

    fn phase_after(&self, phase: u32) -> u32 {
        let decoder = LAYER_FIRST + u32::from(self.model.header.encoder_layers);
        let whitening = LAYER_FIRST + u32::from(self.model.header.layers);
        match phase {
            STATISTICS => INPUT,
            INPUT => LAYER_FIRST,
            DISTANCE => decoder,
            ERRORS if self.measure == Measure::Outliers => OUTLIERS,
            ERRORS | OUTLIERS => STATISTICS,
            layer if layer + 1 == decoder && self.measure == Measure::Latent => whitening,
            layer if layer + 1 == whitening => ERRORS,
            layer if layer == whitening => DISTANCE,
            layer => layer + 1,
        }
    }

    fn quantize(&mut self, index: usize) -> Option<()> {
        let (input, counts) = (self.model.input, self.bands.get(index)?);
        let band = Band { model: self.model, counts, scaling: self.totals.scalings.get(index)? };
        let channel = input.channels.get(index)?;
        let rescale = Rescale::new(channel, channel.bias.get(), input.limit);
        let planes = Ends::new(self.scratch, 0, [input.bytes(), 0])?.input;
        band.write::<_, { CROP_SIDE_PX + MARGIN_PX }>(
            input.padded(planes, index)?.get_mut(MARGIN_PX..)?,
            |sample| rescale.apply(sample) as u8,
        );
        Some(())
    }

    fn convolve(&mut self, index: u32, part: &mut u32, budget: &mut Budget) -> Option<Progress> {
        let (layer, header) = (self.model.layer(index)?, self.model.header);
        let is_whitening = index == u32::from(header.layers);
        let depth = if is_whitening { header.encoder_layers.into() } else { index };
        let ends = Ends::new(self.scratch, depth, [layer.input.bytes(), layer.output.bytes()])?;
        convolve::advance(&layer, ends, part, budget)
    }

    /// Adds one channel of the whitened latent values, and returns how many there are.
    #[inline(never)]
    fn add_distance(&mut self, channel: usize) -> Option<usize> {
        let latent = self.model.latent()?;
        let (whitened, depth) = (latent.whitening.output, self.model.header.encoder_layers.into());
        let values = Ends::new(self.scratch, depth, [0, whitened.bytes()])?.output;
        let values = <[u16]>::ref_from_bytes(values).ok()?.iter().zip(latent.scalings);
        let area = whitened.plane_len();
        for (&value, scaling) in values.skip(channel * area).take(area) {
            let sample = scaling.apply(i32::from(value) - SAMPLE_MAX as i32);
            self.totals.latent_squares += (sample * sample) as u64;
        }
        Some(whitened.channels.len())
    }

    #[inline(never)]
    fn compare(&mut self, phase: u32, index: usize) -> Option<()> {
        let (header, counts) = (self.model.header, self.bands.get(index)?);
        let output = self.model.layer(u32::from(header.layers) - 1)?.output;
        let mut ends = Ends::new(self.scratch, header.layers.into(), [output.bytes(), 0])?;
        let planes: &mut [Samples] = Carver::new(ends.input).take(self.bands.len());
        let (samples, reconstructed) = (ends.between.take_one::<Samples>()?, planes.get(index)?);
        let band = Band { model: self.model, counts, scaling: self.totals.scalings.get(index)? };
        band.write::<_, CROP_SIDE_PX>(samples, |sample| (sample + SAMPLE_MAX as i32) as u16);

        let totals = &mut *self.totals;
        if phase == OUTLIERS {
            let mean = div_u64(totals.error_squares, (self.bands.len() * CROP_PX) as u32) as u32;
            totals.outliers += u64::from(compare::count_outliers(samples, reconstructed, mean));
            return Some(());
        }
        let map = self.maps.get_mut(index)?;
        totals.error_squares += compare::map_errors(samples, reconstructed, map);
        if self.measure == Measure::Loss && header.ssim_weight_q24 != 0 {
            let constants = header.ssim_constants.map(|constant| constant.get());
            totals.similarity += ssim::total(samples, reconstructed, constants);
        }
        Some(())
    }

    /// The score, once the tile is done.
    pub fn score(&self) -> Score {
        const ROOT_BITS: u32 = 8;
        let root = |squares: u64, sample_bits: u32| {
            let root = i64::from(sqrt_u64(squares << (2 * ROOT_BITS)));
            root << (Score::FRAC_NBITS - ROOT_BITS - sample_bits)
        };
        let (totals, sample_bits) = (&self.totals, self.model.normalization().sample_bits());
        Score::from_bits(match self.measure {
            Measure::L2 => root(totals.error_squares, sample_bits),
            Measure::Outliers => (totals.outliers as i64) << Score::FRAC_NBITS,
            Measure::Loss => self.loss_bits(sample_bits),
            Measure::Latent => root(totals.latent_squares, STANDARD_BITS),
        })
    }

    fn loss_bits(&self, sample_bits: u32) -> i64 {
        let (totals, header, bands) = (&self.totals, self.model.header, self.model.bands());
        let weighted_mean = |total: u64, count: u32, weight: u32| {
            let product = u128::from(div_u64(total, count)) * u128::from(weight);
            (product >> Score::FRAC_NBITS) as i64
        };
        let squares = totals.error_squares << (Score::FRAC_NBITS - 2 * sample_bits);
        let mse = weighted_mean(squares, bands * CROP_PX as u32, header.mse_weight_q24.get());
        let (total, weight) = (totals.similarity, header.ssim_weight_q24.get());
        mse - total.signum() * weighted_mean(total.unsigned_abs(), bands * ssim::WINDOWS, weight)
    }
}
