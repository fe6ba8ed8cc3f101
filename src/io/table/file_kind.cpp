#include "io/table/file_kind.hpp"

#include "io/table/h5.hpp"

#include <filesystem>

namespace trackgen::detail {

bool is_file_of(const FileKind& kind, const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  const h5::Turn turn;
  try {
    return h5::read_text_attribute(h5::open_to_read(path), "format") == kind.format;
  } catch (const h5::Unreadable&) {
    return false;
  } catch (const h5::Error&) {
    return false;
  }
}

}  // namespace trackgen::detail
