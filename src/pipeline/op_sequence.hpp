#pragma once

#include <trackgen/detail/exec/launch.hpp>

#include "pipeline/runners.hpp"

#include <algorithm>

namespace trackgen::detail {

struct StartRound {
  TrackJob job;
  std::int32_t* seeds;
  std::int32_t* active;
  int round;
  VaryingParameters parameters;  // the generator's, which may be fixed
  ParameterRows values;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto env = static_cast<int>(item);
    const bool in_batch = env < job.num_envs();
    seeds[env] = in_batch ? static_cast<std::int32_t>(job.choice.seed_of(env, round)) : 0;
    for (int k = 0; k < parameters.count; ++k) {
      // The stages flag an env whose value is out of bounds, and the ops need not see it.
      const float value = parameters.sources[k].of(env, static_cast<std::uint32_t>(seeds[env]));
      values.slot(k)[env] = parameters.sources[k].allows(value) ? value : parameters.sources[k].lo;
    }
    if (round == 1) active[env] = in_batch && job.choice.has(env) ? 1 : 0;
  }
};

// A generator that launches its own kernels cannot be retried inside ours, and asking the device whether any env is
// left would need a fence. So a fixed number of rounds is launched, each masked to what is left. The stages take its
// rows.
template <class ExecSpace>
class OpSequence final : public TrackKernel<ExecSpace> {
  using MemorySpace = typename ExecSpace::memory_space;

 public:
  OpSequence(const ExecSpace& exec, const std::string& name, std::unique_ptr<AnyOps<ExecSpace>> ops,
             const Settings& settings, const EnvArrays& inputs, int max_envs)
      : name_(name),
        label_("trackgen::generate::" + name + "::round"),
        ops_(std::move(ops)),
        points_(load_parameters<ShapeParams>(settings, "").num_points),
        rounds_(std::min(load_parameters<RoundParams>(settings, name + '.').rounds,
                         load_parameters<RoadParams>(settings, "").max_attempts)),
        seeds_(filled_view<MemorySpace>(exec, label_ + "::seeds", max_envs, std::int32_t{0})),
        active_(filled_view<MemorySpace>(exec, label_ + "::active", max_envs, std::int32_t{0})),
        raw_(filled_view<MemorySpace>(exec, label_ + "::out", static_cast<std::size_t>(max_envs) * points_,
                                      Vec2{NAN, NAN})) {
    Variations variations(settings, inputs);
    for (const RealField& field : ops_->fields()) {
      const auto* fixed = std::get_if<double>(&settings.at(field.key).value);
      parameters_.sources[keys_.find_or_add("trackgen::make_pipeline", field.key)] =
          variations.claim(field.key, fixed != nullptr ? static_cast<float>(*fixed) : 0);
    }
    parameters_.count = keys_.size();
    values_ = filled_view<MemorySpace>(exec, label_ + "::parameters", seeds_.size() * keys_.size(), 0.0F);
  }

  // Of the stages that follow. Give run_with() their runner.
  Recipe recipe(const Catalog& catalog, Settings settings, const EnvArrays& inputs) const {
    CenterlineArrays lines;
    lines.points = raw_;
    lines.stride = points_;
    lines.max_length = ops_->length_limit();
    lines.parameters = ops_->fields();
    return catalog.recipe(name_, settings.set("max_attempts", rounds_), inputs, &lines);
  }

  void run_with(std::unique_ptr<TrackKernel<ExecSpace>> stages) { stages_ = std::move(stages); }

  Kokkos::View<Vec2*, MemorySpace> raw_rows() const override { return raw_; }

  void launch(const ExecSpace& exec, const TrackJob& job) override {
    for (int round = 1; round <= rounds_; ++round) {
      each_element(exec, label_.c_str(), static_cast<std::int64_t>(seeds_.size()),
                   StartRound{job,
                              seeds_.data(),
                              active_.data(),
                              round,
                              parameters_,
                              {values_.data(), static_cast<int>(seeds_.size())}});
      ops_->draw(exec, {seeds_, active_, raw_, values_, &keys_});
      TrackJob rest{job.rows, job.choice, round, active_.data(), job.gates, job.parameters};
      rest.choice.mask = active_.data();
      stages_->launch(exec, rest);
    }
  }

 private:
  std::string name_;
  std::string label_;
  std::unique_ptr<AnyOps<ExecSpace>> ops_;
  int points_;
  int rounds_;
  Kokkos::View<std::int32_t*, MemorySpace> seeds_;
  Kokkos::View<std::int32_t*, MemorySpace> active_;
  Kokkos::View<Vec2*, MemorySpace> raw_;
  ParameterKeys keys_;
  VaryingParameters parameters_;
  Kokkos::View<float*, MemorySpace> values_;
  std::unique_ptr<TrackKernel<ExecSpace>> stages_;
};

}  // namespace trackgen::detail
