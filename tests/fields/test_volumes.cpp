#include <trackgen/volumes.hpp>

#include "support/digests.hpp"
#include "support/draws.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"
#include "support/traps.hpp"

#include <set>

using namespace trackgen;
using namespace trackgen::test;

namespace {

using SharedVolume = Volume<SharedSpace>;

// Around the origin, where nodes of every level meet.
std::vector<Vec3i> random_voxels(Draws& draws) {
  std::vector<Vec3i> voxels(3000);
  for (Vec3i& voxel : voxels) voxel = {draws.below(20) - 10, draws.below(20) - 10, draws.below(20) - 10};
  return voxels;
}

struct Problem {
  static constexpr int size = 500;
  Draws draws;
  SharedVolume volume;
  SharedView<Vec2> data = draws.view<Vec2>(volume.voxel_count(), -1, 1);
  Vec2 background{0.25F, -2};
  SharedView<Vec3> points = draws.view<Vec3>(size, -18, 18);
  SharedView<Vec2> weights = draws.view<Vec2>(size, -1, 1);
  SharedView<Vec2> out = junk<Vec2>(size);
  VolumeAdjoint<Vec2, SharedSpace> gradients = VolumeAdjoint<Vec2, SharedSpace>::alloc(Device(), volume, size);

  explicit Problem(unsigned seed, GridKind kind = GridKind::on_index)
      : draws(seed), volume(SharedVolume::from_voxels(Device(), view_of(random_voxels(draws)), {}, kind)) {
    Kokkos::fence();
  }

  template <class Space>
  void run(const Space& exec) const {
    ops::volume_sample_index(exec, volume, points, Filter::linear, data, background, out);
    ops::volume_sample_index_adjoint(exec, volume, points, Filter::linear, data, background, weights, gradients);
  }

  double term(int i) const { return dot(weights(i), volume.sample_index(points(i), Filter::linear, data, background)); }

  double sum() const {
    double total = 0;
    for (int i = 0; i < size; ++i) total += term(i);
    return total;
  }

  std::string sums() const { return bytes_in(gradients.data) + bytes_in(gradients.background); }
};

template <class Function>
double central_difference(float& x, float step, Function function) {
  const float middle = x;
  x = middle + step;
  const double ahead = function();
  x = middle - step;
  const double behind = function();
  x = middle;
  return (ahead - behind) / (2 * step);
}

struct SampleVolumeAtEach {
  SharedVolume volume;
  SharedView<Vec3> points;
  SharedView<Vec2> data;
  Vec2 background;
  SharedView<Vec2> out;

  KOKKOS_FUNCTION void operator()(int i) const {
    out(i) = volume.sample_index(points(i), Filter::linear, data, background);
  }
};

template <class Space>
void check_digests() {
  const Problem problem(2026);
  problem.run(Space());
  check_digest<Space>("volumes", digest(bytes_in(problem.out) + bytes_in(problem.gradients.points) + problem.sums()));
}

}  // namespace

TEST_CASE("a volume's samples and adjoints have the stored digest", "[digest]") {
#define TRACKGEN_CHECK_DIGESTS(Space) check_digests<Space>();
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_CHECK_DIGESTS)
}

TEST_CASE("many linear samples are those of one point at a time", "[digest]") {
  Draws draws(8);
  // Around places where leaves, lower nodes and upper nodes end, and two that are remembered in one slot.
  const Vec3i places[] = {{0, 0, 0}, {128, 60, 1152}, {1152, 60, 1152}, {-4096, 4090, 300}};
  std::vector<Vec3i> voxels;
  for (const Vec3i place : places) {
    for (const Vec3i v : random_voxels(draws)) voxels.push_back({place.x + v.x, place.y + v.y, place.z + v.z});
  }
  const auto volume = SharedVolume::from_voxels(Host(), view_of(voxels));
  const auto data = draws.view<float>(volume.voxel_count(), -1, 1);
  const auto points = draws.view<Vec3>(5003, -20, 20);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3i place = places[draws.below(4)];
    const float spread = i % 9 == 0 ? 20 : 1;
    points(i) = spread * points(i) +
                Vec3{static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)};
  }
  int k = 0;
  for (const float odd : {NAN, -INFINITY, 3e9F, -0x1p31F, 0x1.8p30F, -0.0F, 7.0F}) points(50 * k++) = {odd, 1, odd};
  const auto out = junk<float>(points.size());
  ops::volume_sample_index(Host(), volume, points, Filter::linear, data, 0.25F, out);
  const auto expected = junk<float>(points.size());
  Host().fence();
  for (std::size_t i = 0; i < points.size(); ++i)
    expected(i) = volume.sample_index(points(i), Filter::linear, data, 0.25F);
  CHECK((bytes_in(out) == bytes_in(expected)));
}

TEST_CASE("lookup agrees with NanoVDB's own accessor, out to the ends of int32") {
  Draws draws(5);
  std::vector<Vec3i> voxels = random_voxels(draws);
  voxels.insert(voxels.end(), {{INT_MAX, INT_MAX, INT_MAX}, {INT_MIN, 4095, -4096}, {130, 0, 0}});
  const auto volume = SharedVolume::from_voxels(Device(), view_of(voxels));
  const auto accessor = static_cast<const detail::IndexGrid*>(volume.grid())->getAccessor();
  std::set<int> slots;
  for (const Vec3i v : voxels) {
    slots.insert(volume.lookup(v));
    for (const int y : {v.y ^ 1, v.y ^ 8, v.y ^ 128, v.y ^ 4096})
      REQUIRE(volume.lookup({v.x, y, v.z}) + 1U == accessor.getValue(nanovdb::Coord(v.x, y, v.z)));
  }
  CHECK(*slots.begin() == 0);
  CHECK(static_cast<int>(slots.size()) == volume.voxel_count());
}

TEST_CASE("a volume's adjoints agree with finite differences") {
  for (unsigned seed = 0; seed < 4; ++seed) {
    Problem p(seed, seed % 2 == 0 ? GridKind::on_index : GridKind::index);
    p.run(Device());
    Kokkos::fence();
    for (int i = 0; i < Problem::size; ++i) {
      const Vec3 gradient = p.volume.gradient_index(p.points(i), Filter::linear, p.data, p.background, p.weights(i));
      for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        CHECK(gradient.*axis == p.gradients.points(i).*axis);
        float& x = p.points(i).*axis;
        if (std::abs(x - std::round(x)) < 0x1p-6F) continue;
        CHECK(std::abs(p.gradients.points(i).*axis - central_difference(x, 0x1p-6F, [&] { return p.term(i); })) < 1e-3);
      }
    }
    // The sum is linear in the data, so any step is exact.
    for (int slot = 0; slot < p.volume.voxel_count(); slot += p.volume.voxel_count() / 100)
      CHECK(std::abs(p.gradients.data(slot).y - central_difference(p.data(slot).y, 1, [&] { return p.sum(); })) < 1e-5);
    CHECK(std::abs(p.gradients.background(0).x - central_difference(p.background.x, 1, [&] { return p.sum(); })) <
          1e-4);
  }
}

TEST_CASE("the data's adjoint does not depend on the order of the points") {
  const Problem p(7);
  p.run(Device());
  const std::string forward = p.sums();
  std::reverse(p.points.data(), p.points.data() + Problem::size);
  std::reverse(p.weights.data(), p.weights.data() + Problem::size);
  p.run(Device());
  CHECK((p.sums() == forward));
}

TEST_CASE(
    "in a volume, a point that is not finite gives NaN or for integers the background, and a huge one the background") {
  const Problem p(8);
  for (int i = 0; i < 11; ++i) p.points(i).y = i < 3 ? not_finite[i] : huge[i - 3];
  const auto each = junk<Vec2>(Problem::size);
  const auto labels = zeros<int>(p.volume.voxel_count());
  const auto found = junk<int>(Problem::size);
  {
    const FloatingPointTraps traps;
    p.run(Device());
    ops::volume_sample_index(Device(), p.volume, p.points, Filter::closest, labels, -7, found);
    Kokkos::parallel_for(Kokkos::RangePolicy<Device>(0, Problem::size),
                         SampleVolumeAtEach{p.volume, p.points, p.data, p.background, each});
  }
  CHECK((bytes_in(each) == bytes_in(p.out)));
  for (int i = 0; i < 11; ++i) {
    CHECK((i < 3 ? std::isnan(p.out(i).y) && std::isnan(p.gradients.points(i).x) : std::abs(p.out(i).y + 2) < 1e-6F));
    CHECK(found(i) == -7);
  }
  CHECK(std::isfinite(p.gradients.background(0).x));
}

TEST_CASE("a cotangent that is not finite spoils only the slots that its point reads") {
  const Problem p(9, GridKind::index);
  p.points(0) = {0.5F, 0.5F, 0.5F};
  p.weights(0).x = INFINITY;
  p.run(Device());
  Kokkos::fence();
  const auto* scalars = &p.gradients.data(0).x;
  CHECK(std::count_if(scalars, scalars + 2 * p.data.size(), [](float x) { return std::isnan(x); }) == 8);
}

TEST_CASE("a volume's ops only launch kernels", "[tools]") {
  const Device exec = own_instance();
  const Problem p(1);
  const auto voxels = zeros<Vec3i>(4);
  const auto slots = junk<int>(4);
  record_events([&] {
    p.run(exec);
    ops::volume_lookup_index(exec, p.volume, voxels, slots);
  }).check_only_kernels(exec, "trackgen::ops::volume");
  exec.fence();
}

TEST_CASE("volumes refuse bad arguments by name") {
  const Device exec;
  const Problem p(2);
  const auto voxels = zeros<Vec3i>(1);
  check_refused("no voxels", [&] { SharedVolume::from_voxels(exec, zeros<Vec3i>(0)); });
  check_refused("voxel size of 0", [&] { SharedVolume::from_voxels(exec, voxels, Transform::uniform(0)); });
  check_refused("not finite", [&] { SharedVolume::from_voxels(exec, voxels, Transform::uniform(1, {0, NAN, 0})); });
  check_refused("point 1 is", [&] { SharedVolume::from_points(exec, view_of<Vec3>({{0, 0, 0}, {0, 1e30F, 0}}), {}); });
  std::vector<Vec3i> scattered(100000);
  for (int k = 0; k < 100000; ++k) scattered[k] = {4096 * k, 0, 0};
  check_refused("so scattered", [&] { SharedVolume::from_voxels(exec, view_of(scattered)); });
  check_refused("data has 9",
                [&] { ops::volume_sample_index(exec, p.volume, p.points, Filter::linear, zeros<Vec2>(9), {}, p.out); });
  check_refused("closest for integers", [&] {
    ops::volume_sample_index(exec, p.volume, p.points, Filter::linear, zeros<int>(p.data.size()), 0,
                             zeros<int>(Problem::size));
  });
}
