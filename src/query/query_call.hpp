#pragma once

// How a query is checked and launched for each car.

#include <trackgen/query/batched.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The items that a mask selects, in blocks.
struct Items {
  Selection mask;
  unsigned per_env;
  unsigned size;
  unsigned per_mask;  // items for each element of the mask

  template <int Block, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(std::int64_t block, Visit visit) const {
    const auto first = static_cast<unsigned>(block) * Block;
    for (unsigned item = first, end = min(first + Block, size); item < end; ++item) {
      const auto env = static_cast<int>(per_env == 1 ? item : item / per_env);
      if (mask.is_everything() || mask.has(item / per_mask)) visit(env, std::size_t{item});
    }
  }
};

// A query handles one item, as query(env, item). Or it takes a whole block, of a size that it states.
template <class Query, class = void>
inline constexpr int block_of = 1;
template <class Query>
inline constexpr int block_of<Query, std::void_t<decltype(Query::block)>> = Query::block;

template <class Query>
struct EachBlock {
  Query query;
  Items items;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t block) const {
    if constexpr (std::is_invocable_v<Query, int, std::size_t> && block_of<Query> == 1) {
      items.for_each<1>(block, query);
    } else {
      query(items, block);
    }
  }
};

// One op's checks and its launch.
template <class ExecSpace>
class QueryCall {
 public:
  const Call check;

  QueryCall(const ExecSpace& exec, const char* name, int num_envs, const ArrayInfo& roads, Named cars,
            const EnvMask& mask)
      : check(exec, name), num_envs_(num_envs), mask_(mask) {
    check.between("num_envs", num_envs, 0, INT_MAX);
    check.usable({"the tracks", roads});
    cars_ = per_env(cars);
    if (mask.size != cars.array.size) check.exactly({"mask", mask}, num_envs);
    check.usable({"mask", mask});
  }

  QueryCall(const ExecSpace& exec, const char* name, const BatchRef& tracks, Named cars, const EnvMask& mask)
      : QueryCall(exec, name, tracks.rows.num_envs, tracks.storage, cars, mask) {}

  int cars() const { return cars_; }

  int per_env(Named argument) const {
    check.usable(argument);
    const std::size_t size = argument.array.size;
    if (size > INT_MAX || (size > 0 && (num_envs_ == 0 || size % num_envs_ != 0))) {
      check.fail(std::string(argument.name) + " has " + std::to_string(size) + " elements",
                 "the same number for each of " + std::to_string(num_envs_) + " envs, and under 2^31 in all");
    }
    return static_cast<int>(size / max(num_envs_, 1));
  }

  void per_car(Named argument, int values = 1) const { check.exactly(argument, elements(num_envs_, cars_) * values); }

  void required(Named argument, int values = 1) const {
    if (!argument.array.given && cars_ > 0) check.fail(std::string(argument.name) + " is left out", "a View");
    per_car(argument, values);
  }

  template <class Query>
  void launch(const ExecSpace& exec, Named out, std::initializer_list<Named> read, const Query& query,
              int items_per_car = 1) const {
    check.apart({out}, read);
    check.apart({out}, {{"mask", mask_}});
    const std::int64_t items = std::int64_t{num_envs_} * cars_ * items_per_car;
    check.between("the number of pieces of work", items, 0, INT_MAX);
    detail::each_element(
        exec, check.call(), (items + block_of<Query> - 1) / block_of<Query>,
        EachBlock<Query>{query,
                         {mask_.selection, static_cast<unsigned>(cars_ * items_per_car), static_cast<unsigned>(items),
                          static_cast<unsigned>(items / std::max<std::size_t>(mask_.size, 1))}});
  }

 private:
  int num_envs_;
  int cars_ = 0;
  const EnvMask& mask_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
