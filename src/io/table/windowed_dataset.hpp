#pragma once

#include "io/table/h5.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace trackgen::detail::h5 {

// A dataset that is read through a moving window.
template <class T>
class WindowedDataset {
 public:
  explicit WindowedDataset(std::string name = {}) : name_(std::move(name)) {}

  bool exists_in(hid_t file) const { return exists(file, name_); }

  void open(hid_t file) {
    if (!exists_in(file)) throw Error("it has no dataset " + name_);
    dataset_ = open_dataset(file, name_);
    require_filters(dataset_, name_);
    if (class_of_values(dataset_) != Rows::kind) throw Error(name_ + " does not hold " + Rows::kind_name);
    const Id space(H5Dget_space(dataset_));
    Shape shape = Rows::shape(0);
    const bool has_rank = H5Sget_simple_extent_ndims(space) == Rows::rank;
    if (has_rank) check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    if (!has_rank || shape[1] != Rows::width)
      throw Error(name_ + " does not have the shape " +
                  (Rows::is_point ? "[n, " + std::to_string(Rows::width) + ']' : "[n]"));
    size_ = static_cast<std::int64_t>(shape[0]);
  }

  void open(hid_t file, std::int64_t size) {
    open(file);
    if (size_ != size) throw Error(name_ + " has " + std::to_string(size_) + " rows, expected " + std::to_string(size));
  }

  const std::string& name() const { return name_; }
  hid_t id() const { return dataset_; }
  bool is_open() const { return dataset_.is_open(); }
  std::int64_t size() const { return size_; }

  const T* rows(std::int64_t first, std::int64_t count) {
    if (count == 0) return nullptr;
    if (first < start_ || first + count > start_ + static_cast<std::int64_t>(window_.size())) {
      const Turn turn;
      start_ = first;
      window_.resize(std::min(std::max(count, window_rows), size_ - first));
      const Id space(H5Dget_space(dataset_));
      const Shape start{static_cast<hsize_t>(first), 0};
      check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, Rows::shape(window_.size()).data(),
                                nullptr));
      if constexpr (Rows::is_text) {
        read_texts(dataset_, Rows::space(window_.size()), space, window_);
      } else {
        check(H5Dread(dataset_, Rows::type(), Rows::space(window_.size()), space, H5P_DEFAULT, window_.data()));
      }
    }
    return &window_[first - start_];
  }

  T at(std::int64_t row) { return *rows(row, 1); }

 private:
  using Rows = Layout<T>;
  static constexpr std::int64_t window_rows = Rows::chunk_rows;

  std::string name_;
  Id dataset_;
  std::int64_t size_ = 0;
  std::int64_t start_ = 0;
  std::vector<T> window_;
};

}  // namespace trackgen::detail::h5
