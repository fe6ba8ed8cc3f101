#include <trackgen/detail/exec/launch.hpp>
#include <trackgen/detail/pipeline/workers.hpp>

#include <algorithm>

namespace trackgen::detail {
namespace {

struct ResetQueue {
  EnvQueue queue;
  TrackJob job;
  TrackJob* shared_job;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    *queue.size = job.mask != nullptr ? 0 : job.rows.num_envs;
    *queue.drawn = 0;
    *shared_job = job;
  }
};

struct EnqueueSelected {
  static constexpr int envs_per_item = 16;
  EnvQueue queue;
  const std::int32_t* mask;
  int num_envs;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const int first = static_cast<int>(item) * envs_per_item;
    const int end = min(first + envs_per_item, num_envs);
    int selected = 0;
    for (int e = first; e < end; ++e) selected += mask[e] > 0 ? 1 : 0;
    if (selected == 0) return;
    int slot = Kokkos::atomic_fetch_add(queue.size, selected);
    for (int e = first; e < end; ++e) {
      if (mask[e] > 0) queue.envs[slot++] = e;
    }
  }
};

}  // namespace

int affordable_workers(int wanted, ArenaSizes bytes) {
  constexpr std::size_t budget = std::size_t{512} << 20U;
  return std::max(1, static_cast<int>(std::min<std::size_t>(wanted, budget / bytes.both())));
}

template <class ExecSpace>
Workers<ExecSpace>::Workers(const ExecSpace& exec, const std::string& label, int max_envs, int count, ArenaSizes bytes)
    : count_(count),
      bytes_(bytes),
      reset_label_(label + "::reset"),
      select_label_(label + "::select"),
      job_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::job"), 1),
      queue_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::queue"), max_envs + 2),
      arenas_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::arenas"), count * bytes.both()) {}

template <class ExecSpace>
EnvQueue Workers<ExecSpace>::start(const ExecSpace& exec, const TrackJob& job) const {
  const EnvQueue queue{queue_.data(), queue_.data() + 1, job.mask != nullptr ? queue_.data() + 2 : nullptr};
  each_element(exec, reset_label_.c_str(), 1, ResetQueue{queue, job, job_.data()});
  if (job.mask != nullptr) {
    each_element(exec, select_label_.c_str(), divide_up(job.rows.num_envs, EnqueueSelected::envs_per_item),
                 EnqueueSelected{queue, job.mask, job.rows.num_envs});
  }
  return queue;
}

#define TRACKGEN_INSTANTIATE_WORKERS(Space) template class Workers<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_WORKERS)

}  // namespace trackgen::detail
