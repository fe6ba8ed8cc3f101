#pragma once

// The columns of a track and of a gate course, described once. Allocation, copies, the file, MPI and the C interface
// loop over for_each_column. A new column needs a line in each list here, an accessor in TrackBatch and, if a file
// holds it, a member of TrackRef.

#include <trackgen/core/vec2.hpp>
#include <trackgen/core/vec3.hpp>
#include <trackgen/track/status.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace trackgen::detail {

// What a column has a row for.
enum class Group : std::uint8_t { env, points, gates, path };

enum class InFile : std::uint8_t {
  derived,   // from the others, when a track is put in a batch
  required,  // or the file is damaged
  optional,  // a reader does without it
  heights,   // required from version 2 on. A flat track has zeros, and its TrackRef has no rows.
};

template <Group Rows, class T>
struct ColumnOf {
  static constexpr Group group = Rows;
  const char* name;
  int code;  // in trackgen.h, or -1 for a column that users do not see
  InFile in_file;
  T padding;  // where there is no point, or no track
};

template <class T>
using PerPoint = ColumnOf<Group::points, T>;
template <class T>
using PerTrack = ColumnOf<Group::env, T>;

inline constexpr float steepest_bank = 1.4F;  // of any track that can be driven

inline constexpr std::uint32_t twisted_bit = 1;
inline constexpr std::uint32_t heights_bit = 1U << 31U;

// A batch's columns, where Array<T> is a View or a pointer.
template <template <class> class Array>
struct TrackColumns {
  int num_envs = 0;
  int stride = 1;
  Array<Vec2> center{};
  Array<Vec2> left{};
  Array<Vec2> right{};
  Array<Vec2> tangent{};
  Array<float> curvature{};
  Array<float> arclength{};
  Array<float> elevation{};
  Array<float> banking{};
  Array<std::int32_t> count{};
  Array<float> length{};
  Array<std::int32_t> seed{};
  Array<std::int32_t> attempts{};
  Array<TrackStatus> status{};
  Array<std::int32_t> bridges{};
  Array<std::uint32_t> fingerprint{};  // a hash of some of the track's points, between the two bits below
  Array<float> longest_run{};          // of the centerline's segments; 0 if it is not known
  Array<float> least_half_width{};     // on either side; likewise

  // Named channels lie one after the other, each laid out like the points.
  Array<float> channels{};
  std::uint16_t num_channels = 0;
  std::uint16_t held_channels = 0;  // a bit for each that is not interpolated

  TRACKGEN_FUNCTION std::size_t first_point(int env) const { return static_cast<std::size_t>(env) * stride; }
  TRACKGEN_FUNCTION std::size_t points() const { return first_point(num_envs); }
  TRACKGEN_FUNCTION bool has_heights(int env) const { return (fingerprint[env] & heights_bit) != 0; }
  int stride_of(Group group) const { return group == Group::env ? 1 : stride; }
  std::size_t rows_of(Group group) const { return group == Group::env ? num_envs : points(); }
};

// The same for a batch of gate courses.
template <template <class> class Array>
struct GateColumns {
  int num_envs = 0;
  int max_gates = 1;
  int path_stride = 1;
  Array<Vec3> position{};
  Array<Quat> orientation{};
  Array<Vec2> size{};
  Array<Vec2> frame{};
  Array<Vec3> path{};
  Array<float> arclength{};
  Array<std::int32_t> count{};
  Array<std::int32_t> path_count{};
  Array<float> length{};
  Array<std::int32_t> seed{};
  Array<std::int32_t> attempts{};
  Array<TrackStatus> status{};
  Array<float> drone_radius{};
  Array<std::uint32_t> fingerprint{};  // a hash of the gates' centres
  Array<float> reach{};                // of the largest gate, from its centre

  TRACKGEN_FUNCTION int stride_of(Group group) const {
    return group == Group::env ? 1 : group == Group::gates ? max_gates : path_stride;
  }
  TRACKGEN_FUNCTION std::size_t first_row(Group group, int env) const {
    return static_cast<std::size_t>(env) * stride_of(group);
  }
  std::size_t rows_of(Group group) const { return first_row(group, num_envs); }
};

template <bool WithDerived, class Visit, class... Courses>
void for_each_gate_column(Visit visit, Courses&... courses) {
  constexpr Vec3 no_point{NAN, NAN, NAN};
  visit(ColumnOf<Group::gates, Vec3>{"position", 0, InFile::required, no_point}, courses.position...);
  visit(ColumnOf<Group::gates, Quat>{"orientation", 1, InFile::required, {NAN, NAN, NAN, NAN}}, courses.orientation...);
  visit(ColumnOf<Group::gates, Vec2>{"size", 2, InFile::required, {NAN, NAN}}, courses.size...);
  visit(ColumnOf<Group::gates, Vec2>{"frame", 3, InFile::required, {NAN, NAN}}, courses.frame...);
  visit(ColumnOf<Group::path, Vec3>{"path", 4, InFile::required, no_point}, courses.path...);
  if constexpr (WithDerived) {
    visit(ColumnOf<Group::path, float>{"arclength", 5, InFile::derived, NAN}, courses.arclength...);
    visit(PerTrack<std::int32_t>{"count", 6, InFile::derived, 0}, courses.count...);
    visit(PerTrack<std::int32_t>{"path_count", 11, InFile::derived, 0}, courses.path_count...);
  }
  visit(PerTrack<float>{"length", 7, InFile::required, 0}, courses.length...);
  visit(PerTrack<std::int32_t>{"seed", 8, InFile::required, 0}, courses.seed...);
  visit(PerTrack<std::int32_t>{"attempts", 9, InFile::optional, 0}, courses.attempts...);
  visit(PerTrack<TrackStatus>{"status", 10, InFile::optional, TrackStatus::not_generated}, courses.status...);
  visit(PerTrack<float>{"drone_radius", 12, InFile::optional, 0}, courses.drone_radius...);
  if constexpr (WithDerived) {
    visit(PerTrack<std::uint32_t>{"fingerprint", -1, InFile::derived, 0}, courses.fingerprint...);
    visit(PerTrack<float>{"reach", -1, InFile::derived, 0}, courses.reach...);
  }
}

template <bool WithDerived, class Visit, class... Tracks>
void for_each_track_column(Visit visit, Tracks&... tracks) {
  constexpr Vec2 no_point{NAN, NAN};
  visit(PerPoint<Vec2>{"center", 0, InFile::required, no_point}, tracks.center...);
  visit(PerPoint<Vec2>{"left", 1, InFile::required, no_point}, tracks.left...);
  visit(PerPoint<Vec2>{"right", 2, InFile::required, no_point}, tracks.right...);
  if constexpr (WithDerived) visit(PerPoint<Vec2>{"tangent", 3, InFile::derived, no_point}, tracks.tangent...);
  visit(PerPoint<float>{"curvature", 4, InFile::required, NAN}, tracks.curvature...);
  visit(PerPoint<float>{"arclength", 5, InFile::required, NAN}, tracks.arclength...);
  if constexpr (WithDerived) visit(PerTrack<std::int32_t>{"count", 6, InFile::derived, 0}, tracks.count...);
  visit(PerTrack<float>{"length", 7, InFile::required, 0}, tracks.length...);
  visit(PerTrack<std::int32_t>{"seed", 8, InFile::required, 0}, tracks.seed...);
  visit(PerTrack<std::int32_t>{"attempts", 9, InFile::optional, 0}, tracks.attempts...);
  visit(PerTrack<TrackStatus>{"status", 10, InFile::optional, TrackStatus::not_generated}, tracks.status...);
  visit(PerPoint<float>{"elevation", 11, InFile::heights, NAN}, tracks.elevation...);
  visit(PerPoint<float>{"banking", 12, InFile::heights, NAN}, tracks.banking...);
  visit(PerTrack<std::int32_t>{"bridges", 13, InFile::heights, 0}, tracks.bridges...);
  if constexpr (WithDerived) {
    visit(PerTrack<std::uint32_t>{"fingerprint", -1, InFile::derived, 0}, tracks.fingerprint...);
    visit(PerTrack<float>{"longest_run", -1, InFile::derived, 0}, tracks.longest_run...);
    visit(PerTrack<float>{"least_half_width", -1, InFile::derived, 0}, tracks.least_half_width...);
  }
}

template <class T, class = void>
inline constexpr bool has_gates = false;
template <class T>
inline constexpr bool has_gates<T, std::void_t<decltype(T::orientation)>> = true;

// Calls visit(column, member...) for each column but the channels, with that member of each of `tables`. Those are all
// TrackColumns or all GateColumns, or without the derived columns they may be TrackRefs or GatesRefs too.
template <bool WithDerived = true, class Visit, class... Tables>
void for_each_column(Visit visit, Tables&... tables) {
  if constexpr ((has_gates<Tables> || ...)) {
    for_each_gate_column<WithDerived>(visit, tables...);
  } else {
    for_each_track_column<WithDerived>(visit, tables...);
  }
}

// The same for the columns that those refs and a file hold.
template <class Visit, class... Tracks>
void for_each_stored_column(Visit visit, Tracks&... tracks) {
  for_each_column<false>(visit, tracks...);
}

}  // namespace trackgen::detail
