#pragma once

// From a user's bytes to UTF-8. What is not valid in its encoding becomes U+FFFD, so a stray byte does harm only
// where it stands in something that is read.

#include <string>
#include <string_view>

namespace trackgen::detail {

// A file's text, of at most 512 MiB. It is in the encoding that its byte order mark names, and in UTF-8 without one.
std::string decoded(std::string_view bytes);

// For text that should be UTF-8 already.
std::string mended(std::string_view text);

// Whole characters in at most `most_bytes`, with spaces for control characters.
std::string printable(std::string_view text, std::size_t most_bytes);

// The start of a user's text, in quotes, for a message.
std::string excerpt(std::string_view text);

// Equal for texts that differ only in letter case, or in how their letters are composed.
std::string folded(std::string_view text);

inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace trackgen::detail
