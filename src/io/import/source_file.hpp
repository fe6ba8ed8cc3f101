#pragma once

#include <trackgen/detail/core/text.hpp>

#include "io/import/circuit.hpp"
#include "io/import/options.hpp"
#include "io/unicode.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace trackgen::detail::exchange {

inline std::string read_file(const std::string& path) {
  namespace fs = std::filesystem;
  const auto require_room = [](std::uintmax_t bytes) {
    if (bytes > most_file_bytes) throw std::invalid_argument("it is larger than the limit of 512 MiB");
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) throw std::invalid_argument("it is a folder; name the files in it");
  if (fs::exists(status) && !fs::is_regular_file(status) && !fs::is_fifo(status))
    throw std::invalid_argument("it is neither a regular file nor a pipe");
  std::string bytes;
  if (const std::uintmax_t size = fs::file_size(path, error); !error) {
    require_room(size);
    bytes.reserve(size);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), &std::fclose);
  std::vector<char> block(65536);
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    require_room(bytes.size());
  }
  if (!file || std::ferror(file.get()) != 0)
    throw std::invalid_argument(std::string("it cannot be read: ") + std::strerror(errno));
  return bytes;
}

// A refusal gains the file's name.
template <class Job>
auto naming_file(const std::string& path, Job job) {
  try {
    return job();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(printable(path, 4096) + ": " + error.what());
  }
}

}  // namespace trackgen::detail::exchange
