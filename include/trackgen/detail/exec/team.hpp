#pragma once

// A team works on one env. All its threads run the same code with the same local values, and share
// work only through these calls, each of which ends synchronised:
//
//   for_each(n, body)      body(i) for i in [0, n), in any order
//   reduce(op, n, term)    joins term(i); every thread gets the result
//   scan(n, term, emit)    emit(i, term(0) + ... + term(i)); term(i) may run twice
//   single(body)           body() on one thread
//   broadcast(body)        the same, and every thread gets its result
//   barrier()              needed after reading shared memory outside these calls
//
// Sums and scans take integers only, since a float sum would depend on the team.

#include <trackgen/detail/core/pack.hpp>

#include <cfloat>
#include <type_traits>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct Sum {
  template <class T>
  using Reducer = Kokkos::Sum<T>;
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T identity() {
    static_assert(std::is_integral_v<T>, "sum floats through FixedPoint");
    return 0;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join(T a, T b) {
    return a + b;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T join_lanes(T a) {
    return a;
  }
};

// Min and Max add 0 to their result, or the order of the terms would decide the sign of a zero.
struct Min {
  template <class T>
  using Reducer = Kokkos::Min<T>;
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static P identity() {
    return P(FLT_MAX);
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static P join(P a, P b) {
    return min(b, a);
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static float join_lanes(P a) {
    return least_lane(a) + 0.0F;
  }
};

struct Max {
  template <class T>
  using Reducer = Kokkos::Max<T>;
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static P identity() {
    return P(-FLT_MAX);
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static P join(P a, P b) {
    return max(b, a);
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static float join_lanes(P a) {
    return greatest_lane(a) + 0.0F;
  }
};

// One CPU thread, whose parallelism is in the lanes of P. It iterates in ascending order.
template <class P>
struct ThreadTeam {
  using Pack = P;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int n, Body body) const {
    for (int i = 0; i < n; ++i) body(i);
  }

  template <class Op, class Term>
  KOKKOS_FORCEINLINE_FUNCTION auto reduce(Op /*op*/, int n, Term term) const {
    auto result = Op::template identity<decltype(term(0))>();
    for (int i = 0; i < n; ++i) result = Op::join(result, term(i));
    return Op::join_lanes(result);
  }

  template <class Term, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void scan(int n, Term term, Emit emit) const {
    auto sum = Sum::identity<decltype(term(0))>();
    for (int i = 0; i < n; ++i) {
      sum += term(i);
      emit(i, sum);
    }
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void single(Body body) const {
    body();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION auto broadcast(Body body) const {
    return body();
  }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {}
};

// The threads of a Kokkos team, one point each.
template <class Member>
class MemberTeam {
 public:
  using Pack = float;

  KOKKOS_FORCEINLINE_FUNCTION explicit MemberTeam(const Member& member) : member_(member) {}

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int n, Body body) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(member_, n), body);
    barrier();
  }

  template <class Op, class Term>
  KOKKOS_FORCEINLINE_FUNCTION auto reduce(Op /*op*/, int n, Term term) const {
    using T = decltype(term(0));
    T result = Op::template identity<T>();
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(member_, n), [&](int i, T& partial) { partial = Op::join(partial, term(i)); },
        typename Op::template Reducer<T>(result));
    barrier();
    // Kokkos 5 starts a minimum at infinity.
    return Op::join_lanes(Op::join(Op::template identity<T>(), result));
  }

  template <class Term, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void scan(int n, Term term, Emit emit) const {
    using T = decltype(term(0));
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(member_, n), [&](int i, T& sum, bool final) {
      sum += term(i);
      if (final) emit(i, sum);
    });
    barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void single(Body body) const {
    Kokkos::single(Kokkos::PerTeam(member_), body);
    barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION auto broadcast(Body body) const {
    using T = decltype(body());
    T result{};
    Kokkos::single(
        Kokkos::PerTeam(member_), [&](T& value) { value = body(); }, result);
    barrier();
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const { member_.team_barrier(); }

 private:
  const Member& member_;
};

// body(i) for the first index i of each pack in [0, n). The last pack may reach past n.
template <class Team, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_pack(const Team& team, int n, Body body) {
  constexpr int width = Lanes<typename Team::Pack>::count;
  team.for_each(divide_up(n, width), [&](int k) TRACKGEN_INLINE_LAMBDA { body(k * width); });
}

// Joins term(i) over the same packs, and over their lanes.
template <class Team, class Op, class Term>
KOKKOS_FORCEINLINE_FUNCTION auto reduce_packs(const Team& team, Op op, int n, Term term) {
  constexpr int width = Lanes<typename Team::Pack>::count;
  return team.reduce(op, divide_up(n, width), [&](int k) TRACKGEN_INLINE_LAMBDA { return term(k * width); });
}

// Reads one shared value on every thread, after which it may be overwritten.
template <class Team, class T>
KOKKOS_FORCEINLINE_FUNCTION T read_shared(const Team& team, const T& shared) {
  const T value = shared;
  team.barrier();
  return value;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
