#pragma once

// The names of the parameters that differ from track to track. See docs/curriculum.md. This header needs no Kokkos.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace trackgen {

inline constexpr int max_parameters = 16;

/// The value that a parameter had for one track or course.
struct ParameterValue {
  std::string_view key;  ///< [a-z0-9_.-]{1,63}, and not only dots
  float value;
};

namespace detail {

bool is_parameter_key(std::string_view key);

// A list that only grows, and that a View can hold. A key's index is its slot.
class ParameterKeys {
 public:
  static constexpr std::size_t longest = 63;

  int size() const { return size_; }
  const char* operator[](int slot) const { return keys_[slot]; }
  std::vector<std::string> all() const { return {keys_, keys_ + size_}; }

  // These throw std::invalid_argument: the first for a key that is not here, and the second if it cannot add it.
  int find(const char* call, std::string_view key) const;
  int find_or_add(const char* call, std::string_view key);

 private:
  int slot_of(std::string_view key) const;

  char keys_[max_parameters][longest + 1] = {};
  int size_ = 0;
};

}  // namespace detail
}  // namespace trackgen
