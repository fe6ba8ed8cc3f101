#include <trackgen/volumes.hpp>

#include "support/conformance_case.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

using SharedVolume = Volume<SharedSpace>;

SharedVolume volume_of(const Case& c) {
  const std::map<std::string, GridKind> kinds{{"OnIndex", GridKind::on_index},
                                              {"OnIndexMask", GridKind::on_index_mask},
                                              {"Index", GridKind::index},
                                              {"IndexMask", GridKind::index_mask},
                                              {"value", GridKind::value}};
  const GridKind kind = kinds.at(c.text("grid"));
  Transform transform;
  if (c.has("matrix")) {
    c.argument("matrix").get_to(transform.matrix);
    c.argument("translation").get_to(transform.translation);
  }
  return c.has("voxels") ? SharedVolume::from_voxels(Device(), c.array<Vec3i>("voxels"), transform, kind)
                         : SharedVolume::from_points(Device(), c.array<Vec3>("world_points"), transform, kind);
}

void run_order(const SharedVolume& volume, Case& c) {
  const auto queries = c.array<Vec3i>("queries");
  ops::volume_lookup_index(Device(), volume, queries, c.output<int>("index", queries.size()));
  c.result("voxel_count", view_of<int>({volume.voxel_count()}));
  c.result("leaf_count", view_of<int>({volume.leaf_count()}));
  const auto voxels = c.result("voxel_order", volume.voxels(Device()));
  std::vector<Vec3i> origins;
  for (std::size_t slot = 0; slot < voxels.size(); slot += 512) origins.push_back(voxels(slot));
  c.result("leaf_order", view_of(origins));
}

void run_transform(const SharedVolume& volume, Case& c) {
  for (const auto& [key, map] : {std::pair("index_to_world", &SharedVolume::index_to_world),
                                 std::pair("world_to_index", &SharedVolume::world_to_index),
                                 std::pair("index_to_world_dir", &SharedVolume::index_to_world_dir),
                                 std::pair("world_to_index_dir", &SharedVolume::world_to_index_dir)}) {
    const auto points = c.result(key, c.array<Vec3>("points"));
    for (std::size_t i = 0; i < points.size(); ++i) points(i) = (volume.*map)(points(i));
  }
}

template <class T>
void run_sample(const SharedVolume& volume, Case& c) {
  const Device exec;
  const auto data = zeros<T>(volume.voxel_count());
  std::fill_n(data.data(), data.size(), c.array<T>("fill")(0));
  const auto voxels = c.array<Vec3i>("data_voxels");
  const auto values = c.array<T>("data");
  for (std::size_t k = 0; k < voxels.size(); ++k) {
    REQUIRE(volume.lookup(voxels(k)) >= 0);
    data(volume.lookup(voxels(k))) = values(k);
  }
  const auto points = c.array<Vec3>("points");
  const Filter filter = c.text("mode") == "linear" ? Filter::linear : Filter::closest;
  const T background = c.array<T>("background")(0);
  ops::volume_sample_index(exec, volume, points, filter, data, background, c.output<T>("value", points.size()));
  exec.fence();
  if constexpr (!std::is_integral_v<T>) {
    if (!c.has("cotangent")) return;
    const auto gradients = VolumeAdjoint<T, SharedSpace>::alloc(exec, volume, points.size());
    ops::volume_sample_index_adjoint(exec, volume, points, filter, data, background, c.optional<T>("cotangent"),
                                     gradients);
    exec.fence();
    c.result("grad_points", gradients.points);
    c.result("grad_background", gradients.background);
    const auto listed = c.output<T>("grad_data", voxels.size());
    for (std::size_t k = 0; k < voxels.size(); ++k)
      listed(k) = std::exchange(gradients.data(volume.lookup(voxels(k))), T{});
    CHECK((bytes_in(gradients.data) == bytes_in(zeros<T>(data.size()))));
  }
}

}  // namespace

TEST_CASE("volumes pass the conformance cases", "[conformance][fields]") {
  const std::map<std::string, void (*)(const SharedVolume&, Case&)> runners{{"order", run_order},
                                                                            {"transform", run_transform},
                                                                            {"float32", run_sample<float>},
                                                                            {"float64", run_sample<double>},
                                                                            {"vec3f", run_sample<Vec3>},
                                                                            {"vec4f", run_sample<Vec4>},
                                                                            {"vec3d", run_sample<Vec3d>},
                                                                            {"vec4d", run_sample<Vec4d>},
                                                                            {"int32", run_sample<std::int32_t>},
                                                                            {"uint32", run_sample<std::uint32_t>},
                                                                            {"int64", run_sample<std::int64_t>}};
  const auto run_case = [&](const std::string& /*op*/, const nlohmann::json& test) {
    Case c(test);
    runners.at(c.text(c.text("kind") == "sample" ? "dtype" : "kind"))(volume_of(c), c);
    c.check_results();
  };
  for_each_case("fields", run_case, "volume");
}
