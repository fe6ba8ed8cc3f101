#pragma once

// The per-step queries, racing lines, the cars, Course, and the built-in driver.

#include <trackgen/course/course.hpp>
#include <trackgen/course/drive.hpp>
#include <trackgen/trackgen.hpp>
#include <trackgen/vehicle/batched.hpp>
