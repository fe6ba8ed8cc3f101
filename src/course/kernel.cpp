#include "course/kernel.hpp"

namespace trackgen::detail {

#define TRACKGEN_INSTANTIATE_KERNEL(Space) template void launch_course(const Space&, const char*, const CourseJob&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_KERNEL)

}  // namespace trackgen::detail
