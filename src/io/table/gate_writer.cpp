#include <trackgen/detail/core/region.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/gate_file.hpp>

#include "io/gate_damage.hpp"
#include "io/table/entry_writer.hpp"

namespace trackgen {

struct GateWriter::State : detail::EntryWriter<detail::GateDatasets<detail::h5::GrowingDataset>> {
  using EntryWriter::EntryWriter;
};

GateWriter::GateWriter(const std::string& path, const Settings& settings, Replace replace)
    : state_(std::make_unique<State>(path, replace, to_toml(settings))) {}

GateWriter::GateWriter(GateWriter&&) noexcept = default;
GateWriter& GateWriter::operator=(GateWriter&&) noexcept = default;
GateWriter::~GateWriter() = default;

const std::string& GateWriter::partial_path() const { return state_->pending.partial_path(); }

GateWriter::State& GateWriter::open_state() const { return detail::still_open(state_, "trackgen::GateWriter"); }

void GateWriter::append(const GatesRef& course) {
  detail::require_undamaged("trackgen::GateWriter::append", course);
  State::check_name("trackgen::GateWriter::append", course.name);
  State& state = open_state();
  state.append(course, false, [&] { state.append_name(course.name); });
}

void GateWriter::append(const HostGateBatch& batch) {
  const detail::Region region("trackgen::GateWriter::append");
  for (int env = 0; env < batch.num_envs(); ++env) append(gates_of(batch, env));
}

void GateWriter::mark_imported() { open_state().imported = true; }

void GateWriter::mark_made_by(const std::string& version) { open_state().version = version; }

void GateWriter::commit() {
  const detail::Region region("trackgen::GateWriter::commit");
  open_state().commit([] {});
}

}  // namespace trackgen
