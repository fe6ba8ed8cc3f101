#include <trackgen/detail/pipeline/variations.hpp>

#include <algorithm>
#include <stdexcept>

namespace trackgen::detail {
namespace {

// A key has a stream of its own, so what it draws does not depend on which others vary.
std::uint32_t stream_of(const std::string& key) {
  std::uint32_t stream = 0;
  for (const char letter : key) stream = hash32(stream + static_cast<unsigned char>(letter));
  return stream;
}

EnvParameter within(Interval bounds, EnvParameter source) {
  source.lo = static_cast<float>(bounds[0]);
  source.hi = static_cast<float>(bounds[1]);
  return source;
}

}  // namespace

int Variations::add(const std::string& key, const EnvParameter& source, FieldPlace place) {
  const int k = keys_.find_or_add("trackgen::make_pipeline", key);
  table_.count = keys_.size();
  table_.sources[k] = source;
  table_.places[k] = place;
  return k;
}

ParameterSet Variations::claim(const std::vector<RealField>& fields) {
  ParameterSet claimed = 0;
  for (const RealField& field : fields) {
    const auto* bounds = std::get_if<Interval>(&settings_.at(field.key).value);
    const auto input = inputs_.find(field.key);
    const bool is_given = input != inputs_.end();
    // A stage draws from its own ranges as it sees fit.
    if (bounds == nullptr || (field.form == RealField::Form::as_range && !is_given)) continue;
    const EnvParameter source{is_given ? input->second.values.data : nullptr, 0, 0, stream_of(field.key)};
    claimed |=
        1U << add(field.key, within(*bounds, source), {static_cast<std::uint16_t>(field.offset / 4), field.form});
  }
  return claimed;
}

EnvParameter Variations::claim(const std::string& key, float fixed) {
  const ParameterSet claimed = claim(std::vector<RealField>{{key}});
  return claimed != 0 ? table_.sources[lowest_set_bit(claimed)] : EnvParameter{nullptr, fixed, fixed};
}

EnvParameter Variations::claim(const std::string& key, DrawRange range, EnvParameter constant) {
  const auto input = inputs_.find(key);
  if (input == inputs_.end())
    return range.is_set ? table_.sources[add(key, within({range.lo, range.hi}, constant))] : constant;
  if (range.is_set)
    throw std::invalid_argument(key + "_range is set, and a View gives each " + key + " too; use one of them");
  constant.values = input->second.values.data;
  return table_.sources[add(key, within(input->second.bounds, constant))];
}

void Variations::require_all_inputs() const {
  const std::vector<std::string> claimed = keys();
  for (const auto& [key, array] : inputs_) {
    if (std::count(claimed.begin(), claimed.end(), key) == 0)
      throw std::invalid_argument(key + " is given for each env, and no stage of this pipeline reads it");
  }
}

}  // namespace trackgen::detail
