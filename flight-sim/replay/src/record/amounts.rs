//! Numbers by name. Every row of a run shares one list of the names.

use std::sync::Arc;

use serde::{Serialize, Serializer};

/// A row's values, or their explanation. In JSON it is an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amounts {
    pub(super) names: Arc<[String]>,
    pub(super) numbers: Box<[f64]>,
}

impl Amounts {
    /// In the order of the row.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.names.iter().map(String::as_str).zip(self.numbers.iter().copied())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }
}

impl Serialize for Amounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
