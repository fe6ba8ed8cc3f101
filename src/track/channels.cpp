#include <trackgen/detail/core/text.hpp>
#include <trackgen/track/channels.hpp>

#include <algorithm>
#include <stdexcept>

namespace trackgen {

const char* name(Interpolation interpolation) { return interpolation == Interpolation::hold ? "hold" : "linear"; }

bool detail::is_channel_name(const std::string& name) {
  return !name.empty() && name.size() <= max_channel_name && name[0] >= 'a' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

void detail::check_channels(const char* call, const Channels& channels) {
  const auto refuse = [&](const std::string& why) { throw std::invalid_argument(call + (": " + why)); };
  if (channels.size() > max_channels)
    refuse("there are " + std::to_string(channels.size()) + " channels, expected at most " +
           std::to_string(max_channels));
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string& text = channel->name;
    if (!is_channel_name(text)) {
      refuse("a channel is named " + quote(text.substr(0, 80)) +
             ", expected a lower-case letter and then at most 31 of those, digits and _");
    }
    if (std::any_of(channels.begin(), channel, [&](const ChannelSpec& earlier) { return earlier.name == text; }))
      refuse("two channels are named " + quote(text));
  }
}

int detail::find_channel(const char* call, const Channels& channels, std::string_view name) {
  for (std::size_t index = 0; index < channels.size(); ++index) {
    if (channels[index].name == name) return static_cast<int>(index);
  }
  throw std::invalid_argument(call + (": there is no channel " + quote(name)) + "; the tracks have " +
                              describe(channels));
}

std::string detail::describe(const Channels& channels) {
  std::vector<std::string> names;
  for (const ChannelSpec& channel : channels)
    names.push_back(channel.name + (channel.interpolation == Interpolation::hold ? " (hold)" : ""));
  return names.empty() ? "no channels" : (names.size() == 1 ? "the channel " : "the channels ") + join(names);
}

}  // namespace trackgen
