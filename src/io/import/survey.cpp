#include "survey.hpp"

#include "bridges.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

constexpr int most_overpasses = 256;

const char* side_name(int side) { return side == left_side ? "left" : "right"; }

bool encloses(const std::vector<Xy>& loop, Xy point) {
  bool inside = false;
  for (int i = 0; i < count_of(loop); ++i) {
    const Xy a = loop[i];
    const Xy b = around(loop, i + 1);
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

std::vector<Meeting> in_lap_order(std::vector<Meeting> meetings) {
  for (Meeting& meeting : meetings) {
    if (meeting[1].index < meeting[0].index) std::swap(meeting[0], meeting[1]);
  }
  std::stable_sort(meetings.begin(), meetings.end(),
                   [](const Meeting& a, const Meeting& b) { return a[0].index < b[0].index; });
  return meetings;
}

// Whether the second pair of directions has one on each side of the first.
bool alternate(const std::array<Xy, 2>& first, const std::array<Xy, 2>& second) {
  const auto angle = [&](Xy direction) { return std::fmod(turn(first[0], direction) + 2 * half_turn, 2 * half_turn); };
  return (angle(second[0]) < angle(first[1])) != (angle(second[1]) < angle(first[1]));
}

}  // namespace

RoadSurvey::RoadSurvey(const ImportCircuit& circuit) : circuit_(circuit), lap_(circuit.centers()) {
  for (const int side : {left_side, right_side}) loops_.push_back(circuit.borders(side));
  loops_.push_back(circuit.centers());
  faults_ = in_lap_order(find_meetings(loops_));
  if (!faults_.empty() && !find_overpasses()) return;
  faults_.erase(
      std::remove_if(faults_.begin(), faults_.end(), [&](const Meeting& each) { return is_at_overpass(each); }),
      faults_.end());
  if (!faults_.empty()) {
    describe_faults();
  } else if (!find_inverted_road() && !overpasses_.empty()) {
    const auto [first, second] = overpasses_[0].marks;
    conclude(TrackStatus::crossing, "the road crosses itself", value_at(loops_[center_loop], lap_.locate(first)),
             "between " + place(lap_.locate(first).edge) + " and " + place(lap_.locate(second).edge) +
                 (overpasses_.size() > 1 ? ", the first of " + std::to_string(overpasses_.size()) + " crossings" : ""));
  }
}

// Returns false if the centerline meets itself in any other way.
bool RoadSurvey::find_overpasses() {
  const std::vector<Meeting> meetings = in_lap_order(find_meetings({loops_[center_loop]}));
  const auto tangle = std::find_if(meetings.begin(), meetings.end(), [&](const Meeting& meeting) {
    return is_local(meeting) || !(is_at_overpass(meeting) || add_overpass(meeting));
  });
  if (tangle == meetings.end()) return true;
  const auto [first, second] = *tangle;
  conclude(TrackStatus::tangled, "the centerline runs into itself", loops_[center_loop][first.index],
           "between " + place(first.index) + " and " + place(second.index));
  return false;
}

bool RoadSurvey::add_overpass(const Meeting& meeting) {
  if (count_of(overpasses_) == most_overpasses) return false;
  const std::vector<Xy>& centers = loops_[center_loop];
  const int i = meeting[0].index;
  const int j = meeting[1].index;
  const Xy along = around(centers, j + 1) - centers[j];
  const double slant = cross(around(centers, i + 1) - centers[i], along);
  const Lap::Spot spot{i, slant != 0 ? std::clamp(cross(centers[j] - centers[i], along) / slant, 0.0, 1.0) : 0};
  const Xy middle = value_at(centers, spot);
  const std::array<double, 2> marks{lap_.mark(spot), lap_.mark({j, foot(centers[j], around(centers, j + 1), middle)})};
  const double clearance = circuit_.gates[i].full_width() + circuit_.gates[j].full_width();

  // The branches must part soon, and come out on each other's far side. A second lap does neither.
  for (int doublings = 0; doublings <= 6; ++doublings) {
    const double reach = std::min(std::ldexp(clearance, doublings), lap_.length() / 4);
    const auto arms = [&](double mark) {
      return std::array{value_at(centers, lap_.locate(mark - reach)) - middle,
                        value_at(centers, lap_.locate(mark + reach)) - middle};
    };
    const std::array<Xy, 2> first = arms(marks[0]);
    const std::array<Xy, 2> second = arms(marks[1]);
    const double apart = std::min({norm(first[0] - second[0]), norm(first[0] - second[1]), norm(first[1] - second[0]),
                                   norm(first[1] - second[1])});
    if (apart <= 0.75 * clearance) continue;
    if (alternate(first, second)) overpasses_.push_back({marks, reach});
    return alternate(first, second);
  }
  return false;
}

bool RoadSurvey::is_at_overpass(const Meeting& meeting) const {
  return std::any_of(overpasses_.begin(), overpasses_.end(), [&](const Overpass& overpass) {
    const auto on = [&](int branch, int k) {
      return lap_.distance(overpass.marks[branch], meeting[k].index) <= overpass.reach;
    };
    return ((on(0, 0) && on(1, 1)) || (on(0, 1) && on(1, 0))) && !is_local(meeting);
  });
}

// Whether the two edges are too near along the road for it to have gone round and come back.
bool RoadSurvey::is_local(const Meeting& meeting) const {
  const auto width = [&](int k) { return circuit_.gates[meeting[k].index].full_width(); };
  return lap_.gap(meeting[0].index, meeting[1].index) <= half_turn * std::max(width(0), width(1));
}

void RoadSurvey::describe_faults() {
  const auto fold = std::find_if(faults_.begin(), faults_.end(), [&](const Meeting& each) { return is_local(each); });
  const auto [first, second] = fold != faults_.end() ? *fold : faults_[0];
  const LoopEdge border = first.loop != center_loop ? first : second;
  const Xy point = loops_[border.loop][border.index];
  const std::string where =
      (first.index == second.index ? place(first.index)
                                   : "between " + place(first.index) + " and " + place(second.index));
  if (fold != faults_.end()) {
    conclude(TrackStatus::borders_fold, std::string("the ") + side_name(border.loop) + " border folds", point, where);
  } else {
    conclude(TrackStatus::borders_touch, "the road touches itself", point, where);
  }
}

// Loops that do not meet can still lie the wrong way round, as when a ring is wider than its radius.
bool RoadSurvey::find_inverted_road() {
  const std::vector<Xy>& centers = loops_[center_loop];
  const auto flag = [&](const std::string& what, int i) {
    conclude(TrackStatus::borders_fold, what, centers[i], place(i));
    return true;
  };
  std::array<double, 2> progress{};
  for (int i = 0; i < lap_.size(); ++i) {
    if (cross(around(centers, i + 1) - around(centers, i - 1), loops_[left_side][i] - loops_[right_side][i]) <= 0)
      return flag("the borders change sides", i);
    for (const int side : {left_side, right_side})
      progress[side] += dot(around(loops_[side], i + 1) - loops_[side][i], unit(around(centers, i + 1) - centers[i]));
  }
  for (const int side : {left_side, right_side}) {
    if (progress[side] <= 0)
      return flag(std::string("the ") + side_name(side) + " border folds all the way round, starting", 0);
  }
  const int inner = signed_area(centers) > 0 ? left_side : right_side;
  const bool is_nested = encloses(centers, loops_[inner][0]) && encloses(loops_[1 - inner], centers[0]);
  return overpasses_.empty() && !is_nested && flag("the centerline is not between the borders", 0);
}

std::string RoadSurvey::place(int i) const {
  return circuit_.place(circuit_.gates[i].row) + " (" + metres(lap_.mark(i)) + " into the lap)";
}

void RoadSurvey::conclude(TrackStatus status, const std::string& what, Xy point, const std::string& where) {
  status_ = status;
  fault_ = what + " at " + circuit_.coordinates(point) + ", " + where;
  fault_at_ = point;
}

void judge_road(ImportCircuit& circuit) {
  const RoadSurvey survey(circuit);
  circuit.bridges = survey.status() == TrackStatus::valid ? 0 : count_bridges(circuit);
  const bool is_bridged = circuit.bridges > 0;
  circuit.status = is_bridged ? TrackStatus::valid : survey.status();
  circuit.fault = is_bridged ? "" : survey.fault();
  circuit.fault_at = is_bridged ? std::nullopt : survey.fault_at();
}

}  // namespace trackgen::detail::exchange
