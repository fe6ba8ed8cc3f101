#pragma once

#include <trackgen/io/gates.hpp>

namespace trackgen::detail {

// What makes a course unfit for any use, in words that follow its name, or null. A flagged course may lack gates.
const char* damage_in(const GatesRef& course);

// Throws std::invalid_argument.
void require_undamaged(const char* call, const GatesRef& course);

}  // namespace trackgen::detail
