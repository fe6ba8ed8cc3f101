#include <trackgen/detail/core/text.hpp>
#include <trackgen/track/parameter_keys.hpp>

#include <mutex>
#include <stdexcept>

namespace trackgen::detail {
namespace {

std::string listed(const ParameterKeys& keys) { return keys.size() == 0 ? "none" : join(keys.all()); }

}  // namespace

bool is_parameter_key(std::string_view key) {
  return key.size() <= ParameterKeys::longest && key.find_first_not_of('.') != std::string_view::npos &&
         key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-") == std::string_view::npos;
}

int ParameterKeys::slot_of(std::string_view key) const {
  int slot = 0;
  while (slot < size_ && key != keys_[slot]) ++slot;
  return slot;
}

int ParameterKeys::find(const char* call, std::string_view key) const {
  if (const int slot = slot_of(lower_case(key)); slot < size_) return slot;
  throw std::invalid_argument(
      call + (": " + quote(key)) +
      " is not among the parameters that vary from track to track, which are: " + listed(*this));
}

int ParameterKeys::find_or_add(const char* call, std::string_view key) {
  // Two threads may fill different envs of one batch.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (const int slot = slot_of(key); slot < size_) return slot;
  if (!is_parameter_key(key)) {
    throw std::invalid_argument(call + (": a parameter's key is " + quote(key.substr(0, 80))) +
                                ", expected at most 63 lower-case letters, digits, dots, _ and -");
  }
  if (size_ == max_parameters) {
    throw std::invalid_argument(call + (": at most " + std::to_string(max_parameters)) +
                                " parameters can vary from track to track, and " + std::string(key) + " comes after " +
                                listed(*this));
  }
  key.copy(keys_[size_], longest);
  return size_++;
}

}  // namespace trackgen::detail
