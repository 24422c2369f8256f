//! OpenCV, for finding rocks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use flight_sim_cross::Need;
use flight_sim_emulator::StageCost;

use crate::driver::Input;
use crate::fetch::{PIP, Package};
use crate::workshop::{PROCESSOR, Workshop};

const PACKAGE: Package = Package {
    name: "opencv-python-headless",
    version: "4.14.0.94",
    archive: "opencv_python_headless-4.14.0.94.tar.gz",
    sha256: "4afa2ea1214453648be88259f035712454faa9039b686de7753569ba8eec1577",
};
const SOURCE: &str = "opencv_python_headless-4.14.0.94/opencv";
const CMAKE: Need = Need::new("cmake", &["cmake"]);
const MAKE: Need = Need::new("make", &["make"]);

const SETTINGS: &str = "CMAKE_SYSTEM_NAME=Linux CMAKE_SYSTEM_PROCESSOR=powerpc \
    CMAKE_C_COMPILER=powerpc-linux-gnu-gcc CMAKE_CXX_COMPILER=powerpc-linux-gnu-g++ \
    CMAKE_BUILD_TYPE=Release BUILD_LIST=core,imgproc ENABLE_FAST_MATH=ON \
    OPENCV_DISABLE_THREAD_SUPPORT=ON OPENCV_DISABLE_FILESYSTEM_SUPPORT=ON \
    OPENCV_PYTHON_SKIP_DETECTION=ON";
/// Some of these would have CMake download code.
const TURNED_OFF: &str = "ENABLE_PIC BUILD_SHARED_LIBS CV_TRACE PARALLEL_ENABLE_PLUGINS \
    BUILD_TESTS BUILD_PERF_TESTS BUILD_opencv_apps BUILD_JAVA WITH_OPENCL WITH_IPP WITH_ITT \
    WITH_PTHREADS_PF WITH_EIGEN WITH_LAPACK WITH_PROTOBUF WITH_ADE WITH_JPEG WITH_PNG WITH_TIFF \
    WITH_WEBP WITH_OPENJPEG WITH_JASPER WITH_OPENEXR";

/// The sources that the driver reaches, by module: a seventh of all that the two have.
const LINKED: [(&str, &str); 2] = [
    (
        "core",
        "alloc check convert.dispatch convert_scale.dispatch copy count_non_zero.dispatch logger \
         matrix matrix_iterator matrix_wrap parallel parallel/parallel rand softfloat system trace \
         umatrix utils/logtagconfigparser utils/logtagmanager",
    ),
    ("imgproc", "canny connectedcomponents deriv filter.dispatch morph.dispatch smooth.dispatch"),
];

/// Blur, Canny, close and components on an 8-bit frame. Returns their cost, and for each pixel
/// whether the edges enclose it.
pub fn segment(target: &Path, width_px: usize, pixels: &[u8]) -> Result<(StageCost, Vec<bool>)> {
    let mut shop = Workshop::open(target, "opencv", &[PIP, CMAKE, MAKE])?;
    let input = Input::default().words([width_px, pixels.len() / width_px]).bytes(pixels);
    let ([cost], mask) = input.run(&build(&mut shop)?, pixels.len())?;
    Ok((cost, mask.iter().map(|&byte| byte != 0).collect()))
}

fn build(shop: &mut Workshop) -> Result<PathBuf> {
    PACKAGE.unpack_from_pypi(shop)?;
    let mut settings = Vec::from_iter(SETTINGS.split_whitespace().map(|it| format!("-D{it}")));
    settings.extend(TURNED_OFF.split_whitespace().map(|it| format!("-D{it}=OFF")));
    // These come last, and so replace OpenCV's own choice of a G5.
    settings.push(format!("-DCMAKE_CXX_FLAGS_RELEASE=-O3 -funroll-loops {PROCESSOR} -DNDEBUG"));
    let cmake = ["cmake", "-G", "Unix Makefiles", "-S", SOURCE, "-B", "build"];
    shop.run_words(&Vec::from_iter(cmake.into_iter().chain(settings.iter().map(String::as_str))))?;

    let mut rest = String::from("-O2 -Ibuild");
    for (module, sources) in LINKED {
        let folder = format!("build/modules/{module}");
        let objects =
            Vec::from_iter(sources.split_whitespace().map(|it| format!("src/{it}.cpp.o")));
        // The first also makes a header that the others include.
        shop.run(&format!("make -C {folder} opencl_kernels_{module}.cpp.o {}", objects.join(" ")))?;
        rest += &format!(" -I{SOURCE}/modules/{module}/include");
        rest.extend(
            objects.iter().map(|it| format!(" {folder}/CMakeFiles/opencv_{module}.dir/{it}")),
        );
    }
    shop.driver("opencv.cpp", include_str!("../drivers/opencv.cpp"), &rest)
}
