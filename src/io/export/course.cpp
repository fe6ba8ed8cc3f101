#include "course.hpp"

#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/gate_params.hpp>

#include "io/gate_damage.hpp"
#include "io/unicode.hpp"

namespace trackgen::detail::exchange {

ExportCourse course_of(const char* call, const GatesRef& source) {
  require_undamaged(call, source);
  ExportCourse course;
  course.name = mended(source.name);
  course.status = source.status;
  if (source.count == 0) return course;
  const FrameParams usual;
  for (int i = 0; i < source.count; ++i) {
    const trackgen::Gate gate = source.gate(i);
    const Rotation<double> rotation(gate.orientation);
    const auto axis = [&](int k) {
      return mesh::Point{{rotation.rows[k][0], rotation.rows[k][1]}, rotation.rows[k][2]};
    };
    course.gates.push_back({{{as_written(gate.position.x), as_written(gate.position.y)}, as_written(gate.position.z)},
                            {axis(0), axis(1), axis(2)},
                            as_written(gate.size.x),
                            as_written(gate.size.y),
                            as_written(gate.bar),
                            as_written(gate.depth)});
    course.has_usual_frames = course.has_usual_frames && gate.bar == usual.bar && gate.depth == usual.depth;
  }
  for (int i = 0; i < source.path_count; ++i)
    course.path.push_back({{source.path[i].x, source.path[i].y}, source.path[i].z});
  return course;
}

}  // namespace trackgen::detail::exchange
