#pragma once

#include <trackgen/core/array.hpp>
#include <trackgen/core/vec2.hpp>
#include <trackgen/track/status.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

namespace trackgen {

/// One closed track for each env, in flat Views. Env e owns the points [e * stride, (e + 1) * stride),
/// of which the first count(e) are real and the rest NaN. Copies share their data, so a kernel can
/// capture a batch by value. Treat the Views as read-only: a pipeline relies on the padding.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class TrackBatch {
 public:
  using memory_space = MemorySpace;
  template <class T>
  using View = Kokkos::View<T*, MemorySpace>;

  TrackBatch() = default;

  /// Allocates the batch, with no track in it.
  template <class ExecSpace>
  TrackBatch(const ExecSpace& exec, int num_envs, int stride) : num_envs_(num_envs), stride_(stride) {
    static_assert(Kokkos::SpaceAccessibility<ExecSpace, MemorySpace>::accessible);
    if (num_envs < 0 || stride < 1) {
      throw std::invalid_argument("trackgen::TrackBatch: num_envs is " + std::to_string(num_envs) + " and stride is " +
                                  std::to_string(stride) + ", expected at least 0 and 1");
    }
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const std::size_t points = first_point(num_envs);
    center_ = filled(exec, "center", points, Vec2{nan, nan});
    left_ = filled(exec, "left", points, Vec2{nan, nan});
    right_ = filled(exec, "right", points, Vec2{nan, nan});
    tangent_ = filled(exec, "tangent", points, Vec2{nan, nan});
    curvature_ = filled(exec, "curvature", points, nan);
    arclength_ = filled(exec, "arclength", points, nan);
    count_ = filled(exec, "count", num_envs, std::int32_t{0});
    length_ = filled(exec, "length", num_envs, 0.0F);
    seed_ = filled(exec, "seed", num_envs, std::int32_t{0});
    attempts_ = filled(exec, "attempts", num_envs, std::int32_t{0});
    status_ = filled(exec, "status", num_envs, TrackStatus::not_generated);
    fingerprint_ = filled(exec, "fingerprint", num_envs, std::uint32_t{0});
  }

  KOKKOS_FUNCTION int num_envs() const { return num_envs_; }
  KOKKOS_FUNCTION int stride() const { return stride_; }
  /// Where env's row starts in the per-point Views.
  KOKKOS_FUNCTION std::size_t first_point(int env) const { return static_cast<std::size_t>(env) * stride_; }
  KOKKOS_FUNCTION bool valid(int env) const { return status_(env) == TrackStatus::valid; }

  // Per point. Left and right are as seen in the direction of travel.
  KOKKOS_FUNCTION const View<Vec2>& center() const { return center_; }
  KOKKOS_FUNCTION const View<Vec2>& left() const { return left_; }
  KOKKOS_FUNCTION const View<Vec2>& right() const { return right_; }
  KOKKOS_FUNCTION const View<Vec2>& tangent() const { return tangent_; }
  /// Positive turning left.
  KOKKOS_FUNCTION const View<float>& curvature() const { return curvature_; }
  /// 0 at a track's first point.
  KOKKOS_FUNCTION const View<float>& arclength() const { return arclength_; }

  // Per env.
  KOKKOS_FUNCTION const View<std::int32_t>& count() const { return count_; }
  KOKKOS_FUNCTION const View<float>& length() const { return length_; }
  /// The seed of the attempt that was kept.
  KOKKOS_FUNCTION const View<std::int32_t>& seed() const { return seed_; }
  KOKKOS_FUNCTION const View<std::int32_t>& attempts() const { return attempts_; }
  KOKKOS_FUNCTION const View<TrackStatus>& status() const { return status_; }

  // For the library's own use: a hash of some of the track's points.
  KOKKOS_FUNCTION const View<std::uint32_t>& fingerprint() const { return fingerprint_; }

  /// Calls visit(mine, theirs) for each pair of matching Views.
  template <class OtherSpace, class Visit>
  void zip_views(const TrackBatch<OtherSpace>& other, Visit visit) const {
    visit(center_, other.center());
    visit(left_, other.left());
    visit(right_, other.right());
    visit(tangent_, other.tangent());
    visit(curvature_, other.curvature());
    visit(arclength_, other.arclength());
    visit(count_, other.count());
    visit(length_, other.length());
    visit(seed_, other.seed());
    visit(attempts_, other.attempts());
    visit(status_, other.status());
  }

 private:
  template <class ExecSpace, class T>
  static View<T> filled(const ExecSpace& exec, const std::string& name, std::size_t size, T value) {
    return detail::filled_view<MemorySpace>(exec, "trackgen::TrackBatch::" + name, size, value);
  }

  int num_envs_ = 0;
  int stride_ = 1;
  View<Vec2> center_;
  View<Vec2> left_;
  View<Vec2> right_;
  View<Vec2> tangent_;
  View<float> curvature_;
  View<float> arclength_;
  View<std::int32_t> count_;
  View<float> length_;
  View<std::int32_t> seed_;
  View<std::int32_t> attempts_;
  View<TrackStatus> status_;
  View<std::uint32_t> fingerprint_;
};

using HostTrackBatch = TrackBatch<Kokkos::HostSpace>;

/// Copies a batch to another of the same shape, in order on `exec`. Fence it before reading on the host.
template <class ExecSpace, class ToSpace, class FromSpace>
void deep_copy(const ExecSpace& exec, const TrackBatch<ToSpace>& to, const TrackBatch<FromSpace>& from) {
  if (to.num_envs() != from.num_envs() || to.stride() != from.stride()) {
    const auto shape = [](const auto& batch) {
      return std::to_string(batch.num_envs()) + " envs of stride " + std::to_string(batch.stride());
    };
    throw std::invalid_argument("trackgen::deep_copy: to has " + shape(to) + ", expected " + shape(from));
  }
  to.zip_views(from, [&](const auto& mine, const auto& theirs) { Kokkos::deep_copy(exec, mine, theirs); });
  Kokkos::deep_copy(exec, to.fingerprint(), from.fingerprint());
}

}  // namespace trackgen
