#include "picture.hpp"
#include "xml.hpp"

#include <fstream>
#include <iomanip>
#include <locale>
#include <sstream>

namespace trackgen::detail {
namespace {

std::string svg_colour(std::uint32_t rgb) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << '#' << std::hex << std::setfill('0') << std::setw(6) << rgb;
  return text.str();
}

std::string svg_path(const std::vector<Ring>& rings) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::fixed << std::setprecision(2);
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) text << (i == 0 ? 'M' : 'L') << ring[i].x << ' ' << ring[i].y;
    text << 'Z';
  }
  return text.str();
}

}  // namespace

std::string encode_svg(const Picture& picture) {
  const std::string width = std::to_string(picture.width);
  const std::string height = std::to_string(picture.height);
  pugi::xml_document document;
  const pugi::xml_node svg = add_element(document, "svg",
                                         {{"xmlns", "http://www.w3.org/2000/svg"},
                                          {"width", width},
                                          {"height", height},
                                          {"viewBox", "0 0 " + width + ' ' + height}});
  for (const Shape& shape : picture.shapes)
    add_element(svg, "path", {{"fill", svg_colour(shape.rgb)}, {"d", svg_path(shape.rings)}});
  return encode_xml(document);
}

bool is_svg_on(const std::string& path, std::uint32_t background) {
  std::string head(256, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.find(R"(<path fill=")" + svg_colour(background) + R"(" d="M0.00 0.00L)") != std::string::npos;
}

}  // namespace trackgen::detail
