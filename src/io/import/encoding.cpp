#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>

namespace trackgen::detail::importing {
namespace {

using namespace std::string_view_literals;

struct Encoding {
  const char* name;
  std::string_view mark;
  std::size_t unit_bytes;
  std::string_view replacement;
};

constexpr Encoding utf8{"UTF-8", "\xEF\xBB\xBF", 1, "\xEF\xBF\xBD"};
constexpr Encoding utf16le{"UTF-16LE", "\xFF\xFE", 2, "\xFD\xFF"};
constexpr Encoding utf16be{"UTF-16BE", "\xFE\xFF", 2, ""};
constexpr Encoding utf32le{"UTF-32LE", "\xFF\xFE\0\0"sv, 4, ""};
constexpr Encoding utf32be{"UTF-32BE", "\0\0\xFE\xFF"sv, 4, ""};

std::string convert(std::string_view bytes, const Encoding& from, const Encoding& to) {
  iconv_t opened = ::iconv_open(to.name, from.name);
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw std::runtime_error(std::string("iconv cannot convert ") + from.name + " to " + to.name);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, &::iconv_close);
  std::string text;
  char* in = const_cast<char*>(bytes.data());
  std::size_t left = bytes.size();
  std::array<char, 4096> buffer{};
  while (left > 0) {
    char* out = buffer.data();
    std::size_t room = buffer.size();
    const bool stuck = ::iconv(opened, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    text.append(buffer.data(), out);
    if (!stuck) continue;
    const std::size_t skipped = std::min(from.unit_bytes, left);
    in += skipped;
    left -= skipped;
    text += to.replacement;
  }
  return text;
}

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

}  // namespace

std::string decoded(std::string bytes) {
  for (const Encoding& encoding : {utf32le, utf32be, utf16le, utf16be}) {
    if (bytes.rfind(encoding.mark, 0) == 0)
      return convert(std::string_view(bytes).substr(encoding.mark.size()), encoding, utf8);
  }
  // UTF-16 without a mark shows in the zeros of its first two characters.
  if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[0] == 0) == (bytes[2] == 0) &&
      (bytes[1] == 0) == (bytes[3] == 0)) {
    return convert(bytes, bytes[0] == 0 ? utf16be : utf16le, utf8);
  }
  if (bytes.rfind(utf8.mark, 0) == 0) bytes.erase(0, utf8.mark.size());
  return bytes;
}

// By way of UTF-16, because iconv lets UTF-8 hold more than Unicode has.
std::string mended(std::string_view text) { return convert(convert(text, utf8, utf16le), utf16le, utf8); }

std::string printable(std::string_view text, std::size_t most_bytes) {
  std::string clean = mended(text.substr(0, most_bytes + 4));
  std::size_t end = std::min(clean.size(), most_bytes);
  while (continues_character(clean[end])) --end;
  clean.resize(end);
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const auto byte = [&](std::size_t k) { return static_cast<unsigned char>(clean[k]); };
    if (byte(i) < 0x20 || byte(i) == 0x7F) clean[i] = ' ';
    if (byte(i) == 0xC2 && byte(i + 1) < 0xA0) clean.replace(i, 2, " ");
  }
  return clean;
}

std::string excerpt(std::string_view text) { return quote(printable(text, 60) + (text.size() > 60 ? "..." : "")); }

}  // namespace trackgen::detail::importing
