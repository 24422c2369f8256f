//! The trainer that `flight-sim train` starts.

fn main() {}
