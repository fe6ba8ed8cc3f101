#pragma once

// A track on its way from a file to a road.

#include <trackgen/io/frame.hpp>
#include <trackgen/track/status.hpp>

#include "xy.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace trackgen::detail::importing {

inline constexpr std::size_t most_file_bytes = std::size_t{512} << 20U;
inline constexpr int most_points = 4000000;
inline constexpr int least_points = 4;
inline constexpr double greatest_number = 1e9;

// What is kept for each side of the road is indexed by these.
inline constexpr int left_side = 0;
inline constexpr int right_side = 1;

// A cross-section of the road.
struct Gate {
  Xy center;
  std::array<double, 2> width{};  // from the center to each border
  std::array<Xy, 2> border{};
  int row = 0;  // in the file

  double full_width() const { return width[left_side] + width[right_side]; }
};

struct TrackCone {
  Xy at;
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

struct Circuit {
  enum class Given { centerline, widths, borders, cones };

  std::string name;
  std::string part;  // which of the file's tracks this is, if it can have several
  const char* row_word = "line";
  Given given = Given::centerline;
  bool repeats_first_point = false;  // whether the format marks a loop in that way
  TrackFrame frame;
  std::vector<Gate> gates;
  ConeMap cones;

  Remarks repairs;
  Remarks notes;
  TrackStatus status = TrackStatus::not_generated;
  std::string fault;

  std::vector<Xy> centers() const;
  std::vector<Xy> borders(int side) const;

  // "line 7"
  std::string place(int row) const;
  // The point in the file's own coordinates.
  std::string coordinates(Xy point) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse(int row, const std::string& cause) const { refuse(place(row) + ": " + cause); }
};

// "12.3 m"
std::string metres(double length);

}  // namespace trackgen::detail::importing
