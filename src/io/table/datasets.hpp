#pragma once

// Where a track file keeps each column. docs/file-format.md is the contract.

#include <trackgen/detail/track/columns.hpp>
#include <trackgen/io/track.hpp>

#include "io/table/h5.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace trackgen::detail {

inline constexpr const char* track_format_name = "trackgen";
inline constexpr const char* channels_group = "/points/channels";

// For the writer's or the reader's kind of dataset.
template <template <class> class Dataset>
struct TrackDatasets {
  struct Channel {
    ChannelSpec spec;
    Dataset<float> dataset;
  };

  TrackColumns<Dataset> columns;
  std::vector<Channel> channels;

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

  // These are optional, and written only if some track has a name or a frame.
  template <class Visit>
  void for_each_source(Visit visit) {
    visit(name);
    visit(frame);
    visit(origin);
  }
};

}  // namespace trackgen::detail
