#include "course/records.hpp"

#include <cstring>

namespace trackgen::detail {
namespace {

struct RecordHeader {
  std::uint64_t mark;
  std::uint64_t checksum;
};

// FNV-1a, a word at a time.
std::uint64_t hash_words(const void* data, std::size_t bytes, std::uint64_t hash = 0xCBF29CE484222325U) {
  for (std::size_t k = 0; k < bytes; k += sizeof(std::uint32_t)) {
    std::uint32_t word = 0;
    std::memcpy(&word, static_cast<const char*>(data) + k, sizeof word);
    hash = (hash ^ word) * 0x100000001B3U;
  }
  return hash;
}

RecordHeader header_for(std::uint64_t mark, const std::byte* record, std::size_t bytes) {
  return {mark, hash_words(record + sizeof(RecordHeader), bytes - sizeof(RecordHeader))};
}

}  // namespace

RecordLayout::RecordLayout(const CourseRows& rows, std::uint32_t pool_fingerprint)
    : envs_(rows.tracks().num_envs),
      bytes_(sizeof(RecordHeader)),
      mark_(hash_words(&rows.rules, sizeof rows.rules) ^ pool_fingerprint) {
  const TrackRows& tracks = rows.tracks();
  for_each_course_array(
      rows.rules, tracks.stride,
      [&](const char* /*name*/, Keep keep, std::size_t per_env, auto value, auto* array) {
        if (keep == Keep::saved) add(array, per_env * sizeof value);
      },
      rows);
  for (int index = 0; index < tracks.num_channels; ++index)
    add(rows.channels + index * envs_ * rows.rules.cars, rows.rules.cars * sizeof(float));
  if (rows.rules.draws_tracks == 0) {
    add(tracks.length, sizeof *tracks.length, true);
    add(tracks.seed, sizeof *tracks.seed, true);
    add(tracks.fingerprint, sizeof *tracks.fingerprint, true);
    return;
  }
  // The points themselves, since a pipeline's inputs may have changed since it made them.
  const std::size_t stride = tracks.stride;
  for_each_column(
      [&](auto column, auto* array) {
        add(array, (decltype(column)::group == Group::env ? 1 : stride) * sizeof *array);
      },
      tracks);
  for (int index = 0; index < tracks.num_channels; ++index) add(tracks.channel(index), stride * sizeof(float));
}

void RecordLayout::add_parameter(std::string_view key, float* values) {
  const std::u32string letters(key.begin(), key.end());
  mark_ = hash_words(letters.data(), letters.size() * sizeof letters[0], mark_);
  add(values, sizeof *values);
}

void RecordLayout::add(void* array, std::size_t bytes, bool is_callers) {
  if (bytes > 0) parts_.push_back({array, bytes, bytes_, is_callers});
  bytes_ += (bytes + 3) / 4 * 4;
  mark_ = hash_words(&bytes_, sizeof bytes_, mark_);
}

std::vector<std::byte> RecordLayout::fetch(const Part& part, const Copier& to_host) const {
  std::vector<std::byte> rows(envs_ * part.bytes);
  to_host(rows.data(), part.array, rows.size());
  return rows;
}

std::vector<std::byte> RecordLayout::gather(const Copier& to_host) const {
  std::vector<std::byte> records(envs_ * bytes_);
  for (const Part& part : parts_) {
    const std::vector<std::byte> rows = fetch(part, to_host);
    for (std::size_t env = 0; env < envs_; ++env)
      std::memcpy(&records[env * bytes_ + part.offset], &rows[env * part.bytes], part.bytes);
  }
  for (std::size_t env = 0; env < envs_; ++env) {
    const RecordHeader header = header_for(mark_, &records[env * bytes_], bytes_);
    std::memcpy(&records[env * bytes_], &header, sizeof header);
  }
  return records;
}

void RecordLayout::verify(const Check& check, const std::byte* records, std::size_t bytes,
                          const Copier& to_host) const {
  const auto header_of = [&](std::size_t env) {
    RecordHeader header{};
    std::memcpy(&header, records + env * bytes_, sizeof header);
    return header;
  };
  const auto refuse = [&](std::size_t env, const char* fault, const char* expected) {
    check.fail("record " + std::to_string(env) + fault, expected);
  };
  const auto check_mark = [&](std::size_t env) {
    if (header_of(env).mark != mark_)
      refuse(env, " is not from a course like this one",
             "the same options, the same source of tracks and the same release");
  };
  if (records == nullptr && bytes > 0) check.fail("records is null", "their address");
  if (bytes >= sizeof(RecordHeader)) check_mark(0);
  if (bytes != envs_ * bytes_)
    check.fail("the records have " + std::to_string(bytes) + " bytes",
               std::to_string(bytes_) + " for each of " + std::to_string(envs_) + " envs");
  for (std::size_t env = 0; env < envs_; ++env) {
    check_mark(env);
    if (header_of(env).checksum != header_for(mark_, records + env * bytes_, bytes_).checksum)
      refuse(env, " is damaged", "it as it was saved");
  }
  for (const Part& part : parts_) {
    if (!part.is_callers) continue;
    const std::vector<std::byte> rows = fetch(part, to_host);
    for (std::size_t env = 0; env < envs_; ++env) {
      if (std::memcmp(records + env * bytes_ + part.offset, &rows[env * part.bytes], part.bytes) != 0)
        refuse(env, " was saved on another track", "that track in your batch first");
    }
  }
}

void RecordLayout::scatter(const std::byte* records, const Copier& from_host) const {
  for (const Part& part : parts_) {
    if (part.is_callers) continue;
    std::vector<std::byte> rows(envs_ * part.bytes);
    for (std::size_t env = 0; env < envs_; ++env)
      std::memcpy(&rows[env * part.bytes], records + env * bytes_ + part.offset, part.bytes);
    from_host(part.array, rows.data(), rows.size());
  }
}

}  // namespace trackgen::detail
