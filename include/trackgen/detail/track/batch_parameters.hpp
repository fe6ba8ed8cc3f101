#pragma once

#include <trackgen/detail/core/call.hpp>
#include <trackgen/track/parameter_keys.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace trackgen::detail {

// A batch's parameters as a bare pointer: one run of values for each slot.
struct ParameterRows {
  float* values = nullptr;
  int num_envs = 0;
  int count = 0;

  KOKKOS_FORCEINLINE_FUNCTION float* slot(int index) const {
    return values + static_cast<std::size_t>(index) * num_envs;
  }
};

// What a TrackBatch and a GateBatch know of the parameters that differ from env to env. Whatever first writes a key
// into a batch gives it a slot there. All slots have their memory from the start, so that allocates nothing.
template <class MemorySpace>
class BatchParameters {
 public:
  /// These are for the host.
  int num_parameters() const { return keys_.size() > 0 ? keys_(0).size() : 0; }
  /// It lasts as long as the batch's data. A deep_copy into the batch replaces its keys with those of the source.
  const char* parameter_key(int index) const { return keys_(0)[checked(index)]; }

  /// The value with which each env's track was made, or NaN where the parameter did not vary. A parameter that the
  /// batch lacks throws std::invalid_argument.
  Kokkos::View<float*, MemorySpace> parameter(int index) const {
    const std::size_t envs = values_.size() / max_parameters;
    return Kokkos::subview(values_, std::pair(checked(index) * envs, (index + 1) * envs));
  }
  Kokkos::View<float*, MemorySpace> parameter(std::string_view key) const {
    return parameter((keys_.size() > 0 ? keys_(0) : ParameterKeys()).find("trackgen: parameter()", key));
  }

 protected:
  template <class ExecSpace>
  void allocate_parameters(const ExecSpace& exec, const std::string& label, int num_envs) {
    values_ = filled_view<MemorySpace>(exec, label + "::parameters", std::size_t{max_parameters} * num_envs, NAN);
    keys_ = decltype(keys_)(Kokkos::view_alloc(Kokkos::WithoutInitializing, label + "::parameter_keys"), 1);
    new (keys_.data()) ParameterKeys();
  }

 private:
  friend struct Parameterized;

  int checked(int index) const {
    Check("trackgen: parameter()").between("the index", index, 0, num_parameters() - 1);
    return index;
  }

  Kokkos::View<float*, MemorySpace> values_;
  Kokkos::View<ParameterKeys*, Kokkos::HostSpace> keys_;
};

// The library's way to write them.
struct Parameterized {
  template <class Space>
  static ParameterRows rows(const BatchParameters<Space>& batch) {
    return {batch.values_.data(), static_cast<int>(batch.values_.size() / max_parameters), batch.num_parameters()};
  }

  template <class Space>
  static int slot_for(const char* call, const BatchParameters<Space>& batch, std::string_view key) {
    return batch.keys_(0).find_or_add(call, key);
  }

  template <class To, class From>
  static void copy_keys(const BatchParameters<To>& to, const BatchParameters<From>& from) {
    if (to.keys_.size() > 0 && from.keys_.size() > 0) to.keys_(0) = from.keys_(0);
  }

  // Between batches with as many envs.
  template <class ExecSpace, class To, class From>
  static void copy(const ExecSpace& exec, const BatchParameters<To>& to, const BatchParameters<From>& from) {
    // Slots that `to` gives up go back to NaN.
    const std::size_t slots = std::max(to.num_parameters(), from.num_parameters());
    copy_keys(to, from);
    if (slots > 0)
      copy_bytes<To, From>(exec, to.values_.data(), from.values_.data(), slots * rows(from).num_envs * sizeof(float));
  }

  static std::vector<ParameterValue> of_env(const BatchParameters<Kokkos::HostSpace>& batch, int env);
  static void put(const char* call, const BatchParameters<Kokkos::HostSpace>& batch, int env,
                  const std::vector<ParameterValue>& parameters);
};

}  // namespace trackgen::detail
