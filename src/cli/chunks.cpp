#include "chunks.hpp"

#include <algorithm>

namespace trackgen::cli {

TrackRef Chunk::track(int env) const {
  TrackRef track = track_of(batch, env);
  track.name = names_and_frames[env].first;
  track.frame = names_and_frames[env].second;
  return track;
}

void for_each_chunk(TrackReader& reader, int most_points, const std::function<void(const Chunk&)>& visit) {
  Chunk chunk;
  std::int64_t left = reader.num_tracks();
  for (std::optional<TrackRef> track = reader.next(); track; left -= chunk.size()) {
    int stale = chunk.size();
    if (stale == 0 || track->count > chunk.batch.stride()) {
      // With room to spare for tracks like this one.
      const int stride = std::max(track->count + track->count / 2, 1);
      const int fitting = most_points / stride;  // Whole packs of them leave no lane idle.
      const auto envs = static_cast<int>(std::clamp<std::int64_t>(fitting > 16 ? fitting / 16 * 16 : fitting, 1, left));
      chunk.batch = {Kokkos::DefaultHostExecutionSpace(), envs, stride, reader.channels()};
      Kokkos::fence();
      stale = 0;
    }
    chunk.names_and_frames.clear();
    for (; track && chunk.size() < chunk.batch.num_envs() && track->count <= chunk.batch.stride();
         track = reader.next()) {
      put_track(chunk.batch, chunk.size(), *track);
      chunk.names_and_frames.emplace_back(track->name, track->frame);
    }
    for (int env = chunk.size(); env < stale; ++env) put_track(chunk.batch, env, {});
    visit(chunk);
  }
}

}  // namespace trackgen::cli
