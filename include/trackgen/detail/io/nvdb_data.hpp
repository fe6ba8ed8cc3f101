#pragma once

// A .nvdb file's grid and arrays in host memory. This part needs no Kokkos.

#include <trackgen/fields/grid.hpp>

#include <string>
#include <vector>

namespace trackgen::detail {

struct HostChannel {
  std::string name;
  std::uint32_t type;  // a nanovdb::GridType
  std::size_t value_bytes;
  std::vector<unsigned char> bytes;  // a value for each slot
};

struct NvdbData {
  std::string name;
  HostGrid grid;
  std::vector<HostChannel> channels;
};

// An empty name takes the first grid.
NvdbData read_nvdb(const std::string& path, const std::string& name);
void write_nvdb(const std::string& path, const NvdbData& data, Compression compression);

std::string grid_type_name(std::uint32_t type);

}  // namespace trackgen::detail
