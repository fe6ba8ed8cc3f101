#pragma once

// The solver as a device function. It is large, so racing.hpp leaves it out.

#include <trackgen/line/racing_line.hpp>
#include <trackgen/racing.hpp>
