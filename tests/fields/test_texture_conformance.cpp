#include <trackgen/textures.hpp>

#include "support/conformance_case.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

TextureOptions options_of(const Case& c) {
  const auto filter = [&](const char* key) { return c.text(key) == "linear" ? Filter::linear : Filter::closest; };
  const std::map<std::string, Address> modes{
      {"clamp", Address::clamp}, {"wrap", Address::wrap}, {"mirror", Address::mirror}, {"border", Address::border}};
  auto names = c.argument("address").get<std::vector<std::string>>();
  names.resize(3, "clamp");
  return TextureOptions()
      .filter(filter("filter"))
      .mip_filter(filter("mip_filter"))
      .address(modes.at(names[0]), modes.at(names[1]), modes.at(names[2]))
      .normalized(c.flag("normalized"))
      .mip_levels(c.integer("mip_levels"));
}

// The case's data as raw bytes, and its type.
std::pair<std::string, TexelType> data_of(const Case& c) {
  const auto as = [&](auto element) {
    using T = decltype(element);
    return std::pair(bytes_in(c.array<std::conditional_t<std::is_same_v<T, Half>, std::uint16_t, T>>("data")),
                     detail::texel_type_of<T>());
  };
  const std::string name = c.text("dtype");
  if (name == "float16") return as(Half{});
  if (name == "uint8") return as(std::uint8_t{});
  if (name == "int8") return as(std::int8_t{});
  if (name == "uint16") return as(std::uint16_t{});
  if (name == "int16") return as(std::int16_t{});
  if (name == "uint32") return as(std::uint32_t{});
  if (name == "int32") return as(std::int32_t{});
  REQUIRE(name == "float32");
  return as(float{});
}

template <int Rank, class Value>
void run(Case& c) {
  using Point = TexturePoint<Rank>;
  const Device exec;
  const auto [bytes, type] = data_of(c);
  const Texture<Rank, Value, SharedSpace> texture(exec, c.argument("size").get<std::array<int, Rank>>(), type,
                                                  options_of(c));
  exec.fence();
  std::copy(bytes.begin(), bytes.end(), detail::Access::inner(texture).texels);
  texture.build_mips(exec);

  std::vector<int> sizes(std::size_t{Rank} * texture.levels());
  for (int k = 0; k < texture.levels() * Rank; ++k) sizes[k] = texture.size(k % Rank, k / Rank);
  c.result("level_sizes", view_of(sizes));
  const auto points = c.array<Point>("coords");
  const auto lod = c.optional<float>("lod");
  ops::sample_texture(exec, texture, points, c.output<Value>("value", points.size()), lod);
  if (c.has("cotangent")) {
    ops::sample_texture_adjoint(exec, texture, points, c.optional<Value>("cotangent"),
                                c.output<Point>("grad_coords", points.size()), lod,
                                c.output<float>("grad_lod", points.size()));
  }
  exec.fence();
}

template <int Rank>
void run_rank(Case& c) {
  const int channels = c.integer("channels");
  if (channels == 1) return run<Rank, float>(c);
  if (channels == 2) return run<Rank, Vec2>(c);
  if (channels == 4) return run<Rank, Vec4>(c);
  // No other number of channels compiles. This is the condition that the class asserts.
  if (!detail::is_texture_value<Vec3>) throw std::invalid_argument("channels");
}

}  // namespace

TEST_CASE("textures pass the conformance cases", "[conformance][fields]") {
  const auto run_case = [](const std::string& op, const nlohmann::json& test) {
    Case c(test);
    const auto run = op == "texture1d" ? run_rank<1> : op == "texture2d" ? run_rank<2> : run_rank<3>;
    if (c.expects_error()) {
      CHECK_THROWS_AS(run(c), std::invalid_argument);
    } else {
      run(c);
      c.check_results();
    }
  };
  for_each_case("fields", run_case, "texture");
}
