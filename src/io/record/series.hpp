#pragma once

#include "io/pending_file.hpp"

#include <cstdint>
#include <filesystem>

namespace trackgen::detail::record {

// ParaView's collection NAME.pvd and its files in NAME.frames, which appear together or not at all. It keeps no list of
// them, so its memory does not grow.
class Series {
 public:
  // Throws std::invalid_argument if that is no place for it.
  explicit Series(const std::string& path);
  Series(const Series&) = delete;
  Series& operator=(const Series&) = delete;
  ~Series();

  // Writes a file, and returns what list() calls it.
  std::string store(const std::string& kind, const std::string& bytes);
  // Shows a stored file as one part of the scene at this time.
  void list(double time, int part, const std::string& name, const std::string& file) const;
  void commit();

 private:
  void require_own_folder() const;

  PendingFile index_;
  std::filesystem::path folder_;
  std::filesystem::path staging_;  // holds the new folder, and during the commit the older one
  std::int64_t stored_ = 0;
};

}  // namespace trackgen::detail::record
