#pragma once

#include <trackgen/core/vec2.hpp>
#include <trackgen/detail/pipeline/variations.hpp>
#include <trackgen/pipeline/shape_params.hpp>

#include <cstdint>

namespace trackgen {

/// What a generator that is made of ops gets in each round. Each View covers max_envs envs.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct Round {
  Kokkos::View<const std::int32_t*, MemorySpace> seeds;
  Kokkos::View<const std::int32_t*, MemorySpace> active;  ///< positive for the envs that need a centerline
  Kokkos::View<Vec2*, MemorySpace> out;                   ///< rows of num_points points, for the active envs

  /// Each env's value of a parameter that the generator declared with Parameters::per_env, by its whole key. Call this
  /// on the host. Any other key throws std::invalid_argument.
  Kokkos::View<const float*, MemorySpace> parameter(std::string_view key) const {
    const std::size_t slot = keys->find("trackgen::Round::parameter", key);
    return Kokkos::subview(values, std::pair(slot * seeds.size(), (slot + 1) * seeds.size()));
  }

  Kokkos::View<const float*, MemorySpace> values{};
  const detail::ParameterKeys* keys = nullptr;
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
  virtual std::vector<RealField> fields() const = 0;  // those that it reads from each round
  virtual void draw(const ExecSpace& exec, const Round<typename ExecSpace::memory_space>& round) = 0;
};

template <class Generator>
std::vector<RealField> per_env_fields() {
  if (!std::is_trivially_copyable_v<typename Generator::Params>) return {};
  std::vector<RealField> fields = real_fields<typename Generator::Params>(Generator::name + std::string("."));
  fields.erase(std::remove_if(fields.begin(), fields.end(), [](const RealField& field) { return !field.is_per_env; }),
               fields.end());
  return fields;
}

template <class ExecSpace, class Generator>
class OpsOf final : public AnyOps<ExecSpace> {
  using Params = typename Generator::Params;

 public:
  OpsOf(const ExecSpace& exec, const Settings& settings, int max_envs)
      : shape_(load_parameters<ShapeParams>(settings, "")),
        params_(load_parameters<Params>(settings, Generator::name + std::string("."))),
        generator_(exec, shape_, params_, max_envs),
        length_limit_(generator_.length_limit()) {
    if constexpr (std::is_trivially_copyable_v<Params>) {
      const EnvArrays none;
      Variations variations(settings, none);
      const ParameterSet varied = variations.claim(fields());
      if (varied == 0) return;
      variations.table().for_each_corner(varied, params_, [&](const Params& corner) {
        length_limit_ = std::max<double>(length_limit_, Generator(exec, shape_, corner, 1).length_limit());
      });
    }
  }

  double length_limit() override { return length_limit_; }
  std::vector<RealField> fields() const override { return per_env_fields<Generator>(); }
  void draw(const ExecSpace& exec, const Round<typename ExecSpace::memory_space>& round) override {
    generator_(exec, round);
  }

 private:
  ShapeParams shape_;
  Params params_;
  Generator generator_;
  double length_limit_;
};

}  // namespace detail
}  // namespace trackgen
