#pragma once

#include <trackgen/detail/track/batch_parameters.hpp>
#include <trackgen/detail/track/columns.hpp>
#include <trackgen/track/channels.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace trackgen {
namespace detail {

// A name that a View can hold, so that a kernel can capture the batch.
struct ChannelLabel {
  char name[max_channel_name + 1];
};

inline void check_channel_index(const Check& check, int index, int num_channels) {
  if (num_channels == 0) check.fail("a channel is asked for", "tracks that have one");
  check.between("the channel's index", index, 0, num_channels - 1);
}

// Gives each of the Views its rows, full of padding.
template <class MemorySpace, class ExecSpace, class Columns>
void allocate_columns(const ExecSpace& exec, const std::string& label, Columns& views) {
  static_assert(Kokkos::SpaceAccessibility<ExecSpace, MemorySpace>::accessible);
  for_each_column(
      [&](auto column, auto& view) {
        view = filled_view<MemorySpace>(exec, label + "::" + column.name, views.rows_of(column.group), column.padding);
      },
      views);
}

template <class ExecSpace, class To, class From>
void copy_column(const ExecSpace& exec, const To& to, const From& from) {
  copy_bytes<typename To::memory_space, typename From::memory_space>(exec, to.data(), from.data(),
                                                                     to.size() * sizeof *to.data());
}

template <class ExecSpace, class To, class From>
void copy_columns(const ExecSpace& exec, const To& to, const From& from) {
  for_each_column([&](auto /*column*/, const auto& mine, const auto& theirs) { copy_column(exec, mine, theirs); }, to,
                  from);
}

}  // namespace detail

/// One closed track for each env, in flat Views. Env e owns the points [e * stride, (e + 1) * stride),
/// of which the first count(e) are real and the rest NaN. Copies share their data, so a kernel can
/// capture a batch by value. Treat the Views as read-only: a pipeline relies on the padding.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class TrackBatch : public detail::BatchParameters<MemorySpace> {
 public:
  using memory_space = MemorySpace;
  template <class T>
  using View = Kokkos::View<T*, MemorySpace>;

  TrackBatch() = default;

  /// Allocates the batch, with no track in it.
  template <class ExecSpace>
  TrackBatch(const ExecSpace& exec, int num_envs, int stride, const Channels& channels = {}) {
    const detail::Call check(exec, "trackgen::TrackBatch");
    if (num_envs < 0 || stride < 1)
      check.fail("num_envs is " + std::to_string(num_envs) + " and stride is " + std::to_string(stride),
                 "at least 0 and 1");
    detail::check_channels(check.call(), channels);
    views_.num_envs = num_envs;
    views_.stride = stride;
    detail::allocate_columns<MemorySpace>(exec, check.call(), views_);
    this->allocate_parameters(exec, check.call(), num_envs);
    if (channels.empty()) return;
    views_.channels = detail::filled_view<MemorySpace>(exec, "trackgen::TrackBatch::channels",
                                                       channels.size() * views_.points(), NAN);
    labels_ = detail::filled_view<Kokkos::HostSpace>(
        Kokkos::DefaultHostExecutionSpace(), "trackgen::TrackBatch::labels", channels.size(), detail::ChannelLabel{});
    for (const ChannelSpec& channel : channels) {
      channel.name.copy(labels_(views_.num_channels).name, detail::max_channel_name);
      if (channel.interpolation == Interpolation::hold) views_.held_channels |= 1U << views_.num_channels;
      ++views_.num_channels;
    }
  }

  KOKKOS_FUNCTION int num_envs() const { return views_.num_envs; }
  KOKKOS_FUNCTION int stride() const { return views_.stride; }
  /// Where env's row starts in the per-point Views.
  KOKKOS_FUNCTION std::size_t first_point(int env) const { return views_.first_point(env); }
  KOKKOS_FUNCTION bool valid(int env) const { return views_.status(env) == TrackStatus::valid; }
  /// False for a flat track, whose elevation and banking are 0.
  KOKKOS_FUNCTION bool has_heights(int env) const { return views_.has_heights(env); }

  // Per point. Left and right are as seen in the direction of travel.
  KOKKOS_FUNCTION const View<Vec2>& center() const { return views_.center; }
  KOKKOS_FUNCTION const View<Vec2>& left() const { return views_.left; }
  KOKKOS_FUNCTION const View<Vec2>& right() const { return views_.right; }
  KOKKOS_FUNCTION const View<Vec2>& tangent() const { return views_.tangent; }
  /// Positive turning left.
  KOKKOS_FUNCTION const View<float>& curvature() const { return views_.curvature; }
  /// 0 at a track's first point.
  KOKKOS_FUNCTION const View<float>& arclength() const { return views_.arclength; }
  /// The centerline's z. All else is in plan view.
  KOKKOS_FUNCTION const View<float>& elevation() const { return views_.elevation; }
  /// In radians, positive where the left side is higher.
  KOKKOS_FUNCTION const View<float>& banking() const { return views_.banking; }

  // Per env.
  KOKKOS_FUNCTION const View<std::int32_t>& count() const { return views_.count; }
  KOKKOS_FUNCTION const View<float>& length() const { return views_.length; }
  /// The seed of the attempt that was kept.
  KOKKOS_FUNCTION const View<std::int32_t>& seed() const { return views_.seed; }
  KOKKOS_FUNCTION const View<std::int32_t>& attempts() const { return views_.attempts; }
  KOKKOS_FUNCTION const View<TrackStatus>& status() const { return views_.status; }
  /// How often the centerline of a valid track passes over itself.
  KOKKOS_FUNCTION const View<std::int32_t>& bridges() const { return views_.bridges; }

  KOKKOS_FUNCTION int num_channels() const { return views_.num_channels; }

  // The rest is for the host. A channel that the batch lacks throws std::invalid_argument.

  /// A channel's value at each point.
  View<float> channel(int index) const {
    const std::size_t first = checked(index) * views_.points();
    return Kokkos::subview(views_.channels, std::pair(first, first + views_.points()));
  }
  View<float> channel(std::string_view name) const { return channel(channel_index(name)); }

  int channel_index(std::string_view name) const {
    return detail::find_channel("trackgen::TrackBatch", channels(), name);
  }
  /// It lasts as long as the batch's data.
  const char* channel_name(int index) const { return labels_(checked(index)).name; }
  Interpolation channel_interpolation(int index) const {
    return (views_.held_channels >> checked(index) & 1) != 0 ? Interpolation::hold : Interpolation::linear;
  }

  /// For making another batch like this one.
  Channels channels() const {
    Channels all;
    for (int index = 0; index < num_channels(); ++index)
      all.push_back({channel_name(index), channel_interpolation(index)});
    return all;
  }

  /// Whether it has just these, in this order. Unlike channels(), this does not allocate.
  bool has_channels(const Channels& wanted) const {
    bool same = wanted.size() == views_.num_channels;
    for (int index = 0; same && index < num_channels(); ++index)
      same = wanted[index].name == channel_name(index) && wanted[index].interpolation == channel_interpolation(index);
    return same;
  }

  /// Calls visit(mine, theirs) for each pair of matching Views, with the channels last.
  template <class OtherSpace, class Visit>
  void zip_views(const TrackBatch<OtherSpace>& other, Visit visit) const {
    const auto visit_public = [&](auto column, const auto& mine, const auto& theirs) {
      if (column.code >= 0) visit(mine, theirs);
    };
    detail::for_each_column(visit_public, views_, detail::Access::inner(other));
    for (int index = 0; index < num_channels(); ++index) {
      const auto mine = channel(index);
      const auto theirs = other.channel(channel_name(index));
      visit(mine, theirs);
    }
  }

 private:
  friend struct detail::Access;

  KOKKOS_FORCEINLINE_FUNCTION const auto& inner() const { return views_; }

  int checked(int index) const {
    detail::check_channel_index(detail::Check("trackgen::TrackBatch"), index, num_channels());
    return index;
  }

  detail::TrackColumns<View> views_;
  Kokkos::View<detail::ChannelLabel*, Kokkos::HostSpace> labels_;
};

using HostTrackBatch = TrackBatch<Kokkos::HostSpace>;

/// Copies a batch to another of the same shape and channels, in order on `exec`. Fence it before reading on the host.
template <class ExecSpace, class ToSpace, class FromSpace>
void deep_copy(const ExecSpace& exec, const TrackBatch<ToSpace>& to, const TrackBatch<FromSpace>& from) {
  const detail::Call check(exec, "trackgen::deep_copy");
  const auto shape = [](const auto& batch) {
    return std::to_string(batch.num_envs()) + " envs of stride " + std::to_string(batch.stride());
  };
  if (to.num_envs() != from.num_envs() || to.stride() != from.stride()) check.fail("to has " + shape(to), shape(from));
  if (const Channels wanted = from.channels(); !to.has_channels(wanted))
    check.fail("to has " + detail::describe(to.channels()),
               detail::describe(wanted) + "; make it with the same channels as from");
  detail::copy_columns(exec, detail::Access::inner(to), detail::Access::inner(from));
  detail::Parameterized::copy(exec, to, from);
  if (to.num_channels() > 0)
    detail::copy_column(exec, detail::Access::inner(to).channels, detail::Access::inner(from).channels);
}

}  // namespace trackgen
