#include <trackgen/course/drive.hpp>
#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/gallery.hpp>
#include <trackgen/io/import.hpp>

#include "gate_picture.hpp"
#include "height_shading.hpp"
#include "io/pending_file.hpp"
#include "picture.hpp"

#include <algorithm>
#include <cerrno>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace trackgen {
namespace {

using namespace detail::colours;
using detail::Picture;
using detail::Ring;
using detail::square;

constexpr int most_columns = 6;
constexpr int cell_pixels = 220;
constexpr int most_points_drawn = 2000;
constexpr int most_steps_drawn = 500;

// A track as far as it is drawn, centred on the origin. A track that cannot be drawn has no points.
struct Outline {
  bool valid = false;
  Ring left;
  Ring right;
  float extent = 0;
  DriveResult drive;
  Vec2 middle{0, 0};  // where it was
  Ring source{};
  Ring repairs{};
  Ring faults{};
  std::vector<float> elevation{};  // empty if the road is level
  bool crosses = false;
};

std::vector<float> drawn_elevation(const TrackRef& track) {
  std::vector<float> heights;
  for (int i = 0; track.elevation != nullptr && i < track.count; i += 1 + track.count / most_points_drawn) {
    if (!std::isfinite(4 * track.elevation[i])) return {};
    heights.push_back(track.elevation[i]);
  }
  if (std::all_of(heights.begin(), heights.end(), [&](float height) { return height == heights[0]; })) return {};
  return heights;
}

Outline outline_of(const TrackRef& track, const DriveResult& drive) {
  Outline outline{track.status == TrackStatus::valid, {}, {}, 0, drive};
  Vec2 lo{FLT_MAX, FLT_MAX};
  Vec2 hi{-FLT_MAX, -FLT_MAX};
  for (int i = 0; i < track.count; i += 1 + track.count / most_points_drawn) {
    for (const Vec2 point : {track.left[i], track.right[i]}) {
      if (!std::isfinite(dot(point, point))) return {};
      lo = {std::min(lo.x, point.x), std::min(lo.y, point.y)};
      hi = {std::max(hi.x, point.x), std::max(hi.y, point.y)};
    }
    outline.left.push_back(track.left[i]);
    outline.right.push_back(track.right[i]);
  }
  if (outline.left.size() < 3) return {};
  for (int i = 0; drive.path.empty() && track.line.ok() && i < track.count; i += 1 + track.count / most_steps_drawn)
    outline.drive.path.push_back({track.line.points[i], track.line.speeds[i]});
  if (drive.path.empty() && track.line.ok()) outline.drive.path.push_back({track.line.points[0], track.line.speeds[0]});
  for (Ring* border : {&outline.left, &outline.right}) {
    for (Vec2& point : *border) point = point - 0.5F * (lo + hi);
  }
  for (PathPoint& point : outline.drive.path) point.position = point.position - 0.5F * (lo + hi);
  outline.elevation = drawn_elevation(track);
  outline.crosses = track.bridges > 0 || track.status == TrackStatus::crossing;
  outline.middle = 0.5F * (lo + hi);
  outline.extent = std::max(hi.x - lo.x, hi.y - lo.y);
  return outline;
}

// A line across the road and an arrow ahead of it, large enough to see on the narrowest road.
void draw_start(Picture& picture, Vec2 left, Vec2 right) {
  const Vec2 middle = 0.5F * (left + right);
  const float width = std::max(std::sqrt(dot(left - right, left - right)), 1e-6F);
  const Vec2 across = (left - right) / width;
  const Vec2 ahead{-across.y, across.x};
  const auto at = [&](float forward, float sideways) { return middle + forward * ahead + sideways * across; };
  const float half = std::max(width / 2, 5.0F);
  const float size = std::clamp(0.3F * width, 4.5F, 12.0F);
  picture.shapes.push_back({{{at(-2.5F, half), at(2.5F, half), at(2.5F, -half), at(-2.5F, -half)}}, asphalt});
  picture.shapes.push_back({{{at(-1.5F, half), at(1.5F, half), at(1.5F, -half), at(-1.5F, -half)}}, paint});
  picture.shapes.push_back({{{at(4, size), at(4 + 1.8F * size, 0), at(4, -size)}}, arrow});
}

// One shape for each shade.
template <class Place>
void draw_path(Picture& picture, const DriveResult& drive, Place place) {
  constexpr std::uint32_t shades[] = {0x4D7CFF, 0x35A2F5, 0x22C3DD, 0x2FDBB0, 0x6BE87C, 0xB4EC51, 0xFDE725};
  const std::vector<PathPoint>& path = drive.path;
  if (path.empty()) return;
  const auto [slowest, fastest] =
      std::minmax_element(path.begin(), path.end(), [](auto a, auto b) { return a.speed < b.speed; });
  const std::size_t first = picture.shapes.size();
  for (const std::uint32_t shade : shades) picture.shapes.push_back({{}, shade});
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    const Vec2 a = place(path[i].position);
    const Vec2 b = place(path[i + 1].position);
    const float share = (path[i].speed - slowest->speed) / std::max(fastest->speed - slowest->speed, 1e-30F);
    if (!std::isfinite(dot(a, b) + share) || dot(b - a, b - a) < 1e-6F) continue;
    const Vec2 along = 1.2F * detail::unit(b - a);
    const Vec2 side{-along.y, along.x};
    picture.shapes[first + static_cast<int>(std::clamp(share, 0.0F, 0.999F) * std::size(shades))].rings.push_back(
        {a + side, b + 0.3F * along + side, b + 0.3F * along - side, a - side});
  }
  if (drive.outcome == DriveOutcome::crashed && detail::is_finite(path.back().position))
    picture.shapes.push_back({{square(place(path.back().position), 8)}, flagged});
}

void draw_track(Picture& picture, const Outline& outline, Vec2 centre, float scale) {
  if (outline.left.empty()) {
    picture.shapes.push_back(detail::missing_mark(centre));
    return;
  }
  const auto place = [&](Vec2 point) { return centre + scale * Vec2{point.x, -point.y}; };
  Ring left;
  Ring right;
  const bool is_shaded = outline.valid && !outline.elevation.empty();
  for (std::size_t i = 0; i < outline.left.size(); ++i) {
    const Vec2 middle = 0.5F * (place(outline.left[i]) + place(outline.right[i]));
    const Vec2 side = place(outline.left[i]) - middle;
    // Never thinner than a line and a half, or twice that where it has shades to show.
    const float widen = std::max((is_shaded ? 1.5F : 0.75F) / std::max(std::sqrt(dot(side, side)), 1e-6F), 1.0F);
    left.push_back(middle + widen * side);
    right.push_back(middle - widen * side);
  }
  picture.shapes.push_back({{left, Ring(right.rbegin(), right.rend())}, outline.valid ? asphalt : flagged});
  const detail::DrawnRoad road{left, right, outline.elevation};
  if (is_shaded) detail::shade_heights(picture, road);
  draw_path(picture, outline.drive, place);
  if (outline.crosses && !outline.elevation.empty()) detail::draw_bridges(picture, road);
  if (!outline.source.empty()) picture.shapes.push_back({{}, opponent});
  for (const Vec2 point : outline.source) picture.shapes.back().rings.push_back(square(place(point), 2));
  draw_start(picture, left[0], right[0]);
  for (const Vec2 point : outline.repairs) picture.shapes.push_back(detail::hollow_square(place(point), 12, 8, arrow));
  for (const Vec2 point : outline.faults) {
    picture.shapes.push_back(detail::hollow_square(place(point), 38, 20, asphalt));
    picture.shapes.push_back(detail::hollow_square(place(point), 32, 26, flagged));
  }
}

Picture lay_out(const std::vector<Outline>& outlines) {
  const int count = static_cast<int>(outlines.size());
  const bool has_sources = count > 0 && !outlines[0].source.empty();
  const int columns = std::clamp(count, 1, has_sources ? most_columns / 2 : most_columns);
  // A file's points need room to be told apart.
  const int pixels = has_sources ? (count == 1 ? 4 : 2) * cell_pixels : cell_pixels;
  const detail::Sheet sheet{columns, pixels, pixels};
  Picture picture = sheet.blank(count);
  float extent = 1e-20F;
  for (const Outline& outline : outlines) extent = std::max(extent, outline.extent);
  for (int i = 0; i < count; ++i) {
    const float shown = has_sources ? std::max(outlines[i].extent, 1e-20F) : extent;
    draw_track(picture, outlines[i], sheet.centre(i), 0.94F * static_cast<float>(pixels) / shown);
  }
  return picture;
}

using Encoder = std::string (*)(const Picture&);

Encoder encoder_for(const std::string& path) {
  const std::string extension = detail::lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".svg") return &detail::encode_svg;
  if (extension == ".png") return &detail::encode_png;
  throw std::invalid_argument("the gallery is " + detail::quote(path) + ", expected a name that ends in .svg or .png");
}

bool is_gallery(const std::string& path) {
  return detail::is_svg_on(path, detail::colours::grass) || detail::is_png_on(path, detail::colours::grass);
}

}  // namespace

struct Gallery::State {
  Encoder encode;
  detail::PendingFile pending;
  std::vector<Outline> outlines;
  std::vector<detail::exchange::ExportCourse> courses;
  bool drawn = false;

  State(const std::string& path, Replace replace)
      : encode(encoder_for(path)), pending(path, replace, {"a gallery", is_gallery}) {}

  // Each kind has a view of its own.
  static void require_unmixed(bool has_other_kind) {
    if (has_other_kind)
      throw std::invalid_argument("trackgen::Gallery::add: a gallery holds tracks or gate courses, and not both");
  }
};

Gallery::Gallery(const std::string& path, Replace replace) : state_(std::make_unique<State>(path, replace)) {}
Gallery::Gallery(Gallery&&) noexcept = default;
Gallery& Gallery::operator=(Gallery&&) noexcept = default;
Gallery::~Gallery() = default;

const std::string& Gallery::partial_path() const { return state_->pending.partial_path(); }

void Gallery::add(const TrackRef& track) { add(track, {}); }

void Gallery::add(const TrackRef& track, const DriveResult& drive) {
  State::require_unmixed(!state_->courses.empty());
  if (state_->outlines.size() == most_tracks) return;
  state_->outlines.push_back(outline_of(track, drive));
  state_->drawn = false;
}

void Gallery::add(const ImportedTrack& track) {
  if (state_->outlines.size() == most_tracks) return;
  add(track.ref());
  Outline& outline = state_->outlines.back();
  // What lies far off, such as the drive to the circuit, would shrink the road or cover another's.
  const auto take = [&](const std::vector<Vec2>& points, Ring& kept) {
    for (const Vec2 point : points) {
      const Vec2 at = point - outline.middle;
      if (std::max(std::abs(at.x), std::abs(at.y)) < 0.53F * outline.extent) kept.push_back(at);
    }
  };
  take(track.source, outline.source);
  take(track.repaired_at, outline.repairs);
  if (track.fault_at) take({*track.fault_at}, outline.faults);
}

void Gallery::add(const GatesRef& course) {
  State::require_unmixed(!state_->outlines.empty());
  if (state_->courses.size() == most_tracks) return;
  state_->courses.push_back(detail::exchange::course_of("trackgen::Gallery::add", course));
  state_->drawn = false;
}

void Gallery::draw() {
  const detail::Region region("trackgen::Gallery::draw");
  if (state_->drawn) return;
  const std::string bytes =
      state_->encode(state_->courses.empty() ? lay_out(state_->outlines) : detail::draw_courses(state_->courses));
  std::ofstream file(partial_path(), std::ios::binary);
  file << bytes;
  file.close();
  if (!file) state_->pending.fail(std::strerror(errno));
  state_->pending.require_clear_way();
  state_->drawn = true;
}

void Gallery::commit() {
  draw();
  state_->pending.commit();
}

}  // namespace trackgen
