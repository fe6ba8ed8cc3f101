#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <iostream>

namespace trackgen::cli {

// A clock for a run, and a progress line on standard error if that is a terminal.
class Progress {
 public:
  explicit Progress(std::int64_t total) : total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  // For done >= 1.
  void show(std::int64_t done) {
    if (!on_terminal_) return;
    const double now = seconds();
    if (shown_ && now < shown_at_ + 0.1) return;
    const auto left = static_cast<std::int64_t>(now * static_cast<double>(total_ - done) / static_cast<double>(done));
    std::cerr << '\r' << done << " of " << total_ << " tracks (" << 100 * done / total_ << "%), " << left
              << " s left\x1B[K";
    shown_ = true;
    shown_at_ = now;
  }

  void clear() {
    if (shown_) std::cerr << "\r\x1B[K";
    shown_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::int64_t total_;
  Clock::time_point start_ = Clock::now();
  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  double shown_at_ = 0;
};

}  // namespace trackgen::cli
