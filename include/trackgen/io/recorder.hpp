#pragma once

// A run as a time series for ParaView, which docs/recording.md describes.

#include <trackgen/course/course.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace trackgen {

class RecordOptions {
 public:
  /// The envs to record, each once; by default the first four.
  RecordOptions& envs(std::vector<int> indices) {
    envs_ = std::move(indices);
    return *this;
  }

  const std::vector<int>& envs() const { return envs_; }

 private:
  std::vector<int> envs_;
};

/// One moment of a run, on the host. Each array has an equal run for each env of `tracks`, and may be empty.
struct RunFrame {
  HostTrackBatch tracks;
  std::vector<Pose> poses{};
  Vec2 car_size{0, 0};               ///< length and width
  std::vector<Contact> contacts{};   ///< one for each pose
  std::vector<Progress> progress{};  ///< likewise
  std::vector<Disc> obstacles{};     ///< NaN where unused
  std::vector<Vehicle> vehicles{};   ///< one for each env, whose box replaces car_size
};

/// Writes NAME.pvd, and the folder NAME.frames beside it. Neither appears before commit(), and without it an older
/// recording stays as it was. Bad input throws std::invalid_argument and changes nothing. A failed write throws
/// std::runtime_error, and ends the recording.
class RunRecorder {
 public:
  explicit RunRecorder(const std::string& path, const RecordOptions& options = {});
  RunRecorder(RunRecorder&& other) noexcept;
  RunRecorder& operator=(RunRecorder&& other) noexcept;
  ~RunRecorder();

  /// Each frame's time must be later than the last one's.
  void add(const RunFrame& frame, double time);

  /// This waits for `exec`, and reads back the envs up to the last one that is recorded.
  template <class ExecSpace>
  void add(const ExecSpace& exec, const Course<ExecSpace>& course, double time) {
    const detail::Call call(exec, "trackgen::RunRecorder::add");
    const auto& tracks = course.tracks();
    const int envs = std::min(envs_to_read(), tracks.num_envs());
    const Kokkos::DefaultHostExecutionSpace host;
    RunFrame frame{HostTrackBatch(host, envs, tracks.stride(), tracks.channels())};
    host.fence();
    const auto read = [&](auto& to, const auto& from) {
      detail::copy_bytes<Kokkos::HostSpace, typename ExecSpace::memory_space>(exec, to.data(), from.data(),
                                                                              to.size() * sizeof *to.data());
    };
    const auto read_run = [&](auto& to, const auto& from) {
      to.resize(envs > 0 ? from.size() / tracks.num_envs() * envs : 0);
      if (!to.empty()) read(to, from);
    };
    detail::for_each_column([&](auto /*column*/, const auto& to, const auto& from) { read(to, from); },
                            detail::Access::inner(frame.tracks), detail::Access::inner(tracks));
    for (int index = 0; index < tracks.num_channels(); ++index) {
      const auto values = frame.tracks.channel(index);
      read(values, tracks.channel(index));
    }
    read_run(frame.poses, course.poses());
    read_run(frame.contacts, course.contacts());
    read_run(frame.progress, course.progress());
    read_run(frame.obstacles, course.obstacles());
    read_run(frame.vehicles, course.vehicles());
    std::vector<ObstacleContact> traffic[2];
    read_run(traffic[0], course.obstacle_contacts());
    read_run(traffic[1], course.car_contacts());
    frame.car_size = course.car_size();
    exec.fence();
    for (const std::vector<ObstacleContact>& others : traffic) {
      for (std::size_t car = 0; car < others.size(); ++car) {
        Contact& least = frame.contacts[car];
        if (least.ok() && others[car].contact.ok() && others[car].contact.clearance < least.clearance)
          least = others[car].contact;
      }
    }
    add(frame, time);
  }

  /// It needs at least one frame.
  void commit();

 private:
  struct State;
  State& open_state() const;
  int envs_to_read() const;
  std::unique_ptr<State> state_;
};

}  // namespace trackgen
