#pragma once

// Gate courses for drones: generating them, the per-step queries, and GateCourse.

#include <trackgen/course/gate_course.hpp>
