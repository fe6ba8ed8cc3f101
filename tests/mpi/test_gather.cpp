// program/test_mpi.py runs this on several ranks.

#include <trackgen/io/track_file.hpp>
#include <trackgen/mpi/gather.hpp>

#include "compat/runtime.hpp"
#include "course/races.hpp"
#include "mpi/collective.hpp"
#include "support/batches.hpp"
#include "support/example_stages.hpp"
#include "support/folder.hpp"

#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

namespace {

mpi::detail::Place world() { return mpi::detail::place_in(MPI_COMM_WORLD, "test"); }

void ignore(const TrackRef& /*track*/) {}

}  // namespace

TEST_CASE("the ranks' shares follow each other, and differ by one at most") {
  for (const std::int64_t count : {0L, 1L, 2L, 1000L, (1L << 32U) + 1}) {
    const mpi::Share share = mpi::share_of(MPI_COMM_WORLD, count);
    std::int64_t end = 0;
    MPI_Scan(&share.count, &end, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    CHECK(share.first + share.count == end);
    CHECK((share.count == count / world().size || share.count == count / world().size + 1));
    if (world().rank + 1 == world().size) CHECK(end == count);
  }
  CHECK_THROWS_WITH(mpi::share_of(MPI_COMM_WORLD, -1), ContainsSubstring("count is -1"));
  CHECK_THROWS_WITH(mpi::share_of(MPI_COMM_NULL, 1), ContainsSubstring("MPI_COMM_NULL"));
  CHECK(mpi::choose_gpu(MPI_COMM_WORLD) == -1);
}

TEST_CASE("each communicator gathers its own run, and leaves the caller's messages alone") {
  const auto colour = static_cast<std::uint32_t>(world().rank % 2);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(colour), 0, &half);
  int message = 0;
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &pending);

  const HostTrackBatch expected = generate(default_settings(), 2000, {colour, 7});
  int seen = 0;
  int wrong = 0;
  const auto compare = [&](const TrackRef& track) {
    const TrackRef own = track_of(expected, seen);
    const bool points_right =
        seen++ < 1500 ? std::memcmp(track.right, own.right, own.count * sizeof(Vec2)) == 0 : track.right == nullptr;
    wrong += points_right && track.seed == own.seed && track.count == own.count ? 0 : 1;
  };
  mpi::gather_tracks(half, default_settings(), {colour, 7}, 2000, compare, 1500);
  CHECK(seen == (world().rank < 2 ? 2000 : 0));
  CHECK(wrong == 0);

  const int own = 12345;
  MPI_Send(&own, 1, MPI_INT, world().rank / 2, 0, half);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  CHECK(message == own);
  MPI_Comm_free(&half);
}

TEST_CASE("a failure on one rank is thrown on all, and leaves no file") {
  const bool last = world().rank + 1 == world().size;
  const Folder folder;
  const auto write = [&](const Settings& settings, const std::string& name) {
    mpi::write_tracks(MPI_COMM_WORLD, folder / name, settings, {}, 5000);
  };
  CHECK_THROWS_WITH(write(default_settings().set("scale", last ? 2 : 1), "a.h5"), ContainsSubstring("differ"));
  CHECK_THROWS_AS(write(default_settings(), "no/a.h5"), std::invalid_argument);
  CHECK_THROWS_WITH(mpi::gather_tracks(MPI_COMM_WORLD, default_settings(), {0, 2}, 1L << 32U, ignore),
                    ContainsSubstring("count is"));
  int seen = 0;
  const auto give_up = [&](const TrackRef& /*track*/) {
    if (++seen == 700) throw std::runtime_error("the disk is full");
  };
  CHECK_THROWS_WITH(mpi::gather_tracks(MPI_COMM_WORLD, default_settings(), {}, 1000000000, give_up),
                    ContainsSubstring("the disk is full"));

  // The last rank fails in the middle of its third chunk.
  static int launches = 0;
  namespace tools = Kokkos::Tools::Experimental;
  tools::set_begin_parallel_for_callback([](const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
    if (std::strstr(label, "bezier::run") != nullptr && ++launches == 5) throw std::runtime_error("the GPU fell off");
  });
  if (!last) tools::set_callbacks({});
  CHECK_THROWS_WITH(write(default_settings(), "a.h5"), ContainsSubstring("the GPU fell off"));
  tools::set_callbacks({});
  CHECK(folder.size() == 0);

  write(default_settings(), "a.h5");
  if (world().rank == 0) CHECK(TrackReader(folder / "a.h5").num_tracks() == 5000);
}

TEST_CASE("the channel of the example's stage reaches rank 0, and its file") {
  const Registry<> registry = own_stages::make_registry();
  const Settings settings = own_stages::make_settings(registry).set("friction.range", Interval{0.5, 1});
  const Folder folder;
  mpi::write_tracks(MPI_COMM_WORLD, folder / "a.h5", registry, settings, {7, 3}, 700);
  CHECK_THROWS_WITH(mpi::write_tracks(MPI_COMM_WORLD, folder / "b.h5", settings, {}, 9),
                    ContainsSubstring("a plugin needs"));
  if (world().rank != 0) return;
  const HostTrackBatch read = read_batch(folder / "a.h5");
  CHECK(read.channels() == Channels{{"friction"}, {"zone", Interpolation::hold}});
  CHECK(digest(read) == digest(generate(registry.make_pipeline(Host(), settings, 700), {7, 3})));
}

TEST_CASE("a race on the ranks has the bytes of one process, also after two of them have saved it") {
  constexpr int envs = 15;
  const auto run = [](mpi::Share share, int steps) {
    Course<Host> course(Host(), kart_settings(), static_cast<int>(share.count), busy_race());
    course.generate(Host(), SeedRange{9, static_cast<std::uint32_t>(share.first)});
    race_on(course, static_cast<int>(share.first), 0, steps);
    return course;
  };
  const Course<Host> whole = run({0, envs}, 100);
  const std::size_t bytes = whole.record_bytes();
  const mpi::Share own = mpi::share_of(MPI_COMM_WORLD, envs);
  const std::string expected = state_of(whole).substr(own.first * bytes, own.count * bytes);
  CHECK((state_of(run(own, 100)) == expected));

  std::string saved;
  for (int rank = 0; rank < 2; ++rank) {
    const mpi::Share half{std::int64_t{7} * rank, 7 + rank};
    std::string records = rank == world().rank ? state_of(run(half, 50)) : std::string(half.count * bytes, 0);
    MPI_Bcast(records.data(), static_cast<int>(records.size()), MPI_CHAR, rank, MPI_COMM_WORLD);
    saved += records;
  }
  Course<Host> resumed(Host(), kart_settings(), static_cast<int>(own.count), busy_race());
  restore_state(resumed, saved.substr(own.first * bytes, own.count * bytes));
  race_on(resumed, static_cast<int>(own.first), 50, 50);
  CHECK((state_of(resumed) == expected));
}

int main(int argc, char** argv) {
  bool refused_early = false;
  try {
    mpi::share_of(MPI_COMM_WORLD, 1);
  } catch (const std::invalid_argument&) {
    refused_early = true;
  }
  MPI_Init(&argc, &argv);
  detail::initialize_kokkos(1);
  const int status = Catch::Session().run(argc, argv);
  Kokkos::finalize();
  MPI_Finalize();
  return refused_early ? status : 1;
}
