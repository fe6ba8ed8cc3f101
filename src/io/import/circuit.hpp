#pragma once

// A track on its way from a file to a road.

#include <trackgen/track/channels.hpp>

#include "io/circuit.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace trackgen::detail::exchange {

inline constexpr std::size_t most_file_bytes = std::size_t{512} << 20U;
inline constexpr int most_points = 4000000;
inline constexpr int least_points = 4;
inline constexpr double greatest_number = 1e9;
inline constexpr double greatest_reach = 1e6;  // of a track from its origin

struct TrackCone {
  Xy at{};
  int row = 0;
};

struct ConeMap {
  std::array<std::vector<TrackCone>, 2> sides;  // blue and yellow
  std::vector<Xy> cars;
  std::vector<Xy> start_cones;
  std::array<std::vector<Xy>, 2> sided_start_cones;  // those that the file calls left or right
};

// Lines for the user. Past a thousand, they are only counted.
class Remarks {
 public:
  template <class MakeLine>
  void add(MakeLine make_line) {
    if (count_++ < 1000) lines_.push_back(make_line());
  }
  std::vector<std::string> lines() const;

 private:
  std::vector<std::string> lines_;
  std::size_t count_ = 0;
};

// The values are indexed by Gate::sample, so they go wherever their gates go.
struct SampledChannel {
  ChannelSpec spec;
  std::vector<float> values;
};

struct ImportCircuit : Circuit {
  enum class Given { centerline, widths, borders, cones };

  std::string part;  // which of the file's tracks this is, if it can have several
  const char* row_word = "line";
  Given given = Given::centerline;
  bool repeats_first_point = false;  // whether the format marks a loop in that way
  std::vector<SampledChannel> channels;
  ConeMap cones;

  Remarks repairs;
  Remarks notes;
  std::string fault;

  // "line 7"
  std::string place(int row) const;
  // The point in the file's own coordinates.
  std::string coordinates(Xy point) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse(int row, const std::string& cause) const { refuse(place(row) + ": " + cause); }
};

// "12.3 m"
std::string metres(double length);

}  // namespace trackgen::detail::exchange
