// Batches from arrays and from a file. program/test_c_interface.py compares a loaded one with the file's own data.

#include <trackgen.h>

#include <catch2/catch_test_macros.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace {

// Rows of a loop each, with NaN past its count.
struct GivenRoads {
  static constexpr int stride = 64;
  std::vector<std::int32_t> counts;
  std::vector<float> center;
  std::vector<float> left;
  std::vector<float> right;

  // An ellipse, or with `turns` of 2 a figure of eight. Its left half-width is `width`, and its right one half that.
  GivenRoads& add(int count, float minor, float width, float turns = 1) {
    counts.push_back(count);
    for (int i = 0; i < stride; ++i) {
      const float angle = i < count ? 0.3F + 6.2831853F * static_cast<float>(i) / static_cast<float>(count) : NAN;
      center.insert(center.end(), {5000 + 100 * std::cos(angle), minor * std::sin(turns * angle)});
      left.push_back(i < count ? width : NAN);
      right.push_back(left.back() / 2);
    }
    return *this;
  }

  int make(TrackgenBatch** batch, int sides = TRACKGEN_HALF_WIDTHS, int where = TRACKGEN_HOST) const {
    return trackgen_batch_from_arrays(static_cast<int>(counts.size()), stride, counts.data(), center.data(), sides,
                                      left.data(), right.data(), where, batch);
  }
};

template <class T>
std::vector<T> array_of(const TrackgenBatch* batch, int which, std::size_t size) {
  const void* data = nullptr;
  REQUIRE(trackgen_batch_array(batch, which, &data) == TRACKGEN_OK);
  return {static_cast<const T*>(data), static_cast<const T*>(data) + size};
}

void check_failure(int code, const std::string& cause, int expected = TRACKGEN_BAD_ARGUMENT) {
  const std::string message = trackgen_last_error();
  CAPTURE(message, cause);
  CHECK((code == expected && message.find(cause) != std::string::npos));
}

}  // namespace

TEST_CASE("a batch from arrays keeps the points, and flags the roads that are not sound", "[c]") {
  GivenRoads roads = GivenRoads().add(60, 100, 4).add(64, 12, 6).add(50, 50, 2, 2).add(40, 100, 4);
  constexpr std::size_t row = std::size_t{2} * GivenRoads::stride;
  roads.counts[0] = 61;  // with the first point again
  roads.center[120] = roads.center[0];
  roads.center[121] = roads.center[1];
  roads.left[60] = 4;
  roads.right[60] = 2;
  TrackgenBatch* batch = nullptr;
  REQUIRE(roads.make(&batch) == TRACKGEN_OK);
  constexpr std::uint8_t borders_fold = 7;
  constexpr std::uint8_t crossing = 11;
  CHECK(array_of<std::uint8_t>(batch, TRACKGEN_STATUS, 4) == std::vector<std::uint8_t>{1, borders_fold, crossing, 1});
  CHECK(array_of<std::int32_t>(batch, TRACKGEN_COUNT, 4) == std::vector{60, 64, 50, 40});
  CHECK(array_of<float>(batch, TRACKGEN_CENTER, 120) == std::vector(roads.center.begin(), roads.center.begin() + 120));
  CHECK(std::isnan(array_of<float>(batch, TRACKGEN_CENTER, 121).back()));
  CHECK(std::abs(array_of<float>(batch, TRACKGEN_CURVATURE, 1)[0] - 0.01) < 1e-4);

  // 1 m inside the first circle, whose left border is 4 m inside, and 3 m outside the last, whose right one is 2 m out.
  const float points[] = {5000 + 99 * std::cos(0.3F),  99 * std::sin(0.3F), 0, 0, 0, 0,
                          5000 + 103 * std::cos(0.3F), 103 * std::sin(0.3F)};
  TrackgenContact contacts[4];
  REQUIRE(trackgen_collide(batch, 1, TRACKGEN_POINTS, points, contacts, nullptr) == TRACKGEN_OK);
  CHECK((std::abs(contacts[0].clearance - 3) < 0.01 && std::abs(contacts[3].clearance + 1) < 0.01));
  CHECK(std::isnan(contacts[1].clearance));

  // The same roads by their borders, with the last one's swapped, and by way of the device.
  roads.counts[0] = 60;
  roads.left = array_of<float>(batch, TRACKGEN_LEFT, 4 * row);
  roads.right = array_of<float>(batch, TRACKGEN_RIGHT, 4 * row);
  for (std::size_t k = 3 * row; k < 4 * row; ++k) std::swap(roads.left[k], roads.right[k]);
  TrackgenBatch* bordered = nullptr;
  REQUIRE(roads.make(&bordered, TRACKGEN_BORDERS, TRACKGEN_DEVICE) == TRACKGEN_OK);
  REQUIRE(trackgen_batch_copy(batch, bordered) == TRACKGEN_OK);
  CHECK(array_of<std::uint8_t>(batch, TRACKGEN_STATUS, 4) ==
        std::vector<std::uint8_t>{1, borders_fold, crossing, borders_fold});
  CHECK(array_of<float>(batch, TRACKGEN_RIGHT, 120) == std::vector(roads.right.begin(), roads.right.begin() + 120));
  trackgen_batch_destroy(bordered);
  trackgen_batch_destroy(batch);
}

TEST_CASE("arrays with heights make a bridge of a crossing that clears", "[c]") {
  const GivenRoads roads = GivenRoads().add(64, 50, 2, 2).add(64, 50, 2, 2);
  std::vector<float> elevation;
  for (const float rise : {4.0F, 0.5F}) {
    for (int i = 0; i < 64; ++i) elevation.push_back(rise * std::sin(0.3F + 6.2831853F * static_cast<float>(i) / 64));
  }
  std::vector<float> banking(128, 0.05F);
  TrackgenBatch* batch = nullptr;
  const auto make = [&](const float* heights, const float* banks, float clearance) {
    return trackgen_batch_from_arrays_3d(2, GivenRoads::stride, nullptr, roads.center.data(), TRACKGEN_HALF_WIDTHS,
                                         roads.left.data(), roads.right.data(), heights, banks, clearance,
                                         TRACKGEN_HOST, &batch);
  };
  const auto statuses = [&](const float* heights, const float* banks, float clearance) {
    REQUIRE(make(heights, banks, clearance) == TRACKGEN_OK);
    std::vector<std::uint8_t> found = array_of<std::uint8_t>(batch, TRACKGEN_STATUS, 2);
    trackgen_batch_destroy(batch);
    return found;
  };
  using Statuses = std::vector<std::uint8_t>;
  constexpr std::uint8_t crossing = 11;
  CHECK(statuses(elevation.data(), banking.data(), 0) == Statuses{1, crossing});
  CHECK(statuses(elevation.data(), nullptr, 0.9F) == Statuses{1, 1});
  CHECK(statuses(elevation.data(), banking.data(), 0.9F) == Statuses{1, crossing});  // The bank takes 0.15.
  CHECK(statuses(nullptr, banking.data(), 0) == Statuses{crossing, crossing});

  check_failure(make(elevation.data(), nullptr, -1), "clearance is -1");
  banking[70] = 1.5F;
  check_failure(make(nullptr, banking.data(), 0), "banking of env 1 at point 6 is 1.5");
  elevation[3] = NAN;
  check_failure(make(elevation.data(), nullptr, 0), "elevation of env 0 at point 3 is nan");
}

TEST_CASE("bad arrays are refused with their cause", "[c]") {
  TrackgenBatch* batch = nullptr;
  const auto spoiled = [&](auto spoil) {
    GivenRoads roads = GivenRoads().add(64, 100, 4).add(64, 100, 4);
    spoil(roads);
    return roads.make(&batch);
  };
  check_failure(spoiled([](GivenRoads& r) { r.counts[1] = 65; }), "counts[1] is 65");
  check_failure(spoiled([](GivenRoads& r) { r.counts[0] = 3; }), "counts[0] is 3");
  check_failure(spoiled([](GivenRoads& r) { r.center[128 + 7] = NAN; }), "center of env 1 at point 3 is nan");
  check_failure(spoiled([](GivenRoads& r) { r.left[5] = INFINITY; }), "left of env 0 at point 5 is inf");
  check_failure(spoiled([](GivenRoads& r) { r.right[64] = -1; }), "right of env 1 at point 0 is -1");
  check_failure(spoiled([](GivenRoads& r) { r.center.assign(256, 1); }), "env 0: it has 1 different points");
  check_failure(spoiled([](GivenRoads& r) { r.counts.clear(); }), "num_envs is 0");
  const GivenRoads roads = GivenRoads().add(64, 100, 4);
  check_failure(roads.make(&batch, 2), "sides is 2");
  check_failure(roads.make(&batch, TRACKGEN_HALF_WIDTHS, 2), "where is 2");
  check_failure(roads.make(nullptr), "batch is null");
  const auto without_counts = [&](int stride, const float* right) {
    return trackgen_batch_from_arrays(1, stride, nullptr, roads.center.data(), TRACKGEN_HALF_WIDTHS, roads.left.data(),
                                      right, TRACKGEN_HOST, &batch);
  };
  check_failure(without_counts(-1, roads.right.data()), "stride is -1");
  check_failure(without_counts(64, nullptr), "right is null");
  CHECK(batch == nullptr);
  REQUIRE(without_counts(64, roads.right.data()) == TRACKGEN_OK);
  CHECK(array_of<std::int32_t>(batch, TRACKGEN_COUNT, 1)[0] == 64);
  trackgen_batch_destroy(batch);
}

TEST_CASE("a batch is loaded from a track file, or the call says why not", "[c]") {
  TrackgenBatch* batch = nullptr;
  check_failure(trackgen_batch_load(nullptr, TRACKGEN_HOST, &batch), "path is null");
  const int code = trackgen_batch_load(TRACKGEN_TESTS_DIR "/data/format_v1.h5", TRACKGEN_DEVICE, &batch);
#if TRACKGEN_TEST_FILES
  CHECK((code == TRACKGEN_OK && batch != nullptr));
  trackgen_batch_destroy(batch);
  check_failure(trackgen_batch_load("no such file.h5", TRACKGEN_HOST, &batch), "no such file.h5");
  check_failure(trackgen_batch_load(TRACKGEN_TESTS_DIR "/data/digests.txt", TRACKGEN_HOST, &batch), "digests.txt");
#else
  check_failure(code, "without the component io", TRACKGEN_FAILED);
#endif
  CHECK(batch == nullptr);
}

TEST_CASE("C: a pipeline reads its inputs in each call, and the batch says with what each track was made") {
  std::vector<float> jitter{0.1F, 0.7F};
  TrackgenInput input{"polar.radial_jitter", jitter.data(), 0.1, 0.7};
  const TrackgenSource source{nullptr, "generator = 'polar'", 1, 1, &input};
  TrackgenPipeline* pipeline = nullptr;
  TrackgenBatch* batch = nullptr;
  TrackgenParameters made{};
  REQUIRE(trackgen_pipeline_create_from(&source, 2, TRACKGEN_HOST, &pipeline) == TRACKGEN_OK);
  REQUIRE(trackgen_batch_create(pipeline, TRACKGEN_HOST, &batch) == TRACKGEN_OK);
  REQUIRE(trackgen_batch_parameters(batch, &made) == TRACKGEN_OK);
  REQUIRE((made.count == 1 && made.keys[0] == std::string(input.key)));
  REQUIRE(trackgen_generate(pipeline, batch, 1, 0) == TRACKGEN_OK);
  const std::vector<float> before = array_of<float>(batch, TRACKGEN_LENGTH, 2);
  jitter[0] = 0.6F;
  REQUIRE(trackgen_generate(pipeline, batch, 1, 0) == TRACKGEN_OK);
  const std::vector<float> after = array_of<float>(batch, TRACKGEN_LENGTH, 2);
  CHECK((after[0] != before[0] && after[1] == before[1]));
  CHECK(std::vector(made.values[0], made.values[0] + 2) == jitter);
  trackgen_batch_destroy(batch);
  trackgen_pipeline_destroy(pipeline);

  TrackgenGateCourse* course = nullptr;
  TrackgenGates* gates = nullptr;
  REQUIRE(trackgen_gate_course_create_from(&source, 2, TRACKGEN_HOST, nullptr, &course) == TRACKGEN_OK);
  REQUIRE(trackgen_gate_course_generate(course, nullptr, 1, 0) == TRACKGEN_OK);
  REQUIRE(trackgen_gate_course_gates(course, &gates) == TRACKGEN_OK);
  REQUIRE(trackgen_gates_parameters(gates, &made) == TRACKGEN_OK);
  CHECK((made.count == 1 && std::vector(made.values[0], made.values[0] + 2) == jitter));
  trackgen_gates_destroy(gates);
  trackgen_gate_course_destroy(course);

  input.values = nullptr;
  CHECK(trackgen_pipeline_create_from(&source, 2, TRACKGEN_HOST, &pipeline) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_pipeline_create_from(nullptr, 2, TRACKGEN_HOST, &pipeline) == TRACKGEN_BAD_ARGUMENT);
}
