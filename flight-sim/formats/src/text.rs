//! Text files as editors and spreadsheets save them.

use std::{fs::File, io::Read, path::Path};

/// Why a file gives no text.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TextError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("it is not UTF-8 text; save a table as CSV, and settings as plain text")]
    NotText,
}

/// The text of a file, in which every line ends in `\n`.
pub fn read(path: &Path, bytes_max: u64) -> Result<String, TextError> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length, so it is read up to the limit.
    if file.metadata()?.len() > bytes_max
        || file.take(bytes_max + 1).read_to_end(&mut bytes)? as u64 > bytes_max
    {
        return Err(TextError::TooLarge(bytes_max));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(TextError::NotText);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
