#include <trackgen/detail/gates/gate_rows.hpp>
#include <trackgen/io/gates.hpp>

#include <algorithm>

namespace trackgen {

GatesRef gates_of(const HostGateBatch& batch, int env) {
  detail::Check("trackgen::gates_of").between("env", env, 0, batch.num_envs() - 1);
  const detail::GateRows rows(batch);
  GatesRef course;
  course.count = rows.count[env];
  course.path_count = rows.path_count[env];
  detail::for_each_stored_column(
      [&](auto column, auto& member, const auto* values) {
        if constexpr (decltype(column)::group == detail::Group::env) {
          member = values[env];
        } else {
          member = values + rows.first_row(column.group, env);
        }
      },
      course, rows);
  course.parameters = detail::Parameterized::of_env(batch, env);
  return course;
}

void put_gates(const HostGateBatch& batch, int env, const GatesRef& course) {
  const detail::Check check("trackgen::put_gates");
  check.between("env", env, 0, batch.num_envs() - 1);
  check.between("course.count", course.count, 0, batch.max_gates());
  check.between("course.path_count", course.path_count, 0, batch.path_stride());
  detail::Parameterized::put(check.call(), batch, env, course.parameters);
  const detail::GateRows rows(batch);
  detail::for_each_stored_column(
      [&](auto column, auto* values, const auto& member) {
        if constexpr (decltype(column)::group == detail::Group::env) {
          values[env] = member;
        } else {
          auto* const row = values + rows.first_row(column.group, env);
          const int count = column.group == detail::Group::gates ? course.count : course.path_count;
          std::fill(std::copy_n(member, count, row), row + rows.stride_of(column.group), column.padding);
        }
      },
      rows, course);
  rows.count[env] = course.count;
  rows.path_count[env] = course.path_count;
  std::fill_n(rows.arclength + batch.first_point(env), rows.path_stride, NAN);
  if (const float length = rows.derive(env); detail::is_finite(length)) rows.length[env] = length;
}

HostGateBatch gate_batch_of(const std::vector<GatesRef>& courses) {
  int gates = 1;
  int points = 1;
  for (const GatesRef& course : courses) {
    gates = std::max(gates, course.count);
    points = std::max(points, course.path_count);
  }
  const Kokkos::DefaultHostExecutionSpace exec;
  HostGateBatch batch(exec, static_cast<int>(courses.size()), gates, points);
  exec.fence();
  for (int env = 0; env < batch.num_envs(); ++env) put_gates(batch, env, courses[env]);
  return batch;
}

}  // namespace trackgen
