//! micromath and libm, and our own functions beside them, each built as the flight object is.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use flight_sim_cross::{Cross, System, workspace};
use flight_sim_emulator::StageCost;

use crate::driver::Input;
use crate::workshop::Workshop;

const ARGUMENTS: usize = 1000;

/// The calls in each count: the driver goes through the arguments 16 times.
pub const CALLS: usize = 16 * ARGUMENTS;

/// Up to two arguments, or two results, of each call.
pub type Pairs = [[f64; 2]; ARGUMENTS];

/// How floats are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floats {
    /// By the processor.
    Fpu,
    /// By the compiler's routines, as in flight, where the FPU is off.
    Soft,
}

/// The built driver.
pub struct Math {
    program: PathBuf,
    _shop: Workshop,
}

impl Math {
    /// Cargo gets the peers, as the driver's lock file says.
    pub fn build(target: &Path, floats: Floats) -> Result<Self> {
        let (system, name) = match floats {
            Floats::Fpu => (System::VxWorks, "math-fpu"),
            Floats::Soft => (System::BareMetal, "math-soft"),
        };
        let mut shop = Workshop::open(target, name, &[])?;
        let manifest = workspace().join("flight-sim/peers/drivers/math/Cargo.toml");
        let object = Cross::open(target).and_then(|cross| {
            let object =
                cross.object(system, &manifest, "math_driver", &["--locked", "-q"], name)?;
            Ok(fs::read(object.file)?)
        });
        shop.write("races.o", object.map_err(|error| anyhow!("{error}"))?)?;
        let program = shop.driver("math.c", include_str!("../drivers/math.c"), "-O2 races.o")?;
        Ok(Self { program, _shop: shop })
    }

    /// Calls what `library` has in the place of our `function`, on each of the `arguments`.
    pub fn call(
        &self,
        function: &str,
        library: &str,
        arguments: &Pairs,
    ) -> Result<(StageCost, Pairs)> {
        let name = format!("{function} {library}");
        let numbers = arguments.map(|pair| pair.map(f64::to_be_bytes));
        let input = Input::default().words([name.len()]).bytes(name.as_bytes());
        let input = input.bytes(numbers.as_flattened().as_flattened());
        let ([cost], output) = input.run(&self.program, size_of::<Pairs>())?;
        let number = |at: usize| f64::from_be_bytes(output.as_chunks().0[at]);
        Ok((cost, std::array::from_fn(|call| [number(2 * call), number(2 * call + 1)])))
    }
}
