#pragma once

// The handles that queries take, and how a query is run on one.

#include <trackgen/query/batched.hpp>

#include "arguments.hpp"

namespace trackgen::c {

template <template <class> class Roads>
using InEitherMemory = std::variant<Roads<Host::memory_space>, Roads<Device::memory_space>>;

}  // namespace trackgen::c

struct TrackgenIndex {
  trackgen::c::InEitherMemory<trackgen::BorderIndex> any;
};

struct TrackgenField {
  trackgen::c::InEitherMemory<trackgen::DistanceField> any;
};

struct TrackgenTerrain {
  trackgen::c::InEitherMemory<trackgen::HeightField> any;
};

namespace trackgen::c {

template <class MemorySpace>
int envs_of(const TrackBatch<MemorySpace>& tracks) {
  return tracks.num_envs();
}

template <class MemorySpace>
int envs_of(const GateBatch<MemorySpace>& gates) {
  return gates.num_envs();
}

template <class MemorySpace>
int envs_of(const detail::BakedField<MemorySpace>& field) {
  return field.textures().count();
}

template <class MemorySpace>
int envs_of(const BorderIndex<MemorySpace>& index) {
  return detail::Access::inner(index).tracks.num_envs;
}

// Runs launch(arguments, roads) where the handle's data is.
template <class Handle, class Launch>
int query(const char* call, const Handle* handle, std::int32_t cars, Launch launch) {
  const auto on = [&](const auto& roads) {
    using Exec = typename std::decay_t<decltype(roads)>::memory_space::execution_space;
    const std::size_t envs = envs_of(roads);
    const Arguments<Exec> arguments{{}, detail::Check(call), envs, envs * cars};
    arguments.check.between(std::is_same_v<Handle, TrackgenGates> ? "drones" : "cars", cars, 0, 1 << 16);
    launch(arguments, roads);
    arguments.exec.fence();
  };
  return with_kokkos([&] {
    std::visit(on, required(handle, std::is_same_v<Handle, TrackgenField>     ? "field"
                                    : std::is_same_v<Handle, TrackgenIndex>   ? "index"
                                    : std::is_same_v<Handle, TrackgenTerrain> ? "terrain"
                                    : std::is_same_v<Handle, TrackgenGates>   ? "gates"
                                                                              : "batch")
                       .any);
  });
}

// A DistanceField or a HeightField for the batch's envs, in its memory.
template <template <class> class Field>
InEitherMemory<Field> field_for(const char* call, const TrackgenBatch* batch, int width, int height) {
  const AnyBatch& any = required(batch, "batch").any;
  const int envs = std::visit([](const auto& tracks) { return tracks.num_envs(); }, any);
  return make_in<InEitherMemory<Field>>(call, static_cast<int>(any.index()), [&](const auto& exec) {
    return Field<typename std::decay_t<decltype(exec)>::memory_space>(exec, envs, width, height);
  });
}

template <class Handle>
int bake_field(const char* call, Handle* handle, const TrackgenBatch* batch, const std::int32_t* mask) {
  return query(call, handle, 1, [&](const auto& a, const auto& own) {
    std::visit([&](const auto& tracks) { own.bake(a.exec, tracks, a.mask(mask)); }, required(batch, "batch").any);
  });
}

}  // namespace trackgen::c
