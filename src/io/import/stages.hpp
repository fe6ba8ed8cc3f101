#pragma once

// From a circuit as it was read to a road. build_track runs the others, in this order.

#include "circuit.hpp"
#include "options.hpp"

namespace trackgen::detail::exchange {

// The points end as float32 values, and the status and the fault are set.
void build_track(ImportCircuit& circuit, const ImportOptions& options);

// Sets has_heights, unless all that the file gives are 0.
void find_heights(ImportCircuit& circuit);
void drop_heights(ImportCircuit& circuit);

// These two replace the cones, or the two lines, with gates.
void pave_cones(ImportCircuit& circuit, double max_gap);
void pave_lines(ImportCircuit& circuit, double max_gap);

// Drops repeats and back-steps, and cuts one lap from a log. Refuses a road that is open or lacks rows.
void repair_loop(ImportCircuit& circuit, double max_gap);

// Parts of that. The width is the road's usual one. cut_lap returns whether the line goes round more than once.
void drop_glitches(ImportCircuit& circuit, double width);
bool cut_lap(ImportCircuit& circuit, double width);

// Its last part, given the gates from before the repairs. Refuses heights that are missing, and mends a receiver's.
void settle_heights(ImportCircuit& circuit, const std::vector<Gate>& as_read);
void mend_logged_heights(ImportCircuit& circuit, const std::vector<Gate>& log);

// Refuses a bank or a height that no track can hold.
void require_possible_heights(const ImportCircuit& circuit);

// These keep the widths, the heights and the channels. Resampling does not keep the borders.
void move_start(ImportCircuit& circuit, double distance);
void resample_gates(ImportCircuit& circuit, double spacing);
void smooth_gates(ImportCircuit& circuit, double window);

// Refuses a loop of too few points.
void require_points(const ImportCircuit& circuit);

// Rounds the points to float32, drops those that then repeat, lays the borders unless they are given, and judges.
void finish_road(ImportCircuit& circuit);

// Sets the status, the fault and the bridges.
void judge_road(ImportCircuit& circuit);

// For a road that is not sound. It mends it as far as it may, and else adds to the fault the settings that would.
void mend_road(ImportCircuit& circuit, const ImportOptions& options);

// Leaves the road as it is if that does not make it sound.
void narrow_road(ImportCircuit& circuit);

// Both are for a road that crosses itself and is otherwise sound. The second adds to the fault what a bridge needs.
void lift_pass(ImportCircuit& circuit, ImportOptions options);
void explain_crossing(ImportCircuit& circuit);

}  // namespace trackgen::detail::exchange
