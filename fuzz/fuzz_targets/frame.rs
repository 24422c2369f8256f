//! Any file as a frame. The seeds decide which format's parser is reached.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(product) = flight_sim_formats::open(dropstone_fuzz::file_of(bytes)) else { return };
    let summary = product.summary();
    if let Ok(frame) = product.all_bands() {
        let flight = frame.as_flight();
        let size = [flight.bands(), flight.height_px(), flight.width_px()].map(|it| it as usize);
        assert_eq!(size, [summary.bands, summary.lines, summary.samples]);
    }
});
