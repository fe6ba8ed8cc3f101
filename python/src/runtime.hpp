#pragma once

// Kokkos inside an interpreter: its start and end, the one lock, the GIL and Ctrl-C.

#include <nanobind/nanobind.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>

namespace trackgen::python {

namespace nb = nanobind;

// Becomes OSError.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs the job without the GIL and under the lock, and starts Kokkos if need be. The job must not touch Python: a
// thread may wait for the lock while it has the GIL.
void work(const std::function<void()>& job);

// Calls job(first, end) for slices of [0, size) that take about a tenth of a second, and meets signals between them.
void work_in_slices(std::int64_t size, const std::function<void(std::int64_t, std::int64_t)>& job);

// Calls it under the lock, unless Kokkos has ended or was lost in a fork, where it would abort or hang.
void while_alive(const std::function<void()>& job);

// The same, but if another thread is in a call, that thread does it afterwards. Waiting would hold up all of Python.
void release(const std::function<void()>& free);

// For all that holds a View or an open file, since Python drops its objects on any thread and at any time.
template <class T>
std::shared_ptr<T> own(T object) {
  return {new T(std::move(object)), [](T* owned) { release([owned] { delete owned; }); }};
}

// Chooses Kokkos' GPU, unless it has started. Returns the one that it has or will have. A negative one is the current.
int choose_gpu(int gpu);

// The system would rather grant too much, and then kill the process.
void require_memory(const char* what, double bytes);

}  // namespace trackgen::python
