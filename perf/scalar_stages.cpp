// The built-in stages a second time, without SIMD, so that one run compares the two builds.

#include "generators/builtin.hpp"
#include "pipeline/builtin_stages.hpp"

namespace trackgen::perf {

detail::Catalog scalar_catalog() {
  return detail::with_builtin_generators<true>(detail::compile_builtin_stages<true>());
}

}  // namespace trackgen::perf
