#include <trackgen/fields/texture.hpp>

#include <algorithm>
#include <climits>

namespace trackgen::detail {

TextureLayout plan_texture(const Check& check, int count, int rank, const int* size, int channels, TexelType type,
                           const TextureOptions& options) {
  TextureLayout layout = options.layout_;
  check.between("count", count, 0, INT_MAX);
  check.between("the texel type", static_cast<int>(type), 0, static_cast<int>(TexelType::int32));
  double elements = channels;
  for (int axis = 0; axis < rank; ++axis) {
    check.between(axis == 0 ? "width" : axis == 1 ? "height" : "depth", size[axis], 1, max_texture_axis);
    layout.size[axis] = size[axis];
    elements *= size[axis];
  }
  if (elements > INT_MAX) check.fail("one texture has 2^31 elements or more", "fewer");
  if (elements * count > 0x1p40) check.fail("the batch has over 2^40 elements", "at most that");

  int full_chain = 1;
  while (*std::max_element(size, size + rank) >> full_chain > 0) ++full_chain;
  check.between("mip_levels", options.levels_, 0, full_chain);
  layout.levels = options.levels_ == 0 ? full_chain : options.levels_;
  layout.count = count;
  layout.channels = channels;
  layout.type = type;
  if (type == TexelType::int32 || type == TexelType::uint32) {
    if (layout.filter == Filter::linear) check.fail("filter is linear", "closest for 32-bit integers");
    if (layout.mip_filter == Filter::linear && layout.levels > 1)
      check.fail("mip_filter is linear", "closest for 32-bit integers");
  }
  return layout;
}

void check_texels(const Check& check, const TextureLayout& layout, const ArrayInfo& data, TexelType type, int scalars) {
  if (type != layout.type) check.fail("data has another element type", "the texture's own");
  if (!data.contiguous) check.fail("data is strided", "contiguous elements");
  const std::size_t expected = layout.elements_at(0) * layout.count / scalars;
  if (data.size != expected) {
    check.fail("data has " + std::to_string(data.size) + " elements",
               std::to_string(expected) + " for " + std::to_string(expected * scalars / layout.channels) +
                   " texels of " + std::to_string(layout.channels) + (layout.channels == 1 ? " channel" : " channels"));
  }
}

}  // namespace trackgen::detail
