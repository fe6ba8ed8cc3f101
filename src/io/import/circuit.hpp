#pragma once

// A track on its way from a file to a road.

#include <trackgen/track/channels.hpp>

#include "io/circuit.hpp"

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

namespace trackgen::detail::exchange {

inline constexpr std::size_t most_file_bytes = std::size_t{512} << 20U;
inline constexpr int most_points = 4000000;
inline constexpr int most_values = 6 * most_points;  // of JSON or XML
inline constexpr int most_lines = 10000;
inline constexpr int least_points = 4;
inline constexpr double greatest_number = 1e9;
inline constexpr double greatest_reach = 1e6;  // of a track from its origin
inline constexpr double greatest_bank = 1.4;

// The end of each refusal of a file's heights.
inline constexpr const char* or_flatten = "; --set flatten=true drops heights and banks";

struct TrackCone {
  Xy at{};
  int row = 0;
  double height = 0;
};

struct ConeMap {
  std::array<std::vector<TrackCone>, 2> sides;  // blue and yellow, or two lines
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
  // Borders face each other in the gates. Lines and cones are in `cones`.
  enum class Given { centerline, widths, borders, lines, cones };

  std::string part;  // which of the file's tracks this is, if it can have several
  const char* row_word = "line";
  Given given = Given::centerline;
  bool repeats_first_point = false;  // whether the format marks a loop in that way
  bool is_recorded = false;          // from a drive, so its noise is taken out unasked
  bool is_log = false;               // from which one lap was cut
  bool has_heights = false;          // of which a missing one is NaN, until settle_heights refuses it
  bool has_rough_heights = false;    // which the import had to mend
  bool has_rough_widths = false;     // measured by the import, which may then narrow them
  bool says_start = false;           // since the file does not plainly give it
  bool uses_half_width = false;
  std::string why_no_widths;
  std::vector<SampledChannel> channels;
  ConeMap cones;
  double clearance = 0;  // under a bridge; 0 for one half-width
  int bridges = 0;

  Remarks repairs;
  Remarks notes;
  std::string fault;

  // For a picture.
  std::vector<Xy> source;
  std::vector<Xy> repaired;
  std::optional<Xy> fault_at;

  template <class MakeLine>
  void repair(Xy at, MakeLine make_line) {
    if (repaired.size() < 1000) repaired.push_back(at);
    repairs.add(make_line);
  }

  // The median, from border to border.
  double usual_width() const;

  // "line 7"
  std::string place(int row) const;
  // The point in the file's own coordinates.
  std::string coordinates(Xy point) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse(int row, const std::string& cause) const { refuse(place(row) + ": " + cause); }
};

// Makes the first a road between the two lines.
void pair_as_borders(ImportCircuit& first, const ImportCircuit& second);

// "12.3 m"
std::string metres(double length);

}  // namespace trackgen::detail::exchange
