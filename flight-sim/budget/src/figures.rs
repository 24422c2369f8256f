//! What is measured of a profile.

use serde::{Serialize, Serializer};

/// Named numbers, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table(pub Vec<(String, u64)>);

impl Table {
    /// The number with this name.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.0.iter().find(|line| line.0 == name).map(|line| line.1)
    }

    pub(crate) fn sum(&self) -> u64 {
        self.0.iter().map(|line| line.1).sum()
    }
}

impl<S: Into<String>> FromIterator<(S, u64)> for Table {
    fn from_iter<I: IntoIterator<Item = (S, u64)>>(lines: I) -> Self {
        Self(lines.into_iter().map(|(name, number)| (name.into(), number)).collect())
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, number)| (name, number)))
    }
}

/// Everything that a profile's file records.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Figures {
    /// The figures that can have a ceiling.
    pub measured: Table,
    /// The bytes of each region.
    pub arena: Table,
    /// The bytes of what the caller holds beside the arena and the frame.
    pub buffers: Table,
    /// The instructions of each frame that was tried.
    pub frames: Table,
}

impl Figures {
    pub(crate) fn tables(&self) -> [(&'static str, &Table); 4] {
        let Self { measured, arena, buffers, frames } = self;
        [("measured", measured), ("arena", arena), ("buffers", buffers), ("frames", frames)]
    }
}
