/* 100 tracks, every tenth of them renewed. Prints what tracks.f90 and tracks.py print. */

#include <trackgen.h>

#include <stdio.h>
#include <stdlib.h>

enum { envs = 100 };

static void check(int code) {
  if (code == TRACKGEN_OK) return;
  fprintf(stderr, "trackgen: %s\n", trackgen_last_error());
  exit(code);
}

static const void* array(const TrackgenBatch* batch, int which) {
  const void* data = NULL;
  check(trackgen_batch_array(batch, which, &data));
  return data;
}

int main(void) {
  TrackgenPipeline* pipeline = NULL;
  TrackgenBatch* batch = NULL;
  check(trackgen_initialize(0));
  check(trackgen_pipeline_create(NULL, "generator = 'polar'\nhalf_width = 0.05", envs, TRACKGEN_HOST, &pipeline));
  check(trackgen_batch_create(pipeline, TRACKGEN_HOST, &batch));
  check(trackgen_generate(pipeline, batch, /*base=*/42, /*first=*/0));

  int32_t done[envs];
  for (int e = 0; e < envs; ++e) done[e] = e % 10 == 0;
  check(trackgen_regenerate(pipeline, batch, done, envs, /*base=*/42, /*first=*/envs));

  int32_t num_envs = 0;
  int32_t stride = 0;
  check(trackgen_batch_shape(batch, &num_envs, &stride));
  const float* center = array(batch, TRACKGEN_CENTER);
  const int32_t* count = array(batch, TRACKGEN_COUNT);
  const float* length = array(batch, TRACKGEN_LENGTH);
  const uint8_t* status = array(batch, TRACKGEN_STATUS);
  int valid = 0;
  for (int e = 0; e < num_envs; ++e) {
    const float* last = center + 2 * ((size_t)e * stride + count[e] - 1);
    if (status[e] != TRACKGEN_VALID) continue;
    printf("%d %d %.8e %.8e %.8e\n", e, count[e], length[e], last[0], last[1]);
    ++valid;
  }
  printf("valid %d\n", valid);

  trackgen_batch_destroy(batch);
  trackgen_pipeline_destroy(pipeline);
  check(trackgen_finalize());
  return 0;
}
