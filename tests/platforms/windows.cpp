// What is particular to Windows. It is linked with windows_module.cpp, which is also the DLL.
//
// Usage: windows CHECK, which is one of
//   system     the workers and the caches are those that the system reports
//   confined   the default pool keeps to the process's affinity mask
//   unload     a DLL whose pools are running can be freed
//   exit       the process ends while the pools of the program and of a DLL are running

#if defined(_WIN32)

#include <windows.h> // first, for its macros

#include <parscan/parscan.hpp>

#undef min
#undef max
#include "../process/every_helper.hpp"

#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <vector>

extern "C" parscan::thread_pool* scan_in_module();

namespace {

constexpr const char* dll = "module.dll";

void require(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "not true: " << what << '\n';
    std::abort();
}

void require_helpers(parscan::thread_pool& pool) {
    const DWORD caller = GetCurrentThreadId();
    require(on_every_helper(pool, [=] { return GetCurrentThreadId() != caller; }),
            "each helper has a thread");
}

std::size_t cache_of_level(int level) {
    std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> all(4096);
    auto size = static_cast<DWORD>(all.size() * sizeof all[0]);
    require(GetLogicalProcessorInformation(all.data(), &size), "the system lists its caches");
    for (const auto& one : all) {
        if (one.Relationship == RelationCache && one.Cache.Level == level) return one.Cache.Size;
    }
    return 0;
}

void check_system() {
    const std::size_t workers = parscan::default_pool().concurrency();
    std::cout << workers << " workers, caches of " << cache_of_level(2) << " and "
              << cache_of_level(3) << " bytes\n";
    SYSTEM_INFO system{};
    GetSystemInfo(&system);
    require(workers == system.dwNumberOfProcessors, "there is a worker for each CPU");
    for (const int level : {2, 3}) {
        require(parscan::detail::cache_bytes(level) == cache_of_level(level), "a cache's size");
    }
    require_helpers(parscan::default_pool());
    Sleep(1500); // the helpers give their threads back
    require_helpers(parscan::default_pool());
}

void check_confined() {
    require(SetProcessAffinityMask(GetCurrentProcess(), 1), "the process can be confined");
    require(parscan::thread_pool().concurrency() == 1, "a confined process has one worker");
}

HMODULE load_and_scan() {
    const HMODULE library = LoadLibraryA(dll);
    require(library != nullptr, "the DLL loads");
    const auto entry = reinterpret_cast<void (*)()>(GetProcAddress(library, "scan_in_module"));
    require_helpers(*reinterpret_cast<decltype(&scan_in_module)>(entry)());
    return library;
}

void check_unload() {
    for (int round = 0; round < 20; ++round) {
        const HMODULE library = load_and_scan();
        // The helpers are spinning, asleep, just ending, or gone.
        Sleep(static_cast<DWORD>(round == 1 ? 1000 : round == 2 ? 1200 : round % 2 * 5));
        require(FreeLibrary(library) && GetModuleHandleA(dll) == nullptr, "the DLL is gone");
        Sleep(5);
    }
    Sleep(1200); // a helper that was left asleep would wake and crash
}

} // namespace

int main(int count, char** arguments) {
    const std::string_view check = count == 2 ? arguments[1] : "";
    if (check == "system") {
        check_system();
    } else if (check == "confined") {
        check_confined();
    } else if (check == "unload") {
        check_unload();
    } else {
        require(check == "exit", "the argument names a check");
        load_and_scan();
        require_helpers(*scan_in_module());
    }
}

#endif
