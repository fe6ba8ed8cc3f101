#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace trackgen::cli;
  return run_program([&] {
    return std::visit([](const auto& command) { return run(command); }, parse_arguments(Program::serial, argc, argv));
  });
}
