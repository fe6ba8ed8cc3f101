#pragma once

#include <trackgen/io/gate_file.hpp>

namespace trackgen::detail {

// A file holds entries of one kind: tracks, or gate courses.
struct FileKind {
  const char* format;
  int newest_version;
  const char* title;
  const char* entry;
  const char* entries;  // also the name of their group
  const char* contents;
};

inline constexpr FileKind track_file{"trackgen", track_format_version, "a track file", "track", "tracks", "tracks"};
inline constexpr FileKind gate_file{"trackgen-gates", gate_format_version, "a gate file",
                                    "course",         "courses",           "gate courses"};

// False for a file that cannot be opened too.
bool is_file_of(const FileKind& kind, const std::string& path);

inline const FileKind& kind_of(const TrackReader& /*reader*/) { return track_file; }
inline const FileKind& kind_of(const GateReader& /*reader*/) { return gate_file; }
inline std::int64_t entries_in(const TrackReader& reader) { return reader.num_tracks(); }
inline std::int64_t entries_in(const GateReader& reader) { return reader.num_courses(); }

}  // namespace trackgen::detail
