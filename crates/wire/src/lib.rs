//! The envelope around stored bytes. Each stage owns what goes inside.
//!
//! | Offset | Bytes | Field |
//! | --- | --- | --- |
//! | 0 | 4 | `DROP` |
//! | 4 | 2 | kind |
//! | 6 | 2 | version of that kind's contents |
//! | 8 | 4 | length of the contents |
//! | 12 | 4 | CRC-32 of the contents, as zlib computes it |
//!
//! Numbers are big-endian.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

use crc::{CRC_32_ISO_HDLC, Crc};
use zerocopy::big_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The bytes before the contents.
pub const HEADER_BYTES: usize = size_of::<Header>();

/// How every envelope starts.
pub const MAGIC: [u8; 4] = *b"DROP";
static CRC_32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// What an envelope holds, and in which version of its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The kind's number.
    pub kind: u16,
    /// The version.
    pub version: u16,
}

impl Format {
    /// A prior.
    pub const PRIOR: Self = Self { kind: 1, version: 1 };
    /// The segmenter's rock model.
    pub const ROCK_MODEL: Self = Self { kind: 2, version: 1 };
    /// Whose priors come before it in the file. Only the ground reads it.
    pub const CAMERAS: Self = Self { kind: 8, version: 1 };
    /// The names and scales of a table's columns. Only the ground reads it.
    pub const COLUMNS: Self = Self { kind: 3, version: 1 };
    /// A quantized autoencoder.
    pub const AUTOENCODER: Self = Self { kind: 4, version: 1 };
    /// The engine's parameters.
    pub const PARAMS: Self = Self { kind: 5, version: 1 };
    /// A sol's results, for downlink.
    pub const RESULTS: Self = Self { kind: 6, version: 1 };
    /// A training run between two epochs. Only the ground reads it.
    pub const CHECKPOINT: Self = Self { kind: 16, version: 1 };

    /// What the envelope at the start of `bytes` says that it holds.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        Header::of(bytes).map(|(header, _)| header.format())
    }
}

/// Why bytes cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireError {
    /// They do not start with an envelope.
    NotAnEnvelope,
    /// They hold something else, or another version.
    Format {
        /// What they hold.
        found: Format,
        /// What was expected.
        wanted: Format,
    },
    /// They end before the contents do.
    Truncated {
        /// The bytes of contents that are there.
        given_bytes: u32,
        /// The bytes that the header announces.
        needed_bytes: u32,
    },
    /// The contents have changed since they were sealed.
    Checksum {
        /// The checksum of the contents.
        computed: u32,
        /// The checksum in the header.
        stored: u32,
    },
}

/// A CRC-32 that can be continued in a later step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checksum(pub u32);

impl Checksum {
    /// The checksum of what came before, followed by `bytes`.
    #[must_use]
    pub fn and(self, bytes: &[u8]) -> Self {
        // The library reflects its initial value and inverts its result; undo both to resume.
        let mut digest = CRC_32.digest_with_initial((!self.0).reverse_bits());
        digest.update(bytes);
        Self(digest.finalize())
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    kind: U16,
    version: U16,
    length: U32,
    checksum: U32,
}

impl Header {
    fn of(bytes: &[u8]) -> Option<(&Self, &[u8])> {
        Self::ref_from_prefix(bytes).ok().filter(|(header, _)| header.magic == MAGIC)
    }

    fn format(&self) -> Format {
        Format { kind: self.kind.get(), version: self.version.get() }
    }
}

/// Copies as many 32-bit words as fit, from this CPU's byte order to the stored one or back.
pub fn copy_words(to: &mut [u8], from: &[u8]) {
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = u32::from_be_bytes(*from).to_ne_bytes();
    }
}

/// Reads a value made of stored 32-bit words; `None` if `bytes` is too short.
pub fn read_words<T: FromBytes + IntoBytes>(bytes: &[u8]) -> Option<T> {
    let mut value = T::new_zeroed();
    copy_words(value.as_mut_bytes(), bytes.get(..size_of::<T>())?);
    Some(value)
}

/// The header for `length_bytes` of contents.
pub fn header(format: Format, length_bytes: u32, checksum: Checksum) -> [u8; HEADER_BYTES] {
    zerocopy::transmute!(Header {
        magic: MAGIC,
        kind: format.kind.into(),
        version: format.version.into(),
        length: length_bytes.into(),
        checksum: checksum.0.into(),
    })
}

/// The header that seals `contents`.
pub fn header_of(format: Format, contents: &[u8]) -> [u8; HEADER_BYTES] {
    header(format, contents.len() as u32, Checksum::default().and(contents))
}

/// An envelope whose contents are all there, but not yet verified.
#[derive(Clone, Copy, Debug)]
pub struct Envelope<'a> {
    /// What it holds.
    pub contents: &'a [u8],
    /// The bytes that follow it.
    pub rest: &'a [u8],
    stored: u32,
}

impl<'a> Envelope<'a> {
    /// Reads the header only, so that the caller can sum long contents a part at a time.
    pub fn unverified(wanted: Format, bytes: &'a [u8]) -> Result<Self, WireError> {
        let (header, after) = Header::of(bytes).ok_or(WireError::NotAnEnvelope)?;
        let found = header.format();
        if found != wanted {
            return Err(WireError::Format { found, wanted });
        }
        let needed_bytes = header.length.get();
        let (contents, rest) = after
            .split_at_checked(needed_bytes as usize)
            .ok_or(WireError::Truncated { given_bytes: after.len() as u32, needed_bytes })?;
        Ok(Self { contents, rest, stored: header.checksum.get() })
    }

    /// Reads the header and verifies the contents.
    pub fn open(wanted: Format, bytes: &'a [u8]) -> Result<Self, WireError> {
        let envelope = Self::unverified(wanted, bytes)?;
        envelope.verify(Checksum::default().and(envelope.contents))?;
        Ok(envelope)
    }

    /// Compares the checksum of all the contents with the header's.
    pub fn verify(&self, Checksum(computed): Checksum) -> Result<(), WireError> {
        if computed == self.stored {
            Ok(())
        } else {
            Err(WireError::Checksum { computed, stored: self.stored })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEALED: &[u8] = b"DROP\0\x01\0\x01\0\0\0\x09\xCB\xF4\x39\x26123456789";

    #[test]
    fn the_bytes_are_as_specified_and_the_checksum_resumes() {
        let checksum = Checksum::default().and(b"1234").and(b"56789");
        assert_eq!(header(Format::PRIOR, 9, checksum), SEALED[..HEADER_BYTES]);
        assert_eq!(header_of(Format::PRIOR, b"123456789"), SEALED[..HEADER_BYTES]);
        assert_eq!(Envelope::open(Format::PRIOR, SEALED).unwrap().contents, b"123456789");
    }

    #[test]
    fn every_flipped_bit_and_every_truncation_is_refused() {
        for bit in 0..SEALED.len() * 8 {
            let mut damaged = SEALED.to_vec();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(Envelope::open(Format::PRIOR, &damaged).is_err(), "bit {bit}");
            assert!(Envelope::open(Format::PRIOR, &SEALED[..bit / 8]).is_err(), "bit {bit}");
        }
    }
}
