#pragma once

#include <trackgen/pipeline/registry.hpp>

#include <memory>

namespace trackgen::detail {

template <class ExecSpace>
std::unique_ptr<TrackKernel<ExecSpace>> make_runner(const ExecSpace& exec, const Recipe& recipe, int max_envs,
                                                    Runner runner);

}  // namespace trackgen::detail
