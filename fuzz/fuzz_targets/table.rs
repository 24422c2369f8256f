//! Any file as each kind of table.
#![no_main]

use flight_sim_formats::tables::{Features, read_flags, read_novel, read_targets};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = dropstone_fuzz::file_of(bytes);
    if let Ok(table) = Features::read(&path) {
        assert_eq!(table.rows().len(), table.names.len());
        assert!(table.values.iter().all(|value| value.is_finite()));
    }
    for target in read_targets(&path).unwrap_or_default() {
        assert!(target.shape.outline().len() >= 3);
    }
    let _ = (read_flags(&path), read_novel(&path));
});
