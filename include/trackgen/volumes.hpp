#pragma once

// Link trackgen::volumes.

#include <trackgen/fields/volume_builder.hpp>
#include <trackgen/fields/volume_ops.hpp>
#include <trackgen/io/nvdb.hpp>
#include <trackgen/query/track_volume.hpp>
