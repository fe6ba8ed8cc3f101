#pragma once

// Running ops on each back end, and without a GPU on its path.

#include <trackgen/ops.hpp>

#include "memory.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cstring>
#include <vector>

namespace trackgen::test {

using OnTeams = detail::Mapped<Host, detail::TeamPerEnv>;

// With 4 threads, which CTest provides where Kokkos can, the teams have 3 and 4. Serial has only a team of one.
template <class Test>
void on_each_space(Test test) {
  test(Host());
  if constexpr (has_gpu) {
    INFO("on the GPU");
    test(Device());
  } else {
#ifdef KOKKOS_ENABLE_SERIAL
    if constexpr (!std::is_same_v<Host, Kokkos::Serial>) test(Kokkos::Serial());
#endif
    for (const int team_size : Host().concurrency() >= 4 ? std::vector{3, 4} : std::vector{1}) {
      CAPTURE(team_size);
      test(OnTeams{Host(), {team_size}});
    }
  }
}

template <class T>
SharedView<T> view_of(const std::vector<T>& values) {
  auto view = zeros<T>(values.size());
  std::copy(values.begin(), values.end(), view.data());
  return view;
}

// Full of a pattern that no op writes, so that a slot left unwritten shows.
template <class T>
SharedView<T> junk(std::size_t size) {
  auto view = zeros<T>(size);
  std::fill_n(reinterpret_cast<unsigned char*>(view.data()), size * sizeof(T), 0x4B);
  return view;
}

template <class View>
std::string bytes_in(const View& view, std::size_t first, std::size_t count) {
  Kokkos::fence();
  return {reinterpret_cast<const char*>(view.data() + first), count * sizeof(typename View::value_type)};
}

template <class View>
std::string bytes_in(const View& view) {
  return bytes_in(view, 0, view.size());
}

inline ops::ArcScratch<SharedSpace> junk_scratch(std::size_t envs, std::size_t stride) {
  return {junk<Vec2>(envs * stride), junk<float>(envs * stride), junk<float>(envs * (stride + 1)), junk<int>(envs)};
}

inline ops::ResampleTables<SharedSpace> junk_tables(std::size_t size, std::size_t n_src) {
  return {junk<int>(size), junk<int>(size), junk<float>(size), static_cast<std::int64_t>(n_src)};
}

}  // namespace trackgen::test
