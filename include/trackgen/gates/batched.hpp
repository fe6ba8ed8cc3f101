#pragma once

// The queries on gate courses as ops. Each env has an equal run of the drones, and masks are as for the ops on tracks.

#include <trackgen/gates/flight.hpp>
#include <trackgen/gates/guidance.hpp>

namespace trackgen::ops {

template <class ExecSpace>
void advance(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const Vec3>& positions, float dt,
             const ViewOf<GateProgress>& progress, const EnvMask& mask = {});

template <class ExecSpace>
void collide_gates(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const Vec3>& from,
                   const ViewOf<const Vec3>& to, float radius, const ViewOf<GateContact>& out,
                   const EnvMask& mask = {});

/// `hints` is optional, and may be `out` itself.
template <class ExecSpace>
void localize(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const Vec3>& positions,
              const ViewOf<PathLocation>& out, const ViewOf<const PathLocation>& hints = {}, const EnvMask& mask = {});

template <class ExecSpace>
void place(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const float>& arclengths,
           const ViewOf<DronePose>& out, const EnvMask& mask = {});

/// `out` has values_per_gate times `gates` for each drone, from its progress' next gate on.
template <class ExecSpace>
void look_ahead(const ExecSpace& exec, const GateBatchRef& courses, const ViewOf<const DronePose>& poses,
                const ViewOf<const GateProgress>& progress, int gates, const ViewOf<float>& out,
                const EnvMask& mask = {});

}  // namespace trackgen::ops
