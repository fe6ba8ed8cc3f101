#pragma once

#include <trackgen/detail/env/row.hpp>
#include <trackgen/detail/ops/kernels.hpp>
#include <trackgen/exec/launch.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A flat array's rows.
template <class T>
struct Rows {
  T* data;
  int stride;

  KOKKOS_FORCEINLINE_FUNCTION T* of(int env) const { return data + static_cast<std::size_t>(env) * stride; }
  KOKKOS_FORCEINLINE_FUNCTION Span<T> span(int env) const { return {of(env), stride}; }

  // The real points of a row: all of them without counts, or else its count, clamped.
  KOKKOS_FORCEINLINE_FUNCTION int real(const std::int32_t* counts, int env) const {
    return counts != nullptr ? min(max(counts[env], 0), stride) : stride;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void pad(const Team& team, int env, int from, T padding) const {
    const Span<T> row = span(env);
    team.for_each(stride - from, [=](int i) TRACKGEN_INLINE_LAMBDA { row[from + i] = padding; });
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void pad(const Team& team, int env, int from) const {
    pad(team, env, from, Vec2{NAN, NAN});
  }
};

template <class Body>
struct IfActive {
  Body body;
  Selection active;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    if (active.has(env)) body(team, arena, env);
  }
};

// Checks what all per-env ops share, and launches body(team, arena, env) for the active envs. `written`
// and `read` are all the op's other arrays.
template <class Where, class Body>
void launch_op(const Where& where, const Check& check, int envs, const OpOptions& options,
               std::initializer_list<Named> written, std::initializer_list<Named> read, std::size_t scratch_bytes,
               const Body& body) {
  const std::initializer_list<Named> optional{
      {"active", options.active}, {"count", options.count}, {"size", options.size}};
  for (const Named& argument : optional) check.exactly(argument, envs);
  check.apart(written, read);
  check.apart(written, optional);
  each_env(where, check.call(), envs, IfActive<Body>{body, options.active.selection}, static_cast<int>(scratch_bytes));
}

KOKKOS_FORCEINLINE_FUNCTION std::size_t elements(int envs, int stride) {
  return static_cast<std::size_t>(envs) * stride;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
