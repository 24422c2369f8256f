//! The audit of a flight object, in the form that the JSON has.

use anyhow::Result;
use flight_sim_audit::{Audit, BLIND_SPOTS, is_linked_into};
use flight_sim_emulator::FIRMWARE;
use serde::{Serialize, Serializer};
use serde_json::json;

/// An audited object.
#[derive(Clone, Debug)]
pub struct Object {
    /// What it is, and which rules it breaks.
    pub audit: Audit,
    /// Whether the emulated computer runs this very code.
    pub in_firmware: bool,
}

impl Object {
    /// Audits the bytes of an object file.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        Ok(Self { audit: Audit::of(bytes)?, in_firmware: is_linked_into(bytes, FIRMWARE)? })
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let audit = &self.audit;
        let stack = audit.stack.as_ref().map(|stack| {
            let chain =
                stack.chain.iter().map(|it| json!({ "function": it.function, "bytes": it.bytes }));
            json!({
                "bytes": stack.bytes,
                "chain": Vec::from_iter(chain),
                "indirect_calls": stack.indirect_calls,
                "blind_spots": BLIND_SPOTS,
            })
        });
        json!({
            "sha256": audit.sha256,
            "compiler": audit.compiler,
            "exports": audit.exports,
            "undefined": audit.undefined,
            "code_bytes": audit.code_bytes,
            "constant_bytes": audit.constant_bytes,
            "data_bytes": audit.data_bytes,
            "in_firmware": self.in_firmware,
            "breaches": Vec::from_iter(audit.breaches.iter().map(ToString::to_string)),
            "stack": stack,
        })
        .serialize(serializer)
    }
}
