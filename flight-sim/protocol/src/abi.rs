//! The library's functions as a C program sees them. They are declared, not imported, so that the
//! firmware links the object that ships rather than a second build of it.
#![expect(missing_docs, reason = "dropstone-capi documents them")]
#![allow(improper_ctypes, reason = "the handle is only ever behind a pointer")]

use core::ffi::c_void;

use dropstone::{CropSize, FrameInfo, Params, StripPlace};
use dropstone_capi::{
    GivenOutlines, Handle, RankingView, ResultsView, Samples, Status, StepReport,
};

unsafe extern "C" {
    pub fn dropstone_required_bytes(params: *const Params, bytes: *mut usize) -> Status;
    pub fn dropstone_init(
        params: *const Params,
        arena: *mut c_void,
        arena_bytes: usize,
        engine: *mut *mut Handle,
    ) -> Status;
    pub fn dropstone_begin_frame(
        engine: *mut Handle,
        samples: *const Samples,
        width_px: u32,
        height_px: u32,
        info: *const FrameInfo,
        outlines: *const GivenOutlines,
    ) -> Status;
    pub fn dropstone_begin_strip(
        engine: *mut Handle,
        samples: *const Samples,
        width_px: u32,
        place: *const StripPlace,
        purpose: u32,
    ) -> Status;
    pub fn dropstone_begin_vectors(
        engine: *mut Handle,
        values: *const i32,
        value_count: usize,
        sol: u32,
        purpose: u32,
    ) -> Status;
    pub fn dropstone_begin_crops(
        engine: *mut Handle,
        samples: *const Samples,
        sizes: *const CropSize,
        crop_count: usize,
        sol: u32,
        purpose: u32,
    ) -> Status;
    pub fn dropstone_begin_commit(engine: *mut Handle) -> Status;
    pub fn dropstone_begin_save_prior(engine: *mut Handle, bytes: *mut u8, count: usize) -> Status;
    pub fn dropstone_begin_load_prior(
        engine: *mut Handle,
        bytes: *const u8,
        count: usize,
    ) -> Status;
    pub fn dropstone_begin_save_to_slots(
        engine: *mut Handle,
        first: *mut u8,
        second: *mut u8,
        slot_bytes: usize,
    ) -> Status;
    pub fn dropstone_begin_load_from_slots(
        engine: *mut Handle,
        first: *const u8,
        second: *const u8,
        slot_bytes: usize,
    ) -> Status;
    pub fn dropstone_begin_load_autoencoder(
        engine: *mut Handle,
        bytes: *const u8,
        count: usize,
    ) -> Status;
    pub fn dropstone_read_params(bytes: *const u8, count: usize, params: *mut Params) -> Status;
    pub fn dropstone_set_params(engine: *mut Handle, params: *const Params) -> Status;
    pub fn dropstone_pack_results(
        engine: *mut Handle,
        packet: *mut u8,
        count: usize,
        used_bytes: *mut usize,
    ) -> Status;
    pub fn dropstone_step(engine: *mut Handle, credit: u32, report: *mut StepReport) -> Status;
    pub fn dropstone_load_rock_model(engine: *mut Handle, bytes: *const u8, count: usize)
    -> Status;
    pub fn dropstone_results(engine: *mut Handle, view: *mut ResultsView) -> Status;
    pub fn dropstone_ranking(engine: *mut Handle, ranker: u32, view: *mut RankingView) -> Status;
}
