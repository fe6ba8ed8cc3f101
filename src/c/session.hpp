#pragma once

// What all calls of the C interface share: the lock, Kokkos' lifetime, and errors as codes.

#include <trackgen.h>
#include "core/start.hpp"

#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>

namespace trackgen::c {

struct BadState : std::logic_error {
  using std::logic_error::logic_error;
};

struct Session {
  std::mutex mutex;
  int initializations = 0;
  int handles = 0;
  bool owns_kokkos = false;
  bool saw_kokkos = false;  // Kokkos 3.4 cannot say whether it was finalised
};

inline Session session;

// A fork waits for the call that is under way, or the child would have a lock that nobody releases.
inline const int guards_forks =
    ::pthread_atfork([] { session.mutex.lock(); }, [] { session.mutex.unlock(); }, [] { session.mutex.unlock(); });

// Of a fixed size, so that reporting an error cannot fail.
inline thread_local char last_error[2048];

inline int report(int code, const char* message) noexcept {
  const std::size_t size = std::min(std::strlen(message), sizeof last_error - 1);
  std::memcpy(last_error, message, size);
  last_error[size] = '\0';
  return code;
}

template <class Call>
int guarded(Call call) noexcept {
  try {
    const std::lock_guard lock(session.mutex);
    const detail::FullTeams teams;
    call();
    return TRACKGEN_OK;
  } catch (const BadState& error) {
    return report(TRACKGEN_BAD_STATE, error.what());
  } catch (const detail::LostInFork& error) {
    return report(TRACKGEN_BAD_STATE, error.what());
  } catch (const std::invalid_argument& error) {
    return report(TRACKGEN_BAD_ARGUMENT, error.what());
  } catch (const std::exception& error) {
    return report(detail::is_out_of_memory(error) ? TRACKGEN_OUT_OF_MEMORY : TRACKGEN_FAILED, error.what());
  } catch (...) {
    return report(TRACKGEN_FAILED, "an unknown exception");
  }
}

// For a call that needs Kokkos.
template <class Call>
int with_kokkos(Call call) noexcept {
  return guarded([&] {
    if (detail::is_lost_in_fork()) throw detail::LostInFork("trackgen");
    if (!Kokkos::is_initialized()) {
      throw BadState(session.saw_kokkos ? "Kokkos has been finalised" : "call trackgen_initialize first");
    }
    session.saw_kokkos = true;
    call();
  });
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " is null");
  return *pointer;
}

template <class Handle, class Make>
int create(Handle** out, const char* name, Make make) noexcept {
  if (out != nullptr) *out = nullptr;
  return with_kokkos([&] {
    Handle*& handle = required(out, name);
    handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): with_kokkos catches it
    ++session.handles;
  });
}

template <class Handle>
void destroy(Handle* handle) noexcept {
  if (handle == nullptr) return;
  guarded([&] {
    --session.handles;
    // Freeing a View after the host code has finalised Kokkos would abort, and after a fork it could wait for ever.
    if (Kokkos::is_initialized() && !detail::is_lost_in_fork()) delete handle;
  });
}

}  // namespace trackgen::c
