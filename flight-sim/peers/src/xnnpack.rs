//! XNNPACK, for the autoencoder.

use std::path::{Path, PathBuf};

use anyhow::Result;
use flight_sim_cross::Need;
use flight_sim_quantize::Convolution;

use crate::driver::Input;
use crate::fetch::Package;
use crate::workshop::{PROCESSOR, Workshop};
use crate::{Crop, Scored};

const PACKAGE: Package = Package {
    name: "xnnpack",
    version: "0.0~git20241108.4ea82e5-2",
    archive: "xnnpack_0.0~git20241108.4ea82e5.orig.tar.xz",
    sha256: "90bde2caef0f880f627bab0dc805a86c4b8070cd98e3243db3046ab3f3be1a99",
};

/// GCC's choice of induction variables adds four instructions to the float kernels' inner loop.
const FLOAT_FLAGS: &str = "-O2 -fno-ivopts -funroll-loops";

/// The folder, the rest of the name, and the flags of each kernel.
const KERNELS: [(&str, &str, &str); 6] = [
    ("f32-igemm", "4x4-scalar", FLOAT_FLAGS),
    ("f32-igemm", "4x2-scalar", FLOAT_FLAGS),
    ("f32-vlrelu", "scalar-u4", FLOAT_FLAGS),
    ("qs8-qc8w-igemm", "4x4-minmax-fp32-scalar-imagic", "-O2"),
    ("qs8-qc8w-igemm", "4x2-minmax-fp32-scalar-imagic", "-O2"),
    ("qs8-vlrelu", "scalar-select-u4", "-O2"),
];

/// The ways to run a network.
#[derive(Clone, Debug)]
pub struct Ways {
    /// In `f32`.
    pub float: Scored,
    /// In int8, with ranges taken from the tile itself.
    pub int8: Scored,
}

/// The `l2` score of a tile, each of whose `bands` is standardized by itself.
pub fn autoencoder(target: &Path, layers: &[Convolution], bands: &[Crop]) -> Result<Ways> {
    let mut shop = Workshop::open(target, "xnnpack", &[Need::XZ])?;
    let mut input = Input::default().words([bands.len(), layers.len()]).bytes(bands.as_flattened());
    for Convolution { shape, weights, biases, slope } in layers {
        input = input
            .words([shape.channels_in, shape.channels_out, shape.kernel])
            .words([shape.stride(), shape.spread()])
            .floats([slope].into_iter().chain(weights).chain(biases).copied());
    }
    let (costs, scores) = input.run_for_scores::<2>(&build(&mut shop)?, 2)?;
    let [float, int8] = [0, 1].map(|way| Scored { scores: vec![scores[way]], cost: costs[way] });
    Ok(Ways { float, int8 })
}

fn build(shop: &mut Workshop) -> Result<PathBuf> {
    PACKAGE.unpack_from_debian(shop)?;
    // The kernels include the header of a thread pool, and use nothing of it but this name.
    shop.write("pthreadpool.h", "typedef struct pthreadpool *pthreadpool_t;\n")?;
    let includes = "-I. -Iinclude -Isrc";
    let mut rest = format!("-O2 -ffast-math {includes}");
    for (folder, variant, flags) in KERNELS {
        let name = format!("{folder}-{variant}");
        shop.run(&format!(
            "powerpc-linux-gnu-gcc {PROCESSOR} {flags} -DNDEBUG {includes} -c src/{folder}/gen/{name}.c"
        ))?;
        rest += &format!(" {name}.o");
    }
    shop.write("xnnpack_layer.h", include_str!("../drivers/xnnpack_layer.h"))?;
    shop.driver("autoencoder.cpp", include_str!("../drivers/xnnpack.cpp"), &rest)
}
