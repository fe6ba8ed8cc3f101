#pragma once

#include <trackgen/io/track.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace trackgen::mpi::detail {

// Tracks as one message, without padding. Its ranks must agree on byte order.
class Parcel {
 public:
  void clear() { words_.clear(); }
  void add(const TrackRef& track, bool with_points);
  // The channels and the parameters are those of every track in it.
  void for_each(const Channels& channels, const std::vector<std::string>& parameter_keys,
                const std::function<void(const TrackRef&)>& visit) const;

  std::vector<float>& words() { return words_; }

 private:
  std::vector<float> words_;
};

}  // namespace trackgen::mpi::detail
