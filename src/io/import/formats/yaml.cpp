// The cones of FSSIM and PacSim, and what ROS says of a map's picture.

#include <trackgen/detail/core/text.hpp>

#include "occupancy.hpp"
#include "table.hpp"

#include <yaml-cpp/yaml.h>

namespace trackgen::detail::exchange {
namespace {

// The parser takes some hundred bytes for each of the file's.
constexpr std::size_t most_yaml_bytes = std::size_t{2} << 20U;

// Null if there is none. The key is in lower case, and the file's may be in any.
YAML::Node entry(const YAML::Node& map, std::string_view key) {
  if (!map.IsMap()) return {};
  for (const auto& item : map) {
    if (lower_case(item.first.Scalar()) == key) return item.second;
  }
  return {};
}

int line_of(const YAML::Node& node) { return node.Mark().line + 1; }

class ConeLists {
 public:
  explicit ConeLists(const Source& source) : table_(TableHeader({"tag", "x", "y"}), source, "line") {}

  // Each is [x, y], or has that as its position.
  void add_all(const char* tag, const YAML::Node& list) {
    if (!list.IsSequence() && !list.IsNull())
      refuse_file("line " + std::to_string(line_of(list)) + ": expected a list");
    for (const YAML::Node& cone : list) add(tag, cone);
  }

  void add(const char* tag, const YAML::Node& cone) {
    const YAML::Node at = cone.IsMap() ? entry(cone, "position") : cone;
    const auto is_number = [&](int k) { return number_in(at[k].Scalar()).has_value(); };
    if (!at.IsSequence() || at.size() < 2 || !is_number(0) || !is_number(1))
      refuse_file("line " + std::to_string(line_of(cone)) + ": expected a position, [x, y]");
    table_.add({tag, at[0].Scalar(), at[1].Scalar()}, line_of(at));
  }

  ImportCircuit finish() { return table_.finish(); }

 private:
  TableReader table_;
};

ImportCircuit read_fssim(const YAML::Node& root, const Source& source) {
  ConeLists cones(source);
  cones.add_all("blue", entry(root, "cones_left"));
  cones.add_all("yellow", entry(root, "cones_right"));
  cones.add_all("big_orange", entry(root, "cones_orange_big"));
  for (const char* key : {"starting_pose_cg", "starting_pose_front_wing"}) {
    if (const YAML::Node pose = entry(root, key); !pose.IsNull()) cones.add("car_start", pose);
  }
  return cones.finish();
}

ImportCircuit read_pacsim(const YAML::Node& track, const Source& source) {
  if (lower_case(entry(track, "lanesfirstwithlastconnected").Scalar()) == "false")
    refuse_file("the road is open: lanesFirstWithLastConnected is false");
  ConeLists cones(source);
  cones.add_all("blue", entry(track, "left"));
  cones.add_all("yellow", entry(track, "right"));
  if (const YAML::Node start = entry(track, "start"); !start.IsNull()) cones.add("car_start", start);
  return cones.finish();
}

double number_of(const YAML::Node& node, const char* key, double least, double greatest) {
  const std::optional<CellNumber> number = number_in(node.Scalar());
  if (number && number->value >= least && number->value <= greatest) return number->value;
  refuse_file(std::string(key) + " is " + (node.IsNull() ? "missing" : excerpt(node.Scalar())) +
              ", expected a number from " + shortest(least) + " to " + shortest(greatest));
}

ImportCircuit read_ros_map(const YAML::Node& root, const Source& source) {
  if (!source.channels.empty()) refuse_channels("a map");
  OccupancyMap map;
  map.resolution = number_of(entry(root, "resolution"), "resolution", 1e-5, 100);
  const YAML::Node origin = entry(root, "origin");
  if (!origin.IsSequence() || origin.size() < 2 || origin.size() > 3) refuse_file("origin is not [x, y, yaw]");
  const auto coordinate = [&](int k) { return number_of(origin[k], "origin", -greatest_number, greatest_number); };
  map.origin = {coordinate(0), coordinate(1)};
  map.yaw = origin.size() == 3 ? coordinate(2) : 0;
  const std::string negate = lower_case(entry(root, "negate").Scalar());
  const std::string mode = lower_case(entry(root, "mode").Scalar());
  const YAML::Node threshold = entry(root, "free_thresh");
  const double most_occupancy = threshold.IsNull() ? 0.196 : number_of(threshold, "free_thresh", 0, 1);
  for (int grey = 0; grey < 256; ++grey) {
    const double darkness = negate == "1" || negate == "true" ? grey / 255.0 : 1 - grey / 255.0;
    // ROS saves what it has not seen as 205, which its own default threshold then calls free.
    map.is_free[grey] = (mode == "raw" ? grey / 100.0 : darkness) < most_occupancy && grey != 205;
  }
  const std::string name = entry(root, "image").Scalar();
  try {
    map.picture = decode_picture(source.read_beside(name));
  } catch (const std::invalid_argument& error) {
    refuse_file("its image " + quote(printable(name, 4096)) + ": " + error.what());
  }
  return road_in(map, source.options.ring);
}

}  // namespace

FileContent read_yaml(std::string_view text, const Source& source) {
  if (text.size() > most_yaml_bytes) refuse_file("it is YAML, and larger than the limit of 2 MiB");
  try {
    std::string lines;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text.substr(i, 2) != "\r\n") lines += text[i] == '\r' ? '\n' : text[i];
    }
    const YAML::Node root = YAML::Load(lines);
    if (!entry(root, "image").IsNull()) return only(read_ros_map(root, source), "ring");
    const YAML::Node track = entry(root, "track");
    return only(track.IsMap() ? read_pacsim(track, source) : read_fssim(root, source));
  } catch (const YAML::Exception& error) {
    refuse_file("it is not valid YAML: line " + std::to_string(error.mark.line + 1) + ": " + printable(error.msg, 200));
  }
}

}  // namespace trackgen::detail::exchange
