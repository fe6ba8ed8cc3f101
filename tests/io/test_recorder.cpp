// The recorder's files and refusals. program/test_recording.py reads what is in them, with VTK.

#include <trackgen/io/recorder.hpp>
#include <trackgen/io/track.hpp>

#include "support/batches.hpp"
#include "support/folder.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"

#include <sys/resource.h>

#include <csignal>
#include <sstream>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// Rings about the origin, in a road 0.2 wide. A radius of 0 gives a flagged track.
RunFrame frame_of_rings(const std::vector<float>& radii) {
  const SharedTracks tracks(Host(), static_cast<int>(radii.size()), 20);
  Kokkos::fence();
  RunFrame frame;
  for (int env = 0; env < tracks.num_envs(); ++env) {
    const float radius = radii[env];
    if (radius > 0)
      lay_road(tracks, env, sampled(20, [&](float angle) { return radius * detail::direction(angle); }),
               {{0.1F, 0.1F}});
    frame.poses.push_back({{radius, 0}, 0});
  }
  frame.tracks = snapshot(tracks);
  return frame;
}

auto files_in(const std::string& folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); }

void record_rings(const std::string& path, int frames) {
  RunRecorder recorder(path);
  for (int k = 0; k < frames; ++k) recorder.add(frame_of_rings({1}), k);
  recorder.commit();
}

}  // namespace

TEST_CASE("a recording shows nothing before its commit, and then replaces an older one whole") {
  const Folder folder;
  RunRecorder(folder / "run.pvd").add(frame_of_rings({1}), 0);
  CHECK(folder.size() == 0);
  record_rings(folder / "run.pvd", 5);
  const std::string older = folder.read("run.pvd");
  CHECK((folder.size() == 2 && files_in(folder / "run.frames") == 5 + 2));

  RunRecorder recorder(folder / "run.pvd");
  CHECK_THROWS_AS(recorder.commit(), std::logic_error);
  recorder.add(frame_of_rings({1}), 0);
  CHECK((folder.read("run.pvd") == older && files_in(folder / "run.frames") == 5 + 2));
  recorder.commit();
  CHECK((folder.size() == 2 && folder.read("run.pvd") != older && files_in(folder / "run.frames") == 1 + 2));
  CHECK_THROWS_AS(recorder.add(frame_of_rings({1}), 1), std::logic_error);

  folder.write("run.frames/notes.txt", "mine");
  check_refused("run.frames is in the way", [&] { record_rings(folder / "run.pvd", 1); });
  CHECK((folder.size() == 2 && folder.read("run.frames/notes.txt") == "mine"));
}

TEST_CASE("a recorded race shows each env's own vehicle, and a crash between cars") {
  RunFrame frame = frame_of_rings({1});
  Course<Host> course(Host(), frame.tracks, CourseOptions().race().cars(2));
  course.vehicles()(0).length = course.vehicles()(0).width = frame.car_size.x = frame.car_size.y = 0.05F;
  course.poses()(0) = course.poses()(1) = frame.poses[0];
  course.reset(Host(), {}, course.poses());
  REQUIRE((course.contacts()(0).clear() && !course.car_contacts()(0).contact.clear()));
  frame.poses.push_back(frame.poses[0]);
  frame.contacts.assign(2, course.car_contacts()(0).contact);
  frame.progress.resize(2);

  const Folder folders[2];
  RunRecorder of_course(folders[0] / "run.pvd");
  RunRecorder of_frame(folders[1] / "run.pvd");
  of_course.add(Host(), course, 0);
  of_frame.add(frame, 0);
  of_course.commit();
  of_frame.commit();
  for (const auto& file : std::filesystem::directory_iterator(folders[1] / "run.frames")) {
    const std::string name = "run.frames/" + file.path().filename().string();
    CHECK((folders[0].read(name) == folders[1].read(name)));
  }
}

TEST_CASE("a recorded car stands on the road, and on its own level of a bridge") {
  RunFrame frame{generate<Host>(settings_for("circuit").set("elevation.profile", "noise").set("bridge.count", 1), 1)};
  const TrackView track(frame.tracks, 0);
  REQUIRE((track.ok() && track.crosses()));
  for (int i = 0; i < track.count(); ++i) {
    frame.poses.push_back({track.point(i), 0});
    Progress& race = frame.progress.emplace_back();
    race.stamp = track.stamp();
    race.arclength = frame.tracks.arclength()(i);
  }
  const Folder folder;
  RunRecorder recorder(folder / "run.pvd");
  recorder.add(frame, 0);
  recorder.commit();

  std::string cars;
  for (const auto& file : std::filesystem::directory_iterator(folder / "run.frames")) {
    if (const std::string name = file.path().filename(); name.rfind("cars", 0) == 0)
      cars = folder.read("run.frames/" + name);
  }
  std::istringstream corners(cars.substr(cars.find('>', cars.find("Name=\"points\"")) + 1));
  for (int i = 0; i < track.count(); ++i) {
    std::array<double, 12> xyz{};
    for (double& value : xyz) corners >> value;
    const double above = (xyz[2] + xyz[8]) / 2 - track.elevation(i);
    REQUIRE((above > 0 && above < 0.1 * (track.left_width(i) + track.right_width(i))));
  }
}

TEST_CASE("a failed write or commit leaves an older recording's frames, and nothing else") {
  const Folder folder;
  record_rings(folder / "run.pvd", 3);
  RunRecorder recorder(folder / "run.pvd");
  const RunFrame frame = frame_of_rings({1});
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{500, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  bool failed = false;
  try {
    recorder.add(frame, 0);
  } catch (const std::runtime_error&) {
    failed = true;
  }
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK((failed && folder.size() == 2));
  CHECK_THROWS_AS(recorder.commit(), std::logic_error);

  recorder = RunRecorder(folder / "run.pvd");
  recorder.add(frame, 0);
  std::filesystem::remove(folder / "run.pvd");
  std::filesystem::create_directory(folder / "run.pvd");
  CHECK_THROWS_AS(recorder.commit(), std::runtime_error);
  CHECK((folder.size() == 2 && files_in(folder / "run.frames") == 3 + 2));
}

TEST_CASE("a recorder refuses bad input by name, and goes on") {
  const Folder folder;
  const auto make = [&](const std::string& name, const std::vector<int>& envs = {}) {
    return RunRecorder(folder / name, RecordOptions().envs(envs));
  };
  check_refused("ends in .pvd", [&] { make("run.vtp"); });
  check_refused("without control characters", [&] { make("a\nb.pvd"); });
  check_refused("folder does not exist", [&] { make("none/run.pvd"); });
  check_refused("an env is -1", [&] { make("run.pvd", {-1}); });
  check_refused("env 1 is named twice", [&] { make("run.pvd", {1, 0, 1}); });
  CHECK(folder.size() == 0);

  RunRecorder recorder = make("run.pvd", {1});
  const auto add_spoiled = [&](const char* cause, double time, auto spoil) {
    RunFrame frame = frame_of_rings({1, 2});
    spoil(frame);
    check_refused(cause, [&] { recorder.add(frame, time); });
  };
  recorder.add(frame_of_rings({1, 2}), 1);
  add_spoiled("time is 1", 1, [](RunFrame& /*frame*/) {});
  add_spoiled("time is nan", NAN, [](RunFrame& /*frame*/) {});
  add_spoiled("has no env", 2, [](RunFrame& frame) { frame = {}; });
  add_spoiled("a recorded env is 1", 2, [](RunFrame& frame) { frame = frame_of_rings({1}); });
  add_spoiled("poses has 3", 2, [](RunFrame& frame) { frame.poses.resize(3); });
  add_spoiled("obstacles has 1", 2, [](RunFrame& frame) { frame.obstacles.resize(1); });
  add_spoiled("progress has 4", 2, [](RunFrame& frame) { frame.progress.resize(4); });
  add_spoiled("width is -1", 2, [](RunFrame& frame) { frame.car_size.y = -1; });
  recorder.add(frame_of_rings({1, 2}), 2);
  recorder.commit();
  CHECK(files_in(folder / "run.frames") == 2 + 2);
}

// Into the working folder, for test_recording.py.
TEST_CASE("an awkward run is recorded", "[.awkward_run]") {
  RunRecorder recorder("a <&\"'> ü.pvd");
  RunFrame frame = frame_of_rings({1, 0, 2, 1, 1});
  frame.poses[2].heading = NAN;
  frame.contacts.resize(5);
  frame.contacts[3].clearance = 0.25F;
  frame.progress.resize(5);
  frame.progress[3].reward = -0.5F;
  frame.progress[3].laps = 7;
  frame.progress[3].distance = 7.5F;
  frame.obstacles.assign(10, {{NAN, NAN}, NAN});
  frame.obstacles[7] = {{0, 1}, 0.05F};
  recorder.add(frame, 0);
  // Env 0 outgrows its plot, env 1 gets a track, and env 2 loses its own.
  frame.tracks = frame_of_rings({9, 1, 0, 1, 1}).tracks;
  recorder.add(frame, 0.5);
  frame.poses.assign(5, {{INFINITY, 0}, 0});
  recorder.add(frame, 1e6);
  recorder.commit();

  RunRecorder alone("alone.pvd", RecordOptions().envs({1}));
  alone.add(frame_of_rings({1, 3}), 0);
  alone.commit();
}
