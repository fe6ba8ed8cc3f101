#pragma once

#include <trackgen/detail/io/nvdb_data.hpp>

#include <stdexcept>

namespace trackgen::detail {

// The message goes on from the file's name.
struct BadNvdb : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Checks a grid's bytes from a file, all of which NanoVDB itself would trust, and takes its arrays out.
NvdbData unpack_grid(std::vector<GridBlock> blocks);

}  // namespace trackgen::detail
