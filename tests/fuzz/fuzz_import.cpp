// A libFuzzer target for one of import's parsers, chosen by $TRACKGEN_FUZZ_PARSER, and the stages behind it.

#include "formats/readers.hpp"
#include "stages.hpp"

#include <cstdint>
#include <cstdlib>

namespace {

using namespace trackgen::detail::exchange;

std::vector<ImportCircuit> parse(const std::string& bytes, const ImportOptions& options) {
  static const char* const chosen = std::getenv("TRACKGEN_FUZZ_PARSER");
  const std::string_view parser = chosen != nullptr ? chosen : "";
  Source source{options, {}, [&](const std::string& /*name*/) { return bytes; }};
  if (parser == "npy") return {read_npy(bytes)};
  if (parser == "json") return read_json(trackgen::detail::decoded(bytes), source).circuits;
  if (parser == "xml") return read_xml(trackgen::detail::decoded(bytes), source).circuits;
  if (parser == "yaml") return read_yaml(trackgen::detail::decoded(bytes), source).circuits;
  if (parser == "pgm") return read_yaml("{image: a, resolution: 0.5, origin: [-3, -4, 1]}", source).circuits;
  // Text that looks like nothing else is CSV, so this covers the detection too.
  if (bytes.size() % 5 == 0) source.channels = {{"x_m"}, {"y_m", trackgen::Interpolation::hold}};
  if (bytes.size() % 7 == 0) source.options.columns = "x,y,-";
  return read_circuits(bytes, source).circuits;
}

// From the input's size, so that every seed stays a real file.
ImportOptions options_for(std::size_t size) {
  const auto bit = [=](unsigned k) { return (size >> k & 1U) != 0; };
  ImportOptions options;
  options.half_width = bit(0) ? 0.5F : 6;
  options.narrow = bit(1);
  options.reverse = bit(2);
  options.smooth = bit(3) && bit(4) ? 2 : 0;
  options.max_gap = bit(5) ? 1e6F : 0;
  options.mirror = bit(6);
  options.start = bit(7) ? -33 : 0;
  options.lift = bit(8) ? ImportOptions::Lift::later : ImportOptions::Lift::none;
  return options;
}

void resample_coarsely(const ImportCircuit& circuit, ImportOptions& options) {
  XyBounds bounds;
  for (const Gate& gate : circuit.gates) bounds.add(gate.center);
  const double metres_per_unit = circuit.frame.kind == trackgen::TrackFrame::Kind::wgs84 ? 1e5 : 1;
  options.spacing = static_cast<float>(std::clamp(metres_per_unit * norm(bounds.hi - bounds.lo) / 20, 1e-4, 1e4));
}

// Whatever comes out must be fit to store.
void require_finite(const ImportCircuit& circuit) {
  if (count_of(circuit.gates) < least_points) std::abort();
  for (const Gate& gate : circuit.gates) {
    for (const Xy point : {gate.center, gate.border[left_side], gate.border[right_side]}) {
      if (!std::isfinite(point.x + point.y) || as_stored(point) != point) std::abort();
    }
    if (!std::isfinite(gate.elevation + gate.banking) || std::abs(gate.banking) > greatest_bank) std::abort();
    for (const SampledChannel& channel : circuit.channels) {
      if (!std::isfinite(channel.values.at(gate.sample))) std::abort();
    }
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    for (ImportCircuit& circuit : parse(std::string(data, data + size), options_for(size))) {
      ImportOptions options = options_for(size);
      if (size % 3 == 0) resample_coarsely(circuit, options);
      build_track(circuit, options);
      require_finite(circuit);
    }
  } catch (const std::invalid_argument&) {
    // A refusal is a right answer.
  }
  return 0;
}
