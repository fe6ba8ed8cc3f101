#include "export/grey_png.hpp"
#include "picture.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace trackgen::detail {
namespace {

// Coverage is exact along a scan line, and each row of pixels has this many of them.
constexpr int lines_per_row = 8;

struct Crossing {
  int line;
  float x;
  int winding;
};

// Where the shape's edges cross the scan lines, in reading order.
std::vector<Crossing> crossings_of(const Shape& shape, const Picture& picture) {
  std::vector<Crossing> crossings;
  const auto line_below = [&](float y) {
    return static_cast<int>(std::ceil(std::clamp(y, 0.0F, static_cast<float>(picture.height)) * lines_per_row - 0.5F));
  };
  for (const Ring& ring : shape.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 a = ring[i];
      const Vec2 b = ring[(i + 1) % ring.size()];
      for (int line = line_below(std::min(a.y, b.y)), end = line_below(std::max(a.y, b.y)); line < end; ++line) {
        const float x = a.x + ((static_cast<float>(line) + 0.5F) / lines_per_row - a.y) / (b.y - a.y) * (b.x - a.x);
        crossings.push_back({line, std::clamp(x, 0.0F, static_cast<float>(picture.width)), a.y < b.y ? 1 : -1});
      }
    }
  }
  std::sort(crossings.begin(), crossings.end(),
            [](const Crossing& a, const Crossing& b) { return a.line != b.line ? a.line < b.line : a.x < b.x; });
  return crossings;
}

class Canvas {
 public:
  explicit Canvas(const Picture& picture)
      : width_(picture.width), pixels_(3 * width_ * picture.height), cover_steps_(width_ + 2) {
    for (const Shape& shape : picture.shapes) fill(crossings_of(shape, picture), shape.rgb);
  }

  std::vector<std::uint8_t> pixels() && { return std::move(pixels_); }

 private:
  void fill(const std::vector<Crossing>& crossings, std::uint32_t rgb) {
    for (auto crossing = crossings.begin(); crossing != crossings.end();) {
      const int row = crossing->line / lines_per_row;
      std::size_t first = width_;
      std::size_t last = 0;
      for (int winding = 0; crossing != crossings.end() && crossing->line / lines_per_row == row; ++crossing) {
        const bool was_inside = winding != 0;
        winding += crossing->winding;
        if (was_inside == (winding != 0)) continue;
        const float step = (was_inside ? -1.0F : 1.0F) / lines_per_row;
        const auto column = static_cast<std::size_t>(crossing->x);
        const float into = crossing->x - static_cast<float>(column);
        cover_steps_[column] += step * (1 - into);
        cover_steps_[column + 1] += step * into;
        first = std::min(first, column);
        last = std::max(last, column + 1);
      }
      blend_row(row, first, last, rgb);
    }
  }

  void blend_row(std::size_t row, std::size_t first, std::size_t last, std::uint32_t rgb) {
    float cover = 0;
    for (std::size_t column = first; column <= last; ++column) {
      cover += std::exchange(cover_steps_[column], 0.0F);
      if (column >= width_) continue;
      const int alpha = std::clamp(static_cast<int>(cover * 256), 0, 255);
      for (unsigned channel = 0; channel < 3; ++channel) {
        std::uint8_t& value = pixels_[3 * (row * width_ + column) + channel];
        const auto paint = static_cast<int>(rgb >> (16 - 8 * channel) & 0xFFU);
        value = static_cast<std::uint8_t>((paint * alpha + value * (255 - alpha) + 127) / 255);
      }
    }
  }

  std::size_t width_;
  std::vector<std::uint8_t> pixels_;
  std::vector<float> cover_steps_;  // of one row: how the coverage changes from pixel to pixel
};

std::string encode(int width, int height, png_uint_32 format, png_uint_32 flags, const std::uint8_t* pixels) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = format;
  image.flags = flags;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::vector<std::uint8_t> rasterize(const Picture& picture) { return Canvas(picture).pixels(); }

std::string encode_png(const Picture& picture) {
  return encode(picture.width, picture.height, PNG_FORMAT_RGB, 0, rasterize(picture).data());
}

bool is_png_on(const std::string& path, std::uint32_t background) {
  constexpr png_uint_32 longest_side = 4096;
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_file(&image, path.c_str()) == 0) return false;
  if (image.format != PNG_FORMAT_RGB || std::max(image.width, image.height) > longest_side) {
    png_image_free(&image);
    return false;
  }
  std::vector<std::uint8_t> pixels(std::size_t{3} * image.width * image.height);
  return png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0 &&
         (pixels[0] * 256U + pixels[1]) * 256U + pixels[2] == background;
}

std::string encode_grey_png(int width, int height, const std::uint8_t* pixels) {
  return encode(width, height, PNG_FORMAT_GRAY, PNG_IMAGE_FLAG_FAST, pixels);
}

}  // namespace trackgen::detail
