#pragma once

#include <trackgen/core/vec2.hpp>
#include <trackgen/io/frame.hpp>
#include <trackgen/track/status.hpp>

#include "h5.hpp"

#include <cstdint>

namespace trackgen::detail {

inline constexpr const char* track_format_name = "trackgen";

// The datasets of a track file, for the writer's and the reader's kind of column.
template <template <class> class Column>
struct TrackColumns {
  Column<std::int64_t> offset{"/tracks/offset"};
  Column<std::int32_t> seed{"/tracks/seed"};
  Column<std::uint8_t> valid{"/tracks/valid"};
  Column<float> length{"/tracks/length"};
  Column<TrackStatus> status{"/tracks/status"};
  Column<std::int32_t> attempts{"/tracks/attempts"};
  Column<h5::FixedText> name{"/tracks/name"};
  Column<TrackFrame::Kind> frame{"/tracks/frame"};
  Column<TrackFrame::Coordinates> origin{"/tracks/origin"};
  Column<Vec2> center{"/points/center"};
  Column<Vec2> left{"/points/left"};
  Column<Vec2> right{"/points/right"};
  Column<float> arclength{"/points/arclength"};
  Column<float> curvature{"/points/curvature"};

  template <class Visit>
  void for_each_track_column(Visit visit) {
    visit(seed);
    visit(valid);
    visit(length);
  }

  // A reader must do without these.
  template <class Visit>
  void for_each_optional_track_column(Visit visit) {
    visit(status);
    visit(attempts);
  }

  // Optional too, and written only if some track has a name or a frame.
  template <class Visit>
  void for_each_source_column(Visit visit) {
    visit(name);
    visit(frame);
    visit(origin);
  }

  template <class Visit>
  void for_each_point_column(Visit visit) {
    visit(center);
    visit(left);
    visit(right);
    visit(arclength);
    visit(curvature);
  }
};

}  // namespace trackgen::detail
