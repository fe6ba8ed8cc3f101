#include "query.hpp"

using namespace trackgen;
using namespace trackgen::c;

int trackgen_localize_at_height(const TrackgenBatch* batch, std::int32_t cars, const TrackgenPose* poses,
                                const float* z, const TrackgenLocation* hints, TrackgenLocation* out,
                                const std::int32_t* mask) {
  return query("trackgen_localize_at_height", batch, cars, [&](const auto& a, const auto& tracks) {
    ops::localize_at_height(a.exec, tracks, a.template per_car<Pose>(poses, "poses"), a.template per_car<float>(z, "z"),
                            a.template per_car<Location>(out, "out"), a.hints(hints), a.mask(mask));
  });
}

int trackgen_surface(const TrackgenBatch* batch, std::int32_t cars, std::int32_t wheels, const float* points,
                     const TrackgenLocation* hints, TrackgenSurface* out, const std::int32_t* mask) {
  return query("trackgen_surface", batch, cars, [&](const auto& a, const auto& tracks) {
    a.check.between("wheels", wheels, 1, 1 << 16);
    ops::surface(a.exec, tracks, a.template per_car<Vec2>(reinterpret_cast<const Vec2*>(points), "points", wheels),
                 a.template per_car<Surface>(out, "out", wheels), a.hints(hints), a.mask(mask));
  });
}

int trackgen_terrain_create(const TrackgenBatch* batch, std::int32_t width, std::int32_t height,
                            TrackgenTerrain** terrain) {
  return create(terrain, "terrain",
                [&] { return field_for<HeightField>("trackgen_terrain_create", batch, width, height); });
}

void trackgen_terrain_destroy(TrackgenTerrain* terrain) { destroy(terrain); }

int trackgen_terrain_bake(TrackgenTerrain* terrain, const TrackgenBatch* batch, const std::int32_t* mask) {
  return bake_field("trackgen_terrain_bake", terrain, batch, mask);
}

int trackgen_terrain_height(const TrackgenTerrain* terrain, std::int32_t count, const float* points, float* out,
                            const std::int32_t* mask) {
  return query("trackgen_terrain_height", terrain, count, [&](const auto& a, const auto& field) {
    ops::terrain_height(a.exec, field, a.template per_car<Vec2>(reinterpret_cast<const Vec2*>(points), "points"),
                        a.template per_car<float>(out, "out"), a.mask(mask));
  });
}

int trackgen_terrain_arrays(const TrackgenTerrain* terrain, const float** heights, const TrackgenFrame** frames) {
  return query("trackgen_terrain_arrays", terrain, 1, [&](const auto& /*a*/, const auto& field) {
    if (heights != nullptr) *heights = field.textures().texels().data();
    if (frames != nullptr) *frames = reinterpret_cast<const TrackgenFrame*>(field.frames().data());
  });
}
