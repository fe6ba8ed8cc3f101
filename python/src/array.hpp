#pragma once

// Memory that Python and the library share, whichever of them owns it.

#include <trackgen/core/components.hpp>
#include <trackgen/core/mask.hpp>
#include "device.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <string>
#include <vector>

namespace trackgen::python {

using Extents = std::vector<std::int64_t>;

// As NumPy spells it: the kind is b, i, u, f or c.
struct ElementType {
  char kind = 'u';
  int bytes = 1;

  template <class T>
  static constexpr ElementType of() {
    if constexpr (std::is_enum_v<T>) {
      return of<std::underlying_type_t<T>>();
    } else {
      static_assert(std::is_arithmetic_v<T>);
      return {std::is_same_v<T, bool>       ? 'b'
              : std::is_floating_point_v<T> ? 'f'
              : std::is_signed_v<T>         ? 'i'
                                            : 'u',
              sizeof(T)};
    }
  }

  std::string name() const { return kind + std::to_string(bytes); }
  bool operator==(ElementType other) const { return kind == other.kind && bytes == other.bytes; }
};

// A default one stands for an argument that is left out.
struct Array {
  std::shared_ptr<const void> owner;
  char* data = nullptr;
  Extents shape;
  Extents strides;  // in bytes
  ElementType type;
  Device device;
  bool writable = false;

  // Not initialised.
  static Array allocate(const Device& device, const Extents& shape, ElementType type);

  std::int64_t size() const;
  bool is_contiguous() const;
  // As an argument of the library, whose elements have this size.
  detail::ArrayInfo info(std::size_t element_bytes) const;

  template <class T>
  ViewOf<T> as() const {
    ViewOf<T> view;
    static_cast<detail::ArrayInfo&>(view) = info(sizeof(T));
    view.data = reinterpret_cast<T*>(data);
    return view;
  }

  EnvMask as_mask() const { return type.bytes == 1 ? EnvMask(as<const bool>()) : EnvMask(as<const std::int32_t>()); }
};

using Arrays = std::map<std::string, Array>;

Extents strides_for(const Extents& shape, std::int64_t element_bytes);

// Shares a View, as an array of this shape. Where its elements are structs, fields are taken from that.
template <class View>
class Elements {
  using T = typename View::non_const_value_type;

 public:
  Elements(const Device& device, const View& view, const Extents& shape, bool writable = false)
      : whole_{own(view), reinterpret_cast<char*>(const_cast<T*>(view.data())),
               shape,     strides_for(shape, sizeof(T)),
               {},        device,
               writable} {}

  // Each element as a Scalar or, with a last axis, as several.
  template <class Scalar = detail::ScalarOf<T>>
  Array whole() const {
    return part<Scalar>(0, sizeof(T));
  }

  // `member` is of the object `sample`, which shows where it lies.
  template <class Member>
  Array field(const T& sample, const Member& member) const {
    return part<detail::ScalarOf<Member>>(
        reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&sample), sizeof member);
  }

 private:
  template <class Scalar>
  Array part(std::ptrdiff_t offset, std::size_t bytes) const {
    Array array = whole_;
    if (array.data != nullptr) array.data += offset;
    array.type = ElementType::of<Scalar>();
    if (bytes > sizeof(Scalar)) {
      array.shape.push_back(static_cast<std::int64_t>(bytes / sizeof(Scalar)));
      array.strides.push_back(sizeof(Scalar));
    }
    return array;
  }

  Array whole_;
};

template <class View>
Array share(const Device& device, const View& view, const Extents& shape, bool writable = false) {
  return Elements(device, view, shape, writable).whole();
}

// Between arrays of one shape and type, on any devices. It waits if one of them is on the CPU.
void assign(const Array& to, const Array& from);

// A contiguous copy.
Array copy_to(const Device& device, const Array& from);

}  // namespace trackgen::python

// So a bound function can take the library's own kinds of argument. The package has checked their types and shapes.
namespace nanobind::detail {

template <class Argument>
struct ArrayCaster {
  NB_TYPE_CASTER(Argument, const_name<trackgen::python::Array>())

  bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!isinstance<trackgen::python::Array>(source)) return false;
    take(*inst_ptr<trackgen::python::Array>(source), value);
    return true;
  }

 private:
  template <class T>
  static void take(const trackgen::python::Array& array, trackgen::ViewOf<T>& view) {
    view = array.as<T>();
  }
  static void take(const trackgen::python::Array& array, trackgen::EnvMask& mask) { mask = array.as_mask(); }
};

template <class T>
struct type_caster<trackgen::ViewOf<T>> : ArrayCaster<trackgen::ViewOf<T>> {};

template <>
struct type_caster<trackgen::EnvMask> : ArrayCaster<trackgen::EnvMask> {};

}  // namespace nanobind::detail
