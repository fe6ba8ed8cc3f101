#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/env/road.hpp>
#include <trackgen/detail/env/row.hpp>
#include <trackgen/detail/track/track_rows.hpp>
#include <trackgen/io/track.hpp>

#include <algorithm>

namespace trackgen {

void put_track(const HostTrackBatch& batch, int env, const TrackRef& track) {
  const detail::Check check("trackgen::put_track");
  check.between("env", env, 0, batch.num_envs() - 1);
  check.between("track.count", track.count, 0, batch.stride());
  const auto copy = [&](const auto& view, const auto* values, auto padding) {
    auto* const row = view.data() + batch.first_point(env);
    std::fill(std::copy_n(values, track.count, row), row + batch.stride(), padding);
  };
  const detail::Row<const Vec2> center(track.center, track.count);
  std::vector<Vec2> tangents(track.count);
  for (int i = 0; i < track.count; ++i) tangents[i] = detail::tangent_at<float>(center, i);
  copy(batch.center(), track.center, Vec2{NAN, NAN});
  copy(batch.left(), track.left, Vec2{NAN, NAN});
  copy(batch.right(), track.right, Vec2{NAN, NAN});
  copy(batch.tangent(), tangents.data(), Vec2{NAN, NAN});
  copy(batch.arclength(), track.arclength, NAN);
  copy(batch.curvature(), track.curvature, NAN);
  batch.count()(env) = track.count;
  batch.length()(env) = track.length;
  batch.seed()(env) = track.seed;
  batch.attempts()(env) = track.attempts;
  batch.status()(env) = track.status;
  detail::TrackRows(batch).take_fingerprint(env);
}

HostTrackBatch batch_of(const std::vector<TrackRef>& tracks) {
  int stride = 1;
  for (const TrackRef& track : tracks) stride = std::max(stride, track.count);
  const Kokkos::DefaultHostExecutionSpace exec;
  HostTrackBatch batch(exec, static_cast<int>(tracks.size()), stride);
  exec.fence();
  for (int env = 0; env < batch.num_envs(); ++env) put_track(batch, env, tracks[env]);
  return batch;
}

}  // namespace trackgen
