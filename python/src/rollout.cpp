#include <trackgen/rollout.hpp>

#include "module.hpp"

namespace trackgen::python {
namespace {

template <class Exec>
using RolloutOn = Rollout<MemoryOf<Exec>>;

// Python has taken the step, and says who goes on.
struct GoesOn {
  detail::Selection mask;

  KOKKOS_FUNCTION bool operator()(int sample) const { return mask.has(sample); }
};

}  // namespace

void bind_rollout(nb::module_& module) {
  using Self = Held<RolloutOn>;
  nb::class_<Self>(module, "Rollout")
      .def_static("of_size",
                  [](const Device& device, int size) {
                    return Self(device, [&](const auto& exec) { return RolloutOn<decltype(exec)>(exec, size); });
                  })
      .def("arrays",
           [](const Self& self) {
             return self.run([&](const auto& /*exec*/, const auto& rollout) {
               return Arrays{{"alive", share(self.device(), rollout.alive(), {rollout.size()})},
                             {"ages", share(self.device(), rollout.ages(), {rollout.size()})},
                             {"live_count", share(self.device(), rollout.live_count(), {1})}};
             });
           })
      .def("advance",
           [](const Self& self, const EnvMask& goes_on) {
             self.run([&](const auto& exec, const auto& rollout) { rollout.run(exec, GoesOn{goes_on.selection}); });
           })
      .def("restart", [](const Self& self, const EnvMask& mask) {
        self.run([&](const auto& exec, const auto& rollout) { rollout.restart(exec, mask); });
      });
}

}  // namespace trackgen::python
