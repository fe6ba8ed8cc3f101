// Rank 0 deals out chunks of the index range, and takes the tracks back in order. It generates a chunk
// itself whenever the next one has not arrived, so that the time it spends on writing is shared out.

#include <trackgen/detail/core/check.hpp>
#include <trackgen/io/config.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/mpi/gather.hpp>

#include "io/track_stream.hpp"
#include "mpi/collective.hpp"
#include "mpi/parcel.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>

namespace trackgen::mpi {
namespace {

using detail::Parcel;
using Visit = std::function<void(const TrackRef&)>;

constexpr int root = 0;
// How many chunks a rank may be ahead of the root.
constexpr int depth = 4;
// In place of a chunk's first index.
constexpr std::int64_t no_more = -1;

// Keeps our messages apart from the caller's.
class PrivateComm {
 public:
  explicit PrivateComm(MPI_Comm comm) {
    MPI_Comm_dup(comm, &comm_);
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
  }
  PrivateComm(const PrivateComm&) = delete;
  PrivateComm& operator=(const PrivateComm&) = delete;
  ~PrivateComm() { MPI_Comm_free(&comm_); }

  operator MPI_Comm() const { return comm_; }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
};

// What every rank knows of the run.
struct Job {
  trackgen::detail::TrackStream& stream;
  SeedRange seeds;
  std::int64_t count;
  std::int64_t with_points;
  int chunk;

  void generate(std::int64_t first, Parcel& parcel) const {
    parcel.clear();
    const SeedRange from{seeds.base, static_cast<std::uint32_t>(seeds.first + first)};
    const auto size = static_cast<int>(std::min<std::int64_t>(chunk, count - first));
    const HostTrackBatch tracks = stream.generate(from, size);
    for (int env = 0; env < size; ++env) parcel.add(track_of(tracks, env), first + env < with_points);
  }
};

// After a failure it answers with empty parcels, which make the root stop.
void serve(MPI_Comm comm, const Job& job) {
  std::array<Parcel, depth> parcels;
  std::array<MPI_Request, depth> sends{};
  sends.fill(MPI_REQUEST_NULL);
  std::exception_ptr failure;
  for (int slot = 0;; slot = (slot + 1) % depth) {
    std::int64_t first = 0;
    MPI_Recv(&first, 1, MPI_INT64_T, root, 0, comm, MPI_STATUS_IGNORE);
    if (first == no_more) break;
    MPI_Wait(&sends[slot], MPI_STATUS_IGNORE);
    try {
      if (!failure) job.generate(first, parcels[slot]);
    } catch (...) {
      failure = std::current_exception();
    }
    std::vector<float>& words = parcels[slot].words();
    MPI_Isend(words.data(), failure ? 0 : static_cast<int>(words.size()), MPI_FLOAT, root, 0, comm, &sends[slot]);
  }
  MPI_Waitall(depth, sends.data(), MPI_STATUSES_IGNORE);
  if (failure) std::rethrow_exception(failure);
}

class Dealer {
 public:
  Dealer(MPI_Comm comm, int ranks, const Job& job) : comm_(comm), ranks_(ranks), job_(job) {}
  Dealer(const Dealer&) = delete;
  Dealer& operator=(const Dealer&) = delete;

  // Takes what is still under way, so that no rank is left waiting.
  ~Dealer() {
    for (const int owner : owners_) {
      if (owner != root) receive(owner);
    }
    for (int rank = root + 1; rank < ranks_; ++rank) MPI_Send(&no_more, 1, MPI_INT64_T, rank, 0, comm_);
  }

  // Returns early if another rank has failed.
  void run(const Visit& visit) {
    for (int round = 0; round < depth; ++round) {
      for (int rank = root + 1; rank < ranks_; ++rank) deal_to(rank);
    }
    while (next_ < job_.count || !owners_.empty()) {
      if (next_ < job_.count && made_ - visited_ < own_depth && !first_is_ready()) {
        job_.generate(take_chunk(root), own_[made_++ % own_depth]);
        continue;
      }
      const int owner = owners_.front();
      owners_.pop_front();
      const auto& pipeline = job_.stream.pipeline();
      if (owner == root) {
        own_[visited_++ % own_depth].for_each(pipeline.channels(), pipeline.parameter_keys(), visit);
        continue;
      }
      receive(owner);
      if (arrived_.words().empty()) return;
      deal_to(owner);
      arrived_.for_each(pipeline.channels(), pipeline.parameter_keys(), visit);
    }
  }

 private:
  static constexpr int own_depth = 2 * depth;

  std::int64_t take_chunk(int owner) {
    owners_.push_back(owner);
    return std::exchange(next_, next_ + job_.chunk);
  }

  void deal_to(int rank) {
    if (next_ >= job_.count) return;
    const std::int64_t first = take_chunk(rank);
    MPI_Send(&first, 1, MPI_INT64_T, rank, 0, comm_);
  }

  bool first_is_ready() const {
    if (owners_.empty() || owners_.front() == root) return !owners_.empty();
    int ready = 0;
    // A probe may only fetch the message, and leave it to the next to see.
    for (int tries = 0; tries < 2 && ready == 0; ++tries)
      MPI_Iprobe(owners_.front(), 0, comm_, &ready, MPI_STATUS_IGNORE);
    return ready != 0;
  }

  void receive(int rank) {
    MPI_Status status;
    int words = 0;
    MPI_Probe(rank, 0, comm_, &status);
    MPI_Get_count(&status, MPI_FLOAT, &words);
    arrived_.words().resize(words);
    MPI_Recv(arrived_.words().data(), words, MPI_FLOAT, rank, 0, comm_, MPI_STATUS_IGNORE);
  }

  MPI_Comm comm_;
  int ranks_;
  const Job& job_;
  std::int64_t next_ = 0;
  std::deque<int> owners_;  // of the chunks that are dealt and not yet visited, in order
  std::array<Parcel, own_depth> own_;
  std::int64_t made_ = 0;
  std::int64_t visited_ = 0;
  Parcel arrived_;
};

}  // namespace

void gather_tracks(MPI_Comm comm, const Registry<>& registry, const Settings& settings, SeedRange seeds,
                   std::int64_t count, const Visit& visit, std::int64_t with_points) {
  const trackgen::detail::Check check("trackgen::mpi::gather_tracks");
  const trackgen::detail::Region region(check.call());
  const detail::Place place = detail::place_in(comm, check.call());
  const PrivateComm ours(comm);
  const std::string mine =
      to_toml(settings) + std::to_string(seeds.base) + ' ' + std::to_string(seeds.first) + ' ' + std::to_string(count);
  std::string roots = mine;
  detail::broadcast(ours, root, roots);
  MPI_Bcast(&with_points, 1, MPI_INT64_T, root, ours);

  std::optional<trackgen::detail::TrackStream> stream;
  detail::together(ours, [&] {
    if (mine != roots) check.fail("the settings, seeds or count differ from rank 0's", "the same on all ranks");
    check.between("count", count, 0, (std::int64_t{1} << 32U) - seeds.first);
    if (!Kokkos::is_initialized()) check.fail("Kokkos is not running", "a call after Kokkos::initialize");
    stream.emplace(settings, std::max<std::int64_t>(1, (count + place.size - 1) / place.size), registry);
  });
  Job job{*stream, seeds, count, with_points, stream->chunk_size()};
  MPI_Allreduce(MPI_IN_PLACE, &job.chunk, 1, MPI_INT, MPI_MIN, ours);
  detail::together(ours, [&] { place.rank == root ? Dealer(ours, place.size, job).run(visit) : serve(ours, job); });
}

void write_tracks(MPI_Comm comm, const std::string& path, const Registry<>& registry, const Settings& settings,
                  SeedRange seeds, std::int64_t count) {
  const trackgen::detail::Region region("trackgen::mpi::write_tracks");
  const bool writes = detail::place_in(comm, "trackgen::mpi::write_tracks").rank == root;
  std::optional<TrackWriter> writer;
  detail::together(comm, [&] {
    if (writes) writer.emplace(path, settings);
  });
  gather_tracks(comm, registry, settings, seeds, count, [&](const TrackRef& track) { writer->append(track); });
  detail::together(comm, [&] {
    if (writes) writer->commit();
  });
}

}  // namespace trackgen::mpi
