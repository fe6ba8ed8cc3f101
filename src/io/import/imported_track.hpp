#pragma once

// From a finished road to a track, for the import and for the C interface's arrays.

#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>

#include "circuit.hpp"
#include "io/unicode.hpp"
#include "lap.hpp"

namespace trackgen::detail::exchange {

static_assert(static_cast<float>(greatest_bank) == steepest_bank);

inline ImportedTrack track_from(const ImportCircuit& circuit) {
  ImportedTrack track;
  const std::vector<Xy> centers = circuit.centers();
  const Lap lap(centers);
  track.center = in_floats(centers);
  track.left = in_floats(circuit.borders(left_side));
  track.right = in_floats(circuit.borders(right_side));
  for (int i = 0; i < lap.size(); ++i) {
    track.arclength.push_back(static_cast<float>(lap.mark(i)));
    track.curvature.push_back(static_cast<float>(curvature_at(centers, i)));
  }
  for (int i = 0; i < lap.size() && circuit.has_heights; ++i) {
    track.elevation.push_back(static_cast<float>(circuit.gates[i].elevation));
    track.banking.push_back(static_cast<float>(circuit.gates[i].banking));
  }
  track.bridges = circuit.bridges;
  for (const SampledChannel& channel : circuit.channels) {
    ImportedChannel& kept =
        track.channels.emplace_back(ImportedChannel{channel.spec.name, channel.spec.interpolation, {}});
    for (const Gate& gate : circuit.gates) kept.values.push_back(channel.values[gate.sample]);
  }
  track.length = static_cast<float>(lap.length());
  track.name = printable(circuit.name, max_name_bytes);
  track.frame = circuit.frame;
  track.status = circuit.status;
  track.fault = circuit.fault;
  track.repairs = circuit.repairs.lines();
  track.notes = circuit.notes.lines();
  track.source = in_floats(circuit.source);
  track.repaired_at = in_floats(circuit.repaired);
  if (circuit.fault_at) track.fault_at = in_floats({*circuit.fault_at})[0];
  return track;
}

}  // namespace trackgen::detail::exchange
