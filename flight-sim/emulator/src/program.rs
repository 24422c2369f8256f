//! Meters a Linux program in the same way as the firmware, so that other libraries can be compared.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use flight_sim_board::Event;
use object::{Object, ObjectSymbol};

use crate::qemu::{Qemu, temporary_folder, write_plugin};
use crate::{Error, Options, StageCost};

/// Runs a static PowerPC Linux program of one thread under `qemu-ppc`, with the FPU on.
///
/// Returns a cost for each interval between calls of the program's empty functions `meter_start` and
/// `meter_stop`. Each starts with empty caches. The program must leave standard input and output alone.
pub fn run_program(program: &Path, arguments: &[&OsStr]) -> Result<Vec<StageCost>, Error> {
    let unfit = |cause: String| Error::Program { program: program.into(), cause };
    let bytes = fs::read(program).map_err(|error| unfit(error.to_string()))?;
    let elf = object::File::parse(&*bytes).map_err(|error| unfit(error.to_string()))?;
    let marker = |name| Some(elf.symbol_by_name(name)?.address());
    let markers = marker("meter_start").zip(marker("meter_stop"));
    let (start, stop) = markers
        .filter(|(start, stop)| start != stop)
        .ok_or_else(|| unfit("it lacks two functions named meter_start and meter_stop".into()))?;

    let (folder, options) = (temporary_folder()?, Options::default());
    let plugin = format!("{},start={start},stop={stop}", write_plugin(folder.path(), &options)?);
    let mut command = Command::new("qemu-ppc");
    command.args(["-cpu", "750", "-plugin", &plugin]).arg(program).args(arguments);
    let mut qemu =
        Qemu::spawn(command).map_err(|error| unfit(format!("cannot run qemu-ppc: {error}")))?;

    let mut costs = Vec::new();
    loop {
        match qemu.next_event() {
            Ok(Event::Interval { work, .. }) => costs.push(StageCost::of_interval(work)),
            Ok(Event::Waiting) => qemu.resume()?,
            Ok(_) => {
                return Err(unfit(format!("it passed {} instructions", options.instructions_max)));
            }
            Err(Error::QemuEnded { status, .. }) if status.success() => return Ok(costs),
            Err(Error::QemuEnded { messages, .. }) if messages.contains("option 'plugin'") => {
                return Err(Error::NoUserModePlugins);
            }
            Err(error) => return Err(unfit(error.to_string())),
        }
    }
}
