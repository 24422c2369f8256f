//! The QEMU process, and the channel to the plugin inside it.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use flight_sim_board::{Event, RAM_BYTES};
use tempfile::TempDir;

use crate::image::FIRMWARE;
use crate::{Error, Options};

const PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/plugin.so"));

/// The first version to be built with plugins by default.
pub const VERSION_MIN: (u32, u32) = (6, 2);

/// Far longer than any request takes, since the machine may be busy.
pub const SILENCE_MAX: Duration = Duration::from_secs(600);

pub struct Qemu {
    process: Child,
    /// QEMU's standard input and output. The plugin ends QEMU when this closes, so QEMU does not
    /// outlive even a parent that was killed.
    channel: BufReader<UnixStream>,
    /// QEMU's standard error.
    messages: File,
    silence_max: Duration,
}

impl Qemu {
    /// Boots the firmware up to its first wait. Also returns the file that holds the guest's memory.
    pub fn boot(options: &Options) -> Result<(Self, File), Error> {
        // Asking QEMU its version takes a fifth as long as booting, so only a failure does.
        Self::launch(options).or_else(|error| check_version(&options.qemu).and(Err(error)))
    }

    fn launch(options: &Options) -> Result<(Self, File), Error> {
        // QEMU needs these names only until it has booted, so no file is left however the run ends.
        let folder = temporary_folder()?;
        let (firmware, memory_path) =
            (folder.path().join("firmware.elf"), folder.path().join("memory"));
        fs::write(&firmware, FIRMWARE)?;
        let memory = File::create_new(&memory_path)?;
        memory.set_len(RAM_BYTES.into())?;

        let mut command = Command::new(&options.qemu);
        command
            .args(["-machine", "g3beige,memory-backend=ram", "-cpu", "750", "-m", "16M"])
            .args(["-nodefaults", "-no-user-config", "-display", "none", "-vga", "none", "-bios"])
            .arg(firmware)
            .arg("-object")
            .arg(format!(
                "memory-backend-file,id=ram,share=on,size={RAM_BYTES},mem-path={}",
                option_value(&memory_path)
            ))
            .args(["-plugin", &write_plugin(folder.path(), options)?]);
        let mut qemu = Self::spawn(command)?;
        match qemu.next_event()? {
            Event::Waiting => Ok((qemu, memory)),
            event => Err(Error::Panic(format!("did not boot: {event:?}"))),
        }
    }

    /// Starts a QEMU whose arguments name the plugin.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let messages = tempfile::tempfile()?;
        let process = command
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(messages.try_clone()?)
            .spawn()?;
        let channel = BufReader::new(ours);
        let mut qemu = Self { process, channel, messages, silence_max: SILENCE_MAX };
        qemu.limit_silence(SILENCE_MAX)?;
        Ok(qemu)
    }

    pub fn limit_silence(&mut self, silence_max: Duration) -> io::Result<()> {
        self.silence_max = silence_max;
        self.channel.get_ref().set_read_timeout(Some(silence_max))
    }

    /// Ends the firmware's wait.
    pub fn resume(&mut self) -> Result<(), Error> {
        self.channel.get_mut().write_all(&[1]).map_err(|error| self.explain(error))
    }

    pub fn next_event(&mut self) -> Result<Event, Error> {
        let mut record = [[0; 8]; _];
        self.channel.read_exact(record.as_flattened_mut()).map_err(|error| self.explain(error))?;
        Ok(Event::decode(record).ok_or(io::Error::other("QEMU printed something of its own"))?)
    }

    /// Says why the channel failed.
    fn explain(&mut self, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Error::Silent(self.silence_max),
            ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => {
                self.last_words().unwrap_or_else(Error::Io)
            }
            _ => Error::Io(error),
        }
    }

    fn last_words(&mut self) -> io::Result<Error> {
        let status = self.process.wait()?;
        self.messages.rewind()?;
        let messages = match io::read_to_string(&self.messages)?.trim() {
            "" => "it gave no reason".into(),
            messages => messages.into(),
        };
        Ok(Error::QemuEnded { status, messages })
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        // These fail only if the process is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn temporary_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("dropstone-").tempdir()
}

/// Puts the plugin into `folder`, and returns the value of QEMU's `-plugin` option for it.
pub fn write_plugin(folder: &Path, options: &Options) -> io::Result<String> {
    let file = folder.join("plugin.so");
    fs::write(&file, PLUGIN)?;
    let (file, profile) = (option_value(&file), if options.profile { "on" } else { "off" });
    Ok(format!("file={file},instructions-max={},profile={profile}", options.instructions_max))
}

/// In QEMU's options, a comma that is part of a value is doubled.
fn option_value(path: &Path) -> String {
    path.to_string_lossy().replace(',', ",,")
}

fn check_version(program: &Path) -> Result<(), Error> {
    let output = Command::new(program).arg("--version").output();
    let output = output.map_err(|cause| Error::QemuMissing { program: program.into(), cause })?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let says = text.lines().next().unwrap_or_default();
    match parse_version(says) {
        Some(version) if version >= VERSION_MIN => Ok(()),
        _ => Err(Error::QemuUnsuitable { program: program.into(), says: says.into() }),
    }
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut numbers = line.strip_prefix("QEMU emulator version ")?.split(['.', ' ']);
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
