#pragma once

// The little of HDF5's C interface that track files need, with ownership and exceptions.

#include <trackgen/core/vec2.hpp>
#include <trackgen/core/vec3.hpp>
#include <trackgen/track/status.hpp>

#include <hdf5.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace trackgen::detail::h5 {

// The message is the cause alone. The caller adds the file's name.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_last_error();

template <class Status>
Status check(Status status) {
  if (status < 0) throw_last_error();
  return status;
}

// Every call of HDF5 is made while one of these lives. It keeps this library's other threads out, since HDF5 is seldom
// built thread-safe. It also stops HDF5 printing errors, and then restores what the host code had.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  H5E_auto2_t printer_ = nullptr;
  void* data_ = nullptr;
};

// Owns an identifier of any kind.
class Id {
 public:
  Id() = default;
  explicit Id(hid_t id) : id_(check(id)) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Id& operator=(Id&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Id() {
    if (id_ < 0) return;
    const Turn turn;
    release(id_);
  }

  operator hid_t() const { return id_; }
  bool is_open() const { return id_ >= 0; }

  // Closing writes, so it can fail. The destructor cannot report that.
  void close() { check(release(std::exchange(id_, -1))); }

 private:
  static int release(hid_t id);

  hid_t id_ = -1;
};

using Shape = std::array<hsize_t, 2>;

// Text in UTF-8, padded with at least one 0. Unlike a string of variable length, it is covered by checksums.
using FixedText = std::array<char, 256>;

Id fixed_text_type(H5T_cset_t characters = H5T_CSET_UTF8);

// Reads strings of any length, fixed or variable, and cuts those that do not fit.
void read_texts(hid_t dataset, hid_t memory_space, hid_t file_space, std::vector<FixedText>& texts);

// How rows of T lie in a dataset: [rows] for a number or a text, [rows, width] for a point or a quaternion.
template <class T>
struct Layout {
  static constexpr bool is_text = std::is_same_v<T, FixedText>;
  static constexpr bool is_double = std::is_same_v<T, std::array<double, 2>>;
  static constexpr bool is_point =
      is_double || std::is_same_v<T, Vec2> || std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>;
  static constexpr hsize_t width = is_point ? sizeof(T) / (is_double ? 8 : 4) : 1;
  static constexpr bool is_real = is_point || std::is_same_v<T, float>;
  static constexpr int rank = is_point ? 2 : 1;
  static constexpr H5T_class_t kind = is_text ? H5T_STRING : is_real ? H5T_FLOAT : H5T_INTEGER;
  static constexpr const char* kind_name = is_text ? "strings" : is_real ? "real numbers" : "integers";
  // How many rows are written or read at once.
  static constexpr std::size_t chunk_rows = is_text ? 1024 : 32768;

  static Id type() { return is_text ? fixed_text_type() : Id(H5Tcopy(number_type())); }

  static hid_t number_type() {
    if constexpr (is_double) return H5T_NATIVE_DOUBLE;
    if constexpr (is_real) return H5T_NATIVE_FLOAT;
    if constexpr (sizeof(T) == 1) return H5T_NATIVE_UINT8;
    return sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
  }

  static Shape shape(hsize_t rows) { return {rows, width}; }
  static Id space(hsize_t rows) { return Id(H5Screate_simple(rank, shape(rows).data(), nullptr)); }
};

inline constexpr std::size_t checksum_bytes = 4;

// Puts after `size` bytes what HDF5's Fletcher-32 filter would. Writing through that filter takes 0.4 ns more for a
// byte, which is a microsecond for a default track.
void append_checksum(unsigned char* data, std::size_t size);

// Without locks, which many parallel and network file systems refuse. A file that is being written is private to its
// writer, and gets its name only when it is whole.
Id file_access();

// What keeps a file that is not damaged from being read. The message follows the file's name.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Id open_to_read(const std::string& path);

// With room to keep a compressed chunk of any size, which would otherwise be inflated again for each part of it.
Id open_dataset(hid_t file, const std::string& name);

// Throws Unreadable if the dataset needs a filter that this HDF5 lacks.
void require_filters(hid_t dataset, const std::string& name);

// NumPy's bool is an enumeration of integers.
H5T_class_t class_of_values(hid_t dataset);

// Without time stamps, so that equal tracks make equal files.
Id creation_list(hid_t kind);

void create_group(hid_t file, const char* path, bool keeps_order);

// For an absolute path of two parts.
bool exists(hid_t file, const std::string& path);

// The names of a group's datasets: as they were added if it keeps that order, and otherwise sorted.
std::vector<std::string> datasets_in(hid_t file, const char* path);

// Copies the members and the attributes of an object, and of its members, that its like in another file lacks.
void copy_missing(hid_t from, hid_t to);

void write_attribute(hid_t object, const char* name, const std::string& text);
void write_attribute(hid_t object, const char* name, int number);
std::string read_text_attribute(hid_t object, const char* name);
std::int64_t read_integer_attribute(hid_t object, const char* name);

// HDF5 has no checksum on a string attribute, so these keep one in NAME_checksum. It does not bind a text that another
// program has written since.
void write_checked_text(hid_t object, const char* name, const std::string& text);
std::string read_checked_text(hid_t object, const char* name);

}  // namespace trackgen::detail::h5
