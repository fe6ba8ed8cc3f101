#include <trackgen/detail/core/region.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/gate_file.hpp>

#include "io/gate_damage.hpp"
#include "io/table/entry_writer.hpp"

namespace trackgen {

struct GateWriter::State : detail::EntryWriter<detail::GateDatasets<detail::h5::GrowingDataset>> {
  using EntryWriter::EntryWriter;

  static State& of(const GateWriter& writer) { return detail::still_open(writer.state_, "trackgen::GateWriter"); }
};

GateWriter::GateWriter(const std::string& path, const Settings& settings, Replace replace)
    : state_(std::make_unique<State>(path, replace, to_toml(settings))) {}

GateWriter::GateWriter(GateWriter&&) noexcept = default;
GateWriter& GateWriter::operator=(GateWriter&&) noexcept = default;
GateWriter::~GateWriter() = default;

const std::string& GateWriter::partial_path() const { return state_->pending.partial_path(); }

void GateWriter::append(const GatesRef& course) {
  detail::require_undamaged("trackgen::GateWriter::append", course);
  State::check_name("trackgen::GateWriter::append", course.name);
  State& state = State::of(*this);
  state.append(course, false, [&] { state.append_name(course.name); });
}

void GateWriter::append(const HostGateBatch& batch) {
  const detail::Region region("trackgen::GateWriter::append");
  for (int env = 0; env < batch.num_envs(); ++env) append(gates_of(batch, env));
}

void GateWriter::mark_imported() { State::of(*this).imported = true; }

void GateWriter::mark_made_by(const std::string& version) { State::of(*this).version = version; }

void GateWriter::commit() {
  const detail::Region region("trackgen::GateWriter::commit");
  State::of(*this).commit([] {});
}

}  // namespace trackgen
