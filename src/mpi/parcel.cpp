#include "parcel.hpp"

#include <cstring>

namespace trackgen::mpi::detail {
namespace {

struct Header {
  std::int32_t count;
  std::int32_t sent_points;
  float length;
  std::int32_t seed;
  std::int32_t attempts;
  std::int32_t status;
};

template <class T>
constexpr std::size_t words_in = sizeof(T) / sizeof(float);  // NOLINT(bugprone-sizeof-expression): T may be float

template <class Track, class Visit>
void for_each_channel(Track& track, Visit visit) {
  visit(track.center);
  visit(track.left);
  visit(track.right);
  visit(track.arclength);
  visit(track.curvature);
}

}  // namespace

void Parcel::add(const TrackRef& track, bool with_points) {
  const Header header{track.count,    with_points ? track.count : 0,          track.length, track.seed,
                      track.attempts, static_cast<std::int32_t>(track.status)};
  words_.resize(words_.size() + words_in<Header>);
  std::memcpy(&words_[words_.size() - words_in<Header>], &header, sizeof header);
  for_each_channel(track, [&](const auto* values) {
    words_.insert(words_.end(), reinterpret_cast<const float*>(values),
                  reinterpret_cast<const float*>(values + header.sent_points));
  });
}

void Parcel::for_each(const std::function<void(const TrackRef&)>& visit) const {
  for (const float* next = words_.data(); next != words_.data() + words_.size();) {
    Header header{};
    std::memcpy(&header, next, sizeof header);
    next += words_in<Header>;
    TrackRef track;
    track.count = header.count;
    track.length = header.length;
    track.seed = header.seed;
    track.attempts = header.attempts;
    track.status = static_cast<TrackStatus>(header.status);
    for_each_channel(track, [&](auto*& values) {
      if (header.sent_points == 0) return;
      values = reinterpret_cast<std::remove_reference_t<decltype(values)>>(next);
      next = reinterpret_cast<const float*>(values + header.sent_points);
    });
    visit(track);
  }
}

}  // namespace trackgen::mpi::detail
