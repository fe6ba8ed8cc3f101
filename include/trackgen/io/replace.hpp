#pragma once

namespace trackgen {

/// Which older file an output may replace. Any other that is in the way throws std::invalid_argument, and stays.
enum class Replace {
  same_format,   ///< an older output of this kind, from any release
  same_content,  ///< only a file that has the new one's bytes
  anything,      ///< any regular file, as with --force
};

}  // namespace trackgen
