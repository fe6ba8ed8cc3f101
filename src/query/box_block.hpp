#pragma once

#include <trackgen/query/collision.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The arrays of all cars. `hints` is optional.
struct BoxRows {
  const IndexRows& index;
  const Box* boxes;
  const Location* hints;
  Contact* out;
};

// collide_exactly() for a block of boxes. It is a long chain of dependent operations, so each step is done for all
// boxes in turn, and the first and the last have a box in each lane.
template <class P>
class BoxBlock {
  using L = Lanes<P>;

 public:
  static constexpr int capacity = 64;

  // for_each_car(visit) calls visit(env, car) for up to `capacity` cars.
  template <class ForEachCar>
  KOKKOS_FORCEINLINE_FUNCTION static void run(const BoxRows& rows, ForEachCar for_each_car) {
    BoxBlock block;
    int size = 0;
    for_each_car([&](int env, std::size_t car)
                     TRACKGEN_INLINE_LAMBDA { size += block.take(rows, size, env, car) ? 1 : 0; });
    block.finish(rows, size);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool take(const BoxRows& rows, int k, int env, std::size_t car) {
    const TrackView track(rows.index.tracks, env);
    const Box& box = rows.boxes[car];
    if (!track.ok() || !is_usable(box)) {
      rows.out[car] = {};
      return false;
    }
    car_[k] = static_cast<unsigned>(car);
    env_[k] = env;
    segment_[k] = rows.hints != nullptr ? segment_of(rows.hints[car], track) : -1;
    if (segment_[k] < 0 && rows.index.bounds != nullptr) {
      for (std::size_t line = 0; line < sizeof(BlockBounds); line += 64) prefetch(rows.index.bounds_of(env), line);
    }
    center_[k] = box.pose.position;
    heading_[k] = box.pose.heading;
    half_[k].x = box.length / 2;
    half_[k].y = box.width / 2;
    return true;
  }

  TRACKGEN_OUT_OF_LINE void finish(const BoxRows& rows, int size) {
    const TrackRows tracks = rows.index.tracks;  // which no store can change
    const auto track_of = [&](int k) TRACKGEN_INLINE_LAMBDA { return TrackView(tracks, env_[k], KnownSound{}); };
    for (int k = size; k % L::count != 0; ++k) {
      center_[k] = half_[k] = start_[k] = end_[k] = {0, 0};
      heading_[k] = road_[k] = 0;
    }
    for (int k = 0; k < size; ++k) {
      piece_[k] = segment_[k] >= 0 ? segment_[k] : BorderSearch(rows.index, env_[k]).segment_near<P>(center_[k]);
      track_of(k).prefetch_borders(piece_[k]);
    }
    for (int k = 0; k < size; k += L::count) L::store_pairs(ahead_ + k, facing(L::load(heading_ + k)));
    for (int k = 0; k < size; ++k) piece_[k] = piece_to_search_from(track_of(k), center_[k], piece_[k]);
    for (int k = 0; k < size; ++k) {
      if (piece_[k] != no_piece) new (&nearest_[k].wall) NearestWall<P>(track_of(k), frame_of(k), piece_[k]);
    }
    for (int k = 0; k < size; ++k) {
      const TrackView track = track_of(k);
      if (piece_[k] != no_piece && !nearest_[k].wall.settle(track, frame_of(k))) piece_[k] = no_piece;
      const BorderSegment wall =
          border_segment(track.left(), track.right(), piece_[k] != no_piece ? nearest_[k].wall.number() : 0);
      start_[k] = wall.start;
      end_[k] = wall.end;
      road_[k] = wall.on_left ? -1 : 1;
    }
    for (int k = 0; k < size; k += L::count) touch(k);
    for (int k = 0; k < size; ++k) {
      Contact& out = rows.out[car_[k]];
      out.clearance = road_[k];
      out.nearest = start_[k];
      out.normal = end_[k];
      if (piece_[k] == no_piece) out = search_for_contact({rows.index, env_[k]}, rows.boxes[car_[k]], segment_[k]);
    }
  }

  union Uninitialised {
    NearestWall<P> wall;
    KOKKOS_FORCEINLINE_FUNCTION Uninitialised() {}  // NOLINT(modernize-use-equals-default)
  };

  KOKKOS_FORCEINLINE_FUNCTION BoxFrame frame_of(int k) const { return {center_[k], ahead_[k], half_[k]}; }

  // Each wall makes way for the clearance, the nearest point and the normal.
  KOKKOS_FORCEINLINE_FUNCTION void touch(int k) {
    P clearance;
    BasicVec2<P> nearest;
    BasicVec2<P> normal;
    BoxAtWall<P>{L::load_pairs(center_ + k), L::load_pairs(ahead_ + k), L::load_pairs(half_ + k),
                 L::load_pairs(start_ + k),  L::load_pairs(end_ + k),   L::load(road_ + k)}
        .touch(clearance, nearest, normal);
    store({road_, capacity}, k, clearance);
    L::store_pairs(start_ + k, nearest);
    L::store_pairs(end_ + k, normal);
  }

  Uninitialised nearest_[capacity];
  Vec2 center_[capacity];
  Vec2 ahead_[capacity];
  Vec2 half_[capacity];
  Vec2 start_[capacity];
  Vec2 end_[capacity];
  float heading_[capacity];
  float road_[capacity];
  unsigned car_[capacity];
  int env_[capacity];
  int segment_[capacity];
  int piece_[capacity];
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
