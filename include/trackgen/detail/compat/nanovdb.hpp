#pragma once

// Kokkos comes first, so that a GPU compiler's own headers do.
#include <trackgen/detail/compat/kokkos.hpp>

#include <nanovdb/NanoVDB.h>

static_assert(NANOVDB_MAJOR_VERSION_NUMBER == 32 && NANOVDB_MINOR_VERSION_NUMBER >= 9,
              "trackgen's volumes need the NanoVDB of OpenVDB 13");
