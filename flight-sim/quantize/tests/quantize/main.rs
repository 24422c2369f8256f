//! The flight kernel against the plain loop, and the quantizer against the float original.

mod damage;
mod kernel;
mod quantizer;
mod trained;
