#pragma once

#include <trackgen/detail/core/text.hpp>

#include "io/table/datasets.hpp"
#include "io/table/windowed_dataset.hpp"

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>

namespace trackgen::detail {

// What the readers of tracks and of gate courses share.
template <class Datasets>
struct EntryReader {
  std::string path;
  h5::Id file;
  Datasets datasets;
  int format_version = 0;
  std::string config;
  std::string trackgen_version;
  bool imported = false;
  RowCounts total;
  std::int64_t next = 0;

  // Where an entry's rows are.
  struct Place {
    RowCounts first;
    RowCounts count;
  };

  std::int64_t entries() const { return total[Group::env]; }

  [[noreturn]] void refuse(const std::string& why) const { throw std::invalid_argument(path + ' ' + why); }

  // `open_rest` opens what only this kind has.
  template <class OpenRest>
  void open(const std::string& wanted, OpenRest open_rest) {
    const h5::Turn turn;
    path = wanted;
    or_damaged([&] {
      if (::access(path.c_str(), R_OK) != 0) refuse(std::string("cannot be read: ") + std::strerror(errno));
      if (!std::filesystem::is_regular_file(path)) refuse("is not a regular file");
      file = h5::open_to_read(path);
      read_header();
      open_columns();
      open_parameters();
      open_rest();
    });
  }

  // `read_rest(entry, place)` gives the entry its counts, and what only this kind has.
  template <class Ref, class ReadRest>
  std::optional<Ref> read_next(ReadRest read_rest) {
    if (next == entries()) return std::nullopt;
    Ref entry;
    or_damaged([&] {
      const Place place = find_next();
      for_each_stored_column(
          [&](auto column, auto& dataset, auto& member) {
            if (!dataset.is_open()) return;
            if constexpr (decltype(column)::group == Group::env) {
              member = dataset.at(next);
            } else {
              member = dataset.rows(place.first[column.group], place.count[column.group]);
            }
          },
          datasets.columns, entry);
      entry.status = read_status(entry.status);
      entry.name = datasets.name.is_open() ? datasets.name.rows(next, 1)->data() : "";
      for (int slot = 0; slot < datasets.parameters.keys.size(); ++slot) {
        const float value = datasets.parameters.slots[slot].at(next);
        if (!std::isnan(value)) entry.parameters.push_back({datasets.parameters.keys[slot], value});
      }
      read_rest(entry, place);
    });
    ++next;
    return entry;
  }

  std::string next_in_words() const { return Datasets::kind.entry + (' ' + std::to_string(next)); }

 private:
  template <class Step>
  void or_damaged(Step step) const {
    try {
      step();
    } catch (const h5::Unreadable& error) {
      refuse(error.what());
    } catch (const h5::Error& error) {
      refuse(std::string("is damaged: ") + error.what());
    }
  }

  void require_own_format() const {
    const std::string is_foreign = std::string("is not ") + Datasets::kind.title + ": ";
    if (h5::check(H5Aexists(file, "format")) == 0) refuse(is_foreign + "it has no attribute format");
    const std::string format = h5::read_text_attribute(file, "format");
    if (format == Datasets::kind.format) return;
    for (const FileKind& other : {track_file, gate_file}) {
      if (format == other.format)
        refuse(is_foreign + "it holds " + other.contents + ", where " + Datasets::kind.contents + " are needed");
    }
    refuse(is_foreign + "its format is " + quote(format.substr(0, 80)));
  }

  void read_header() {
    require_own_format();
    const std::int64_t version = h5::read_integer_attribute(file, "format_version");
    if (version > Datasets::kind.newest_version) {
      refuse("has format_version " + std::to_string(version) + ", which needs a newer trackgen; this one reads up to " +
             std::to_string(Datasets::kind.newest_version));
    }
    if (version < 1) throw h5::Error("its format_version is " + std::to_string(version));
    format_version = static_cast<int>(version);
    config = h5::read_checked_text(file, "config");
    trackgen_version = h5::read_checked_text(file, "trackgen_version");
    imported = h5::check(H5Aexists(file, "imported")) > 0 && h5::read_integer_attribute(file, "imported") != 0;
  }

  void open_columns() {
    constexpr std::int64_t most_entries = std::int64_t{1} << 32U;
    datasets.offset.open(file);
    total[Group::env] = datasets.offset.size() - 1;
    if (entries() > most_entries)
      refuse("has " + std::to_string(entries()) + ' ' + Datasets::kind.entries + ", and the limit is " +
             std::to_string(most_entries));
    datasets.for_each_offset([&](OffsetRows rows, auto& offset) {
      if (!offset.is_open()) offset.open(file, entries() + 1);
      if (entries() < 0 || offset.at(0) != 0) throw h5::Error(offset.name() + " does not start with 0");
      total[rows.group] = offset.at(entries());
    });
    datasets.valid.open(file, entries());
    for_each_stored_column(
        [&](auto column, auto& dataset) {
          if (column.in_file == InFile::heights ? format_version >= 2
                                                : column.in_file == InFile::required || dataset.exists_in(file))
            dataset.open(file, total[column.group]);
        },
        datasets.columns);
    datasets.for_each_source([&](auto& dataset) {
      if (dataset.exists_in(file)) dataset.open(file, entries());
    });
  }

  void open_parameters() {
    auto& all = datasets.parameters;
    if (h5::check(H5Lexists(file, all.group, H5P_DEFAULT)) == 0) return;
    if (h5::check(H5Aexists_by_name(file, all.group, all.mark, H5P_DEFAULT)) == 0) return;
    for (const std::string& member : h5::datasets_in(file, all.group)) {
      if (!is_parameter_key(member)) continue;  // It is another program's.
      all.keys.find_or_add(path.c_str(), member);
      all.add().open(file, entries());
    }
  }

  Place find_next() {
    Place place;
    datasets.for_each_offset([&](OffsetRows rows, auto& offset) {
      const std::int64_t first = place.first[rows.group] = offset.at(next);
      const std::int64_t end = offset.at(next + 1);
      if (end < first || end > total[rows.group])
        throw h5::Error(offset.name() + " is out of order at " + next_in_words());
      const std::int64_t count = place.count[rows.group] = end - first;
      if (count > rows.most) {
        refuse(std::string("has a ") + Datasets::kind.entry + " of " + std::to_string(count) + ' ' + rows.word +
               ", and the limit is " + std::to_string(rows.most));
      }
    });
    return place;
  }

  // The dataset valid decides, and status only gives the cause.
  TrackStatus read_status(TrackStatus cause) {
    const int valid = datasets.valid.at(next);
    if (valid > 1) throw h5::Error(datasets.valid.name() + " is neither 0 nor 1 for " + next_in_words());
    if (valid == 1) return TrackStatus::valid;
    return cause == TrackStatus::valid ? TrackStatus::not_generated : cause;
  }
};

inline int envs_for(const FileKind& kind, const std::string& path, std::int64_t entries) {
  if (entries > INT_MAX) throw std::invalid_argument(path + " has more " + kind.entries + " than a batch can hold");
  return static_cast<int>(entries);
}

}  // namespace trackgen::detail
