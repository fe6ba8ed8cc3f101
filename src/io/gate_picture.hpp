#pragma once

#include "io/export/course.hpp"
#include "picture.hpp"

namespace trackgen::detail {

// Each on its floor, seen from above at a slant, and all at one scale.
Picture draw_courses(const std::vector<exchange::ExportCourse>& courses);

}  // namespace trackgen::detail
