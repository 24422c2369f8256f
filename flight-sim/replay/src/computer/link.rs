//! Requests and replies as bytes, and lists that are longer than one of them.

use anyhow::{Result, bail, ensure};
use dropstone::Pixels;
use dropstone::wire::{copy_words, read_words};
use dropstone_capi::Status;
use flight_sim_protocol::message::{
    self, Outcome, Part, READ_BYTES_MAX, Request, Span, copy_units,
};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Computer;
use super::executor::Executor;

pub(super) struct Link {
    pub executor: Executor,
    /// Where the next list of the job being put together goes in the buffer.
    filled_bytes: usize,
}

impl Link {
    pub fn to(executor: Executor) -> Self {
        Self { executor, filled_bytes: 0 }
    }

    /// Returns the samples' place and their bits.
    pub fn upload_pixels(&mut self, pixels: Pixels) -> Result<(Span, u32)> {
        Ok(match pixels {
            Pixels::Bits8(samples) => (self.upload(samples, 1)?, 8),
            Pixels::Bits12(samples) => (self.upload(samples, 2)?, 12),
        })
    }

    /// Puts a list of numbers of `unit_bytes` each in the buffer, after the job's other lists.
    pub fn upload<T: IntoBytes + Immutable>(
        &mut self,
        items: &[T],
        unit_bytes: usize,
    ) -> Result<Span> {
        let span = Span { offset: self.filled_bytes as u32, count: items.len() as u32 };
        for (index, chunk) in items.as_bytes().chunks(READ_BYTES_MAX).enumerate() {
            let offset = span.offset + (index * READ_BYTES_MAX) as u32;
            let mut request = encode(&message::Upload { offset, unit_bytes: unit_bytes as u32 });
            let header_bytes = request.len();
            request.resize(header_bytes + chunk.len(), 0);
            copy_units(&mut request[header_bytes..], chunk, unit_bytes);
            self.exchange(&request)?;
        }
        self.filled_bytes += Computer::buffer_bytes_for([size_of_val(items)]);
        Ok(span)
    }

    /// Returns the answer. The next upload starts the buffer afresh.
    pub fn ask(&mut self, request: &impl Request) -> Result<Vec<u8>> {
        self.filled_bytes = 0;
        self.exchange(&encode(request))
    }

    /// The same for a request that has no answer.
    pub fn run(&mut self, job: &impl Request) -> Result<()> {
        self.ask(job).map(drop)
    }

    /// A whole list of numbers of `unit_bytes` each.
    pub fn read<T: FromBytes + IntoBytes>(
        &mut self,
        part: Part,
        which: u32,
        unit_bytes: usize,
    ) -> Result<Vec<T>> {
        let mut wire = Vec::new();
        loop {
            let more =
                self.ask(&message::Read { part: part as u32, which, offset: wire.len() as u32 })?;
            wire.extend(&more);
            if more.len() < READ_BYTES_MAX {
                break;
            }
        }
        let mut items: Vec<T> = (0..wire.len() / size_of::<T>()).map(|_| T::new_zeroed()).collect();
        copy_units(items.as_mut_bytes(), &wire, unit_bytes);
        Ok(items)
    }

    /// A list of the job's results, or an empty one.
    pub fn read_if<T: FromBytes + IntoBytes>(
        &mut self,
        is_there: bool,
        part: Part,
        unit_bytes: usize,
    ) -> Result<Vec<T>> {
        if is_there { self.read(part, 0, unit_bytes) } else { Ok(Vec::new()) }
    }

    fn exchange(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        let mut reply = self.executor.call(request)?;
        let [code, subject, given, limit]: Outcome =
            read_words(&reply).expect("a reply has an outcome");
        ensure!(code != message::BAD_REQUEST, "the flight computer did not understand a request");
        if code == message::HEAP_FULL {
            bail!(
                "an arena of {given} bytes and an input buffer of {limit} bytes do not fit the \
                 flight computer's 16 MB: lower the limits, or use --target host"
            );
        }
        Status { code, subject, given, limit }.result()?;
        Ok(reply.split_off(size_of::<Outcome>()))
    }
}

fn encode<R: Request>(request: &R) -> Vec<u8> {
    let native = [R::CODE.as_bytes(), request.as_bytes()].concat();
    let mut wire = vec![0; native.len()];
    copy_words(&mut wire, &native);
    wire
}
