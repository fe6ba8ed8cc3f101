/* A race through the C interface. Each car holds a gentle speed, and steers by two rays of its lidar. */

#include <trackgen.h>

#include <stdio.h>
#include <stdlib.h>

static void check(int code) {
  if (code == TRACKGEN_OK) return;
  fprintf(stderr, "%s\n", trackgen_last_error());
  exit(1);
}

int main(void) {
  enum { envs = 8, rays = 7 };
  check(trackgen_initialize(0));
  TrackgenCourseOptions options;
  check(trackgen_course_options_init(&options));
  options.is_race = 1;
  options.rays = rays;
  TrackgenCourse* course = NULL;
  check(trackgen_course_create("f1tenth", NULL, envs, TRACKGEN_HOST, &options, &course));
  check(trackgen_course_generate(course, NULL, /*base=*/42, /*first=*/0));

  void* observations = NULL;
  void* steps = NULL;
  check(trackgen_course_array(course, TRACKGEN_COURSE_OBSERVATIONS, &observations, NULL));
  check(trackgen_course_array(course, TRACKGEN_COURSE_STEPS, &steps, NULL));
  for (int step = 0; step < 1000; ++step) {
    TrackgenAction actions[envs];
    for (size_t env = 0; env < envs; ++env) {
      const float* seen = (const float*)observations + env * (6 + rays);
      const float right = seen[6 + 2]; /* 45 degrees to each side */
      const float left = seen[6 + 4];
      actions[env].steering = 1.5F * (left - right) / (left + right);
      actions[env].throttle = 2.5F - seen[0];
    }
    check(trackgen_course_act(course, actions));
  }

  int unbroken = 0;
  for (int env = 0; env < envs; ++env) unbroken += ((const int32_t*)steps)[env] == 1000;
  printf("%d of %d cars drove for 40 s without a crash\n", unbroken, envs);
  trackgen_course_destroy(course);
  check(trackgen_finalize());
  return 0;
}
