#include "names.hpp"

#include <trackgen/detail/core/text.hpp>

#include "io/unicode.hpp"

#include <algorithm>

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t longest_stem = 100;  // in bytes, before a suffix

unsigned first_byte(std::string_view character) { return static_cast<unsigned char>(character[0]); }

// Each in UTF-8.
std::vector<std::string> characters(std::string_view text) {
  std::vector<std::string> all;
  for (const char byte : mended(text)) {
    if (!continues_character(byte)) all.emplace_back();
    all.back() += byte;
  }
  return all;
}

bool suits_a_file_name(std::string_view character) {
  const unsigned byte = first_byte(character);
  // These three begin control characters, marks of writing direction, line separators and the byte order mark.
  if (byte >= 0x80) return byte != 0xC2 && byte != 0xE2 && byte != 0xEF;
  const char c = lower_case(character)[0];
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_' || c == '.';
}

std::string safe_stem(std::string_view name) {
  std::string stem;
  for (const std::string& character : characters(name)) {
    if (stem.size() + character.size() > longest_stem) break;
    // A leading dot hides a file, and a dash makes it an option.
    if (stem.empty() && (character == "." || character == "-")) continue;
    if (suits_a_file_name(character)) {
      stem += character;
    } else if (!stem.empty() && stem.back() != '_') {
      stem += '_';
    }
  }
  return stem.substr(0, stem.find_last_not_of("._") + 1);
}

}  // namespace

std::string xml_text(std::string_view text) {
  std::string allowed;
  for (const std::string& character : characters(text)) {
    const bool is_control = first_byte(character) < 0x20 && character.find_first_of("\t\n\r") != 0;
    allowed += is_control || character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF" ? "\uFFFD" : character;
  }
  return allowed;
}

std::string FileStems::next(std::string_view name, const char* kind) {
  const std::string index = std::to_string(index_++);
  std::string stem = safe_stem(name);
  if (!keeps_dots_) std::replace(stem.begin(), stem.end(), '.', '_');
  if (stem.empty())
    stem = std::string(kind) + '_' + std::string(6 - std::min<std::size_t>(index.size(), 6), '0') + index;
  while (!taken_.insert(folded(stem)).second) stem += '_' + index;
  return stem;
}

void FileStems::skip(std::string_view name) {
  // Millions of generated tracks may be passed over, so those take no memory.
  if (name.empty()) {
    ++index_;
  } else {
    next(name);
  }
}

}  // namespace trackgen::detail::exchange
