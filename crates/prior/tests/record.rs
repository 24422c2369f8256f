//! A record's sums, scaling and sample, through its public interface.

use dropstone_base::limits::{CROP_PX, VALUE_MAX};
use dropstone_base::{Batch, Carver, Layout, Row};
use dropstone_prior::{Intake, Needs, Record, Scale, Spec};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

struct Prior {
    spec: Spec,
    words: Vec<u64>,
    bytes: Vec<u64>,
}

impl Prior {
    fn new(layout: Layout, needs: Needs, seed: u32) -> Self {
        let spec = Spec { layout, needs, seed };
        let (mut words, mut bytes) = (Carver::default(), Carver::default());
        Record::carve(&spec, &mut words, &mut bytes);
        let zeros = |carver: Carver| vec![0; carver.asked_bytes() / 8];
        Self { spec, words: zeros(words), bytes: zeros(bytes) }
    }

    fn of_vectors(dims: u32, values: &[i32]) -> Self {
        let needs = Needs { covariance: true, sample_rows: 8, ..Needs::default() };
        let mut prior = Self::new(Layout::Vector { dims }, needs, 1);
        prior.take(Batch::Vectors { dims, values });
        prior
    }

    fn record(&mut self) -> Record<'_> {
        let (words, bytes) = (&mut self.words, &mut self.bytes);
        Record::carve(&self.spec, &mut Carver::of_words(words), &mut Carver::of_words(bytes))
            .unwrap()
    }

    fn take(&mut self, batch: Batch) {
        let mut scratch = vec![0x5a5a_a5a5_1234_8765; Intake::scratch_bytes(&self.spec) / 8];
        let mut intake = Intake::default();
        let mut record = self.record();
        while !intake
            .advance(batch, &[], &mut record, &mut Carver::of_words(&mut scratch))
            .is_done()
        {}
    }

    fn departures(&mut self, row: Row) -> [f64; 16] {
        let mut amounts = [0; 16];
        self.record().departures(row, &mut amounts);
        amounts.map(|amount| f64::from(amount) / 65536.0)
    }
}

fn uniform(draws: &mut SplitMix64) -> f64 {
    (f64::from(draws.next_u32()) + 0.5) / 2f64.powi(32)
}

#[test]
fn scaling_and_correlation_match_f64_on_any_scale() {
    // Centre and width: tiny, a mean that dwarfs the deviation, and the whole range.
    let columns = [(0.0, 3.0), (1.3e8, 5.0), (-1.3e8, 900.0), (0.0, 2.6e8), (40.0, 2e6)];
    let columns = [columns, columns].concat();
    let mut draws = SplitMix64::seed_from_u64(1);
    let mut values = Vec::new();
    for _ in 0..60_050 {
        let shared = uniform(&mut draws);
        for (centre, width) in &columns {
            values.push((centre + width * (shared + uniform(&mut draws) - 1.0) / 2.0) as i32);
        }
    }
    let standard = |column: usize| -> Vec<f64> {
        let all = || values.iter().skip(column).step_by(10).map(|&value| f64::from(value));
        let mean = all().sum::<f64>() / 60_050.0;
        let variance = all().map(|value| (value - mean).powi(2)).sum::<f64>() / 60_050.0;
        all().map(|value| (value - mean) / variance.sqrt()).collect()
    };
    let standard: Vec<_> = (0..10).map(standard).collect();
    let mut prior = Prior::of_vectors(10, &values);
    let departures = prior.departures(Row::Vector(&values[..10]));
    let record = prior.record();
    for (column, expected) in standard.iter().enumerate() {
        assert!((departures[column] - expected[0]).abs() < 2e-5);
        let [near] = record.scales()[column].near_deviations([values[column]]).unwrap();
        let near = f64::from(near) / f64::from(1 << Scale::NEAR_FRACTION_BITS);
        assert!((near - expected[0]).abs() < 2e-7, "{near} {}", expected[0]);
        for (other, theirs) in standard.iter().enumerate() {
            let exact = expected.iter().zip(theirs).map(|(a, b)| a * b).sum::<f64>() / 60_050.0;
            let found =
                f64::from(record.covariance().correlation(column, other)) / f64::from(1 << 30);
            assert!((found - exact).abs() < 1e-8, "{found} is not {exact}");
        }
    }
}

#[test]
fn a_record_is_the_same_however_the_stream_is_cut() {
    let values: Vec<i32> = (0..3000).map(|index| index * index % 1009 - 400).collect();
    let mut in_sols = Prior::of_vectors(3, &[]);
    assert!(in_sols.departures(Row::Vector(&[5, -9, 0])) == [0.0; 16]);
    values.chunks(3 * 7).for_each(|values| in_sols.take(Batch::Vectors { dims: 3, values }));
    assert_eq!(in_sols.words, Prior::of_vectors(3, &values).words);
    assert_eq!(in_sols.record().count(), 1000);
}

#[test]
fn a_constant_column_is_measured_in_256ths_of_its_value() {
    let mut prior = Prior::of_vectors(3, &[25_600, 0, -512].repeat(20));
    assert_eq!(prior.departures(Row::Vector(&[25_900, -2, -512]))[..3], [3.0, -2.0, 0.0]);
    assert_eq!(prior.record().covariance().correlation(0, 0), 0);
    assert!(!prior.record().is_far_outside(Row::Vector(&[25_900, -2, -512])));
    assert!(prior.record().is_far_outside(Row::Vector(&[30_000, 0, -512])));
}

#[test]
fn far_values_saturate_and_are_far_outside() {
    let mut prior = Prior::of_vectors(2, &(0..200).collect::<Vec<_>>());
    let far = [VALUE_MAX, -VALUE_MAX];
    assert_eq!(prior.departures(Row::Vector(&far)).map(f64::round)[..2], [32768.0, -32768.0]);
    assert_eq!(prior.record().scales()[0].near_deviations([100, VALUE_MAX]), None);
    assert!(prior.record().is_far_outside(Row::Vector(&[100, -900])));
    assert!(!prior.record().is_far_outside(Row::Vector(&[900, 100])));
    assert!(!Prior::of_vectors(2, &[1, 2, 3, 4]).record().is_far_outside(Row::Vector(&far)));
}

#[test]
fn a_heavy_tail_is_seldom_far_outside() {
    let mut draws = SplitMix64::seed_from_u64(2);
    let mut far = 0;
    for _mission in 0..20 {
        let mut prior = Prior::of_vectors(1, &[]);
        for _sol in 0..600 {
            let areas = [(); 10].map(|()| (100.0 / uniform(&mut draws)).min(1e8) as i32);
            let record = prior.record();
            far +=
                areas.iter().filter(|&&area| record.is_far_outside(Row::Vector(&[area]))).count();
            prior.take(Batch::Vectors { dims: 1, values: &areas });
        }
    }
    assert!(far < 20 * 6000 / 3000, "{far} were far outside");
}

#[test]
fn a_crop_departs_by_its_blocks() {
    let mut prior = Prior::new(Layout::Crop { bands: 2 }, Needs::default(), 1);
    let crops = [[10; CROP_PX], [20; CROP_PX], [30; CROP_PX], [40; CROP_PX]];
    prior.take(Batch::Crops { bands: 2, crops: &crops });
    let mut crop = [25; CROP_PX];
    (16..32).for_each(|y| crop[y * 64 + 48..][..16].fill(125));
    let mut expected = [0.0; 16];
    expected[7] = 50.0;
    assert_eq!(prior.departures(Row::Crop(&[crop, [25; CROP_PX]])), expected);
}

#[test]
fn every_row_is_as_likely_to_be_sampled() {
    let values: Vec<i32> = (0..100).collect();
    let mut kept = [0.0f64; 100];
    for seed in 0..4000 {
        let needs = Needs { sample_rows: 10, ..Needs::default() };
        let mut prior = Prior::new(Layout::Vector { dims: 1 }, needs, seed);
        prior.take(Batch::Vectors { dims: 1, values: &values });
        let record = prior.record();
        let Batch::Vectors { values: sample, .. } = record.sample() else { panic!() };
        sample.iter().for_each(|&row| kept[row as usize] += 1.0);
    }
    let chi_square: f64 = kept.iter().map(|count| (count - 400.0).powi(2) / 360.0).sum();
    // The 0.1% and 99.9% points for 99 degrees of freedom.
    assert!((61.0..149.0).contains(&chi_square), "{chi_square}");
}

#[test]
fn a_damaged_record_still_counts_and_never_panics() {
    let mut draws = SplitMix64::seed_from_u64(3);
    for _ in 0..2000 {
        let mut prior = Prior::of_vectors(3, &[]);
        let extremes = [0, u64::MAX, 1 << 63 | 1 << 31, !(1 << 63 | 1 << 31), 1 << 31, 1 << 63];
        for word in &mut prior.words {
            *word = extremes.get(draws.next_u32() as usize % 9).map_or(draws.next_u64(), |&x| x);
        }
        let values = [i32::MIN, i32::MAX, draws.next_u32() as i32];
        let before = prior.record().count();
        for _ in 0..2 {
            prior.departures(Row::Vector(&values));
            prior.record().is_far_outside(Row::Vector(&values));
            assert!(prior.record().covariance().correlation(0, 2).abs() <= 1 << 30);
            prior.take(Batch::Vectors { dims: 3, values: &values });
        }
        assert_eq!(prior.record().count(), before.saturating_add(2));
    }
}
