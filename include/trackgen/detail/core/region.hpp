#pragma once

namespace trackgen::detail {

// A region in Kokkos Tools, if a tool is listening. This header needs no Kokkos.
class Region {
 public:
  explicit Region(const char* name);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

 private:
  bool is_pushed_;
};

}  // namespace trackgen::detail
