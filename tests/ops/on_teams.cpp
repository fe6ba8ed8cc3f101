// The ops as a GPU runs them, compiled for host teams.

#include <trackgen/ops/element_kernels.hpp>
#include <trackgen/ops/geometry_kernels.hpp>
#include <trackgen/ops/resample_kernels.hpp>
#include <trackgen/ops/sampling_kernels.hpp>

#include "support/spaces.hpp"

TRACKGEN_INSTANTIATE_OPS(trackgen::test::OnTeams)
