#pragma once

// Python chooses at run time what the library takes as a template argument.

#include "compat/streams.hpp"
#include "runtime.hpp"

#include <optional>

namespace trackgen::python {

using Cpu = Kokkos::DefaultHostExecutionSpace;
inline constexpr bool has_gpu = !detail::runs_on_host<Kokkos::DefaultExecutionSpace>;

template <class Exec>
using MemoryOf = typename std::decay_t<Exec>::memory_space;

// The CPU, or a stream of a GPU.
struct Device {
  int gpu = -1;
  detail::StreamHandle stream = 0;

  bool is_cpu() const { return gpu < 0; }

  // Returns job(execution space instance), which is run as work() runs it.
  template <class Job>
  auto run(const Job& job) const {
    using Result = decltype(job(std::declval<const Cpu&>()));
    if constexpr (std::is_void_v<Result>) {
      work([&] {
        if constexpr (has_gpu) {
          if (!is_cpu()) return job(detail::instance_on(stream));
        }
        job(Cpu());
      });
    } else {
      std::optional<Result> result;
      run([&](const auto& exec) { result.emplace(job(exec)); });
      return Result(std::move(*result));
    }
  }
};

// An On<Exec>, for the execution space of a device. Copies share it.
template <template <class> class On>
class Held {
 public:
  // make(exec) returns the object.
  template <class Make>
  Held(const Device& device, const Make& make) : device_(device) {
    device.run([&](const auto& exec) { object_ = own<On<std::decay_t<decltype(exec)>>>(make(exec)); });
  }

  const Device& device() const { return device_; }

  // For a job that runs on the same kind of device.
  template <class Exec>
  On<Exec>& on(const Exec& /*exec*/) const {
    return *static_cast<On<Exec>*>(object_.get());
  }

  // Returns job(exec, object).
  template <class Job>
  auto run(const Job& job) const {
    return device_.run([&](const auto& exec) { return job(exec, on(exec)); });
  }

 private:
  Device device_;
  std::shared_ptr<void> object_;
};

// Between two batches of one shape, on any devices. It waits for both.
template <template <class> class On>
void copy_between(const Held<On>& to, const Held<On>& from) {
  from.run([&](const auto& source, const auto& mine) {
    source.fence();
    to.run([&](const auto& target, const auto& theirs) {
      target.fence();
      if constexpr (detail::runs_on_host<std::decay_t<decltype(target)>>) {
        deep_copy(source, theirs, mine);
        source.fence();
      } else {
        deep_copy(target, theirs, mine);
        target.fence();
      }
    });
  });
}

}  // namespace trackgen::python
