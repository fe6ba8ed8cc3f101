#include <trackgen/course/gate_course.hpp>
#include <trackgen/detail/exec/launch.hpp>

#include "course/flight_job.hpp"
#include "course/runs.hpp"

namespace trackgen {

template <class ExecSpace>
GateCourse<ExecSpace>::GateCourse(const ExecSpace& exec, const Settings& settings, int num_envs,
                                  const GateCourseOptions& options)
    : GateCourse(exec, make_gate_pipeline(exec, settings, num_envs), options) {}

template <class ExecSpace>
GateCourse<ExecSpace>::GateCourse(const ExecSpace& exec, GatePipeline<ExecSpace> pipeline,
                                  const GateCourseOptions& options)
    : GateCourse(exec, pipeline.make_batch(exec), options) {
  pipeline_ = std::move(pipeline);
}

template <class ExecSpace>
GateCourse<ExecSpace>::GateCourse(const ExecSpace& exec, const GateBatch<memory_space>& gates,
                                  const GateCourseOptions& options)
    : gates_(gates),
      drones_(detail::Access::parts(options).drones),
      ahead_(detail::Access::parts(options).ahead),
      radius_(detail::Access::parts(options).radius.value_or(-1)),
      seeds_(detail::Access::parts(options).seeds) {
  const detail::Call check(exec, "trackgen::GateCourse");
  check.between("drones", drones_, 1, 1 << 16);
  check.between("num_envs * drones", std::int64_t{num_envs()} * drones_, 0, 1 << 26);
  check.between("look_ahead", ahead_, 0, max_course_gates);
  if (detail::Access::parts(options).radius) check.number("radius", radius_, 0, detail::greatest_length);
  const std::size_t all = static_cast<std::size_t>(num_envs()) * drones_;
  const auto filled = [&](const char* name, std::size_t size, auto value) {
    return detail::filled_view<memory_space>(exec, std::string("trackgen::GateCourse::") + name, size, value);
  };
  episodes_ = filled("episodes", num_envs(), detail::Episode{});
  poses_ = filled("poses", all, DronePose{{NAN, NAN, NAN}});
  progress_ = filled("progress", all, GateProgress{});
  contacts_ = filled("contacts", all, GateContact{});
  locations_ = filled("locations", all, PathLocation{});
  seen_ = filled("look_ahead", all * ahead_ * values_per_gate, NAN);
  detail::each_element(exec, check.call(), num_envs(), detail::BeforeTheRun{episodes_.data(), seeds_});
}

template <class ExecSpace>
detail::FlightJob GateCourse<ExecSpace>::job() const {
  return {detail::GateRows(gates_), drones_,           ahead_,      radius_, poses_.data(), progress_.data(),
          contacts_.data(),         locations_.data(), seen_.data()};
}

template <class ExecSpace>
void GateCourse<ExecSpace>::renew(const ExecSpace& exec, const EnvMask& mask, detail::TrackChoice choice) {
  const detail::Call check(exec, "trackgen::GateCourse::regenerate");
  if (!pipeline_) check.fail("a course on your own gates cannot generate any", "reset() after you have changed them");
  check.exactly({"mask", mask}, num_envs());
  if (num_envs() == 0) return;
  detail::FlightJob work = job();
  work.begins = true;
  work.mask = choice.mask = mask.selection;
  work.episodes = episodes_.data();
  work.choice = choice;
  const detail::ParameterTargets targets = detail::targets_in(check.call(), gates(), pipeline_->parameter_keys());
  detail::Access::parts(*pipeline_).launch(exec, {{}, choice, 0, nullptr, work.rows, targets});
  detail::launch_flight(exec, check.call(), work);
}

template <class ExecSpace>
void GateCourse<ExecSpace>::renew(const ExecSpace& exec, const EnvMask& mask, const ViewOf<const std::int32_t>& seeds) {
  detail::Call(exec, "trackgen::GateCourse::regenerate").exactly({"seeds", seeds}, num_envs());
  renew(exec, mask, detail::TrackChoice{{}, nullptr, seeds.data});
}

template <class ExecSpace>
void GateCourse<ExecSpace>::regenerate(const ExecSpace& exec, const EnvMask& mask, SeedRange seeds) {
  renew(exec, mask, detail::TrackChoice{{}, nullptr, nullptr, seeds});
}

template <class ExecSpace>
void GateCourse<ExecSpace>::regenerate(const ExecSpace& exec, const EnvMask& mask) {
  renew(exec, mask, detail::TrackChoice{{}, episodes_.data()});
}

template <class ExecSpace>
void GateCourse<ExecSpace>::reset(const ExecSpace& exec, const EnvMask& mask, const ViewOf<const DronePose>& poses,
                                  const ViewOf<const std::int32_t>& next_gates) {
  const detail::Call check(exec, "trackgen::GateCourse::reset");
  detail::FlightJob work = job();
  work.mask_of_drones = detail::check_mask_of_envs_or_cars(check, mask, num_envs(), poses_.size());
  check.exactly({"poses", poses}, poses_.size());
  check.exactly({"next_gates", next_gates}, poses_.size());
  work.begins = true;
  work.mask = mask.selection;
  work.given_poses = poses.data;
  work.next_gates = next_gates.data;
  detail::launch_flight(exec, check.call(), work);
}

template <class ExecSpace>
void GateCourse<ExecSpace>::step(const ExecSpace& exec, float dt) {
  const detail::Call check(exec, "trackgen::GateCourse::step");
  check.number("dt", dt, 0, 1e9F);
  detail::FlightJob work = job();
  work.dt = dt;
  detail::launch_flight(exec, check.call(), work);
}

#define TRACKGEN_INSTANTIATE_GATE_COURSE(Space) template class GateCourse<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_GATE_COURSE)

}  // namespace trackgen
