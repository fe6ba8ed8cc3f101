#pragma once

// Running ops on each host back end, and on the GPU's path.

#include <trackgen/ops.hpp>

#include <catch2/catch_test_macros.hpp>

#include <cstring>
#include <vector>

namespace trackgen::test {

using Host = Kokkos::DefaultHostExecutionSpace;
using OnTeams = detail::Mapped<Host, detail::TeamPerEnv>;

template <class T>
using HostView = Kokkos::View<T*, Kokkos::HostSpace>;

// With 4 threads, which CTest provides where Kokkos can, the teams have 3 and 4.
template <class Test>
void on_each_space(Test test) {
  test(Host());
#ifdef KOKKOS_ENABLE_SERIAL
  test(Kokkos::Serial());
#endif
  for (const int team_size : {3, 4}) {
    CAPTURE(team_size);
    test(OnTeams{Host(), {std::min(team_size, Host().concurrency())}});
  }
}

template <class T>
HostView<T> view_of(const std::vector<T>& values) {
  HostView<T> view("test::input", values.size());
  std::copy(values.begin(), values.end(), view.data());
  return view;
}

// Full of a pattern that no op writes, so that a slot left unwritten shows.
template <class T>
HostView<T> junk(std::size_t size) {
  HostView<T> view("test::junk", size);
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

inline ops::ArcScratch<Kokkos::HostSpace> junk_scratch(std::size_t envs, std::size_t stride) {
  return {junk<Vec2>(envs * stride), junk<float>(envs * stride), junk<float>(envs * (stride + 1)), junk<int>(envs)};
}

inline ops::ResampleTables<Kokkos::HostSpace> junk_tables(std::size_t size, std::size_t n_src) {
  return {junk<int>(size), junk<int>(size), junk<float>(size), static_cast<std::int64_t>(n_src)};
}

}  // namespace trackgen::test
