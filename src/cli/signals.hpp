#pragma once

#include <optional>
#include <string>

namespace trackgen::cli {

// From here on, Ctrl-C and its like remove the partial files, print a message if `speaks`, and exit
// with status 1.
void install_signal_handlers(bool speaks);

// While it lives, an interrupt waits.
class HoldInterrupts {
 public:
  HoldInterrupts();
  HoldInterrupts(const HoldInterrupts&) = delete;
  HoldInterrupts& operator=(const HoldInterrupts&) = delete;
  ~HoldInterrupts();

  // For work that cleans up after itself: it should stop, and let the interrupt act.
  static bool one_is_waiting();
};

void remove_on_interrupt(const std::string& path);

// For the last step, in which the files get their names: from then on the run is as good as done.
void ignore_interrupts();

// Opens a TrackWriter or a Gallery, if there is a path for it.
template <class Output, class... Args>
std::optional<Output> open_output(const std::optional<std::string>& path, const Args&... args) {
  if (!path) return std::nullopt;
  const HoldInterrupts hold;
  std::optional<Output> output(std::in_place, *path, args...);
  remove_on_interrupt(output->partial_path());
  return output;
}

}  // namespace trackgen::cli
