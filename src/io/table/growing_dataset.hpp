#pragma once

#include "io/table/h5.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace trackgen::detail::h5 {

// A dataset that grows by whole chunks, which go to the file past HDF5's cache. So the file's layout
// does not depend on how the rows arrive.
template <class T>
class GrowingDataset {
 public:
  explicit GrowingDataset(std::string name = {}) : name_(std::move(name)) {}

  void append(hid_t file, const T* rows, std::size_t count) {
    grow(file, count, [&](std::size_t taken) {
      rows_.insert(rows_.end(), rows, rows + taken);
      rows += taken;
    });
  }

  void append(hid_t file, T row) { append(file, &row, 1); }

  void repeat(hid_t file, T row, std::size_t count) {
    grow(file, count, [&](std::size_t taken) { rows_.insert(rows_.end(), taken, row); });
  }

  // Writes the last rows, and hands over the dataset.
  Id finish(hid_t file) {
    if (!rows_.empty()) write_chunk(file);
    if (!dataset_.is_open()) create(file, 1);
    return std::move(dataset_);
  }

 private:
  using Rows = Layout<T>;
  static constexpr std::size_t chunk_rows = Rows::chunk_rows;
  static constexpr std::size_t checksum_rows = (checksum_bytes + sizeof(T) - 1) / sizeof(T);

  template <class Take>
  void grow(hid_t file, std::size_t count, Take take) {
    rows_.reserve(chunk_rows + checksum_rows);
    while (count > 0) {
      const std::size_t taken = std::min(count, chunk_rows - rows_.size());
      take(taken);
      count -= taken;
      if (rows_.size() == chunk_rows) write_chunk(file);
    }
  }

  void create(hid_t file, std::size_t rows_in_chunk) {
    const Id list = creation_list(H5P_DATASET_CREATE);
    check(H5Pset_chunk(list, Rows::rank, Rows::shape(rows_in_chunk).data()));
    check(H5Pset_fletcher32(list));
    const Id space(H5Screate_simple(Rows::rank, Rows::shape(0).data(), Rows::shape(H5S_UNLIMITED).data()));
    dataset_ = Id(H5Dcreate2(file, name_.c_str(), Rows::type(), space, H5P_DEFAULT, list, H5P_DEFAULT));
  }

  void write_chunk(hid_t file) {
    const Turn turn;
    // A first chunk that is not full is the only one, and need be no larger.
    const std::size_t stored_rows = dataset_.is_open() ? chunk_rows : rows_.size();
    if (!dataset_.is_open()) create(file, stored_rows);
    const Shape start{written_, 0};
    written_ += rows_.size();
    rows_.resize(stored_rows + checksum_rows);
    const std::size_t bytes = stored_rows * sizeof(T);
    append_checksum(reinterpret_cast<unsigned char*>(rows_.data()), bytes);
    check(H5Dset_extent(dataset_, Rows::shape(written_).data()));
    check(H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, start.data(), bytes + checksum_bytes, rows_.data()));
    rows_.clear();
  }

  std::string name_;
  Id dataset_;
  hsize_t written_ = 0;
  std::vector<T> rows_;
};

}  // namespace trackgen::detail::h5
