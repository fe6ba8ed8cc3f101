#pragma once

// The batched ops, their device functions, and launching kernels of your own.

#include <trackgen/exec/launch.hpp>
#include <trackgen/ops/batched.hpp>
#include <trackgen/ops/funcs.hpp>
