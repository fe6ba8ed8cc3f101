#pragma once

// The little of HDF5's C interface that track files need, with ownership and exceptions.

#include <trackgen/core/vec2.hpp>
#include <trackgen/track/status.hpp>

#include <hdf5.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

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

// Stops HDF5 printing errors while it lives, and then restores what the host code had.
class Quiet {
 public:
  Quiet() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &data_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Quiet(const Quiet&) = delete;
  Quiet& operator=(const Quiet&) = delete;
  ~Quiet() { H5Eset_auto2(H5E_DEFAULT, printer_, data_); }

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
    const Quiet quiet;
    H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  bool is_open() const { return id_ >= 0; }

  // Closing writes, so it can fail. The destructor cannot report that.
  void close() { check(H5Idec_ref(std::exchange(id_, -1))); }

 private:
  hid_t id_ = -1;
};

using Shape = std::array<hsize_t, 2>;

// How rows of T lie in a dataset: [rows] for a number, [rows, 2] for a point.
template <class T>
struct Layout {
  static constexpr bool is_point = std::is_same_v<T, Vec2>;
  static constexpr bool is_real = is_point || std::is_same_v<T, float>;
  static constexpr int rank = is_point ? 2 : 1;

  static hid_t type() {
    if constexpr (is_real) return H5T_NATIVE_FLOAT;
    if constexpr (sizeof(T) == 1) return H5T_NATIVE_UINT8;
    return sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
  }

  static Shape shape(hsize_t rows) { return {rows, 2}; }
  static Id space(hsize_t rows) { return Id(H5Screate_simple(rank, shape(rows).data(), nullptr)); }
};

inline constexpr std::size_t checksum_bytes = 4;

// Puts after `size` bytes what HDF5's Fletcher-32 filter would. That filter is too slow to write with.
void append_checksum(unsigned char* data, std::size_t size);

// Locks are taken where the file system has them. Many parallel ones do not.
Id file_access();

void write_attribute(hid_t object, const char* name, const std::string& text);
void write_attribute(hid_t object, const char* name, int number);
std::string read_text_attribute(hid_t object, const char* name);
std::int64_t read_integer_attribute(hid_t object, const char* name);

}  // namespace trackgen::detail::h5
