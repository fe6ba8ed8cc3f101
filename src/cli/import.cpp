#include "commands.hpp"

namespace trackgen::cli {

Settings import_program_settings() { return {}; }
ExitStatus run(const ImportCommand& /*options*/) { throw std::runtime_error("import is not built yet"); }

}  // namespace trackgen::cli
