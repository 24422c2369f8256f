//! A label as blocks of keywords. PDS3's names are the common language: VICAR shares them, and
//! PDS4 is translated into them.

mod facts;
mod geometry;

pub use facts::{Facts, meaning};
pub use geometry::MSL_ARM_STOWED_RAD;

use crate::Error;
use std::collections::HashMap;

/// What follows this much of a label is not read.
pub const LABEL_BYTES_MAX: u64 = 1 << 20;

/// After this many faults the rest is taken not to be a label, which keeps parsing linear.
pub const FAULTS_MAX: usize = 100;

/// One value, without its quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub text: String,
    /// In upper case.
    pub unit: Option<String>,
}

/// The top level of a label, or one object, group or property.
#[derive(Debug, Default)]
pub struct Block {
    /// In upper case; empty at the top level.
    pub name: String,
    /// The index of the enclosing block.
    pub parent: usize,
    /// By keyword, in upper case.
    pub values: HashMap<String, Vec<Item>>,
}

#[derive(Debug)]
pub struct Label {
    /// In order of appearance, the top level first.
    pub blocks: Vec<Block>,
    pub warnings: Vec<String>,
}

impl Default for Label {
    fn default() -> Self {
        Self { blocks: vec![Block::default()], warnings: Vec::new() }
    }
}

impl Label {
    /// Adds an empty block inside block `parent`.
    pub fn open(&mut self, name: &str, parent: usize) -> &mut Block {
        self.blocks.push_mut(Block { name: name.to_uppercase(), parent, ..Block::default() })
    }

    /// The first text that any block gives this keyword.
    pub fn text(&self, keyword: &str) -> Option<String> {
        self.block_with(keyword)?.text(keyword)
    }

    /// The first block of this name.
    pub fn block(&self, name: &str) -> Option<&Block> {
        self.blocks.iter().find(|block| block.name == name)
    }

    pub fn top(&self) -> &Block {
        &self.blocks[0]
    }

    /// `block` if it has the keyword, else the nearest block around it that has, else the top.
    pub fn scope_of<'a>(&'a self, mut block: &'a Block, keyword: &str) -> &'a Block {
        while block.items(keyword).is_empty() && !std::ptr::eq(block, self.top()) {
            block = &self.blocks[block.parent];
        }
        block
    }

    /// The first block with this keyword.
    pub fn block_with(&self, keyword: &str) -> Option<&Block> {
        self.blocks.iter().find(|block| block.text(keyword).is_some())
    }
}

impl Block {
    /// Of a keyword that is given twice, the first value stands.
    pub fn set(&mut self, keyword: impl Into<String>, items: Vec<Item>) {
        self.values.entry(keyword.into()).or_insert(items);
    }

    /// The error for a keyword that is absent or not as `expected`.
    pub fn wrong(&self, keyword: &'static str, expected: &'static str) -> Error {
        let items: Vec<&str> = self.items(keyword).iter().map(|item| item.text.as_str()).collect();
        if items.is_empty() {
            return Error::KeywordMissing(keyword);
        }
        Error::KeywordValue { keyword, value: format!("{:.60}", items.join(", ")), expected }
    }

    /// Wide enough that no product of three counts overflows.
    pub fn count(&self, keyword: &'static str) -> Result<u128, Error> {
        let count = self.count_or(keyword, 0).ok().filter(|&count| count > 0);
        count.ok_or_else(|| self.wrong(keyword, "a whole number from 1 to 4294967295"))
    }

    /// The same, for a count that may be 0 or left out.
    pub fn count_or(&self, keyword: &'static str, usual: u32) -> Result<u128, Error> {
        let count = self.text(keyword).map_or(Ok(usual), |text| text.parse());
        count.map(u128::from).map_err(|_| self.wrong(keyword, "a whole number up to 4294967295"))
    }

    /// None if the keyword is absent or has no value.
    pub fn items(&self, keyword: &str) -> &[Item] {
        self.values.get(keyword).map_or(&[], Vec::as_slice)
    }

    /// The first item in upper case, unless it is one of the standard's ways to say "unknown".
    pub fn text(&self, keyword: &str) -> Option<String> {
        let text = self.items(keyword).first()?.text.to_uppercase();
        (!["", "N/A", "UNK", "NULL"].contains(&text.as_str())).then_some(text)
    }

    pub fn is(&self, keyword: &str, expected: &str) -> bool {
        self.text(keyword).is_some_and(|text| text == expected)
    }

    pub fn number(&self, keyword: &str) -> Option<f64> {
        self.items(keyword).first()?.number()
    }

    /// Exactly `N` numbers.
    pub fn numbers<const N: usize>(&self, keyword: &str) -> Option<[f64; N]> {
        let numbers: Option<Vec<f64>> = self.items(keyword).iter().map(Item::number).collect();
        numbers?.try_into().ok()
    }
}

impl Item {
    pub fn new(text: &[u8]) -> Self {
        Self { text: String::from_utf8_lossy(text.trim_ascii()).into_owned(), unit: None }
    }

    /// A finite number.
    pub fn number(&self) -> Option<f64> {
        let decimal = || self.text.parse().ok().filter(|value: &f64| value.is_finite());
        self.based_integer().map(|word| word as f64).or_else(decimal)
    }

    /// Such as `16#FF#`.
    pub fn based_integer(&self) -> Option<u64> {
        let (radix, digits) = self.text.trim_end_matches('#').split_once('#')?;
        let radix = radix.parse().ok().filter(|radix| (2..=16).contains(radix))?;
        u64::from_str_radix(digits, radix).ok()
    }

    /// An angle in radians; `default_unit` holds where the label names none.
    pub fn radians(&self, default_unit: &str) -> Option<f64> {
        match self.unit.as_deref().unwrap_or(default_unit) {
            "RAD" | "RADIAN" | "RADIANS" => self.number(),
            "DEG" | "DEGREE" | "DEGREES" => self.number().map(f64::to_radians),
            _ => None,
        }
    }
}
