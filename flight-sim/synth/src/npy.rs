//! Made-up levels as a NumPy file.

use npyz::{WriteOptions, WriterBuilder};

/// The bytes of a `.npy` file that holds `levels` in this shape, the last axis running fastest.
///
/// # Panics
/// If the levels do not fill the shape.
pub fn npy(shape: &[usize], levels: &[u8]) -> Vec<u8> {
    let (shape, mut file) = (Vec::from_iter(shape.iter().map(|&side| side as u64)), Vec::new());
    let options = WriteOptions::<u8>::new().default_dtype().shape(&shape);
    let written = options.writer(&mut file).begin_nd().and_then(|mut writer| {
        writer.extend(levels.iter().copied())?;
        writer.finish()
    });
    written.expect("the levels fill the shape");
    file
}
