#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <iostream>

namespace trackgen::cli {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// A progress line on standard error if that is a terminal.
class Progress {
 public:
  explicit Progress(std::int64_t total, const char* entries = "tracks") : total_(total), entries_(entries) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // For done >= 1.
  void show(std::int64_t done) {
    if (!on_terminal_) return;
    const double now = watch_.seconds();
    if (shown_ && now < shown_at_ + 0.1) return;
    const auto left = static_cast<std::int64_t>(now * static_cast<double>(total_ - done) / static_cast<double>(done));
    std::cerr << '\r' << done << " of " << total_ << ' ' << entries_ << " (" << 100 * done / total_ << "%), " << left
              << " s left\x1B[K";
    shown_ = true;
    shown_at_ = now;
  }

  void clear() {
    if (shown_) std::cerr << "\r\x1B[K";
    shown_ = false;
  }

 private:
  std::int64_t total_;
  const char* entries_;
  Stopwatch watch_;
  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  double shown_at_ = 0;
};

}  // namespace trackgen::cli
