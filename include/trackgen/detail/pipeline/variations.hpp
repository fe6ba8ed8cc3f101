#pragma once

#include <trackgen/detail/pipeline/varying.hpp>
#include <trackgen/pipeline/env_inputs.hpp>

namespace trackgen::detail {

// Gathers the parameters of a pipeline that vary, while its stages are made. The settings are those of with_bounds().
class Variations {
 public:
  Variations(const Settings& settings, const EnvArrays& inputs) : settings_(settings), inputs_(inputs) {}

  // Takes in those of the fields that vary. Throws std::invalid_argument if there are too many.
  ParameterSet claim(const std::vector<RealField>& fields);

  // The same for one that belongs to no stage, whose setting may be fixed.
  EnvParameter claim(const std::string& key, float fixed);
  // Size and half-width, whose ranges are settings of their own. `constant` has the stream to draw from.
  EnvParameter claim(const std::string& key, DrawRange range, EnvParameter constant);

  // Throws std::invalid_argument for an input that nothing has claimed.
  void require_all_inputs() const;

  const VaryingParameters& table() const { return table_; }
  std::vector<std::string> keys() const { return keys_.all(); }

 private:
  int add(const std::string& key, const EnvParameter& source, FieldPlace place = {});

  const Settings& settings_;
  const EnvArrays& inputs_;
  VaryingParameters table_;
  ParameterKeys keys_;
};

}  // namespace trackgen::detail
