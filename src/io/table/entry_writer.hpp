#pragma once

#include <trackgen/pipeline/builtin.hpp>

#include "io/flush.hpp"
#include "io/pending_file.hpp"
#include "io/table/datasets.hpp"
#include "io/table/growing_dataset.hpp"

namespace trackgen::detail {

static_assert(max_name_bytes < sizeof(h5::FixedText));

// What the writers of tracks and of gate courses share.
template <class Datasets>
struct EntryWriter {
  PendingFile pending;
  h5::Id file;
  Datasets datasets;
  RowCounts written;
  std::int64_t flushed_rows = 0;
  bool has_sources = false;
  bool has_heights = false;
  bool imported = false;
  std::string original;  // the path of a file whose other objects are kept
  std::string version = build_info().version;
  bool usable = true;

  EntryWriter(const std::string& path, Replace replace, const std::string& config)
      : pending(path, replace, {own_format(), is_own}) {
    attempt([&] {
      const h5::Turn turn;
      const h5::Id access = h5::file_access();
      // The layout of HDF5 1.10 has checksums on its metadata.
      h5::check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
      file =
          h5::Id(H5Fcreate(pending.partial_path().c_str(), H5F_ACC_TRUNC, h5::creation_list(H5P_FILE_CREATE), access));
      h5::write_attribute(file, "format", Datasets::kind.format);
      h5::write_attribute(file, "format_version", 1);
      h5::write_checked_text(file, "config", config);
      for (const char* group : Datasets::groups) h5::create_group(file, group, false);
      datasets.for_each_offset([&](OffsetRows /*rows*/, auto& offset) { offset.append(file, 0); });
    });
  }

  static void check_name(const char* call, std::string_view name) {
    if (name.size() <= max_name_bytes && name.find('\0') == std::string_view::npos) return;
    throw std::invalid_argument(std::string(call) + ": the " + Datasets::kind.entry + "'s name has more than " +
                                std::to_string(max_name_bytes) + " bytes, or one that is 0");
  }

  // After a failure the columns are out of step, so nothing more is accepted.
  template <class Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const h5::Error& error) {
      usable = false;
      pending.fail(error.what());
    }
  }

  // `append_rest` adds what only this kind has, while `written` does not yet count the entry.
  template <class Ref, class AppendRest>
  void append(const Ref& entry, bool entry_has_heights, AppendRest append_rest) {
    admit_keys(entry.parameters);
    attempt([&] {
      const RowCounts own(entry);
      datasets.for_each_offset(
          [&](OffsetRows rows, auto& offset) { offset.append(file, written[rows.group] + own[rows.group]); });
      datasets.valid.append(file, entry.status == TrackStatus::valid ? 1 : 0);
      if (entry_has_heights && !has_heights) begin_heights();
      for_each_written_column(
          [&](auto column, auto& dataset, const auto& member) {
            if constexpr (decltype(column)::group == Group::env) {
              dataset.append(file, member);
            } else {
              member != nullptr ? dataset.append(file, member, own[column.group])
                                : dataset.repeat(file, {}, own[column.group]);
            }
          },
          entry);
      append_parameters(entry.parameters);
      append_rest();
      for (const Group group : {Group::env, Group::points, Group::gates, Group::path}) written[group] += own[group];
    });
    constexpr std::int64_t rows_between_flushes = 1 << 18;  // some megabytes
    if (const std::int64_t rows = written[Group::points] + written[Group::path];
        rows >= flushed_rows + rows_between_flushes) {
      flushed_rows = rows;
      start_flush(pending.partial_path());
    }
  }

  // Returns whether the file has sources, which begin with the first entry that needs them.
  bool append_name(std::string_view name, bool has_other_source = false) {
    if (!has_sources) {
      if (name.empty() && !has_other_source) return false;
      has_sources = true;
      datasets.for_each_source([&](auto& dataset) { dataset.repeat(file, {}, written[Group::env]); });
    }
    h5::FixedText text{};
    name.copy(text.data(), max_name_bytes);
    datasets.name.append(file, text);
    return true;
  }

  template <class Dataset>
  void close(Dataset& dataset) {
    dataset.finish(file).close();
  }

  template <class CloseRest>
  void commit(CloseRest close_rest) {
    usable = false;
    attempt([&] {
      const h5::Turn turn;
      datasets.for_each_offset([&](OffsetRows /*rows*/, auto& offset) { close(offset); });
      close(datasets.valid);
      for_each_written_column([&](auto /*column*/, auto& dataset) { close(dataset); });
      for (auto& dataset : datasets.parameters.slots) close(dataset);
      if (has_heights) {
        h5::check(H5Adelete(file, "format_version"));
        h5::write_attribute(file, "format_version", 2);
      }
      close_rest();
      if (has_sources) datasets.for_each_source([&](auto& dataset) { close(dataset); });
      h5::write_checked_text(file, "trackgen_version", version);
      if (imported) h5::write_attribute(file, "imported", 1);
      if (!original.empty()) {
        const h5::Id source = h5::open_to_read(original);
        h5::copy_missing(h5::Id(H5Gopen2(source, "/", H5P_DEFAULT)), h5::Id(H5Gopen2(file, "/", H5P_DEFAULT)));
      }
      file.close();
    });
    pending.commit();
  }

 private:
  static bool is_own(const std::string& path) { return is_file_of(Datasets::kind, path); }

  static const char* own_format() {
    static const std::string words = std::string(Datasets::kind.title) + " that can be opened";
    return words.c_str();
  }

  template <class Visit, class... Refs>
  void for_each_written_column(Visit visit, Refs&... others) {
    for_each_stored_column(
        [&](auto column, auto&... members) {
          if (has_heights || column.in_file != InFile::heights) visit(column, members...);
        },
        datasets.columns, others...);
  }

  // All or none.
  void admit_keys(const std::vector<ParameterValue>& parameters) {
    if (parameters.empty()) return;
    ParameterKeys keys = datasets.parameters.keys;
    for (const ParameterValue& parameter : parameters) keys.find_or_add("trackgen: append()", parameter.key);
    datasets.parameters.keys = keys;
  }

  // An entry has NaN for a parameter that it lacks.
  void append_parameters(const std::vector<ParameterValue>& parameters) {
    auto& all = datasets.parameters;
    if (all.slots.empty() && all.keys.size() > 0) {
      const h5::Turn turn;
      h5::create_group(file, all.group, true);
      h5::write_attribute(h5::Id(H5Gopen2(file, all.group, H5P_DEFAULT)), all.mark, 1);
    }
    for (int slot = 0; slot < all.keys.size(); ++slot) {
      if (slot == static_cast<int>(all.slots.size())) all.add().repeat(file, NAN, written[Group::env]);
      const auto own = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const ParameterValue& parameter) { return parameter.key == all.keys[slot]; });
      all.slots[slot].append(file, own != parameters.end() ? own->value : NAN);
    }
  }

  void begin_heights() {
    has_heights = true;
    for_each_written_column([&](auto column, auto& dataset) {
      if (column.in_file == InFile::heights) dataset.repeat(file, {}, written[column.group]);
    });
  }
};

template <class State>
State& still_open(const std::unique_ptr<State>& state, const char* writer) {
  if (!state || !state->usable)
    throw std::logic_error(std::string(writer) + ": the file was committed, or writing it failed");
  return *state;
}

}  // namespace trackgen::detail
