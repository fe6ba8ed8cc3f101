#pragma once

#include <trackgen/core/view_of.hpp>

namespace trackgen {
namespace detail {

// A mask as a kernel reads it. Without elements, it selects everything.
struct Selection {
  const void* elements = nullptr;
  bool of_bytes = false;

  Selection() = default;
  KOKKOS_FORCEINLINE_FUNCTION Selection(const std::int32_t* integers) : elements(integers) {}
  KOKKOS_FORCEINLINE_FUNCTION Selection(const bool* flags) : elements(flags), of_bytes(true) {}

  KOKKOS_FORCEINLINE_FUNCTION bool is_everything() const { return elements == nullptr; }

  KOKKOS_FORCEINLINE_FUNCTION bool has(std::size_t i) const {
    if (is_everything()) return true;
    // As a byte, because other languages may write any value for true.
    return of_bytes ? static_cast<const std::uint8_t*>(elements)[i] != 0
                    : static_cast<const std::int32_t*>(elements)[i] > 0;
  }
};

}  // namespace detail

/// An argument that takes a View of bool or of std::int32_t, and selects the envs, or the cars, whose element is true
/// or positive. `{}` selects them all.
struct EnvMask : detail::ArrayInfo {
  detail::Selection selection;

  EnvMask() = default;
  EnvMask(const ViewOf<const std::int32_t>& integers) : ArrayInfo(integers), selection(integers.data) {}
  EnvMask(const ViewOf<const bool>& flags) : ArrayInfo(flags), selection(flags.data) {}

  template <class View, std::enable_if_t<!std::is_base_of_v<ArrayInfo, View>, int> = 0>
  EnvMask(const View& view)
      : EnvMask(ViewOf<const std::conditional_t<std::is_same_v<typename View::non_const_value_type, bool>, bool,
                                                std::int32_t>>(view)) {}
};

}  // namespace trackgen
