#include <trackgen/track/status.hpp>

namespace trackgen {
namespace {

struct Words {
  const char* name;
  const char* cause;
};

Words words(TrackStatus status) {
  switch (status) {
    case TrackStatus::not_generated: return {"not_generated", "no track has been generated"};
    case TrackStatus::valid: return {"valid", "the road is sound"};
    case TrackStatus::over_capacity:
      return {"over_capacity", "the loop has more points than its row holds (raise capacity, or set it to auto)"};
    case TrackStatus::too_short:
      return {"too_short", "the loop is too short for the road (lower half_width or spacing, or raise scale)"};
    case TrackStatus::too_long:
      return {"too_long", "the loop is longer than its generator allows (make the generator's parameters milder)"};
    case TrackStatus::tangled:
      return {"tangled", "the loop does not turn exactly once (make the generator's parameters milder)"};
    case TrackStatus::too_thin:
      return {"too_thin", "a corner or a gap is too tight for the road (lower half_width, raise scale, or relax more)"};
    case TrackStatus::borders_fold:
      return {"borders_fold",
              "a border folds inside a corner (raise relax.margin, or bring spacing nearer to auto; on import, set "
              "narrow)"};
    case TrackStatus::borders_touch:
      return {"borders_touch",
              "the road touches itself (lower half_width, or raise relax.margin; on import, set narrow)"};
    case TrackStatus::out_of_bounds:
      return {"out_of_bounds", "one of the env's own values is NaN or outside its declared bounds"};
    case TrackStatus::no_centerline:
      return {"no_centerline",
              "the centerline has fewer than 3 points, or a point or a channel's value that is not finite"};
    case TrackStatus::crossing: return {"crossing", "the road passes over itself, and is otherwise sound"};
    case TrackStatus::no_layout:
      return {"no_layout",
              "no circuit fits the ranges (a lap should be 4 to 10 times circuit.longest_straight, or 3 with few "
              "corners; or lower half_width or circuit.tightest_radius, or raise circuit.lap_length)"};
    case TrackStatus::low_bridge:
      return {"low_bridge",
              "the bridge does not clear the road below (lower bridge.clearance or elevation.min_radius, or raise "
              "elevation.max_grade)"};
    case TrackStatus::rejected:
      return {"rejected", "a stage refused the track, or gave a value that is not finite (make its settings milder)"};
    case TrackStatus::gates_clash:
      return {
          "gates_clash",
          "gates overlap, follow too closely, leave the arena or reach under the floor (raise gates.arena, or lower "
          "gates.count, gates.min_spacing or the gates' sizes)"};
    case TrackStatus::path_blocked:
      return {"path_blocked",
              "no path was found that a drone can fly (lower gates.min_radius, gates.drone_radius or gates.count, or "
              "raise gates.arena)"};
  }
  return {"unknown", "this version does not know the cause"};
}

}  // namespace

const char* name(TrackStatus status) { return words(status).name; }
const char* explain(TrackStatus status) { return words(status).cause; }

}  // namespace trackgen
