// The ops as a GPU runs them, compiled for host teams.

#include "ops/element_kernels.hpp"
#include "ops/geometry_kernels.hpp"
#include "ops/resample_kernels.hpp"
#include "ops/sampling_kernels.hpp"

#include "support/spaces.hpp"

TRACKGEN_INSTANTIATE_OPS(trackgen::test::OnTeams)
