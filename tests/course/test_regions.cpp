#include <trackgen/racing.hpp>

#include "support/batches.hpp"
#include "support/tool_events.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a profile has each call's kernels in that call's region", "[tools]") {
  const Device exec;
  const auto check_region = [](const std::string& name, const std::function<void()>& call) {
    const ToolEvents events = record_events(call);
    CHECK(events.outermost_regions == std::set{"trackgen::" + name});
    CHECK(events.open_regions == 0);
  };
  const auto tracks = make_pipeline(exec, default_settings(), 3).make_batch(exec);
  Course<> course(exec, default_settings(), 3, CourseOptions().lidar({4}).distance_field(8, 8));
  const Kokkos::View<std::int32_t*> mask("mask", 3);
  Kokkos::deep_copy(mask, 1);
  check_region("Course::generate", [&] { course.generate(exec); });
  check_region("Course::step", [&] { course.step(exec, 0.1F); });
  check_region("Course::reset", [&] { course.reset(exec, mask); });
  check_region("Course::refresh", [&] { course.refresh(exec); });
  check_region("Course::regenerate", [&] { course.regenerate(exec, mask); });
  check_region("Course::regenerate", [&] { course.regenerate(exec, mask, SeedRange{1}); });
  std::optional<Course<>> another;
  check_region("Course", [&] { another.emplace(exec, tracks); });
  std::optional<Pipeline<>> pipeline;
  check_region("make_pipeline", [&] { pipeline.emplace(make_pipeline(exec, default_settings(), 3)); });
  check_region("drive", [&] { drive(exec, course.tracks(), DriveOptions().max_steps(2)); });
  CHECK(record_events([&] { CHECK_THROWS(course.step(exec, -1)); }).open_regions == 0);
  Kokkos::fence();
}

TEST_CASE("making a pipeline is all that an instance needs, so that nothing allocates later", "[tools]") {
  const Device exec = new_instance();
  Course<> course(exec, default_settings(), 3);
  record_events([&] { course.generate(exec); }).check_only_kernels(exec, "trackgen::");
  exec.fence();
}
