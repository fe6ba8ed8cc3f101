#include "runtime.hpp"
#include "module.hpp"

#include <trackgen/pipeline/builtin.hpp>
#include "compat/streams.hpp"
#include "core/start.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <mutex>

namespace trackgen::python {
namespace {

struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Phase { waiting, running, ended };

struct Runtime {
  std::recursive_mutex lock;
  Phase phase = Phase::waiting;
  bool owns_kokkos = false;
  int threads = 0;
  int gpu = -1;
  std::mutex litter_lock;
  std::vector<std::function<void()>> litter;  // what was dropped during another thread's call
};

// Never destroyed, since daemon threads outlive the static objects.
Runtime& runtime() {
  static auto* const only = new Runtime;
  return *only;
}

thread_local bool is_working = false;

class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) { is_working = true; }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  ~WithoutGil() noexcept(false) {
    // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which nanobind's frames would abort on.
    struct Brake {
      bool is_set = true;
      ~Brake() {
        while (is_set) ::pause();
      }
    } brake;
    PyEval_RestoreThread(state_);
    brake.is_set = false;
    is_working = false;
  }

 private:
  PyThreadState* state_;
};

void start() {
  Runtime& state = runtime();
  if (detail::is_lost_in_fork()) throw detail::LostInFork("trackgen");
  if (state.phase != Phase::waiting) return;
  if (!Kokkos::is_initialized()) {
    // PyTorch keeps its number of threads there.
    const int others = detail::openmp::default_threads();
    detail::start_kokkos(state.threads, state.gpu < 0 ? detail::current_gpu() : state.gpu);
    detail::openmp::set_default_threads(others);
    state.owns_kokkos = true;
  }
  state.gpu = detail::gpu_of(Kokkos::DefaultExecutionSpace());
  state.threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  state.phase = Phase::running;
}

// After the interpreter has dropped its objects. The lock is kept, so that no daemon thread begins another call.
void end() {
  Runtime& state = runtime();
  state.lock.lock();
  const bool was_running = std::exchange(state.phase, Phase::ended) == Phase::running;
  if (was_running && state.owns_kokkos && !detail::is_lost_in_fork()) Kokkos::finalize();
}

void set_num_threads(int threads) {
  const std::lock_guard guard(runtime().lock);
  if (runtime().phase != Phase::waiting && threads != runtime().threads) {
    throw std::runtime_error("trackgen already runs on " + std::to_string(runtime().threads) +
                             " threads: call set_num_threads before anything else");
  }
  runtime().threads = threads;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  // A message may quote a path or a file's bytes, which need not be UTF-8.
  const auto raise = [](PyObject* type, const std::exception& error) {
    const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
    PyErr_SetObject(type, message.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    raise(PyExc_OSError, error);
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  } catch (const OutOfMemory& error) {
    raise(PyExc_MemoryError, error);
  } catch (const std::runtime_error& error) {
    raise(detail::is_out_of_memory(error) ? PyExc_MemoryError : PyExc_RuntimeError, error);
  }
}

}  // namespace

void work(const std::function<void()>& job) {
  if (is_working) return job();
  const WithoutGil released;
  const std::lock_guard guard(runtime().lock);
  start();
  const detail::OnGpu current(runtime().gpu);
  const detail::FullTeams teams;
  job();
  std::vector<std::function<void()>> litter;
  const std::lock_guard litter_guard(runtime().litter_lock);
  litter.swap(runtime().litter);
  for (const auto& free : litter) free();
}

void work_in_slices(std::int64_t size, const std::function<void(std::int64_t, std::int64_t)>& job) {
  using Clock = std::chrono::steady_clock;
  std::int64_t slice = 1;
  for (std::int64_t first = 0; first < size;) {
    const std::int64_t end = std::min(size, first + slice);
    const Clock::time_point began = Clock::now();
    work([&] { job(first, end); });
    const std::chrono::duration<double> took = Clock::now() - began;
    slice += static_cast<std::int64_t>(static_cast<double>(slice) * std::clamp(0.1 / took.count() - 1, 0.0, 15.0));
    first = end;
    if (!is_working && PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

void release(const std::function<void()>& free) {
  if (const std::unique_lock guard(runtime().lock, std::try_to_lock); guard.owns_lock()) return while_alive(free);
  const std::lock_guard guard(runtime().litter_lock);
  runtime().litter.push_back(free);
}

void while_alive(const std::function<void()>& job) {
  const std::lock_guard guard(runtime().lock);
  if (runtime().phase == Phase::ended || detail::is_lost_in_fork()) return;
  const detail::OnGpu current(runtime().gpu);
  job();
}

int choose_gpu(int gpu) {
  const std::lock_guard guard(runtime().lock);
  if (runtime().gpu < 0) runtime().gpu = gpu < 0 ? detail::current_gpu() : gpu;
  return runtime().gpu;
}

void require_memory(const char* what, double bytes) {
  const double installed = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::getpagesize());
  if (bytes <= installed) return;
  const auto in_gigabytes = [](double size) { return std::to_string(std::llround(size / 1e9)) + " GB"; };
  throw OutOfMemory(std::string(what) + " would take " + in_gigabytes(bytes) + ", and this machine has " +
                    in_gigabytes(installed));
}

void bind_runtime(nb::module_& module) {
  Py_AtExit(&end);
  // A fork waits for the call that is under way. The child's thread is not the lock's owner, so it gets new locks.
  ::pthread_atfork([] { runtime().lock.lock(); }, [] { runtime().lock.unlock(); },
                   [] {
                     new (&runtime().lock) std::recursive_mutex;
                     new (&runtime().litter_lock) std::mutex;
                     new (&runtime().litter) std::vector<std::function<void()>>;
                   });
  nb::register_exception_translator(&translate);
  // What a daemon thread or a notebook still holds at exit is no leak.
  nb::set_leak_warnings(false);

  module.attr("MAX_THREADS") = detail::max_threads;
  module.def("set_num_threads", &set_num_threads);
  module.def("num_threads", [] {
    work([] {});
    return runtime().threads;
  });
  module.def("build_info", [] {
    const BuildInfo info = build_info();
    return nb::make_tuple(info.version, info.kokkos_version, info.back_ends, info.simd, info.simd_lanes);
  });
}

}  // namespace trackgen::python
