#pragma once

// Parses the CPU quotas of control groups.

#include <parscan/detail/support/compiler.hpp>
#include <parscan/detail/support/index_range.hpp>
#include <parscan/detail/support/read_file.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

// NOLINTBEGIN(*-c-arrays): each size of std::array takes time to compile
namespace parscan::detail::inline PARSCAN_TARGET {

// The CPUs that one group's quota allows. Version 2 has "quota period" in one file and version 1 a
// file for each; their words for no limit are "max" and "-1".
PARSCAN_RARE inline std::size_t cpus_in_quota(std::string_view mount, const char* group,
                                              bool unified) noexcept {
    char text[64];
    const auto read = [&](const char* name) {
        char path[1024];
        const int length =
            std::snprintf(path, sizeof path, "%.*s%s%s/%s", static_cast<int>(mount.size()),
                          mount.data(), unified ? "" : "/cpu", group, name);
        read_file(length < int{sizeof path} ? path : "", text, sizeof text);
        return +text;
    };
    char* rest = nullptr;
    const long long quota = std::strtoll(read(unified ? "cpu.max" : "cpu.cfs_quota_us"), &rest, 10);
    const long long period = std::strtoll(unified ? rest : read("cpu.cfs_period_us"), nullptr, 10);
    if (quota <= 0 || period <= 0) return SIZE_MAX;
    return divide_up(static_cast<std::size_t>(quota), static_cast<std::size_t>(period));
}

// The smallest quota among the groups in `membership`, the text of /proc/self/cgroup, and those
// above them. A container sees its own group at the root of `mount`.
PARSCAN_RARE inline std::size_t cpus_in_control_groups(std::string_view membership,
                                                       std::string_view mount) noexcept {
    std::size_t cpus = SIZE_MAX;
    char line[1024]; // "id:controllers:group"
    std::size_t length = 0;
    for (std::size_t index = 0; index <= membership.size(); ++index) {
        if (index < membership.size() && membership[index] != '\n') {
            if (length + 1 < sizeof line) line[length++] = membership[index];
            continue;
        }
        line[length] = '\0';
        length = 0;
        char* const controllers = std::strchr(line, ':');
        char* const colon = controllers != nullptr ? std::strchr(controllers + 1, ':') : nullptr;
        if (colon == nullptr) continue;
        const bool unified = colon == controllers + 1;
        *controllers = *colon = ',';
        const char* const cpu = std::strstr(controllers, ",cpu,");
        if (!unified && (cpu == nullptr || cpu >= colon)) continue;
        char* const group = colon + 1;
        for (char* end = std::strchr(group, '\0'); end != nullptr; end = std::strrchr(group, '/')) {
            *end = '\0';
            cpus = smaller(cpus, cpus_in_quota(mount, group, unified));
        }
    }
    return cpus;
}

} // namespace parscan::detail::inline PARSCAN_TARGET
// NOLINTEND(*-c-arrays)
