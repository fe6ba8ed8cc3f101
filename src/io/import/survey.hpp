#pragma once

#include "circuit.hpp"
#include "lap.hpp"
#include "sweep.hpp"

namespace trackgen::detail::exchange {

// A Meeting's loops are the two sides, and this.
inline constexpr int center_loop = 2;

// Where a road meets itself, and what that makes of it.
class RoadSurvey {
 public:
  explicit RoadSurvey(const ImportCircuit& circuit);

  TrackStatus status() const { return status_; }
  const std::string& fault() const { return fault_; }
  std::optional<Xy> fault_at() const { return fault_at_; }
  // The meetings that are no part of an overpass, in the order of the lap.
  const std::vector<Meeting>& faults() const { return faults_; }
  const Lap& lap() const { return lap_; }
  // Whether the centerline itself is at fault, which no narrowing mends.
  bool is_tangled() const { return status_ == TrackStatus::tangled; }

 private:
  struct Overpass {
    std::array<double, 2> marks;  // of the two branches
    double reach;                 // along each branch, to where they have parted
  };

  bool find_overpasses();
  bool add_overpass(const Meeting& meeting);
  bool is_at_overpass(const Meeting& meeting) const;
  bool is_local(const Meeting& meeting) const;
  void describe_faults();
  bool find_inverted_road();
  std::string place(int i) const;
  // `what` happens at the point, and `where` says how far along the road that is.
  void conclude(TrackStatus status, const std::string& what, Xy point, const std::string& where);

  const ImportCircuit& circuit_;
  std::vector<std::vector<Xy>> loops_;
  Lap lap_;
  std::vector<Overpass> overpasses_;
  std::vector<Meeting> faults_;
  TrackStatus status_ = TrackStatus::valid;
  std::string fault_;
  std::optional<Xy> fault_at_;
};

}  // namespace trackgen::detail::exchange
