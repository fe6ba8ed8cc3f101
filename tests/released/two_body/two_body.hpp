#pragma once

// Planar orbits that end by falling in or by escaping.

#include <trackgen/rollout.hpp>

#include <cmath>
#include <vector>

namespace two_body {

// One classical Runge-Kutta step of (x, y, vx, vy).
struct Step {
  float mu = 1;
  float dt = 0.01F;
  float r_collide = 0.2F;
  float r_escape = 1.5F;

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Real (&state)[4]) const {
    using Vector = trackgen::BasicVec2<Real>;
    const Vector x{state[0], state[1]};
    const Vector v{state[2], state[3]};
    const Real h = dt;
    const Real half = dt / 2;
    const Vector a1 = gravity(x);
    const Vector v2 = v + half * a1;
    const Vector a2 = gravity(x + half * v);
    const Vector v3 = v + half * a2;
    const Vector a3 = gravity(x + half * v2);
    const Vector v4 = v + h * a3;
    const Vector a4 = gravity(x + h * v3);
    const Vector position = x + Real(dt / 6) * (v + Real(2) * (v2 + v3) + v4);
    const Vector velocity = v + Real(dt / 6) * (a1 + Real(2) * (a2 + a3) + a4);
    state[0] = position.x;
    state[1] = position.y;
    state[2] = velocity.x;
    state[3] = velocity.y;
    return dot(position, position) > r_collide * r_collide && dot(position, position) < r_escape * r_escape;
  }

  template <class Vector>
  KOKKOS_FORCEINLINE_FUNCTION Vector gravity(Vector x) const {
    return (-mu / (dot(x, x) * trackgen::lanes::sqrt(dot(x, x)))) * x;
  }
};

using State = Kokkos::View<float* [4]>;

// Circular starts that are too slow or too fast, drawn as NumPy's default_rng(0) would.
inline State initial_state(int samples) {
  __extension__ using Wide = unsigned __int128;
  const auto wide = [](std::uint64_t high, std::uint64_t low) { return Wide{high} << 64U | low; };
  Wide pcg = wide(0x1AA1B5345996452D, 0x09585EB7A69561E3);
  const auto uniform = [&](double lo, double hi) {
    std::vector<double> values(samples);
    for (double& value : values) {
      pcg = pcg * wide(0x2360ED051FC65DA4, 0x4385DF649FCCF645) + wide(0x418DDADB3AF71A82, 0x588133BC447873A9);
      const auto folded = static_cast<std::uint64_t>(pcg >> 64U ^ pcg);
      const auto turn = static_cast<unsigned>(pcg >> 122U);
      value = lo + (hi - lo) * (static_cast<double>((folded >> turn | folded << (-turn & 63U)) >> 11U) * 0x1p-53);
    }
    return values;
  };
  const auto angle = uniform(0, 2 * M_PI);
  const auto slow = uniform(0.1, 0.5);
  const auto fast = uniform(1.12, 1.6);
  const auto coin = uniform(0, 1);

  State state("state", samples);
  const auto host = Kokkos::create_mirror_view(state);
  for (int i = 0; i < samples; ++i) {
    const double speed = coin[i] < 0.5 ? slow[i] : fast[i];
    const double values[] = {std::cos(angle[i]), std::sin(angle[i]), -speed * std::sin(angle[i]),
                             speed * std::cos(angle[i])};
    for (int c = 0; c < 4; ++c) host(i, c) = static_cast<float>(values[c]);
  }
  Kokkos::deep_copy(state, host);
  return state;
}

// Ten equal bins up to the greatest age, which the last one includes.
inline std::vector<int> histogram(const int* ages, int samples) {
  std::vector<int> bins(10);
  const int greatest = *std::max_element(ages, ages + samples);
  for (int i = 0; i < samples; ++i) ++bins[std::min(10 * ages[i] / greatest, 9)];
  return bins;
}

}  // namespace two_body
