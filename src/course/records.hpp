#pragma once

// A course's state as one record for each env: a mark of the layout, a checksum, and the env's row of each array.

#include <trackgen/detail/course/course_rows.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace trackgen::detail {

// Returns when the copy is done.
using Copier = std::function<void(void* to, const void* from, std::size_t bytes)>;

template <class ToSpace, class FromSpace, class ExecSpace>
Copier copier(const ExecSpace& exec) {
  return [exec](void* to, const void* from, std::size_t bytes) {
    copy_bytes<ToSpace, FromSpace>(exec, to, from, bytes);
    exec.fence();
  };
}

class RecordLayout {
 public:
  template <class MemorySpace>
  RecordLayout(const CourseRows& rows, const BatchParameters<MemorySpace>& tracks, std::uint32_t pool_fingerprint)
      : RecordLayout(rows, pool_fingerprint) {
    for (int slot = 0; slot < tracks.num_parameters() && rows.rules.draws_tracks != 0; ++slot)
      add_parameter(tracks.parameter_key(slot), Parameterized::rows(tracks).slot(slot));
  }

  std::size_t bytes() const { return bytes_; }
  std::vector<std::byte> gather(const Copier& to_host) const;
  // Throws std::invalid_argument unless these are whole records for this course.
  void verify(const Check& check, const std::byte* records, std::size_t bytes, const Copier& to_host) const;
  void scatter(const std::byte* records, const Copier& from_host) const;

 private:
  struct Part {
    void* array;
    std::size_t bytes;  // for each env
    std::size_t offset;
    bool is_callers;  // of a track that the course does not own, so it is compared and not restored
  };

  RecordLayout(const CourseRows& rows, std::uint32_t pool_fingerprint);

  void add_parameter(std::string_view key, float* values);
  void add(void* array, std::size_t bytes, bool is_callers = false);
  std::vector<std::byte> fetch(const Part& part, const Copier& to_host) const;

  std::size_t envs_;
  std::size_t bytes_;
  std::uint64_t mark_;
  std::vector<Part> parts_;
};

}  // namespace trackgen::detail
