#pragma once

// The writers. Each gives the bytes of one track's or course's files, or throws std::invalid_argument.

#include <trackgen/pipeline/parameters.hpp>

#include "circuit.hpp"
#include "course.hpp"

#include <array>
#include <charconv>

namespace trackgen::detail::exchange {

// A 0 stands for auto.
struct ExportOptions {
  enum class UpAxis { z, y };

  float cone_spacing = 0;
  float cone_tolerance = 0;
  float map_resolution = 0;
  double longitude = 0;
  double latitude = 0;
  bool one_way = false;
  bool has_terrain = true;
  float mesh_tolerance = 0;
  float wall_height = 0;
  float terrain_resolution = 0;
  float obj_wall_height = 0;
  UpAxis up = UpAxis::z;

  void describe(const Parameters& p) {
    const Interval lengths{1e-6, 1e6};
    p.number_or_auto("cones.spacing", cone_spacing, lengths,
                     "From cone to cone on a straight; auto is the mean width, and at most 5");
    p.number_or_auto("cones.tolerance", cone_tolerance, lengths,
                     "How far a border may stray from the line between two cones; auto is 2 % of the least width");
    p.number_or_auto("map.resolution", map_resolution, lengths,
                     "Metres per pixel; auto puts 40 pixels across the road, or fewer on a large map");
    p.number("geojson.longitude", longitude, {-180, 180}, "Of the point (0, 0), for a track that has no degrees");
    p.number("geojson.latitude", latitude, {-85, 85}, "Likewise");
    p.flag("opendrive.one_way", one_way, "One lane across the whole road, in place of one on each side");
    p.flag("mesh.terrain", has_terrain, "Whether a mesh has the ground around the road");
    p.number_or_auto("mesh.tolerance", mesh_tolerance, lengths,
                     "How far a mesh may stray from the road's surface; auto is 0.2 % of the mean width");
    p.number_or_auto("mesh.wall_height", wall_height, lengths, "auto is a tenth of the mean width");
    p.number_or_auto("terrain.resolution", terrain_resolution, lengths,
                     "Metres per texel; auto is an eighth of the mean width, or more on a very large grid");
    p.number_or_auto("obj.wall_height", obj_wall_height, lengths, "Another name for mesh.wall_height, in obj alone");
    p.choice("obj.up", up, {"z", "y"}, "The axis that points up");
  }
};

struct ExportedFile {
  std::string path;  // within the folder
  std::string bytes;
  std::string note{};  // what its user should know
};
using ExportedFiles = std::vector<ExportedFile>;

ExportedFiles write_tum(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_f1tenth(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_raceline(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_eufs(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_fsds(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_deepracer(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_geojson(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_opendrive(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_obj(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_gltf(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_mjcf(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_usd(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_heightfield(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_bounds(const ExportCircuit& circuit, const ExportOptions& options);
ExportedFiles write_vtk(const ExportCircuit& circuit, const ExportOptions& options);

ExportedFiles write_obj(const ExportCourse& course, const ExportOptions& options);
ExportedFiles write_gltf(const ExportCourse& course, const ExportOptions& options);
ExportedFiles write_mjcf(const ExportCourse& course, const ExportOptions& options);
ExportedFiles write_usd(const ExportCourse& course, const ExportOptions& options);
ExportedFiles write_gates(const ExportCourse& course, const ExportOptions& options);

// For a circuit that has a line. TUM measures headings from +y, and F1TENTH from +x.
std::string raceline_csv(const ExportCircuit& circuit, bool is_from_north);

// A ROS occupancy map: `path`.png and `path`.yaml.
ExportedFiles write_map(const ExportCircuit& circuit, const ExportOptions& options, const std::string& path);

// With a point and no exponent, since YAML 1.1 takes 1e-05 for text.
inline std::string decimal(double x, int places = 9) {
  std::array<char, 340> digits{};
  const char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), x, std::chars_format::fixed, places).ptr;
  while (end[-1] == '0' && end[-2] != '.') --end;
  const std::string text(digits.data(), end - digits.data());
  return text == "-0.0" ? "0.0" : text;
}

inline std::string decimals(Xy point, const char* between, int places = 9) {
  return decimal(point.x, places) + between + decimal(point.y, places);
}

inline std::string decimals(const std::array<double, 3>& vector, const char* between, int places = 9) {
  return decimals(Xy{vector[0], vector[1]}, between, places) + between + decimal(vector[2], places);
}

// For a file that keeps an import's shift, and else empty.
inline std::string origin_remark(const ExportCircuit& circuit) {
  const Xy origin = Xy{circuit.frame.origin[0], circuit.frame.origin[1]} - circuit.shift;
  if (circuit.frame.kind != TrackFrame::Kind::plane || origin == Xy{}) return "";
  return "The origin is at " + decimals(origin, ", ") + " in the source's x and y";
}

}  // namespace trackgen::detail::exchange
