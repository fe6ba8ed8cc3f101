#include "compat/runtime.hpp"

#include <catch2/catch_session.hpp>

// KOKKOS_NUM_THREADS chooses the number of threads.
int main(int argc, char** argv) {
  trackgen::detail::initialize_kokkos(0);
  const int status = Catch::Session().run(argc, argv);
  Kokkos::finalize();
  return status;
}
