#include "commands.hpp"

namespace trackgen::cli {

Settings export_program_settings() { return {}; }
ExitStatus run(const ExportCommand& /*options*/) { throw std::runtime_error("export is not built yet"); }

}  // namespace trackgen::cli
