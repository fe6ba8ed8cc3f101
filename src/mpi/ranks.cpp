#include <trackgen/detail/core/check.hpp>
#include <trackgen/mpi/ranks.hpp>

#include "compat/runtime.hpp"
#include "mpi/collective.hpp"

#include <algorithm>
#include <stdexcept>

namespace trackgen::mpi {

Share share_of(MPI_Comm comm, std::int64_t count) {
  const char* call = "trackgen::mpi::share_of";
  const detail::Place place = detail::place_in(comm, call);
  trackgen::detail::Check(call).between("count", count, 0, INT64_MAX);
  const std::int64_t each = count / place.size;
  const std::int64_t with_one_more = count % place.size;
  return {place.rank * each + std::min<std::int64_t>(place.rank, with_one_more),
          each + (place.rank < with_one_more ? 1 : 0)};
}

int choose_gpu(MPI_Comm comm) {
  const int rank = detail::place_on_node(comm, "trackgen::mpi::choose_gpu").rank;
  const int gpus = trackgen::detail::count_visible_gpus();
  return gpus > 0 ? rank % gpus : -1;
}

namespace detail {

Place place_in(MPI_Comm comm, const char* call) {
  const trackgen::detail::Check check(call);
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0) check.fail("MPI is not running", "a call between MPI_Init and MPI_Finalize");
  if (comm == MPI_COMM_NULL) check.fail("comm is MPI_COMM_NULL", "a communicator");
  Place place;
  MPI_Comm_rank(comm, &place.rank);
  MPI_Comm_size(comm, &place.size);
  return place;
}

Place place_on_node(MPI_Comm comm, const char* call) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, place_in(comm, call).rank, MPI_INFO_NULL, &node);
  const Place place = place_in(node, call);
  MPI_Comm_free(&node);
  return place;
}

void broadcast(MPI_Comm comm, int root, std::string& text) {
  int size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, root, comm);
  text.resize(size);
  MPI_Bcast(text.data(), size, MPI_CHAR, root, comm);
}

void together(MPI_Comm comm, const std::function<void()>& step) {
  const Place place = place_in(comm, "trackgen::mpi");
  std::exception_ptr own;
  std::string message;
  int bad_input = 0;
  try {
    step();
  } catch (const std::exception& error) {
    own = std::current_exception();
    message = error.what();
    bad_input = dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 1 : 0;
  } catch (...) {
    own = std::current_exception();
    message = "an unknown exception";
  }
  int culprit = own ? place.rank : place.size;
  MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, comm);
  if (culprit == place.size) return;
  MPI_Bcast(&bad_input, 1, MPI_INT, culprit, comm);
  broadcast(comm, culprit, message);
  if (culprit == place.rank) std::rethrow_exception(own);
  message = "rank " + std::to_string(culprit) + ": " + message;
  if (bad_input != 0) throw std::invalid_argument(message);
  throw std::runtime_error(message);
}

}  // namespace detail
}  // namespace trackgen::mpi
