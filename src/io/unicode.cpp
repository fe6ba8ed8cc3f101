#include "unicode.hpp"

#include <trackgen/detail/core/text.hpp>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>

namespace trackgen::detail {
namespace {

void require_success(UErrorCode error) {
  if (U_FAILURE(error) != 0) throw std::runtime_error(std::string("ICU cannot convert text: ") + u_errorName(error));
}

std::int32_t size_of(std::string_view text) { return static_cast<std::int32_t>(text.size()); }

std::string to_utf8(std::string_view bytes, const char* encoding) {
  std::string text(bytes.size(), '\0');
  UErrorCode error = U_BUFFER_OVERFLOW_ERROR;
  // If the text does not fit, ICU returns the size that it needs.
  while (error == U_BUFFER_OVERFLOW_ERROR) {
    error = U_ZERO_ERROR;
    text.resize(ucnv_convert("UTF-8", encoding, text.data(), size_of(text), bytes.empty() ? "" : bytes.data(),
                             size_of(bytes), &error));
  }
  require_success(error);
  return text;
}

}  // namespace

std::string decoded(std::string_view bytes) {
  UErrorCode error = U_ZERO_ERROR;
  std::int32_t mark_bytes = 0;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size_of(bytes), &mark_bytes, &error);
  return to_utf8(bytes.substr(mark_bytes), encoding != nullptr ? encoding : "UTF-8");
}

std::string mended(std::string_view text) { return to_utf8(text, "UTF-8"); }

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

std::string folded(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* const folder = icu::Normalizer2::getNFKCCasefoldInstance(error);
  require_success(error);
  std::string key;
  icu::StringByteSink<std::string> sink(&key);
  folder->normalizeUTF8(0, {text.data(), size_of(text)}, sink, nullptr, error);
  require_success(error);
  return key;
}

}  // namespace trackgen::detail
