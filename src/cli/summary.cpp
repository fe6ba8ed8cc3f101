#include "summary.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iostream>

namespace trackgen::cli {
namespace {

template <class T>
nlohmann::ordered_json as_json(const T& value) {
  return value;
}
nlohmann::ordered_json as_json(const Summary::Json& value) { return nlohmann::ordered_json::parse(value.text); }

}  // namespace

void Summary::add(const TrackRef& track) {
  ++count_;
  detail::unite_channels("trackgen", channels_, track);
  points_ += track.count;
  retries_ += std::max(track.attempts, 1) - 1;
  if (track.status != TrackStatus::valid) {
    ++invalid_[track.status];
    return;
  }
  ++valid_;
  first_try_valid_ += track.attempts <= 1 ? 1 : 0;
  min_length_ = std::min(min_length_, track.length);
  max_length_ = std::max(max_length_, track.length);
  total_length_ += track.length;
}

void Summary::print_causes(std::ostream& out) const {
  for (const auto& [status, tracks] : invalid_)
    out << "invalid   " << tracks << ' ' << name(status) << ": " << explain(status) << '\n';
}

void Summary::print(std::ostream& out) const {
  out << "count     " << count_ << " tracks, " << points_ << " points\n"
      << "valid     " << valid_ << ", of which " << first_try_valid_ << " at the first try\n";
  print_causes(out);
  out << "retries   " << retries_ << '\n';
  if (valid_ > 0)
    out << "length    min " << min_length_ << ", mean " << mean_length() << ", max " << max_length_ << '\n';
  for (const ChannelSpec& channel : channels_)
    out << "channel   " << channel.name << ", " << name(channel.interpolation) << '\n';
}

void Summary::print_json(const std::vector<Field>& more) const {
  nlohmann::ordered_json object{
      {"count", count_},   {"valid", valid_},   {"first_try_valid", first_try_valid_},        {"retries", retries_},
      {"points", points_}, {"length", nullptr}, {"invalid", nlohmann::ordered_json::object()}};
  if (valid_ > 0) object["length"] = {{"min", min_length_}, {"mean", mean_length()}, {"max", max_length_}};
  for (const auto& [status, tracks] : invalid_)
    object["invalid"][name(status)] = object["invalid"].value(name(status), std::int64_t{0}) + tracks;
  for (const ChannelSpec& channel : channels_) object["channels"][channel.name] = name(channel.interpolation);
  for (const Field& field : more)
    object[field.first] = std::visit([](const auto& value) { return as_json(value); }, field.second);
  std::cout << object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) << '\n';
}

}  // namespace trackgen::cli
