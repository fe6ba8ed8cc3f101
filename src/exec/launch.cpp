#include <trackgen/detail/exec/launch.hpp>

#include "compat/runtime.hpp"

#include <cstring>

namespace trackgen::detail {
namespace {

struct HostShare {
  HostWork work;
  const void* body;
  std::int64_t size;
  int shares;

  std::int64_t start(int share) const { return size / shares * share + std::min<std::int64_t>(share, size % shares); }
  void operator()(int share) const { work(body, start(share), start(share + 1)); }
};

template <class Word>
struct FillWords {
  Word* data;
  int words;  // in an element
  Word value[max_fill_bytes / sizeof(Word)];

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (words == 1) {
      data[i] = value[0];
    } else {
      for (int k = 0; k < words; ++k) data[i * words + k] = value[k];
    }
  }
};

template <class Word, class ExecSpace>
void fill_words(const ExecSpace& exec, void* data, std::size_t size, const void* value, std::size_t value_bytes) {
  FillWords<Word> fill{static_cast<Word*>(data), static_cast<int>(value_bytes / sizeof(Word)), {}};
  std::memcpy(fill.value, value, value_bytes);
  each_element(exec, "trackgen::fill", static_cast<std::int64_t>(size), fill);
}

}  // namespace

template <class ExecSpace>
void run_on_host(const ExecSpace& exec, const char* label, std::int64_t size, HostWork work, const void* body) {
  if (!is_serial<ExecSpace> && is_lost_in_fork()) throw LostInFork(label);
  const FullTeams teams;
  const auto shares = static_cast<int>(std::min<std::int64_t>(size, concurrency_of(exec)));
  // Where Kokkos 4 chooses the chunk size, it calls operator new.
  const Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<int>> policy(exec, 0, shares, Kokkos::ChunkSize(1));
  Kokkos::parallel_for(label_of(label), policy, HostShare{work, body, size, shares});
}

template <class ExecSpace>
void fill_elements(const ExecSpace& exec, void* data, std::size_t size, const void* value, std::size_t value_bytes) {
  if (runs_on_host<ExecSpace>) prefer_huge_pages(data, size * value_bytes);
  if (value_bytes % 8 == 0) return fill_words<std::uint64_t>(exec, data, size, value, value_bytes);
  if (value_bytes % 4 == 0) return fill_words<std::uint32_t>(exec, data, size, value, value_bytes);
  fill_words<std::uint8_t>(exec, data, size, value, value_bytes);
}

#define TRACKGEN_INSTANTIATE_ON_HOST(Space) \
  template void run_on_host(const Space&, const char*, std::int64_t, HostWork, const void*);
TRACKGEN_IF_SERIAL(TRACKGEN_INSTANTIATE_ON_HOST)
TRACKGEN_IF_HOST_PARALLEL(TRACKGEN_INSTANTIATE_ON_HOST)

#define TRACKGEN_INSTANTIATE_FILL(Space) \
  template void fill_elements(const Space&, void*, std::size_t, const void*, std::size_t);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_FILL)

}  // namespace trackgen::detail
