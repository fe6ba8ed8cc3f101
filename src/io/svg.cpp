#include "picture.hpp"

#include <iomanip>
#include <locale>
#include <sstream>

namespace trackgen::detail {

std::string encode_svg(const Picture& picture) {
  std::ostringstream svg;
  svg.imbue(std::locale::classic());
  svg << std::fixed << std::setprecision(2) << std::setfill('0');
  svg << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << picture.width << R"(" height=")" << picture.height
      << R"(" viewBox="0 0 )" << picture.width << ' ' << picture.height << "\">\n";
  for (const Shape& shape : picture.shapes) {
    svg << R"(<path fill="#)" << std::hex << std::setw(6) << shape.rgb << std::dec << R"(" d=")";
    for (const Ring& ring : shape.rings) {
      for (std::size_t i = 0; i < ring.size(); ++i) svg << (i == 0 ? 'M' : 'L') << ring[i].x << ' ' << ring[i].y;
      svg << 'Z';
    }
    svg << "\"/>\n";
  }
  svg << "</svg>\n";
  return svg.str();
}

}  // namespace trackgen::detail
