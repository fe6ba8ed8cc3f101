/* trackgen's C interface, for C, Fortran and ctypes. See docs/c-interface.md.
 *
 * Each call returns when its work is done. A failed call changes nothing, and leaves a message for
 * trackgen_last_error(). Calls from several threads run one after the other. */

#ifndef TRACKGEN_H
#define TRACKGEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the calls return. */
enum {
  TRACKGEN_OK = 0,
  TRACKGEN_FAILED = 1,
  TRACKGEN_BAD_ARGUMENT = 2,
  TRACKGEN_OUT_OF_MEMORY = 3,
  TRACKGEN_BAD_STATE = 4 /* too early or too late for this call */
};

/* Where a pipeline runs, and where its batches, masks and seeds are. Without a GPU the two are the same. */
enum { TRACKGEN_HOST = 0, TRACKGEN_DEVICE = 1 };

/* A batch's arrays. Env e owns the points [e * stride, (e + 1) * stride), which are NaN past its count. */
enum {
  TRACKGEN_CENTER = 0,    /* float [envs][stride][2] */
  TRACKGEN_LEFT = 1,      /* the same */
  TRACKGEN_RIGHT = 2,     /* the same */
  TRACKGEN_TANGENT = 3,   /* the same */
  TRACKGEN_CURVATURE = 4, /* float [envs][stride] */
  TRACKGEN_ARCLENGTH = 5, /* the same */
  TRACKGEN_COUNT = 6,     /* int32_t [envs] */
  TRACKGEN_LENGTH = 7,    /* float [envs] */
  TRACKGEN_SEED = 8,      /* int32_t [envs] */
  TRACKGEN_ATTEMPTS = 9,  /* int32_t [envs] */
  TRACKGEN_STATUS = 10    /* uint8_t [envs] */
};

/* The status of a sound track. */
enum { TRACKGEN_VALID = 1 };

typedef struct TrackgenPipeline TrackgenPipeline;
typedef struct TrackgenBatch TrackgenBatch;

const char* trackgen_version(void);

/* The cause of this thread's last failure. It lasts until the next one. */
const char* trackgen_last_error(void);

/* Why a track with this status is not sound, in words. */
const char* trackgen_explain_status(int32_t status);

/* Starts Kokkos, unless the host code has. With 0 threads, Kokkos chooses their number. */
int trackgen_initialize(int32_t threads);

/* Undoes one trackgen_initialize. The last one ends Kokkos, for good, if trackgen started it. */
int trackgen_finalize(void);

/* Applies `preset` and then the text `toml` to the default settings. Either may be null. */
int trackgen_pipeline_create(const char* preset, const char* toml, int32_t num_envs, int32_t where,
                             TrackgenPipeline** pipeline);
void trackgen_pipeline_destroy(TrackgenPipeline* pipeline);

/* An empty batch of the pipeline's shape, in the memory `where`. */
int trackgen_batch_create(const TrackgenPipeline* pipeline, int32_t where, TrackgenBatch** batch);
void trackgen_batch_destroy(TrackgenBatch* batch);

int trackgen_batch_shape(const TrackgenBatch* batch, int32_t* num_envs, int32_t* stride);

/* One of the arrays above. The pointer is good until the batch is destroyed. */
int trackgen_batch_array(const TrackgenBatch* batch, int32_t which, const void** data);

/* Between batches of one shape, in either memory. */
int trackgen_batch_copy(TrackgenBatch* to, const TrackgenBatch* from);

/* Gives env e the track with index first + e of the base seed. */
int trackgen_generate(TrackgenPipeline* pipeline, TrackgenBatch* batch, uint32_t base, uint32_t first);

/* The same for the envs whose mask is positive. The others stay as they are. */
int trackgen_regenerate(TrackgenPipeline* pipeline, TrackgenBatch* batch, const int32_t* mask, size_t mask_size,
                        uint32_t base, uint32_t first);

/* With a seed for each env. A null mask selects them all. `size` is that of both arrays. */
int trackgen_regenerate_with_seeds(TrackgenPipeline* pipeline, TrackgenBatch* batch, const int32_t* mask,
                                   const int32_t* seeds, size_t size);

#ifdef __cplusplus
}
#endif

#endif
