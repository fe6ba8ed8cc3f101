#include "signals.hpp"

#include "commands.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <string_view>

namespace trackgen::cli {
namespace {

// A handler may run on any thread, at any time, so it shares only atomics and finished strings.
enum class Mode { act, hold, held, ignore, ending };
std::atomic<Mode> mode{Mode::act};
std::array<std::string, 2> partial_paths;
std::atomic<std::size_t> partial_count{0};
std::atomic<bool> silent{false};

[[noreturn]] void abandon_run() {
  for (std::size_t i = 0; i < partial_count; ++i) ::unlink(partial_paths[i].c_str());
  constexpr std::string_view message = "\ntrackgen: interrupted; no file was written\n";
  const std::string_view text = message.substr(::isatty(STDERR_FILENO) != 0 ? 0 : 1);
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, text.data(), silent ? 0 : text.size());
  ::_exit(failed);
}

void on_interrupt(int /*signal*/) {
  Mode was = Mode::hold;
  if (mode.compare_exchange_strong(was, Mode::held)) return;
  was = Mode::act;
  if (mode.compare_exchange_strong(was, Mode::ending)) abandon_run();
}

// Does not return if another thread is ending the run.
void leave_acting(Mode next) {
  Mode was = Mode::act;
  if (!mode.compare_exchange_strong(was, next) && was == Mode::ending) {
    for (;;) ::pause();
  }
}

}  // namespace

void install_signal_handlers(bool speaks) {
  silent = !speaks;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup's choice stands.
    if (std::signal(number, on_interrupt) == SIG_IGN && number == SIGHUP) std::signal(number, SIG_IGN);
  }
  // The others that end a process from outside, as schedulers' limits and warnings do. A profiler or MPI may have one.
  const auto take_if_free = [](int number) {
    struct sigaction now {};
    if (::sigaction(number, nullptr, &now) == 0 && now.sa_handler == SIG_DFL) std::signal(number, on_interrupt);
  };
  for (const int number : {SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU, SIGIO, SIGPWR})
    take_if_free(number);
  for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) take_if_free(number);
  // As failed writes, these end the run with a message and a clean-up.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

HoldInterrupts::HoldInterrupts() { leave_acting(Mode::hold); }

HoldInterrupts::~HoldInterrupts() {
  if (mode != Mode::ignore && mode.exchange(Mode::act) == Mode::held) on_interrupt(SIGINT);
}

bool HoldInterrupts::one_is_waiting() { return mode == Mode::held; }

void remove_on_interrupt(const std::string& path) {
  partial_paths.at(partial_count) = path;
  ++partial_count;
}

void ignore_interrupts() {
  leave_acting(Mode::ignore);
  mode = Mode::ignore;  // also while they are held
}

}  // namespace trackgen::cli
