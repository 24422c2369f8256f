//! The link to the emulator: standard input and output, which are one socket.
//!
//! It breaks only when the emulator's process has gone, and QEMU must not outlive that.

use std::ffi::{c_int, c_short, c_ulong};
use std::io::{self, BufWriter, Read, Stdout, Write};
use std::thread;

use flight_sim_board::Event;

#[repr(C)]
struct Watch {
    descriptor: c_int,
    wanted: c_short,
    seen: c_short,
}

unsafe extern "C" {
    fn poll(watches: *mut Watch, count: c_ulong, timeout_ms: c_int) -> c_int;
    /// Skips QEMU's exit handlers, which expect the main thread.
    safe fn _exit(status: c_int) -> !;
}

pub struct Channel(BufWriter<Stdout>);

impl Channel {
    pub fn open() -> Self {
        // A guest that is busy or asleep does not touch the channel, so a thread watches it.
        thread::spawn(|| {
            // With nothing wanted, only a hang-up is reported.
            let mut watch = Watch { descriptor: 0, wanted: 0, seen: 0 };
            // SAFETY: there is one watch.
            while unsafe { poll(&mut watch, 1, -1) } <= 0 {}
            _exit(0)
        });
        Self(BufWriter::new(io::stdout()))
    }

    pub fn send(&mut self, event: Event) {
        exit_if_broken(self.0.write_all(event.encode().as_flattened()));
    }

    pub fn flush(&mut self) {
        exit_if_broken(self.0.flush());
    }

    /// Sends `event`, and holds the guest still until the emulator answers.
    pub fn hand_over(&mut self, event: Event) {
        self.send(event);
        self.flush();
        exit_if_broken(io::stdin().read_exact(&mut [0]));
    }
}

fn exit_if_broken(result: io::Result<()>) {
    if result.is_err() {
        _exit(0);
    }
}
