#include "mpi/parcel.hpp"

#include <cstring>

namespace trackgen::mpi::detail {
namespace {

using trackgen::detail::for_each_stored_column;
using trackgen::detail::Group;
using trackgen::detail::InFile;

// A value of an env takes whole words.
template <class T>
constexpr std::size_t words_in = (sizeof(T) + 3) / 4;

}  // namespace

void Parcel::add(const TrackRef& track, bool with_points) {
  const int sent = with_points ? track.count : 0;
  const auto put = [&](auto value) {
    words_.resize(words_.size() + words_in<decltype(value)>);
    std::memcpy(&words_[words_.size() - words_in<decltype(value)>], &value, sizeof value);
  };
  const auto put_row = [&](const auto* values) {
    words_.insert(words_.end(), reinterpret_cast<const float*>(values), reinterpret_cast<const float*>(values + sent));
  };
  put(track.count);
  put(sent);
  put(track.has_heights());
  for_each_stored_column(
      [&](auto column, const auto& member) {
        if constexpr (decltype(column)::group == Group::env) {
          put(member);
        } else if (column.in_file != InFile::heights || track.has_heights()) {
          put_row(member);
        }
      },
      track);
  for (const ChannelRef& channel : track.channels) put_row(channel.values);
  for (const ParameterValue& parameter : track.parameters) put(parameter.value);
}

void Parcel::for_each(const Channels& channels, const std::vector<std::string>& parameter_keys,
                      const std::function<void(const TrackRef&)>& visit) const {
  TrackRef track;
  for (const ChannelSpec& channel : channels) track.channels.push_back({channel.name, channel.interpolation, nullptr});
  for (const std::string& key : parameter_keys) track.parameters.push_back({key, 0});
  const float* next = words_.data();
  int sent = 0;
  bool has_heights = false;
  const auto take = [&](auto& value) {
    std::memcpy(&value, next, sizeof value);
    next += words_in<decltype(value)>;
  };
  const auto take_row = [&](auto*& values) {
    values = sent > 0 || track.count == 0 ? reinterpret_cast<std::remove_reference_t<decltype(values)>>(next) : nullptr;
    next += sent * words_in<decltype(*values)>;
  };
  while (next != words_.data() + words_.size()) {
    take(track.count);
    take(sent);
    take(has_heights);
    for_each_stored_column(
        [&](auto column, auto& member) {
          if constexpr (decltype(column)::group == Group::env) {
            take(member);
          } else if (column.in_file == InFile::heights && !has_heights) {
            member = nullptr;
          } else {
            take_row(member);
          }
        },
        track);
    for (ChannelRef& channel : track.channels) take_row(channel.values);
    for (ParameterValue& parameter : track.parameters) take(parameter.value);
    visit(track);
  }
}

}  // namespace trackgen::mpi::detail
