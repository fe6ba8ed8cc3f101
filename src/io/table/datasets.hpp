#pragma once

// Where a file keeps each column. docs/file-format.md is the contract.

#include <trackgen/detail/track/columns.hpp>

#include "io/table/file_kind.hpp"
#include "io/table/h5.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace trackgen::detail {

inline constexpr const char* channels_group = "/points/channels";

// A number for each group of rows.
class RowCounts {
 public:
  RowCounts() = default;
  explicit RowCounts(const TrackRef& track) : counts_{1, track.count, 0, 0} {}
  explicit RowCounts(const GatesRef& course) : counts_{1, 0, course.count, course.path_count} {}

  std::int64_t& operator[](Group group) { return counts_.at(static_cast<int>(group)); }
  std::int64_t operator[](Group group) const { return counts_.at(static_cast<int>(group)); }

 private:
  std::array<std::int64_t, 4> counts_{};
};

// What an offset counts, and how many of those an entry may have.
struct OffsetRows {
  Group group;
  const char* word;
  std::int64_t most;
};

// A dataset for each parameter that varies, in the slots of `keys`.
template <template <class> class Dataset>
struct ParameterDatasets {
  static constexpr const char* group = "/parameters";
  // An attribute of that group. Without it, the name is another program's.
  static constexpr const char* mark = "trackgen_parameters";

  ParameterKeys keys{};
  std::vector<Dataset<float>> slots{};

  // For the first key that has none.
  Dataset<float>& add() {
    return slots.emplace_back(group + ('/' + std::string(keys[static_cast<int>(slots.size())])));
  }
};

// For the writer's or the reader's kind of dataset.
template <template <class> class Dataset>
struct TrackDatasets {
  static constexpr const FileKind& kind = track_file;
  static constexpr std::array groups{"tracks", "points"};

  struct Channel {
    ChannelSpec spec;
    Dataset<float> dataset;
  };

  TrackColumns<Dataset> columns;
  std::vector<Channel> channels;
  ParameterDatasets<Dataset> parameters;

  // A batch has no such columns.
  Dataset<std::int64_t> offset{"/tracks/offset"};
  Dataset<std::uint8_t> valid{"/tracks/valid"};
  Dataset<h5::FixedText> name{"/tracks/name"};
  Dataset<TrackFrame::Kind> frame{"/tracks/frame"};
  Dataset<TrackFrame::Coordinates> origin{"/tracks/origin"};
  Dataset<Vec2> line{"/points/line"};
  Dataset<float> line_speed{"/points/line_speed"};
  Dataset<float> line_time{"/tracks/line_time"};
  Dataset<LineStatus> line_status{"/tracks/line_status"};

  TrackDatasets() {
    for_each_stored_column(
        [](auto column, auto& dataset) {
          const std::string group = column.group == Group::env ? "/tracks/" : "/points/";
          dataset = Dataset<decltype(column.padding)>(group + column.name);
        },
        columns);
  }

  Channel& add_channel(const ChannelSpec& spec) {
    return channels.emplace_back(Channel{spec, Dataset<float>(channels_group + ('/' + spec.name))});
  }

  template <class Visit>
  void for_each_offset(Visit visit) {
    visit(OffsetRows{Group::points, "points", 1 << 22}, offset);
  }

  // These are optional, and written only if some track has a name or a frame.
  template <class Visit>
  void for_each_source(Visit visit) {
    visit(name);
    visit(frame);
    visit(origin);
  }
};

template <template <class> class Dataset>
struct GateDatasets {
  static constexpr const FileKind& kind = gate_file;
  static constexpr std::array groups{"courses", "gates", "path"};

  GateColumns<Dataset> columns;
  ParameterDatasets<Dataset> parameters;

  Dataset<std::int64_t> offset{"/courses/offset"};
  Dataset<std::int64_t> path_offset{"/courses/path_offset"};
  Dataset<std::uint8_t> valid{"/courses/valid"};
  Dataset<h5::FixedText> name{"/courses/name"};

  GateDatasets() {
    for_each_stored_column(
        [](auto column, auto& dataset) {
          const std::string group = column.group == Group::env ? "/courses/" : "/gates/";
          dataset =
              Dataset<decltype(column.padding)>(column.group == Group::path ? "/path/position" : group + column.name);
        },
        columns);
  }

  template <class Visit>
  void for_each_offset(Visit visit) {
    visit(OffsetRows{Group::gates, "gates", max_course_gates}, offset);
    visit(OffsetRows{Group::path, "points", max_stride}, path_offset);
  }

  // Likewise optional.
  template <class Visit>
  void for_each_source(Visit visit) {
    visit(name);
  }
};

}  // namespace trackgen::detail
