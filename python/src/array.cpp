#include "array.hpp"
#include "module.hpp"

#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/exec/launch.hpp>

#include <nanobind/ndarray.h>

#include <deque>
#include <numeric>

namespace trackgen::python {
namespace {

constexpr int most_axes = 8;

// An array as a kernel reads it.
struct Strided {
  char* data;
  int axes;
  std::int64_t shape[most_axes] = {};
  std::int64_t strides[most_axes] = {};

  explicit Strided(const Array& array) : data(array.data), axes(static_cast<int>(array.shape.size())) {
    detail::Check("trackgen").between("an array's number of axes", axes, 0, most_axes);
    std::copy(array.shape.begin(), array.shape.end(), shape);
    std::copy(array.strides.begin(), array.strides.end(), strides);
  }

  KOKKOS_FUNCTION char* at(std::int64_t index) const {
    char* element = data;
    for (int axis = axes - 1; axis >= 0; index /= shape[axis--]) element += index % shape[axis] * strides[axis];
    return element;
  }
};

struct CopyElement {
  Strided to;
  Strided from;
  int bytes;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const { memcpy(to.at(index), from.at(index), bytes); }
};

struct TestRange {
  Strided from;
  int bytes;
  int least;
  int greatest;
  bool* out;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const char* const element = from.at(index);
    const int value = bytes == 1 ? *element : *reinterpret_cast<const std::int32_t*>(element);
    out[index] = value >= least && value <= greatest;
  }
};

template <class Body>
void for_each_element(const Array& array, const Body& body) {
  array.device.run([&](const auto& exec) { detail::each_element(exec, "trackgen::Array", array.size(), body); });
}

void order_streams(const Device& first, detail::StreamHandle then) {
  if (!first.is_cpu() && first.stream != then) work([&] { detail::StreamMark(first.stream).hold_back(then); });
}

void copy_within_device(const Array& to, const Array& from) {
  order_streams(from.device, to.device.stream);
  if (!to.is_contiguous() || !from.is_contiguous())
    return for_each_element(to, CopyElement{Strided(to), Strided(from), to.type.bytes});
  to.device.run([&](const auto& exec) {
    using Memory = MemoryOf<decltype(exec)>;
    detail::copy_bytes<Memory, Memory>(exec, to.data, from.data, to.size() * to.type.bytes);
  });
}

constexpr std::pair<char, nb::dlpack::dtype_code> kinds[] = {{'b', nb::dlpack::dtype_code::Bool},
                                                             {'i', nb::dlpack::dtype_code::Int},
                                                             {'u', nb::dlpack::dtype_code::UInt},
                                                             {'f', nb::dlpack::dtype_code::Float},
                                                             {'c', nb::dlpack::dtype_code::Complex}};

using Borrowed = nb::ndarray<nb::ro>;

// The lender may reuse the memory at once on a stream of its own, so it is kept until our stream is done with it.
void give_back(const Borrowed* borrowed, const Device& device) {
  static auto* const waiting = new std::deque<std::pair<detail::StreamMark, const Borrowed*>>;
  std::vector<const Borrowed*> done;
  while_alive([&] {
    if (detail::is_capturing(device.stream)) return done.push_back(borrowed);
    for (; !waiting->empty() && waiting->front().first.is_passed(); waiting->pop_front())
      done.push_back(waiting->front().second);
    try {
      waiting->emplace_back(detail::StreamMark(device.stream), borrowed);
    } catch (const std::runtime_error&) {
      done.push_back(borrowed);  // The GPU has failed, and the next call says so.
    }
  });
  for (const Borrowed* array : done) delete array;
}

// From a DLPack capsule or a NumPy array, which is known to be on this device.
Array borrow(nb::handle source, const Device& device) {
  nb::ndarray<> writable;
  const bool is_writable = nb::try_cast(source, writable, false);
  Borrowed lent(writable);
  if (!is_writable && !nb::try_cast(source, lent, false)) throw std::invalid_argument("its elements are not numbers");

  Array array{
      {},         static_cast<char*>(const_cast<void*>(lent.data())), {}, {}, {'V', lent.dtype().bits / 8}, device,
      is_writable};
  for (const auto& [kind, code] : kinds) {
    if (static_cast<std::uint8_t>(code) == lent.dtype().code) array.type.kind = kind;
  }
  for (std::size_t axis = 0; axis < lent.ndim(); ++axis) {
    array.shape.push_back(static_cast<std::int64_t>(lent.shape(axis)));
    array.strides.push_back(lent.stride(axis) * array.type.bytes);
  }
  if (device.is_cpu()) {
    array.owner = std::make_shared<Borrowed>(std::move(lent));
  } else {
    array.owner = std::shared_ptr<Borrowed>(new Borrowed(std::move(lent)),
                                            [device](const Borrowed* borrowed) { give_back(borrowed, device); });
  }
  return array;
}

template <class... Traits>
nb::ndarray<Traits...> lend(nb::handle_t<Array> self) {
  const Array& array = *nb::inst_ptr<Array>(self);
  const std::vector<std::size_t> shape(array.shape.begin(), array.shape.end());
  Extents strides = array.strides;
  for (std::int64_t& stride : strides) stride /= array.type.bytes;
  nb::dlpack::dtype type{0, static_cast<std::uint8_t>(8 * array.type.bytes), 1};
  for (const auto& [kind, code] : kinds) {
    if (kind == array.type.kind) type.code = static_cast<std::uint8_t>(code);
  }
  const int where = array.device.is_cpu() ? nb::device::cpu::value : nb::device::cuda::value;
  return {array.data, shape.size(), shape.data(), self, strides.data(), type, where, std::max(array.device.gpu, 0)};
}

}  // namespace

Extents strides_for(const Extents& shape, std::int64_t element_bytes) {
  Extents strides(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; element_bytes *= shape[axis]) strides[axis] = element_bytes;
  return strides;
}

std::int64_t Array::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

bool Array::is_contiguous() const {
  std::int64_t stride = type.bytes;
  for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    if (shape[axis] > 1 && strides[axis] != stride) return size() == 0;
  }
  return true;
}

detail::ArrayInfo Array::info(std::size_t element_bytes) const {
  if (!owner) return {};
  const std::size_t bytes = size() * type.bytes;
  const bool on_cpu = device.is_cpu();
  return {data,
          bytes / element_bytes,
          bytes,
          true,
          is_contiguous(),
          on_cpu,
          !on_cpu || !has_gpu,
          on_cpu ? "the CPU's" : "a GPU's"};
}

Array Array::allocate(const Device& device, const Extents& shape, ElementType type) {
  const double bytes =
      std::accumulate(shape.begin(), shape.end(), static_cast<double>(type.bytes), std::multiplies<>());
  if (device.is_cpu() || bytes > 0x1p60) require_memory("the array", bytes);
  return device.run([&](const auto& exec) {
    const Kokkos::View<char*, MemoryOf<decltype(exec)>> view(
        Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("trackgen::Array")),
        std::max(static_cast<std::size_t>(bytes), std::size_t{1}));
    return Array{own(view), view.data(), shape, strides_for(shape, type.bytes), type, device, true};
  });
}

void assign(const Array& to, const Array& from) {
  if (to.shape != from.shape || !(to.type == from.type)) throw std::logic_error("trackgen: the arrays differ");
  if (to.device.is_cpu() == from.device.is_cpu()) return copy_within_device(to, from);
  const auto run_like = [](const Array& array) {
    return array.is_contiguous() ? array : Array::allocate(array.device, array.shape, array.type);
  };
  const Array source = run_like(from);
  const Array target = run_like(to);
  if (!from.is_contiguous()) copy_within_device(source, from);
  const std::size_t bytes = to.size() * to.type.bytes;
  (to.device.is_cpu() ? from : to).device.run([&](const auto& exec) {
    if (to.device.is_cpu()) {
      detail::copy_bytes<Kokkos::HostSpace, MemoryOf<decltype(exec)>>(exec, target.data, source.data, bytes);
    } else {
      detail::copy_bytes<MemoryOf<decltype(exec)>, Kokkos::HostSpace>(exec, target.data, source.data, bytes);
    }
    exec.fence();
  });
  if (!to.is_contiguous()) copy_within_device(to, target);
}

Array copy_to(const Device& device, const Array& from) {
  Array to = Array::allocate(device, from.shape, from.type);
  assign(to, from);
  return to;
}

void bind_arrays(nb::module_& module) {
  module.attr("HAS_GPU") = has_gpu;
  module.def("count_gpus", &detail::count_gpus);
  module.def("choose_gpu", &choose_gpu);

  nb::class_<Device>(module, "Device")
      .def(nb::init<int, detail::StreamHandle>())
      .def_ro("gpu", &Device::gpu)
      .def_ro("stream", &Device::stream)
      .def("hold_back", &order_streams)
      .def("synchronize", [](const Device& device) { device.run([](const auto& exec) { exec.fence(); }); });

  nb::class_<Array>(module, "Array")
      .def(nb::init<>())
      .def_static("borrow", &borrow)
      .def_static("allocate",
                  [](const Device& device, const Extents& shape, char kind, int bytes) {
                    return Array::allocate(device, shape, {kind, bytes});
                  })
      .def_ro("shape", &Array::shape)
      .def_ro("strides", &Array::strides)
      .def_ro("writable", &Array::writable)
      .def_prop_ro("type", [](const Array& array) { return array.type.name(); })
      .def_prop_ro("address", [](const Array& array) { return reinterpret_cast<std::uintptr_t>(array.data); })
      .def_prop_ro("is_on_cpu", [](const Array& array) { return array.device.is_cpu(); })
      .def_prop_ro("is_contiguous", &Array::is_contiguous)
      .def("numpy", &lend<nb::numpy>)
      .def("lend", &lend<nb::array_api>, nb::sig("def lend(self) -> typing.Any"))
      .def("lend_read_only", &lend<nb::array_api, nb::ro>, nb::sig("def lend_read_only(self) -> typing.Any"))
      .def("part",
           [](Array array, std::int64_t offset, const Extents& shape, const Extents& strides) {
             array.data += offset;
             array.shape = shape;
             array.strides = strides;
             return array;
           })
      .def("assign", &assign)
      .def("copy_to", [](const Array& array, const Device& device) { return copy_to(device, array); })
      .def("test_range", [](const Array& array, int least, int greatest, const ViewOf<bool>& out) {
        for_each_element(array, TestRange{Strided(array), array.type.bytes, least, greatest, out.data});
      });
}

}  // namespace trackgen::python
