#pragma once

#include <trackgen/detail/compat/warp.hpp>
#include <trackgen/detail/exec/team.hpp>

#include <cstring>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A team of one warp's lanes; see team.hpp. It needs no shared memory, and its calls take a fraction of the
// instructions of Kokkos' team-wide ones. Tests give it a warp of their own.
template <class Warp>
struct WarpTeam {
  using Pack = float;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int n, Body body) const {
    TRACKGEN_GPU_UNROLL(1)
    for (int i = Warp::lane(); i < n; i += Warp::lanes) body(i);
    barrier();
  }

  template <class Op, class Term>
  KOKKOS_FORCEINLINE_FUNCTION auto reduce(Op /*op*/, int n, Term term) const {
    auto result = Op::template identity<decltype(term(0))>();
    for_each(n, [&](int i) { result = Op::join(result, term(i)); });
    for (int apart = Warp::lanes / 2; apart > 0; apart /= 2)
      result = Op::join(result, Warp::read_lane(result, Warp::lane() ^ apart));
    return Op::join_lanes(result);
  }

  template <class Term, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void scan(int n, Term term, Emit emit) const {
    using T = decltype(term(0));
    T before = Sum::identity<T>();
    TRACKGEN_GPU_UNROLL(1)
    for (int first = 0; first < n; first += Warp::lanes) {
      const int i = first + Warp::lane();
      T sum = i < n ? term(i) : T(0);
      for (int apart = 1; apart < Warp::lanes; apart *= 2) {
        const T earlier = Warp::read_lane(sum, Warp::lane() - apart);
        if (Warp::lane() >= apart) sum += earlier;
      }
      if (i < n) emit(i, before + sum);
      before += Warp::read_lane(sum, Warp::lanes - 1);
    }
    barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void single(Body body) const {
    if (Warp::lane() == 0) body();
    barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION auto broadcast(Body body) const {
    decltype(body()) result{};
    single([&] { result = body(); });
    // Word by word, since it may be of any type.
    std::uint32_t words[(sizeof result + 3) / 4] = {};
    memcpy(words, &result, sizeof result);
    for (std::uint32_t& word : words) word = Warp::read_lane(word, 0);
    memcpy(&result, words, sizeof result);
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void barrier() { Warp::barrier(); }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
