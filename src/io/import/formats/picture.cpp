#include <trackgen/detail/core/text.hpp>

#include "occupancy.hpp"

#include <png.h>

#include <memory>

namespace trackgen::detail::exchange {
namespace {

constexpr double most_map_pixels = 16384.0 * 8192.0;

GreyPicture blank_picture(double width, double height) {
  if (width < 1 || height < 1 || width * height > most_map_pixels) {
    refuse_file("it has " + shortest(width) + " by " + shortest(height) +
                " pixels, and the limit is as many as 16384 by 8192");
  }
  return {static_cast<int>(width), static_cast<int>(height), {}};
}

GreyPicture decode_png(std::string_view bytes) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> closer(&image, &png_image_free);
  const auto require = [&](int succeeded) {
    if (succeeded == 0) refuse_file("it is not a whole PNG picture: " + printable(image.message, 64));
  };
  require(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  GreyPicture picture = blank_picture(image.width, image.height);
  image.format = PNG_FORMAT_GRAY;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  picture.greys.resize(PNG_IMAGE_SIZE(image));
  // As in ROS, what is transparent has not been seen.
  const png_color unseen{205, 205, 205};
  require(png_image_finish_read(&image, &unseen, picture.greys.data(), 0, nullptr));
  return picture;
}

// Netpbm's header, and all of P2, is whole numbers among blanks and comments.
double next_number(std::string_view& rest) {
  constexpr std::string_view blanks = " \t\r\n\v\f";
  const auto skip_to = [&](std::size_t at) { rest.remove_prefix(std::min(at, rest.size())); };
  for (skip_to(rest.find_first_not_of(blanks)); rest.substr(0, 1) == "#"; skip_to(rest.find_first_not_of(blanks)))
    skip_to(rest.find_first_of("\r\n"));
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(digits.size());
  const std::optional<double> number = parse_number(digits);
  if (!number) refuse_file(rest.empty() ? "it is cut short" : "it is not a PGM picture: a number is missing");
  return *number;
}

GreyPicture decode_pgm(std::string_view rest, bool is_text) {
  const double width = next_number(rest);
  GreyPicture picture = blank_picture(width, next_number(rest));
  const double white = next_number(rest);
  if (white < 1 || white > 65535) refuse_file("its white is " + shortest(white) + ", expected 1 to 65535");
  const std::size_t pixels = static_cast<std::size_t>(picture.width) * picture.height;
  const std::size_t bytes = white > 255 && !is_text ? 2 : 1;
  if (rest.size() <= pixels * bytes) refuse_file("it is cut short");
  // One blank ends the header, or two where an editor has changed the line ends.
  if (!is_text) rest.remove_prefix(rest.substr(0, 2) == "\r\n" && rest.size() == pixels * bytes + 2 ? 2 : 1);
  picture.greys.resize(pixels);
  for (std::size_t i = 0; i < pixels; ++i) {
    const auto byte = [&](std::size_t k) { return static_cast<std::uint8_t>(rest[i * bytes + k]); };
    const double value = is_text ? next_number(rest) : bytes == 2 ? 256 * byte(0) + byte(1) : byte(0);
    picture.greys[i] = static_cast<std::uint8_t>(std::lround(255 * std::min(value / white, 1.0)));
  }
  return picture;
}

}  // namespace

GreyPicture decode_picture(std::string_view bytes) {
  if (bytes.substr(0, 4) == "\x89PNG") return decode_png(bytes);
  if (remove_prefix(bytes, "P5")) return decode_pgm(bytes, false);
  if (remove_prefix(bytes, "P2")) return decode_pgm(bytes, true);
  refuse_file("it is neither a PNG nor a PGM picture");
}

}  // namespace trackgen::detail::exchange
