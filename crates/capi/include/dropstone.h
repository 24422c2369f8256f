/* dropstone's C ABI. Generated from crates/capi: do not edit.
 *
 * A pointer that is aligned and not null must lead to what its type and count say. The arena
 * belongs to its engine, and one task at a time calls that engine. What a dropstone_begin_*
 * function is given stays in place, outside the arena and untouched, until the job ends. */

#ifndef DROPSTONE_H
#define DROPSTONE_H

#include <stddef.h>
#include <stdint.h>

/*
 The longest contents of a model.
 */
#define DROPSTONE_AUTOENCODER_BYTES_MAX (256 * 1024)

/*
 Stands for the sol of a row that has none.
 */
#define DROPSTONE_UNKNOWN_SOL 4294967295

/*
 The alignment, in bytes, of the arena and of every slice cut from it.
 */
#define DROPSTONE_ARENA_ALIGN 8

/*
 The longest side of a frame.
 */
#define DROPSTONE_FRAME_SIDE_MAX_PX 4096

/*
 The most vertices in one outline.
 */
#define DROPSTONE_OUTLINE_POINTS_MAX 4096

/*
 The most targets, rows or crops ranked together.
 */
#define DROPSTONE_BATCH_ROWS_MAX 4096

/*
 The most values in a vector.
 */
#define DROPSTONE_DIMS_MAX 64

/*
 The largest magnitude of a vector's value, so that 256 products add up inside an `i64`.
 */
#define DROPSTONE_VALUE_MAX ((1 << 27) - 1)

/*
 The side of a resized crop.
 */
#define DROPSTONE_CROP_SIDE_PX 64

/*
 The pixels in one band of a resized crop.
 */
#define DROPSTONE_CROP_PX (DROPSTONE_CROP_SIDE_PX * DROPSTONE_CROP_SIDE_PX)

/*
 The most bands in a crop.
 */
#define DROPSTONE_BANDS_MAX 8

/*
 The most bytes in a sol's packet, envelope included.
 */
#define DROPSTONE_PACKET_BYTES 4096

/*
 How many representations there are.
 */
#define DROPSTONE_FEATURES_COUNT 6

/*
 The most rankers that can run on one frame.
 */
#define DROPSTONE_RANKERS_MAX 24

/*
 The most targets that can wait for one commit.
 */
#define DROPSTONE_SOL_TARGETS_MAX (1 << 16)

/*
 The most vertices that can be given with one frame.
 */
#define DROPSTONE_GIVEN_POINTS_MAX (1 << 20)

/*
 The value of `takes_frames` that refuses a frame without given outlines.
 */
#define DROPSTONE_FRAMES_WITH_OUTLINES 2

/*
 The values named in a pick's reason.
 */
#define DROPSTONE_CUES 3

/*
 The side of a tile, and the height of a strip.
 */
#define DROPSTONE_TILE_SIDE_PX 64

/*
 [`Camera::kind`] when there is no model. Any kind not listed here means the same.
 */
#define DROPSTONE_CAMERA_UNKNOWN 0

/*
 [`Camera::kind`] of a pinhole; `o_q30` and `r_q24` are ignored.
 */
#define DROPSTONE_CAMERA_CAHV 1

/*
 [`Camera::kind`] of a pinhole with radial distortion.
 */
#define DROPSTONE_CAMERA_CAHVOR 2

/*
 [`View::rover`](crate::View::rover) for Curiosity.
 */
#define DROPSTONE_ROVER_MSL 1

/*
 The most volumes in a rover's envelope.
 */
#define DROPSTONE_ENVELOPE_MAX 16

/*
 [`View::rover`] when nothing says whose frame it is. No envelope applies.
 */
#define DROPSTONE_ROVER_UNKNOWN 0

/*
 The most keep-out volumes that one frame brings.
 */
#define DROPSTONE_KEEP_OUT_MAX 8

/*
 The most picks in one frame.
 */
#define DROPSTONE_PICKS_MAX 8

/*
 The best `count` targets of the first ranker.
 */
#define DROPSTONE_POLICY_NOVELTY 0

/*
 The best target of the second ranker, then the best other rock of the first.
 */
#define DROPSTONE_POLICY_SCIENCE_AND_NOVELTY 1

/*
 The best target of the first ranker, then the best other rock of the second.
 */
#define DROPSTONE_POLICY_TWO_RANKERS 2

/*
 One pick: the first ranker's best rare target if there is one, else the second ranker's best.
 */
#define DROPSTONE_POLICY_OVERRIDE 3

/*
 The blocks along each side of a crop's explanation.
 */
#define DROPSTONE_EXPLAINED_SIDE 4

/*
 The largest [`Limits::regions_max`].
 */
#define DROPSTONE_REGIONS_MAX 1024

/*
 The values of `shape`.
 */
#define DROPSTONE_SIGNATURE_VALUES 9

/*
 The higher the value, the better.
 */
#define DROPSTONE_SIGNATURE_PREFER_HIGH 0

/*
 The lower the value, the better.
 */
#define DROPSTONE_SIGNATURE_PREFER_LOW 1

/*
 The nearer the value is to the pivot, the better.
 */
#define DROPSTONE_SIGNATURE_PREFER_NEAR 2

/*
 The largest weight of one value.
 */
#define DROPSTONE_SIGNATURE_WEIGHT_MAX 1000000

/*
 A representation of a target.
 */
enum DROPSTONE_Features
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   Nine values of the outline and of the pixels inside it.
   */
  DROPSTONE_Features_Shape = 0,
  /*
   Seven statistics of the crop.
   */
  DROPSTONE_Features_Stats = 1,
  /*
   The crop, resized to 64 x 64.
   */
  DROPSTONE_Features_Pixels = 2,
  /*
   Vectors that the caller brings.
   */
  DROPSTONE_Features_Given = 3,
  /*
   The colour and the texture of the resized crop, whatever its exposure.
   */
  DROPSTONE_Features_Spectral = 4,
  /*
   The layering, veins, roughness and tone of a grey target, whatever its range and exposure.
   */
  DROPSTONE_Features_Texture = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Features DROPSTONE_Features;
#else
typedef uint32_t DROPSTONE_Features;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 A way to score targets.
 */
enum DROPSTONE_RankerKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   Isolation Forest.
   */
  DROPSTONE_RankerKind_Iforest = 0,
  /*
   The length of the residual after the principal components.
   */
  DROPSTONE_RankerKind_Pca = 1,
  /*
   The same, squared, with each pick joining the model.
   */
  DROPSTONE_RankerKind_Demud = 2,
  /*
   Squared Mahalanobis distance; on `pixels`, that of each pixel's bands, averaged.
   */
  DROPSTONE_RankerKind_Rx = 3,
  /*
   Each pixel against the ring around it.
   */
  DROPSTONE_RankerKind_Lrx = 4,
  /*
   The planner's science preference.
   */
  DROPSTONE_RankerKind_Signature = 5,
  /*
   The seeded baseline.
   */
  DROPSTONE_RankerKind_Random = 6,
  /*
   The distance to the prior's nearest prototypes.
   */
  DROPSTONE_RankerKind_Nearest = 7,
  /*
   How badly a loaded network reconstructs the crop.
   */
  DROPSTONE_RankerKind_Autoencoder = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_RankerKind DROPSTONE_RankerKind;
#else
typedef uint32_t DROPSTONE_RankerKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 What went wrong. The numbers are the C ABI's status codes.
 */
enum DROPSTONE_Cause
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   A pointer is null.
   */
  DROPSTONE_Cause_NullPointer = 1,
  /*
   A pointer is `given` bytes past a multiple of `limit`.
   */
  DROPSTONE_Cause_Misaligned = 2,
  /*
   The pointer is not to an engine.
   */
  DROPSTONE_Cause_NotAnEngine = 3,
  /*
   The arena is smaller than the parameters need.
   */
  DROPSTONE_Cause_ArenaShort = 4,
  /*
   A job is running.
   */
  DROPSTONE_Cause_Busy = 5,
  /*
   No job is running.
   */
  DROPSTONE_Cause_NoJob = 6,
  /*
   No job has finished since the last one began.
   */
  DROPSTONE_Cause_NoResults = 7,
  /*
   The job differs from the one that was begun.
   */
  DROPSTONE_Cause_JobChanged = 8,
  /*
   No earlier prior is left to return to.
   */
  DROPSTONE_Cause_NothingToTakeBack = 9,
  /*
   There is no ranker with that index.
   */
  DROPSTONE_Cause_NoSuchRanker = 10,
  /*
   The engine's own memory is not as it left it; `subject` may be the `Guarded` part.
   */
  DROPSTONE_Cause_Damaged = 11,
  /*
   A list is longer than the address space.
   */
  DROPSTONE_Cause_LengthImpossible = 12,
  /*
   The new parameters need a new `init`: they change the limits or what the prior keeps.
   */
  DROPSTONE_Cause_NeedsRestart = 13,
  /*
   A buffer overlaps the arena or another buffer.
   */
  DROPSTONE_Cause_Overlap = 14,
  /*
   `width_max_px` is out of range.
   */
  DROPSTONE_Cause_WidthMax = 20,
  /*
   `height_max_px` is out of range.
   */
  DROPSTONE_Cause_HeightMax = 21,
  /*
   `targets_max` is out of range.
   */
  DROPSTONE_Cause_TargetsMax = 22,
  /*
   `sol_targets_max` is out of range.
   */
  DROPSTONE_Cause_SolTargetsMax = 23,
  /*
   `given_dims` is out of range.
   */
  DROPSTONE_Cause_GivenDims = 24,
  /*
   `bands` is out of range.
   */
  DROPSTONE_Cause_Bands = 25,
  /*
   `ranker_count` is out of range.
   */
  DROPSTONE_Cause_RankerCount = 26,
  /*
   `rare_one_in` is out of range.
   */
  DROPSTONE_Cause_RareOneIn = 27,
  /*
   The segmenter's `area_min_px` is out of range.
   */
  DROPSTONE_Cause_AreaMin = 28,
  /*
   A safety limit is out of range.
   */
  DROPSTONE_Cause_SafetyLimit = 29,
  /*
   Volume `subject` of the envelope is inside out.
   */
  DROPSTONE_Cause_InvertedVolume = 30,
  /*
   The pick policy is unknown.
   */
  DROPSTONE_Cause_PolicyKind = 31,
  /*
   The pick policy asks for no picks, or too many.
   */
  DROPSTONE_Cause_PolicyCount = 32,
  /*
   The pick policy names ranker `given`, which is missing or named twice.
   */
  DROPSTONE_Cause_PolicyRanker = 33,
  /*
   Another setting of the segmenter is out of range.
   */
  DROPSTONE_Cause_SegmentSetting = 34,
  /*
   `frame_rare_one_in` is out of range.
   */
  DROPSTONE_Cause_FrameRareOneIn = 35,
  /*
   `autoencoder_bytes_max` is out of range.
   */
  DROPSTONE_Cause_AutoencoderBytes = 36,
  /*
   Ranker `subject` has an unknown kind.
   */
  DROPSTONE_Cause_UnknownRanker = 40,
  /*
   Ranker `subject` has an unknown representation.
   */
  DROPSTONE_Cause_UnknownFeatures = 41,
  /*
   Ranker `subject` takes only `pixels`.
   */
  DROPSTONE_Cause_NeedsCrops = 42,
  /*
   Ranker `subject` does not take `pixels`.
   */
  DROPSTONE_Cause_NeedsVectors = 43,
  /*
   Ranker `subject` takes only `shape`.
   */
  DROPSTONE_Cause_NeedsShape = 44,
  /*
   Ranker `subject` takes only one band.
   */
  DROPSTONE_Cause_OneBandOnly = 45,
  /*
   Ranker `subject` has too many components, or none.
   */
  DROPSTONE_Cause_Components = 46,
  /*
   Ranker `subject` has an inner window of `given` and an outer one of `limit`.
   */
  DROPSTONE_Cause_Windows = 47,
  /*
   Another setting of ranker `subject` is out of range.
   */
  DROPSTONE_Cause_RankerSetting = 48,
  /*
   The frame or crop is too wide, or empty.
   */
  DROPSTONE_Cause_FrameWidth = 60,
  /*
   The frame or crop is too tall, or empty.
   */
  DROPSTONE_Cause_FrameHeight = 61,
  /*
   Samples have 8 or 12 bits.
   */
  DROPSTONE_Cause_SampleBits = 62,
  /*
   There are fewer samples than the sizes call for.
   */
  DROPSTONE_Cause_PixelsShort = 63,
  /*
   The frame or strip has other bands than `limits.bands`.
   */
  DROPSTONE_Cause_FrameBands = 64,
  /*
   The job has more targets or rows than there is room for.
   */
  DROPSTONE_Cause_TooManyTargets = 65,
  /*
   The given outlines have more vertices than there is room for.
   */
  DROPSTONE_Cause_TooManyPoints = 66,
  /*
   Outline `subject` has too many vertices, or none.
   */
  DROPSTONE_Cause_OutlinePoints = 67,
  /*
   Outline `subject` leaves the frame.
   */
  DROPSTONE_Cause_OutlineOutside = 68,
  /*
   A ranker reads `shape`, but only boxes were given.
   */
  DROPSTONE_Cause_BoxHasNoShape = 69,
  /*
   A ranker reads representation `given`, which this job does not have.
   */
  DROPSTONE_Cause_FeaturesUnavailable = 70,
  /*
   The values do not fill whole rows.
   */
  DROPSTONE_Cause_PartialRow = 71,
  /*
   The purpose is unknown.
   */
  DROPSTONE_Cause_UnknownPurpose = 72,
  /*
   A side of the frame is zero, or longer than any parameters allow.
   */
  DROPSTONE_Cause_FrameSide = 73,
  /*
   `takes_frames` is zero, or asks for outlines that were not given.
   */
  DROPSTONE_Cause_NoFrames = 74,
  /*
   The strip does not lie inside its frame.
   */
  DROPSTONE_Cause_StripTop = 75,
  /*
   The buffer is smaller than a saved prior or a packet.
   */
  DROPSTONE_Cause_BufferShort = 80,
  /*
   The bytes do not start with an envelope.
   */
  DROPSTONE_Cause_NotAnEnvelope = 81,
  /*
   The envelope holds another kind of thing.
   */
  DROPSTONE_Cause_WrongKind = 82,
  /*
   The envelope holds another version of the format.
   */
  DROPSTONE_Cause_WrongVersion = 83,
  /*
   The bytes end too soon.
   */
  DROPSTONE_Cause_Truncated = 84,
  /*
   The checksum does not match.
   */
  DROPSTONE_Cause_Checksum = 85,
  /*
   The saved prior has `given` values of representation `subject`, and the rankers read `limit`.
   */
  DROPSTONE_Cause_PriorFeatures = 86,
  /*
   The saved prior keeps other things about representation `subject` than the rankers read.
   */
  DROPSTONE_Cause_PriorParts = 87,
  /*
   The rock model is malformed.
   */
  DROPSTONE_Cause_RockModel = 88,
  /*
   The contents are not as long as their format says.
   */
  DROPSTONE_Cause_WrongLength = 89,
  /*
   Neither slot holds a whole prior.
   */
  DROPSTONE_Cause_NoWholeSlot = 90,
  /*
   The packet holds sol `limit`, and the frame is of sol `given`.
   */
  DROPSTONE_Cause_OtherSol = 91,
  /*
   The autoencoder is malformed, or does not suit the parameters. The low byte of `subject` is
   its `Flaw`, and the next is the layer, counted from 1, or zero.
   */
  DROPSTONE_Cause_Autoencoder = 92,
  /*
   A ranker is an autoencoder and no model is loaded, or a model came and no ranker is one.
   */
  DROPSTONE_Cause_NoAutoencoder = 93,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Cause DROPSTONE_Cause;
#else
typedef uint32_t DROPSTONE_Cause;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 What is wrong with a model.
 */
enum DROPSTONE_Flaw
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   It has more bytes than any model may.
   */
  DROPSTONE_Flaw_Oversized = 1,
  /*
   Its bytes end before its records do.
   */
  DROPSTONE_Flaw_Truncated,
  /*
   Bytes follow its records.
   */
  DROPSTONE_Flaw_Trailing,
  /*
   Too few or too many bands.
   */
  DROPSTONE_Flaw_Bands,
  /*
   Too few or too many layers.
   */
  DROPSTONE_Flaw_Layers,
  /*
   The encoder leaves no layer to the decoder.
   */
  DROPSTONE_Flaw_EncoderLayers,
  /*
   No normalization has this number.
   */
  DROPSTONE_Flaw_Normalization,
  /*
   No measure has this number.
   */
  DROPSTONE_Flaw_Measure,
  /*
   No sampling has this number.
   */
  DROPSTONE_Flaw_Sampling,
  /*
   A layer has too few or too many channels.
   */
  DROPSTONE_Flaw_Channels,
  /*
   A kernel's side is even or too long.
   */
  DROPSTONE_Flaw_Kernel,
  /*
   A layer's output is too small or larger than a tile.
   */
  DROPSTONE_Flaw_Side,
  /*
   The last layer's output has another side than a tile.
   */
  DROPSTONE_Flaw_OutputSide,
  /*
   The last layer's channels are not the bands.
   */
  DROPSTONE_Flaw_OutputChannels,
  /*
   A group has no channels, or more than the layer takes in.
   */
  DROPSTONE_Flaw_Group,
  /*
   The limit on a layer's values is out of range.
   */
  DROPSTONE_Flaw_Limit,
  /*
   The value that stands for zero is beyond the limit.
   */
  DROPSTONE_Flaw_Zero,
  /*
   A bias could overflow its sum.
   */
  DROPSTONE_Flaw_Bias,
  /*
   A group's sum could overflow 16 bits.
   */
  DROPSTONE_Flaw_GroupSum,
  /*
   The latent measure is asked of a model that has no latent statistics.
   */
  DROPSTONE_Flaw_NoLatentStatistics,
  /*
   The tiles have other bands than the model.
   */
  DROPSTONE_Flaw_TileBands,
  /*
   It needs more scratch memory than there is.
   */
  DROPSTONE_Flaw_Scratch,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Flaw DROPSTONE_Flaw;
#else
typedef uint32_t DROPSTONE_Flaw;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 A part of the arena that has a seal. A `Damaged` error names one as its subject, or none with 0.
 */
enum DROPSTONE_Guarded
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   The parameters. Start the engine again.
   */
  DROPSTONE_Guarded_Params = 1,
  /*
   The segmenter's model. Load it again.
   */
  DROPSTONE_Guarded_RockModel = 2,
  /*
   The autoencoder's model. Load it again.
   */
  DROPSTONE_Guarded_Autoencoder = 3,
  /*
   The prior. Load a saved one, or take the last sol back.
   */
  DROPSTONE_Guarded_Prior = 4,
  /*
   What the rankers have fitted. The next job fits it again.
   */
  DROPSTONE_Guarded_Fitted = 5,
  /*
   The rows that waited for the commit. They have been dropped.
   */
  DROPSTONE_Guarded_WaitingRows = 6,
  /*
   The scores that waited for the commit. They have been dropped.
   */
  DROPSTONE_Guarded_WaitingScores = 7,
  /*
   The summary and the targets of the job. Run it again.
   */
  DROPSTONE_Guarded_Results = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Guarded DROPSTONE_Guarded;
#else
typedef uint32_t DROPSTONE_Guarded;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 How a tile is scored. An error is a sample less its reconstruction.
 */
enum DROPSTONE_Measure
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   The root of the sum of the squared errors.
   */
  DROPSTONE_Measure_L2 = 1,
  /*
   How many squared errors lie above their mean in the tile.
   */
  DROPSTONE_Measure_Outliers = 2,
  /*
   The training loss: a weighted mean squared error, less a weighted SSIM.
   */
  DROPSTONE_Measure_Loss = 3,
  /*
   The Mahalanobis distance of the latent values from those of the training tiles.
   */
  DROPSTONE_Measure_Latent = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Measure DROPSTONE_Measure;
#else
typedef uint32_t DROPSTONE_Measure;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 What becomes of a strip, or of a batch of vectors or crops.
 */
enum DROPSTONE_Purpose
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   It waits for the next commit.
   */
  DROPSTONE_Purpose_Learn = 0,
  /*
   It is ranked and then forgotten.
   */
  DROPSTONE_Purpose_Rank = 1,
  /*
   It is ranked and then waits for the next commit, as a frame's targets do.
   */
  DROPSTONE_Purpose_RankAndLearn = 2,
  /*
   It is typical. It is ranked, and only its scores wait, to tell how rare later ones are.
   */
  DROPSTONE_Purpose_Calibrate = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Purpose DROPSTONE_Purpose;
#else
typedef uint32_t DROPSTONE_Purpose;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 What a target was picked for. The numbers are stable.
 */
enum DROPSTONE_Role
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   It is unlike earlier targets.
   */
  DROPSTONE_Role_Novelty = 0,
  /*
   It suits the planner's science preference.
   */
  DROPSTONE_Role_Science = 1,
  /*
   It is rare enough to take the science pick's place.
   */
  DROPSTONE_Role_Override = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Role DROPSTONE_Role;
#else
typedef uint32_t DROPSTONE_Role;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 The part of a job that a step worked on.
 */
enum DROPSTONE_Stage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   Mapping the rover and the sky, and clearing each target.
   */
  DROPSTONE_Stage_Clearance = 0,
  /*
   Finding outlines, taking the given ones, or cutting tiles.
   */
  DROPSTONE_Stage_Segment = 1,
  /*
   Turning targets into rows.
   */
  DROPSTONE_Stage_Features = 2,
  /*
   Fitting a ranker, after the prior has changed.
   */
  DROPSTONE_Stage_Fit = 3,
  /*
   Scoring.
   */
  DROPSTONE_Stage_Rank = 4,
  /*
   Explaining scores, ordering them and telling how rare they are.
   */
  DROPSTONE_Stage_Judge = 5,
  /*
   Picking, and keeping the rows for the commit.
   */
  DROPSTONE_Stage_Pick = 6,
  /*
   Adding the waiting rows to the prior.
   */
  DROPSTONE_Stage_Commit = 7,
  /*
   Saving or loading the prior, or loading a model.
   */
  DROPSTONE_Stage_Store = 8,
  /*
   Checking memory for upsets, and sealing what has changed.
   */
  DROPSTONE_Stage_Guard = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_Stage DROPSTONE_Stage;
#else
typedef uint32_t DROPSTONE_Stage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 Why a target is not cleared. The numbers are stable; of several reasons, the lowest is given.
 */
enum DROPSTONE_WhyNot
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  /*
   Nothing forbids it.
   */
  DROPSTONE_WhyNot_Cleared = 0,
  /*
   The camera model is unknown or unsound, or the aim point lies outside the frame.
   */
  DROPSTONE_WhyNot_NoCamera = 1,
  /*
   It lies in a part of the frame that may show the rover or a keep-out volume.
   */
  DROPSTONE_WhyNot_OnRover = 2,
  /*
   It lies at or above the horizon.
   */
  DROPSTONE_WhyNot_Sky = 3,
  /*
   The safety limits fail their check, or the frame's keep-out volumes are malformed.
   */
  DROPSTONE_WhyNot_BadLimits = 4,
  /*
   There is no envelope for this frame's rover.
   */
  DROPSTONE_WhyNot_NoEnvelope = 5,
  /*
   The Sun's direction is unknown, or is no unit vector.
   */
  DROPSTONE_WhyNot_NoSun = 6,
  /*
   The beam may meet the rover's envelope.
   */
  DROPSTONE_WhyNot_NearRover = 7,
  /*
   The beam may meet one of the frame's keep-out volumes.
   */
  DROPSTONE_WhyNot_KeepOut = 8,
  /*
   The beam may meet the ground beyond the laser's reach.
   */
  DROPSTONE_WhyNot_OutOfReach = 9,
  /*
   The beam may enter the Sun's cone.
   */
  DROPSTONE_WhyNot_NearSun = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum DROPSTONE_WhyNot DROPSTONE_WhyNot;
#else
typedef uint32_t DROPSTONE_WhyNot;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/*
 An engine, at the start of its arena.
 */
typedef struct DROPSTONE_Handle DROPSTONE_Handle;

/*
 The outcome of a call.
 */
typedef struct DROPSTONE_Status {
  /*
   Zero for success, else a `Cause`.
   */
  uint32_t code;
  /*
   The ranker, target or volume concerned.
   */
  uint32_t subject;
  /*
   The value that was refused.
   */
  uint32_t given;
  /*
   The nearest value that is allowed.
   */
  uint32_t limit;
} DROPSTONE_Status;

/*
 The sizes that the arena is planned for.
 */
typedef struct DROPSTONE_Limits {
  /*
   The widest frame, strip or crop.
   */
  uint32_t width_max_px;
  /*
   The tallest frame, strip or crop.
   */
  uint32_t height_max_px;
  /*
   The most targets in a frame, tiles in a strip, or rows in a batch. A frame's smallest targets go first.
   */
  uint32_t targets_max;
  /*
   The most targets that wait for one commit. Later ones are ranked and counted, not kept.
   */
  uint32_t sol_targets_max;
  /*
   The most vertices in all the outlines that the caller gives with one frame.
   */
  uint32_t given_points_max;
  /*
   The values in each of the caller's vectors.
   */
  uint32_t given_dims;
  /*
   The bands of each frame, strip or crop.
   */
  uint32_t bands;
  /*
   Zero refuses frames, and so saves the segmenter's memory where only tiles or rows come.
   [`FRAMES_WITH_OUTLINES`] saves most of it where the caller outlines every frame's targets.
   */
  uint32_t takes_frames;
  /*
   The longest autoencoder that can be loaded, without its envelope, if a ranker is one.
   */
  uint32_t autoencoder_bytes_max;
  /*
   The most scratch memory that it may need.
   */
  uint32_t autoencoder_scratch_bytes;
} DROPSTONE_Limits;

/*
 What counts as a rock.
 */
typedef struct DROPSTONE_SegmentParams {
  /*
   The smallest region that is reported.
   */
  uint32_t area_min_px;
  /*
   A larger region is taken for a sheet of bedrock, and parted along its cracks.
   */
  uint32_t sheet_area_px;
  /*
   The least mean log-odds of rock over a region, in sixteenths, up to 127. Raise it for fewer
   and surer targets.
   */
  uint32_t confidence_min_q4;
} DROPSTONE_SegmentParams;

/*
 A box whose sides lie along the rover's axes.
 */
typedef struct DROPSTONE_Volume {
  /*
   The least x, y and z. Since z points down, the least z is the top.
   */
  int32_t min_m_q16[3];
  /*
   The greatest x, y and z.
   */
  int32_t max_m_q16[3];
} DROPSTONE_Volume;

/*
 The laser's limits and the rover's shape. The default is ChemCam on MSL.
 */
typedef struct DROPSTONE_Safety {
  /*
   How far the laser works; at most 100 m.
   */
  uint32_t reach_m_q16;
  /*
   How far the beam may stray from the aim point; at most 0.125 rad.
   */
  uint32_t pointing_error_rad_q30;
  /*
   How far the beam must stay from the Sun; at most a right angle.
   */
  uint32_t sun_cone_rad_q30;
  /*
   Whose mast and envelope follow. They apply only to frames of the same, known rover.
   */
  uint32_t rover;
  /*
   The point that the mast's head turns about; within 16 m along each axis.
   */
  int32_t mast_head_m_q16[3];
  /*
   How far left or right of that point the beam may start; at most 2 m.
   */
  uint32_t laser_aside_m_q16;
  /*
   How far above that point, in the head's own frame, the beam may start; at most 2 m.
   */
  uint32_t laser_above_m_q16;
  /*
   How many of `envelope` are in use. With none, no target is cleared.
   */
  uint32_t envelope_count;
  /*
   Boxes that hold all of the rover but its mast's head and a deployed arm.
   */
  struct DROPSTONE_Volume envelope[DROPSTONE_ENVELOPE_MAX];
} DROPSTONE_Safety;

/*
 One ranker on one representation. Each kind ignores the settings of the others.
 */
typedef struct DROPSTONE_RankerParams {
  /*
   A [`RankerKind`].
   */
  uint32_t kind;
  /*
   A [`Features`].
   */
  uint32_t features;
  /*
   PCA and DEMUD: the components kept.
   */
  uint32_t k;
  /*
   Forest: the trees.
   */
  uint32_t trees;
  /*
   Forest: the rows that grow one tree.
   */
  uint32_t tree_rows;
  /*
   Local RX: the side of the inner window.
   */
  uint32_t inner_px;
  /*
   Local RX: the side of the outer window.
   */
  uint32_t outer_px;
  /*
   Forest and random: the seed of their draws.
   */
  uint32_t seed;
  /*
   Nearest: the prototypes kept.
   */
  uint32_t prototypes;
  /*
   Nearest: how many of the nearest are averaged.
   */
  uint32_t neighbours;
  /*
   Autoencoder: a [`Measure`](crate::autoencoder::Measure), or zero for the model's own.
   */
  uint32_t measure;
} DROPSTONE_RankerParams;

/*
 The preference for one value of `shape`, and the filter on it.

 `pivot`, `span`, `min` and `max` are in that value's own fixed point.
 */
typedef struct DROPSTONE_SignatureTerm {
  /*
   This value's share of the score, relative to the others'. Zero leaves only the filter.
   */
  uint32_t weight;
  /*
   One of the `SIGNATURE_PREFER_` codes.
   */
  uint32_t prefer;
  /*
   The wanted value; or, when high or low is preferred, the one that earns half the weight.
   */
  int32_t pivot;
  /*
   How far from the pivot half of the possible change is reached; at least 1.
   */
  uint32_t span;
  /*
   A target with a lower value is rejected.
   */
  int32_t min;
  /*
   A target with a higher value is rejected.
   */
  int32_t max;
} DROPSTONE_SignatureTerm;
/*
 No preference and no filter.
 */
#define DROPSTONE_SignatureTerm_INDIFFERENT (DROPSTONE_SignatureTerm){ .weight = 0, .prefer = DROPSTONE_SIGNATURE_PREFER_HIGH, .pivot = 0, .span = 1, .min = INT32_MIN, .max = INT32_MAX }

/*
 The planner's science preference. The default looks for outcrop: large, bright, smooth-edged.
 */
typedef struct DROPSTONE_SignatureParams {
  /*
   A term for each value of `shape`, in that order: area, eccentricity, semimajor, semiminor,
   intensity_mean, intensity_std, orientation, perimeter, ruggedness.
   */
  struct DROPSTONE_SignatureTerm terms[DROPSTONE_SIGNATURE_VALUES];
} DROPSTONE_SignatureParams;

/*
 How to pick. The default is the first ranker's best two.
 */
typedef struct DROPSTONE_Policy {
  /*
   One of the `POLICY_` constants.
   */
  uint32_t kind;
  /*
   The novelty ranker's place among the configured rankers, from 0.
   */
  uint32_t first;
  /*
   The science ranker's place, or the other novelty ranker's. [`POLICY_NOVELTY`] ignores it.
   */
  uint32_t second;
  /*
   How many picks [`POLICY_NOVELTY`] makes: 1 to [`PICKS_MAX`]. Other kinds ignore it.
   */
  uint32_t count;
} DROPSTONE_Policy;

/*
 Everything that configures an engine. The defaults suit a Navcam on Curiosity.
 */
typedef struct DROPSTONE_Params {
  /*
   The sizes that the arena is planned for.
   */
  struct DROPSTONE_Limits limits;
  /*
   How rocks are found.
   */
  struct DROPSTONE_SegmentParams segment;
  /*
   What may be aimed at.
   */
  struct DROPSTONE_Safety safety;
  /*
   How many of `rankers` run.
   */
  uint32_t ranker_count;
  /*
   The rankers, each of which scores every target.
   */
  struct DROPSTONE_RankerParams rankers[DROPSTONE_RANKERS_MAX];
  /*
   The preference of the `signature` ranker.
   */
  struct DROPSTONE_SignatureParams signature;
  /*
   How ranks become picks.
   */
  struct DROPSTONE_Policy policy;
  /*
   A target is rare if at most one in this many scores as high.
   */
  uint32_t rare_one_in;
  /*
   A frame of strips is rare if at most one in this many has as high a worst tile, by the first
   ranker. Zero keeps no history of frames.
   */
  uint32_t frame_rare_one_in;
  /*
   Decides which earlier targets the prior's samples keep.
   */
  uint32_t prior_seed;
  /*
   Unless zero, the prior keeps what any vector ranker would read, so that it outlasts a change
   of ranker. Zero keeps only what `rankers` read, which is smaller and quicker to commit.
   */
  uint32_t prior_for_any_ranker;
} DROPSTONE_Params;

/*
 What one step did.
 */
typedef struct DROPSTONE_StepReport {
  /*
   The `Stage` that it worked on.
   */
  uint32_t stage;
  /*
   1 if the job is finished.
   */
  uint32_t done;
} DROPSTONE_StepReport;

/*
 When a frame was taken. Frames compare by sol, then clock, then tick.
 */
typedef struct DROPSTONE_Stamp {
  /*
   The mission day.
   */
  uint32_t sol;
  /*
   The spacecraft clock's whole seconds.
   */
  uint32_t clock_s;
  /*
   Orders the frames of one second.
   */
  uint32_t tick;
} DROPSTONE_Stamp;

/*
 How much has been taken in, by a prior or by the list that waits for the commit.
 */
typedef struct DROPSTONE_Tally {
  /*
   The targets or rows.
   */
  uint32_t targets;
  /*
   The frames.
   */
  uint32_t frames;
  /*
   The newest frame, unless there is none.
   */
  struct DROPSTONE_Stamp newest;
  /*
   The top row of its last strip, if it came in strips.
   */
  uint32_t newest_top_px;
} DROPSTONE_Tally;

/*
 Which rows of which frame a strip holds.
 */
typedef struct DROPSTONE_StripPlace {
  /*
   The frame's stamp. Its strips come from the top down.
   */
  struct DROPSTONE_Stamp stamp;
  /*
   The row of the frame at which the strip starts.
   */
  uint32_t top_px;
  /*
   The rows of the whole frame, which tell its last strip.
   */
  uint32_t frame_height_px;
} DROPSTONE_StripPlace;

/*
 A ranker's verdict on one row. Rows rank by `turn`, then by score, then by position.
 */
typedef struct DROPSTONE_Scored {
  int32_t score_high;
  uint32_t score_low;
  /*
   Zero, unless the ranker picks in an order of its own or has rejected the row.
   */
  uint32_t turn;
  /*
   The earlier sol that the row most resembles; `UNKNOWN_SOL` if the ranker cannot say.
   */
  uint32_t resembles_sol;
} DROPSTONE_Scored;
/*
 The turn of a row that a filter rejects: it ranks last, and this ranker never picks it.
 */
#define DROPSTONE_Scored_REJECTED UINT32_MAX

/*
 A frame that comes in strips, as far as they have been ranked, by the first ranker.
 */
typedef struct DROPSTONE_Scan {
  /*
   Its last strip.
   */
  struct DROPSTONE_StripPlace place;
  /*
   1 if that strip reaches the bottom of the frame.
   */
  uint32_t complete;
  /*
   The tiles that were ranked.
   */
  uint32_t tile_count;
  /*
   Those that are rare.
   */
  uint32_t rare_count;
  /*
   The leftmost column of the most novel tile.
   */
  uint32_t worst_x;
  /*
   Its top row.
   */
  uint32_t worst_y;
  /*
   Its score, which orders frames for downlink.
   */
  struct DROPSTONE_Scored worst;
  /*
   One earlier frame in this many had as novel a tile.
   */
  uint32_t one_in;
  /*
   1 if that is past [`Params::frame_rare_one_in`](crate::Params::frame_rare_one_in).
   */
  uint32_t rare;
} DROPSTONE_Scan;

/*
 One cleared target to observe.
 */
typedef struct DROPSTONE_Pick {
  /*
   Its place among the frame's targets, from 0.
   */
  uint32_t target;
  /*
   The place of the ranker that chose it.
   */
  uint32_t ranker;
  /*
   A [`Role`].
   */
  uint32_t role;
} DROPSTONE_Pick;

/*
 One unusual value of a pick.
 */
typedef struct DROPSTONE_Cue {
  /*
   The column of a vector, or the block of a crop.
   */
  uint32_t value;
  /*
   How far above what was expected it lies, in Q16.16; negative if below, zero if unused.
   */
  int32_t amount;
} DROPSTONE_Cue;

/*
 A target to observe, and why.
 */
typedef struct DROPSTONE_Choice {
  /*
   The target, and the ranker that chose it.
   */
  struct DROPSTONE_Pick pick;
  /*
   Its most unusual values, the strongest first.
   */
  struct DROPSTONE_Cue cues[DROPSTONE_CUES];
} DROPSTONE_Choice;

/*
 The outcome of a job.
 */
typedef struct DROPSTONE_Summary {
  /*
   The prior as the job left it. While it has no targets, a job's are ranked against each other.
   */
  struct DROPSTONE_Tally prior;
  /*
   The scores in the first ranker's history. It calls nothing rarer than one in this many and one.
   */
  uint32_t history_scores;
  /*
   The same for the history of frames.
   */
  uint32_t history_frames;
  /*
   The targets, tiles or rows of this job.
   */
  uint32_t row_count;
  /*
   The outlines on the rover or in the sky, which are neither ranked nor kept.
   */
  uint32_t left_out_count;
  /*
   The smallest outlines, for which there was no room; or the black and saturated tiles.
   */
  uint32_t dropped_count;
  /*
   The rows that now wait for the commit.
   */
  uint32_t kept_count;
  /*
   The rows that would wait too, if the sol's list were not full.
   */
  uint32_t overflow_count;
  /*
   1 if the frame or strip was no newer than the last one taken in, and so was not kept.
   */
  uint32_t stale;
  /*
   1 if the geometry was known, so that the rover could be left out.
   */
  uint32_t rover_known;
  /*
   The slot that was written or loaded: 0 or 1.
   */
  uint32_t slot;
  /*
   A bit for each slot that held no whole prior.
   */
  uint32_t broken_slots;
  /*
   After a strip, its frame so far.
   */
  struct DROPSTONE_Scan scan;
  /*
   How many of `picks` are used.
   */
  uint32_t pick_count;
  /*
   The cleared targets to observe, in order.
   */
  struct DROPSTONE_Choice picks[DROPSTONE_PICKS_MAX];
} DROPSTONE_Summary;

/*
 A rectangle of whole pixels.
 */
typedef struct DROPSTONE_Window {
  /*
   The leftmost column.
   */
  uint32_t x;
  /*
   The top row.
   */
  uint32_t y;
  /*
   The columns.
   */
  uint32_t width_px;
  /*
   The rows.
   */
  uint32_t height_px;
} DROPSTONE_Window;

/*
 Where a target is, and whether the laser may be aimed at it.
 */
typedef struct DROPSTONE_Aim {
  /*
   The unit vector from the camera's centre toward the aim point; zero if unknown.
   */
  int32_t direction_q30[3];
  /*
   How far along it flat ground lies: an estimate. Zero if unknown.
   */
  uint32_t range_m_q16;
  /*
   The diameter of a disc that would look as large at that range. Zero if unknown.
   */
  uint32_t size_m_q16;
  /*
   A [`WhyNot`]; zero if the target is cleared.
   */
  uint32_t why_not;
} DROPSTONE_Aim;

/*
 A rock in a frame.
 */
typedef struct DROPSTONE_Target {
  /*
   Its position among the frame's outlines, whether segmented or given.
   */
  uint32_t id;
  /*
   The pixels inside or on its outline.
   */
  uint32_t area_px;
  /*
   The column to aim at.
   */
  uint32_t aim_x;
  /*
   The row to aim at.
   */
  uint32_t aim_y;
  /*
   The box around its outline.
   */
  struct DROPSTONE_Window bounds;
  /*
   1 if the frame's edge cuts it.
   */
  uint32_t cut;
  /*
   Where its vertices start among the frame's points.
   */
  uint32_t point_start;
  /*
   How many vertices it has.
   */
  uint32_t point_count;
  /*
   Its direction, range and size, and whether it may be fired on.
   */
  struct DROPSTONE_Aim aim;
} DROPSTONE_Target;

/*
 A pixel, counted from 0 at the top left.
 */
typedef struct DROPSTONE_Point {
  /*
   The column.
   */
  uint16_t x;
  /*
   The row.
   */
  uint16_t y;
} DROPSTONE_Point;

/*
 The results of the last job. They lie in the arena, and last until the next job begins.
 */
typedef struct DROPSTONE_ResultsView {
  /*
   Counts and picks.
   */
  const struct DROPSTONE_Summary *summary;
  /*
   The ranked targets of a frame.
   */
  const struct DROPSTONE_Target *targets;
  /*
   How many there are.
   */
  size_t target_count;
  /*
   What lies on the rover or in the sky.
   */
  const struct DROPSTONE_Target *left_out;
  /*
   How many there are.
   */
  size_t left_out_count;
  /*
   The vertices of both.
   */
  const struct DROPSTONE_Point *points;
  /*
   How many there are.
   */
  size_t point_count;
  /*
   The top left corner in the frame of each tile that a strip kept.
   */
  const struct DROPSTONE_Point *tiles;
  /*
   How many there are.
   */
  size_t tile_count;
} DROPSTONE_ResultsView;

/*
 What one ranker makes of one target.
 */
typedef struct DROPSTONE_Verdict {
  /*
   The score.
   */
  struct DROPSTONE_Scored scored;
  /*
   1 for the most novel.
   */
  uint32_t rank;
  /*
   One earlier target in this many scored as high; 1 until there are scores to compare with.
   */
  uint32_t one_in;
  /*
   1 if it is past [`Params::rare_one_in`](crate::Params::rare_one_in), or, unless it is a crop or
   a tile, far outside the prior.
   */
  uint32_t rare;
} DROPSTONE_Verdict;

/*
 What one ranker made of the last job's rows. It lasts as long as the results do.
 */
typedef struct DROPSTONE_RankingView {
  /*
   One for each row, in order.
   */
  const struct DROPSTONE_Verdict *verdicts;
  /*
   How many there are.
   */
  size_t verdict_count;
  /*
   Row by row in Q16.16: how far each value lies above or below what the ranker expected.
   */
  const int32_t *explanations;
  /*
   How many numbers that is in all.
   */
  size_t explanation_count;
  /*
   The rows' values, if the ranker reads vectors.
   */
  const int32_t *values;
  /*
   How many numbers that is in all.
   */
  size_t value_count;
  /*
   From an autoencoder: for each row and band, 64 x 64 errors.
   */
  const uint8_t *error_maps;
  /*
   How many bytes that is in all.
   */
  size_t error_map_bytes;
} DROPSTONE_RankingView;

/*
 Pixels: `limits.bands` bands one after another, each row by row with no gaps.
 */
typedef struct DROPSTONE_Samples {
  /*
   Bytes if `bits` is 8; native 16-bit words if it is 12.
   */
  const void *start;
  /*
   How many samples there are.
   */
  size_t count;
  /*
   8 or 12.
   */
  uint32_t bits;
} DROPSTONE_Samples;

/*
 A camera model for the frame's own pixels, whose top left centre is (0, 0). Without distortion
 point P is at column (P-C).H / (P-C).A and row (P-C).V / (P-C).A.
 */
typedef struct DROPSTONE_Camera {
  /*
   [`CAMERA_UNKNOWN`], [`CAMERA_CAHV`] or [`CAMERA_CAHVOR`].
   */
  uint32_t kind;
  /*
   C, the centre of projection.
   */
  int32_t c_m_q16[3];
  /*
   A, the unit normal of the image plane.
   */
  int32_t a_q30[3];
  /*
   H, the horizontal vector.
   */
  int32_t h_px_q12[3];
  /*
   V, the vertical vector.
   */
  int32_t v_px_q12[3];
  /*
   O, the unit optical axis.
   */
  int32_t o_q30[3];
  /*
   R, the radial distortion terms.
   */
  int32_t r_q24[3];
} DROPSTONE_Camera;

/*
 How a frame was seen. All zeros, the default, means that nothing is known.
 */
typedef struct DROPSTONE_View {
  /*
   Whose frame it is: [`ROVER_UNKNOWN`], [`ROVER_MSL`](crate::ROVER_MSL) or any other number.
   */
  uint32_t rover;
  /*
   The camera model.
   */
  struct DROPSTONE_Camera camera;
  /*
   The unit vector toward the Sun; zero if unknown.
   */
  int32_t sun_q30[3];
  /*
   How many of `keep_out` are in use.
   */
  uint32_t keep_out_count;
  /*
   What must not be hit besides the rover's envelope, such as a deployed arm.
   */
  struct DROPSTONE_Volume keep_out[DROPSTONE_KEEP_OUT_MAX];
} DROPSTONE_View;

/*
 What a frame brings besides its pixels.
 */
typedef struct DROPSTONE_FrameInfo {
  /*
   A frame no newer than the last one taken in is ranked, but not added to the prior.
   */
  struct DROPSTONE_Stamp stamp;
  /*
   Its camera model, the Sun and any extra keep-out volumes.
   */
  struct DROPSTONE_View view;
} DROPSTONE_FrameInfo;

/*
 Targets that the caller has already found.
 */
typedef struct DROPSTONE_GivenOutlines {
  /*
   How many vertices each target has.
   */
  const uint32_t *point_counts;
  /*
   How many targets there are.
   */
  size_t target_count;
  /*
   Every target's vertices, in order.
   */
  const struct DROPSTONE_Point *points;
  /*
   How many vertices there are in all.
   */
  size_t point_count;
  /*
   Unless zero, some target is only a box around its rock, and so has no `shape`.
   */
  uint32_t boxes;
} DROPSTONE_GivenOutlines;

/*
 The size of one crop.
 */
typedef struct DROPSTONE_CropSize {
  /*
   The columns.
   */
  uint32_t width_px;
  /*
   The rows.
   */
  uint32_t height_px;
} DROPSTONE_CropSize;

/*
 Every representation, in the order of their numbers.
 */
#define DROPSTONE_Features_ALL { DROPSTONE_Features_Shape, DROPSTONE_Features_Stats, DROPSTONE_Features_Pixels, DROPSTONE_Features_Given, DROPSTONE_Features_Spectral, DROPSTONE_Features_Texture, }

/*
 Every kind, in the order of their numbers.
 */
#define DROPSTONE_RankerKind_ALL { DROPSTONE_RankerKind_Iforest, DROPSTONE_RankerKind_Pca, DROPSTONE_RankerKind_Demud, DROPSTONE_RankerKind_Rx, DROPSTONE_RankerKind_Lrx, DROPSTONE_RankerKind_Signature, DROPSTONE_RankerKind_Random, DROPSTONE_RankerKind_Nearest, DROPSTONE_RankerKind_Autoencoder, }



#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/*
 Writes the default parameters, which suit a Navcam on Curiosity.
 */
struct DROPSTONE_Status dropstone_default_params(struct DROPSTONE_Params *params);

/*
 Reads uplinked parameters, and writes them to `params` only if they pass every check.
 */
struct DROPSTONE_Status dropstone_read_params(const uint8_t *bytes,
                                              size_t count,
                                              struct DROPSTONE_Params *params);

/*
 Checks `params` in full, and writes the bytes of arena that they need.
 */
struct DROPSTONE_Status dropstone_required_bytes(const struct DROPSTONE_Params *params,
                                                 size_t *bytes);

/*
 Writes the bytes of a saved prior, and so of each slot, under `params`.
 */
struct DROPSTONE_Status dropstone_saved_prior_bytes(const struct DROPSTONE_Params *params,
                                                    size_t *bytes);

/*
 Starts an engine with an empty prior in `arena`, which may hold anything and must start on a
 multiple of 8 bytes. The parameters are copied. Nothing needs freeing afterwards.
 */
struct DROPSTONE_Status dropstone_init(const struct DROPSTONE_Params *params,
                                       void *arena,
                                       size_t arena_bytes,
                                       struct DROPSTONE_Handle **engine);

/*
 Checks `params` in full, then runs by them, with the prior and the waiting rows as they are.
 The limits, the number of rankers and what the prior keeps can change only with a new init.
 */
struct DROPSTONE_Status dropstone_set_params(struct DROPSTONE_Handle *engine,
                                             const struct DROPSTONE_Params *params);

/*
 Does up to `credit` units of the job, and at least one, without crossing into another stage.
 A unit takes at most a million instructions. An error ends the job as an abort does.
 */
struct DROPSTONE_Status dropstone_step(struct DROPSTONE_Handle *engine,
                                       uint32_t credit,
                                       struct DROPSTONE_StepReport *report);

/*
 Drops the running job, if any. The prior and the waiting targets stay as they were.
 */
struct DROPSTONE_Status dropstone_abort(struct DROPSTONE_Handle *engine);

/*
 Returns to the prior from before the last commit or load.
 */
struct DROPSTONE_Status dropstone_take_back(struct DROPSTONE_Handle *engine);

/*
 Checks an uplinked rock model in full, then copies it over the current one. With a `count` of
 zero, the built-in model comes back.
 */
struct DROPSTONE_Status dropstone_load_rock_model(struct DROPSTONE_Handle *engine,
                                                  const uint8_t *bytes,
                                                  size_t count);

/*
 Points `view` at the results of the finished job.
 */
struct DROPSTONE_Status dropstone_results(struct DROPSTONE_Handle *engine,
                                          struct DROPSTONE_ResultsView *view);

/*
 Points `view` at what one ranker made of the finished job's rows.
 */
struct DROPSTONE_Status dropstone_ranking(struct DROPSTONE_Handle *engine,
                                          uint32_t ranker,
                                          struct DROPSTONE_RankingView *view);

/*
 Adds the finished frame or strip to its sol's packet for downlink, and writes how many of the
 packet's bytes to send. A packet has `DROPSTONE_PACKET_BYTES`, which are zero when a sol starts.
 */
struct DROPSTONE_Status dropstone_pack_results(struct DROPSTONE_Handle *engine,
                                               uint8_t *packet,
                                               size_t count,
                                               size_t *used_bytes);

/*
 Begins to find a frame's rocks, rank them and pick. With `outlines`, which may be null, those
 are ranked instead. The pixels, `info` and the outlines' lists must last until the job ends.
 */
struct DROPSTONE_Status dropstone_begin_frame(struct DROPSTONE_Handle *engine,
                                              const struct DROPSTONE_Samples *samples,
                                              uint32_t width_px,
                                              uint32_t height_px,
                                              const struct DROPSTONE_FrameInfo *info,
                                              const struct DROPSTONE_GivenOutlines *outlines);

/*
 Begins to cut 64 rows of a frame into tiles, and to learn or rank those as the `Purpose` says.
 */
struct DROPSTONE_Status dropstone_begin_strip(struct DROPSTONE_Handle *engine,
                                              const struct DROPSTONE_Samples *samples,
                                              uint32_t width_px,
                                              const struct DROPSTONE_StripPlace *place,
                                              uint32_t purpose);

/*
 Begins to learn or rank rows of `limits.given_dims` values, as the `Purpose` says.
 */
struct DROPSTONE_Status dropstone_begin_vectors(struct DROPSTONE_Handle *engine,
                                                const int32_t *values,
                                                size_t value_count,
                                                uint32_t sol,
                                                uint32_t purpose);

/*
 Begins to learn or rank crops that lie back to back, each band after band.
 */
struct DROPSTONE_Status dropstone_begin_crops(struct DROPSTONE_Handle *engine,
                                              const struct DROPSTONE_Samples *samples,
                                              const struct DROPSTONE_CropSize *sizes,
                                              size_t crop_count,
                                              uint32_t sol,
                                              uint32_t purpose);

/*
 Begins to end a sol: the targets that have waited since the last commit join the prior.
 */
struct DROPSTONE_Status dropstone_begin_commit(struct DROPSTONE_Handle *engine);

/*
 Begins to write the prior to `bytes`, in a form that any CPU can load.
 */
struct DROPSTONE_Status dropstone_begin_save_prior(struct DROPSTONE_Handle *engine,
                                                   uint8_t *bytes,
                                                   size_t count);

/*
 Begins to check a saved prior. Only if it is whole does it replace the current one.
 */
struct DROPSTONE_Status dropstone_begin_load_prior(struct DROPSTONE_Handle *engine,
                                                   const uint8_t *bytes,
                                                   size_t count);

/*
 Begins to write the prior to whichever of two slots, each of `slot_bytes`, does not hold the
 newest whole one. A reset at any byte leaves the old prior or the new.
 */
struct DROPSTONE_Status dropstone_begin_save_to_slots(struct DROPSTONE_Handle *engine,
                                                      uint8_t *first,
                                                      uint8_t *second,
                                                      size_t slot_bytes);

/*
 Begins to load the newest whole prior of two slots, each of `slot_bytes`.
 */
struct DROPSTONE_Status dropstone_begin_load_from_slots(struct DROPSTONE_Handle *engine,
                                                        const uint8_t *first,
                                                        const uint8_t *second,
                                                        size_t slot_bytes);

/*
 Begins to check an uplinked autoencoder. Only if it is whole, cannot overflow and suits the
 parameters is it copied over the current one.
 */
struct DROPSTONE_Status dropstone_begin_load_autoencoder(struct DROPSTONE_Handle *engine,
                                                         const uint8_t *bytes,
                                                         size_t count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DROPSTONE_H */
