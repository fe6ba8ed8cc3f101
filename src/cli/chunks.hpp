#pragma once

#include <trackgen/io/track_file.hpp>

#include <functional>

namespace trackgen::cli {

// Some tracks of a file, in the first envs of a batch. The others have no track.
struct Chunk {
  HostTrackBatch batch;
  std::vector<std::pair<std::string, TrackFrame>> names_and_frames;

  int size() const { return static_cast<int>(names_and_frames.size()); }
  // As it was read, but for its line.
  TrackRef track(int env) const;
};

// Reads all tracks, in order, in chunks of about this many points. Chunks share a batch for as long as they fit it.
void for_each_chunk(TrackReader& reader, int most_points, const std::function<void(const Chunk&)>& visit);

}  // namespace trackgen::cli
