//! Settings in TOML.

use crate::text::{self, TextError};
use serde::de::DeserializeOwned;
use std::path::Path;

const SETTINGS_BYTES_MAX: u64 = 1 << 20;

/// Why settings cannot be used. The message leaves the file's own name to the caller.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SettingsError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(
        "line {line}: unknown {what} `{given}`; the nearest is `{nearest}` (known here: {known})"
    )]
    Unknown { line: usize, what: &'static str, given: String, nearest: String, known: String },
    #[error("line {line}, `{statement:.80}`: {fault}")]
    Invalid { line: usize, statement: String, fault: String },
}

/// Reads a TOML file, however an editor encoded it. Give `T` and its parts
/// `#[serde(deny_unknown_fields)]`: a misspelt key is then an error that names the nearest one.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T, SettingsError> {
    let text = text::read(path, SETTINGS_BYTES_MAX)?;
    toml::from_str(&text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        unknown_name(line, error.message()).unwrap_or_else(|| {
            let statement = text.lines().nth(line - 1).unwrap_or_default().trim().to_owned();
            let fault = format!("{}{}", error.message(), hint(&statement));
            SettingsError::Invalid { line, statement, fault }
        })
    })
}

/// Serde gives the known names only in its message: ``unknown field `a`, expected `b` or `c` ``.
fn unknown_name(line: usize, message: &str) -> Option<SettingsError> {
    let (what, rest) = [("key", "unknown field `"), ("value", "unknown variant `")]
        .into_iter()
        .find_map(|(what, start)| Some((what, message.strip_prefix(start)?)))?;
    let (given, expected) = rest.rsplit_once("`, expected ")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), name);
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    let (given, nearest, known) = (given.to_owned(), nearest.to_string(), known.join(", "));
    Some(SettingsError::Unknown { line, what, given, nearest, known })
}

/// What a word processor or a European keyboard may have done to a statement.
fn hint(statement: &str) -> &'static str {
    let is_decimal_comma = |&[before, mark, after]: &[u8; 3]| {
        mark == b',' && before.is_ascii_digit() && after.is_ascii_digit()
    };
    if statement.contains(['“', '”', '„', '‘', '’']) {
        "; use straight quotation marks"
    } else if !statement.contains('[') && statement.as_bytes().array_windows().any(is_decimal_comma)
    {
        "; numbers take a decimal point and no commas"
    } else {
        ""
    }
}
