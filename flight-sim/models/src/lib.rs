//! The shipped autoencoders. Each folder holds a recipe, and the float weights and flight model
//! that `flight-sim train` makes from it.
#![forbid(unsafe_code)]

macro_rules! shipped {
    ($($name:literal),*) => {
        /// The names that `--model` and `--recipe` know. The first is the default.
        pub const NAMES: &[&str] = &[$($name),*];

        /// A flight model, ready for uplink.
        pub fn built_in(name: &str) -> Option<&'static [u8]> {
            match name {
                $($name => Some(include_bytes!(concat!("../", $name, "/autoencoder.model"))),)*
                _ => None,
            }
        }

        /// Its recipe, in TOML.
        pub fn recipe(name: &str) -> Option<&'static str> {
            match name {
                $($name => Some(include_str!(concat!("../", $name, "/recipe.toml"))),)*
                _ => None,
            }
        }
    };
}

shipped!("mastcam-small", "mastcam-deep", "mastcam-vae");
