#pragma once

#include <mpi.h>

#include <functional>
#include <string>

namespace trackgen::mpi::detail {

struct Place {
  int rank = 0;
  int size = 0;
};

Place place_in(MPI_Comm comm, const char* call);
// Among the ranks that share this one's node.
Place place_on_node(MPI_Comm comm, const char* call);

// Every rank gets the root's text.
void broadcast(MPI_Comm comm, int root, std::string& text);

// Runs a step on every rank. If it throws on any, all throw the lowest such rank's error.
void together(MPI_Comm comm, const std::function<void()>& step);

}  // namespace trackgen::mpi::detail
