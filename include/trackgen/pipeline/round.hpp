#pragma once

#include <trackgen/core/vec2.hpp>
#include <trackgen/detail/compat/kokkos.hpp>
#include <trackgen/pipeline/shape_params.hpp>

#include <cstdint>

namespace trackgen {

/// What a generator that is made of ops gets in each round. Each View covers max_envs envs.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct Round {
  Kokkos::View<const std::int32_t*, MemorySpace> seeds;
  Kokkos::View<const std::int32_t*, MemorySpace> active;  ///< positive for the envs that need a centerline
  Kokkos::View<Vec2*, MemorySpace> out;                   ///< rows of num_points points, for the active envs
};

namespace detail {

struct RoundParams {
  int rounds = 4;

  void describe(const Parameters& p) {
    p.number("rounds", rounds, {1, 64}, "attempts for each track; every round is launched, needed or not");
  }
};

// Such a generator, with its type erased.
template <class ExecSpace>
class AnyOps {
 public:
  virtual ~AnyOps() = default;
  virtual double length_limit() = 0;
  virtual void draw(const ExecSpace& exec, const Round<typename ExecSpace::memory_space>& round) = 0;
};

template <class ExecSpace, class Generator>
class OpsOf final : public AnyOps<ExecSpace> {
 public:
  OpsOf(const ExecSpace& exec, const Settings& settings, int max_envs)
      : shape_(load_parameters<ShapeParams>(settings, "")),
        generator_(exec, shape_,
                   load_parameters<typename Generator::Params>(settings, Generator::name + std::string(".")),
                   max_envs) {}

  double length_limit() override { return generator_.length_limit(); }
  void draw(const ExecSpace& exec, const Round<typename ExecSpace::memory_space>& round) override {
    generator_(exec, round);
  }

 private:
  ShapeParams shape_;
  Generator generator_;
};

}  // namespace detail
}  // namespace trackgen
