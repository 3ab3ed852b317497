#include "core/machine.hpp"

#include <climits>

#include "support/harness.hpp"

namespace {

unsigned quota_with(std::string_view groups,
                    std::initializer_list<std::pair<std::string, const char*>> limits) {
  const netfray::test::Scratch root;
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories((root / name).parent_path());
    root.write(name, text);
  };
  put("proc/self/cgroup", groups);
  for (const auto& [name, text] : limits) put("sys/fs/cgroup/" + name, text);
  return netfray::cpu_quota(root / "");
}

}  // namespace

TEST_CASE("the quota of cgroup v2 is the least from the root down, rounded up") {
  CHECK(quota_with("0::/\n", {{"cpu.max", "200000 100000\n"}}) == 2);
  CHECK(quota_with("0::/\n", {{"cpu.max", "10000 100000\n"}}) == 1);
  CHECK(quota_with("0::/\n", {{"cpu.max", "max 100000\n"}}) == UINT_MAX);
  CHECK(quota_with("0::/job:1/step\n", {{"job:1/cpu.max", "125000 50000\n"},
                                        {"job:1/step/cpu.max", "800000 100000\n"},
                                        {"other/cpu.max", "100000 100000\n"}}) == 3);
}

TEST_CASE("the quota of cgroup v1 is found in a container too, whose own group is the root") {
  const auto quota = [](const std::string& group, const char* microseconds) {
    return quota_with(
        "5:cpuset:/other\n4:cpu,cpuacct:/docker/a\n0::/\n",
        {{group + "/cpu.cfs_quota_us", microseconds}, {group + "/cpu.cfs_period_us", "100000\n"}});
  };
  CHECK(quota("cpu", "200000\n") == 2);
  CHECK(quota("cpu/docker/a", "350000\n") == 4);
  CHECK(quota("cpu/docker/a", "-1\n") == UINT_MAX);
  CHECK(quota("cpu/other", "200000\n") == UINT_MAX);
}
