#pragma once

#include <trackgen/fields/texture.hpp>
#include <trackgen/query/distance_field.hpp>
