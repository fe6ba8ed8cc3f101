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

template <class Ref>
bool Summary::add_entry(const Ref& entry, int points) {
  ++count_;
  points_ += points;
  retries_ += std::max(entry.attempts, 1) - 1;
  if (entry.status != TrackStatus::valid) {
    ++invalid_[entry.status];
    return false;
  }
  ++valid_;
  first_try_valid_ += entry.attempts <= 1 ? 1 : 0;
  min_length_ = std::min(min_length_, entry.length);
  max_length_ = std::max(max_length_, entry.length);
  total_length_ += entry.length;
  for (const auto& [key, value] : entry.parameters) {
    auto known = parameters_.find(key);
    if (known == parameters_.end()) known = parameters_.try_emplace(std::string(key), value, value).first;
    known->second = {std::min(known->second.first, value), std::max(known->second.second, value)};
  }
  return true;
}

template <class Height>
void Summary::add_rise(int count, Height height) {
  has_heights_ = true;
  float lowest = height(0);
  float highest = lowest;
  for (int i = 0; i < count; ++i) {
    lowest = std::min(lowest, height(i));
    highest = std::max(highest, height(i));
  }
  max_rise_ = std::max(max_rise_, highest - lowest);
  total_rise_ += highest - lowest;
}

void Summary::add(const GatesRef& course) {
  gates_ += course.count;
  if (add_entry(course, course.path_count)) add_rise(course.count, [&](int i) { return course.position[i].z; });
}

void Summary::add(const TrackRef& track) {
  if (track.line.ok()) {
    ++lines_;
    timed_lines_ += track.line.lap_time > 0 ? 1 : 0;
    total_line_time_ += track.line.lap_time > 0 ? track.line.lap_time : 0;
  } else if (track.line.points != nullptr) {
    ++without_line_.try_emplace(track.line.status, Failures{0, count_}).first->second.count;
  }
  detail::unite_channels("trackgen", channels_, track);
  if (!add_entry(track, track.count) || !track.has_heights() || track.count == 0) return;
  add_rise(track.count, [&](int i) { return track.elevation[i]; });
  bridges_ += track.bridges;
}

void Summary::print_causes(std::ostream& out) const {
  for (const auto& [status, tracks] : invalid_)
    out << "invalid   " << tracks << ' ' << name(status) << ": " << explain(status) << '\n';
}

void Summary::print_line_causes(std::ostream& out) const {
  for (const auto& [status, tracks] : without_line_) {
    out << "no line   " << tracks.count << ' ' << name(status) << ", first track " << tracks.first_track << ": "
        << explain(status) << '\n';
  }
}

void Summary::print(std::ostream& out) const {
  out << "count     " << count_ << ' ' << kind_->entries << ", ";
  if (has_gates()) out << gates_ << " gates, ";
  out << points_ << " points\n"
      << "valid     " << valid_ << ", of which " << first_try_valid_ << " at the first try\n";
  print_causes(out);
  out << "retries   " << retries_ << '\n';
  if (valid_ > 0)
    out << "length    min " << min_length_ << ", mean " << mean_length() << ", max " << max_length_ << '\n';
  if (has_heights_) out << "rise      mean " << mean_rise() << ", max " << max_rise_ << '\n';
  if (bridges_ > 0) out << "bridges   " << bridges_ << '\n';
  for (const ChannelSpec& channel : channels_)
    out << "channel   " << channel.name << ", " << name(channel.interpolation) << '\n';
  for (const auto& [key, ends] : parameters_)
    out << "varied    " << key << ", from " << ends.first << " to " << ends.second << '\n';
  if (lines_ == 0 && without_line_.empty()) return;
  out << "lines     " << lines_;
  if (timed_lines_ > 0) out << ", with a mean lap of " << total_line_time_ / static_cast<double>(timed_lines_) << " s";
  out << '\n';
  print_line_causes(out);
}

void Summary::print_json(const std::vector<Field>& more) const {
  nlohmann::ordered_json object{
      {"count", count_},   {"valid", valid_},   {"first_try_valid", first_try_valid_},        {"retries", retries_},
      {"points", points_}, {"length", nullptr}, {"invalid", nlohmann::ordered_json::object()}};
  if (valid_ > 0) object["length"] = {{"min", min_length_}, {"mean", mean_length()}, {"max", max_length_}};
  if (has_gates()) object["gates"] = gates_;
  if (has_heights_) object["rise"] = {{"mean", mean_rise()}, {"max", max_rise_}};
  if (has_heights_ && !has_gates()) object["bridges"] = bridges_;
  for (const auto& [status, tracks] : invalid_)
    object["invalid"][name(status)] = object["invalid"].value(name(status), std::int64_t{0}) + tracks;
  for (const ChannelSpec& channel : channels_) object["channels"][channel.name] = name(channel.interpolation);
  for (const auto& [key, ends] : parameters_) object["parameters"][key] = {{"min", ends.first}, {"max", ends.second}};
  if (lines_ > 0 || !without_line_.empty()) object["lines"] = lines_;
  for (const auto& [status, tracks] : without_line_) object["no_line"][name(status)] = tracks.count;
  for (const Field& field : more)
    object[field.first] = std::visit([](const auto& value) { return as_json(value); }, field.second);
  std::cout << object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) << '\n';
}

}  // namespace trackgen::cli
