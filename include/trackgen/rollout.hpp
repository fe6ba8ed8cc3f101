#pragma once

#include <trackgen/exec/rollout.hpp>
