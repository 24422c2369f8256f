//! A sol's results in one packet of at most 4 KiB: its picks, and then its most novel targets.
//!
//! The caller holds the packet, and it is whole after every frame, so it can be sent at any time.

use dropstone_base::{Point, copy};
use dropstone_geometry::WhyNot;
use dropstone_wire::{Checksum, Envelope, Format, HEADER_BYTES, header};
use zerocopy::big_endian::{I64, U16, U32};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::error::{Cause, Error};
use crate::job::StripPlace;
use crate::results::{Results, Verdict};

/// The most bytes in a sol's packet, envelope included.
pub const PACKET_BYTES: usize = 4096;

const ENTRIES_MAX: usize = (PACKET_BYTES - HEADER_BYTES - size_of::<Head>()) / size_of::<Entry>();

/// The start of a packet's contents.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Head {
    /// The sol.
    pub sol: U32,
    /// The frames that were added.
    pub frames: U32,
    /// Their targets or tiles, with those that found no room here.
    pub targets: U32,
    /// Their picks, likewise.
    pub picks: U32,
    /// The clock, the tick and the top row of what was added last, so that a retry counts once.
    pub last: [U32; 3],
}

/// One target or tile. Numbers too large for their field saturate.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Entry {
    /// Its frame's clock.
    pub clock_s: U32,
    /// Its frame's tick.
    pub tick: U16,
    /// A target's id; zero for a tile.
    pub id: U16,
    /// The column to aim at, or a tile's leftmost.
    pub x: U16,
    /// The row to aim at, or a tile's top.
    pub y: U16,
    /// The first ranker's score, with 24 fraction bits.
    pub score: I64,
    /// A target's pixels; zero for a tile.
    pub area_px: U32,
    /// See [`Scored::resembles_sol`](crate::Scored::resembles_sol).
    pub resembles_sol: U32,
    /// Zero if unknown.
    pub range_mm: U16,
    /// See [`Verdict::one_in`].
    pub one_in: U16,
    /// Its rank in its frame or strip.
    pub rank: U16,
    /// A [`WhyNot`]; zero if it is cleared.
    pub why_not: u8,
    /// Its place among its frame's picks, from 1, or zero; plus [`Entry::RARE`].
    pub flags: u8,
}

impl Entry {
    /// The flag of a rare target.
    pub const RARE: u8 = 0x80;

    /// Its place among its frame's picks, from 1, or zero.
    pub fn pick(&self) -> u8 {
        self.flags & !Self::RARE
    }

    fn worth(&self) -> (bool, i64) {
        (self.pick() != 0, self.score.get())
    }

    fn of(place: StripPlace, results: &Results, row: usize, verdict: &Verdict, pick: u8) -> Self {
        let short = |number: u32| U16::new(number.try_into().unwrap_or(u16::MAX));
        let Point { x, y } = results.tiles.get(row).copied().unwrap_or_default();
        let tile = Self {
            clock_s: place.stamp.clock_s.into(),
            tick: short(place.stamp.tick),
            x: x.into(),
            y: y.into(),
            score: verdict.scored.score().to_bits().into(),
            resembles_sol: verdict.scored.resembles_sol.into(),
            one_in: short(verdict.one_in),
            rank: short(verdict.rank),
            why_not: WhyNot::NoCamera as u8,
            flags: pick | if verdict.rare == 0 { 0 } else { Self::RARE },
            ..Self::new_zeroed()
        };
        results.targets.get(row).map_or(tile, |target| Self {
            id: short(target.id),
            x: short(target.aim_x),
            y: short(target.aim_y),
            area_px: target.area_px.into(),
            range_mm: short(((u64::from(target.aim.range_m_q16) * 1000) >> 16) as u32),
            why_not: target.aim.verdict() as u8,
            ..tile
        })
    }
}

/// Checks a packet, and returns its contents.
pub fn read(packet: &[u8]) -> Result<(&Head, &[Entry]), Error> {
    let contents =
        Envelope::open(Format::RESULTS, &packet[..packet.len().min(PACKET_BYTES)])?.contents;
    let parts = Head::ref_from_prefix(contents).ok();
    let parts = parts.and_then(|(head, rest)| Some((head, <[Entry]>::ref_from_bytes(rest).ok()?)));
    parts.ok_or(Cause::WrongLength.with(contents.len() as u32, size_of::<Head>() as u32))
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Packet {
    header: [u8; HEADER_BYTES],
    head: Head,
    entries: [Entry; ENTRIES_MAX],
}

pub(crate) fn add(
    bytes: &mut [u8],
    place: StripPlace,
    results: &Results,
    verdicts: &[Verdict],
) -> Result<usize, Error> {
    Cause::BufferShort.unless_at_least(bytes.len(), PACKET_BYTES)?;
    let is_new = bytes.first_chunk() == Some(&[0; HEADER_BYTES]);
    let mut count = if is_new { 0 } else { read(bytes)?.1.len() };
    let (Packet { header: start, head, entries }, _) =
        Packet::mut_from_prefix(bytes).map_err(|_| Cause::BufferShort)?;
    let (sol, last) =
        (place.stamp.sol, [place.stamp.clock_s, place.stamp.tick, place.top_px].map(U32::new));
    if is_new {
        *head = Head { sol: sol.into(), ..Head::new_zeroed() };
    } else if head.sol != sol {
        return Err(Cause::OtherSol.with(sol, head.sol.get()));
    }
    if is_new || head.last != last {
        let summary = results.summary;
        let is_next_frame = is_new || head.last[..2] != last[..2];
        for (total, more) in [
            (&mut head.frames, is_next_frame.into()),
            (&mut head.targets, summary.row_count),
            (&mut head.picks, summary.pick_count),
        ] {
            total.set(total.get().saturating_add(more));
        }
        head.last = last;
        // No more rows than fit are offered, which bounds the time.
        let mut offers_left = ENTRIES_MAX;
        for (row, verdict) in verdicts.iter().enumerate() {
            let mut picks = summary.picks.iter().take(summary.pick_count as usize);
            let pick = picks
                .position(|choice| choice.pick.target as usize == row)
                .map_or(0, |at| at as u8 + 1);
            if pick == 0 && (verdict.rank as usize > ENTRIES_MAX || offers_left == 0) {
                continue;
            }
            offers_left -= usize::from(pick == 0);
            offer(Entry::of(place, results, row, verdict, pick), entries, &mut count);
        }
    }
    let used = entries.get(..count).unwrap_or_default().as_bytes();
    let checksum = Checksum::default().and(head.as_bytes()).and(used);
    let length = size_of::<Head>() + used.len();
    copy(start, &header(Format::RESULTS, length as u32, checksum));
    Ok(HEADER_BYTES + length)
}

/// Keeps `entry` if there is room, or in place of one that is worth less.
fn offer(entry: Entry, entries: &mut [Entry], count: &mut usize) {
    if let Some(free) = entries.get_mut(*count) {
        (*free, *count) = (entry, *count + 1);
    } else if let Some(least) = entries.iter_mut().min_by_key(|kept| kept.worth())
        && least.worth() < entry.worth()
    {
        *least = entry;
    }
}
