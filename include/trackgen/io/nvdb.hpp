#pragma once

#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/io/nvdb_data.hpp>
#include <trackgen/fields/volume.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace trackgen {
namespace detail {

template <class T>
constexpr std::uint32_t grid_type_of() {
  static_assert(is_voxel_value<T>, "trackgen: this is no type of voxel data");
  using nanovdb::GridType;
  const std::pair<bool, GridType> types[] = {
      {std::is_same_v<T, float>, GridType::Float},          {std::is_same_v<T, double>, GridType::Double},
      {std::is_same_v<T, Vec3>, GridType::Vec3f},           {std::is_same_v<T, Vec3d>, GridType::Vec3d},
      {std::is_same_v<T, Vec4>, GridType::Vec4f},           {std::is_same_v<T, Vec4d>, GridType::Vec4d},
      {std::is_same_v<T, std::int32_t>, GridType::Int32},   {std::is_same_v<T, std::int64_t>, GridType::Int64},
      {std::is_same_v<T, std::uint32_t>, GridType::UInt32},
  };
  for (const auto& type : types) {
    if (type.first) return static_cast<std::uint32_t>(type.second);
  }
  return static_cast<std::uint32_t>(GridType::Unknown);
}

}  // namespace detail

/// One grid of a NanoVDB file with its data arrays, in host memory. Bad input throws std::invalid_argument.
class VolumeFile {
 public:
  /// Reads the grid of this name, by default the first.
  explicit VolumeFile(const std::string& path, const std::string& grid_name = "")
      : data_(detail::read_nvdb(path, grid_name)) {}

  /// For writing.
  template <class MemorySpace>
  explicit VolumeFile(const Volume<MemorySpace>& volume, const std::string& grid_name = "")
      : data_{grid_name, detail::Access::on_host(volume), {}} {
    require_name(detail::Check("trackgen::VolumeFile"), grid_name);
  }

  const std::string& grid_name() const { return data_.name; }

  template <class ExecSpace>
  Volume<typename ExecSpace::memory_space> volume(const ExecSpace& exec) const {
    const detail::Call call(exec, "trackgen::VolumeFile::volume");
    return detail::Access::make<Volume<typename ExecSpace::memory_space>>(exec, data_.grid);
  }

  /// A value grid's own values are named "values".
  std::vector<std::string> channel_names() const {
    std::vector<std::string> names;
    for (const detail::HostChannel& channel : data_.channels) names.push_back(channel.name);
    return names;
  }

  template <class T, class ExecSpace>
  Kokkos::View<T*, typename ExecSpace::memory_space> channel(const ExecSpace& exec, const std::string& name) const {
    const detail::Call check(exec, "trackgen::VolumeFile::channel");
    const auto found = find(name);
    if (found == data_.channels.end())
      check.fail("name is " + detail::quote(name),
                 data_.channels.empty() ? "a file that has channels"
                                        : "one of the file's: " + detail::quote(detail::join(channel_names())));
    if (found->type != detail::grid_type_of<T>() || found->value_bytes != sizeof(T))
      check.fail("T is another type", "that of " + detail::quote(name) + ", " + detail::grid_type_name(found->type));
    return detail::to_view<T, typename ExecSpace::memory_space>(
        exec, name, reinterpret_cast<const T*>(found->bytes.data()), found->bytes.size() / sizeof(T));
  }

  /// Copies a value for each slot from a View in any memory.
  template <class View>
  VolumeFile& add_channel(const std::string& name, const View& data) {
    using T = typename View::non_const_value_type;
    const detail::Check check("trackgen::VolumeFile::add_channel");
    require_name(check, name);
    if (find(name) != data_.channels.end()) check.fail("name is " + detail::quote(name), "a new one");
    const std::size_t slots = reinterpret_cast<const detail::IndexGrid*>(data_.grid.blocks.data())->valueCount() - 1;
    if (data.size() < slots)
      check.fail("data has " + std::to_string(data.size()) + " elements", "at least " + std::to_string(slots));
    const std::vector<T> values = detail::to_vector<T>(check, "data", data);
    const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
    data_.channels.push_back({name, detail::grid_type_of<T>(), sizeof(T), {bytes, bytes + slots * sizeof(T)}});
    return *this;
  }

  /// The file appears whole or not at all. A failed write throws std::runtime_error.
  void write(const std::string& path, Compression compression = Compression::none) const {
    detail::write_nvdb(path, data_, compression);
  }

 private:
  static void require_name(const detail::Check& check, const std::string& name) {
    if (name.size() > 255 || name.find('\0') != std::string::npos)
      check.fail("the name is " + detail::quote(name.substr(0, 300)), "at most 255 bytes, none of them 0");
  }

  std::vector<detail::HostChannel>::const_iterator find(const std::string& name) const {
    return std::find_if(data_.channels.begin(), data_.channels.end(),
                        [&](const detail::HostChannel& channel) { return channel.name == name; });
  }

  detail::NvdbData data_;
};

}  // namespace trackgen
