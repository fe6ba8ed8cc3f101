#pragma once

#include <trackgen/vehicle/single_track.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Cars in the lanes of a pack. A lane without a car, or with one that cannot be integrated, computes on a harmless one,
// since a host code may trap arithmetic on a NaN.
template <class P>
class CarPack {
 public:
  static constexpr int width = Lanes<P>::count;

  BasicVehicle<P> vehicle;
  BasicCarState<P> state;
  BasicVec2<P> controls;
  P friction;
  std::uint32_t sound = 0;  // a bit for each lane that has a real car

  // What one lane is loaded from. The controls are finite.
  struct Car {
    const Vehicle* vehicle;
    const CarState* state;
    Vec2 controls;
    float friction;
  };

  // `cars` has a bit for each lane that is wanted, and car_of(lane) gives its Car.
  template <class CarOf>
  KOKKOS_FORCEINLINE_FUNCTION CarPack(std::uint32_t cars, CarOf car_of) : sound(cars) {
    const Vehicle spare_vehicle;
    const CarState spare_state{0, 0, 0, 1};
    Car lanes[width];
    for (int k = 0; k < width; ++k)
      lanes[k] = (cars >> k & 1) != 0 ? car_of(k) : Car{&spare_vehicle, &spare_state, {0, 0}, 1};
    const auto gather = [&](const float* first, auto record_of) TRACKGEN_INLINE_LAMBDA {
      const std::ptrdiff_t offset = reinterpret_cast<const char*>(first) - reinterpret_cast<const char*>(record_of(0));
      return Lanes<P>::make([&](int k) TRACKGEN_INLINE_LAMBDA {
        return *reinterpret_cast<const float*>(reinterpret_cast<const char*>(record_of(k)) + offset);
      });
    };
    for_each_parameter(
        [&](const char* /*name*/, float least, float greatest, P& pack, const float& first, float spare)
            TRACKGEN_INLINE_LAMBDA {
              pack = checked(gather(&first, [&](int k) { return lanes[k].vehicle; }), least, greatest, spare);
            },
        vehicle, *lanes[0].vehicle, spare_vehicle);
    for_each_member(
        [&](P& pack, const float& first) TRACKGEN_INLINE_LAMBDA {
          pack = checked(gather(&first, [&](int k) { return lanes[k].state; }), -greatest_length, greatest_length, 0);
        },
        state, *lanes[0].state);
    controls = {Lanes<P>::make([&](int k) { return lanes[k].controls.x; }),
                Lanes<P>::make([&](int k) { return lanes[k].controls.y; })};
    friction = max(checked(Lanes<P>::make([&](int k) { return lanes[k].friction; }), 0, 1e3F, 1), P(1e-3F));
  }

  // ground_of(lane) gives the Ground of each real car.
  template <class GroundOf>
  KOKKOS_FORCEINLINE_FUNCTION BasicGround<P> grounds(GroundOf ground_of) const {
    Ground lanes[width];
    for (std::uint32_t left = sound; left != 0; left &= left - 1)
      lanes[lowest_set_bit(left)] = ground_of(lowest_set_bit(left));
    return {{Lanes<P>::make([&](int k) { return lanes[k].slope.x; }),
             Lanes<P>::make([&](int k) { return lanes[k].slope.y; })},
            Lanes<P>::make([&](int k) { return lanes[k].dip; }),
            Lanes<P>::make([&](int k) { return lanes[k].gravity; })};
  }

  // visit(lane, its state) for each lane.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void unpack(Visit visit) const {
    BasicCarState<Column> columns;
    for_each_member(
        [](Column& column, P pack) TRACKGEN_INLINE_LAMBDA {
          store({column.lanes, width}, 0, pack);
        },
        columns, state);
    for (int k = 0; k < width; ++k) {
      CarState one;
      for_each_member([&](float& member, const Column& column) TRACKGEN_INLINE_LAMBDA { member = column.lanes[k]; },
                      one, columns);
      visit(k, one);
    }
  }

 private:
  struct Column {
    float lanes[width];
    KOKKOS_FORCEINLINE_FUNCTION Column(float /*default*/) {}  // NOLINT(*-member-init): unpack() fills it
  };

  KOKKOS_FORCEINLINE_FUNCTION P checked(P value, float least, float greatest, float otherwise) {
    const P number = finite_or_zero(value);
    const auto holds = clamp(number, least, greatest) == value;
    sound &= lane_bits(holds);
    return select(holds, number, P(otherwise));
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
