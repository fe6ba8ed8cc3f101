#pragma once

#include <trackgen/io/gates.hpp>
#include "tracks.hpp"

namespace trackgen::python {

template <class Exec>
using GatesOn = GateBatch<MemoryOf<Exec>>;

struct Gates {
  Held<GatesOn> batch;
  Provenance from;

  int size() const {
    return batch.run([](const auto&, const auto& gates) { return gates.num_envs(); });
  }
  Gates copy_to(const Device& device) const;
  Gates on_cpu() const { return batch.device().is_cpu() ? *this : copy_to({}); }

  // These two are for courses on the CPU, and for the inside of work().
  GatesRef at(std::int64_t index) const;
  void put(std::int64_t index, const GatesRef& course);
};

// The least rows that hold some courses.
struct GateRoom {
  int gates = 1;
  int points = 1;

  void hold(const GatesRef& course) { *this = {std::max(gates, course.count), std::max(points, course.path_count)}; }
};

// With no course in it.
Gates allocate_gates(const Device& device, std::int64_t size, GateRoom room, const Provenance& from);

// On the CPU.
Gates gates_from(const std::vector<GatesRef>& refs, GateRoom least, const Provenance& from);

}  // namespace trackgen::python
