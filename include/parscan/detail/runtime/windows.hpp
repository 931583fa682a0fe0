#pragma once

// The services of Windows, as linux.hpp and posix.hpp describe them.

#if defined(_WIN32)

#include <parscan/detail/runtime/default_services.hpp> // IWYU pragma: export
#include <parscan/detail/support/compiler.hpp>

#include <atomic>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

// <windows.h> would give every user its macros. These declarations agree with its own, so it may
// come before or after them.
// NOLINTBEGIN(*-identifier-naming, *-redundant-declaration, *-macro-parentheses)
struct HINSTANCE__;
union _LARGE_INTEGER;
struct _SECURITY_ATTRIBUTES;
struct _SYSTEM_LOGICAL_PROCESSOR_INFORMATION;
struct _TP_CALLBACK_ENVIRON_V3;
struct _TP_CALLBACK_INSTANCE;
struct _TP_WORK;

namespace parscan::detail::win32 {

using dword = unsigned long;
using mask = std::conditional_t<sizeof(void*) == 8, unsigned long long, unsigned long>;
using procedure = std::intptr_t(__stdcall*)();
using timer_callback = void(__stdcall*)(void*, dword, dword);
using work_callback = void(__stdcall*)(_TP_CALLBACK_INSTANCE*, void*, _TP_WORK*);

#define PARSCAN_KERNEL32(result) extern "C" __declspec(dllimport) result __stdcall
PARSCAN_KERNEL32(int) CallbackMayRunLong(_TP_CALLBACK_INSTANCE*);
PARSCAN_KERNEL32(int) CloseHandle(void*);
PARSCAN_KERNEL32(void) CloseThreadpoolWork(_TP_WORK*);
PARSCAN_KERNEL32(void*) CreateEventW(_SECURITY_ATTRIBUTES*, int, int, const wchar_t*);
PARSCAN_KERNEL32(_TP_WORK*) CreateThreadpoolWork(work_callback, void*, _TP_CALLBACK_ENVIRON_V3*);
PARSCAN_KERNEL32(void*) CreateWaitableTimerExW(_SECURITY_ATTRIBUTES*, const wchar_t*, dword, dword);
PARSCAN_KERNEL32(dword) GetActiveProcessorCount(unsigned short);
PARSCAN_KERNEL32(void*) GetCurrentProcess();
PARSCAN_KERNEL32(int)
GetLogicalProcessorInformation(_SYSTEM_LOGICAL_PROCESSOR_INFORMATION*, dword*);
PARSCAN_KERNEL32(HINSTANCE__*) GetModuleHandleW(const wchar_t*);
PARSCAN_KERNEL32(procedure) GetProcAddress(HINSTANCE__*, const char*);
PARSCAN_KERNEL32(int) GetProcessAffinityMask(void*, mask*, mask*);
PARSCAN_KERNEL32(int) SetEvent(void*);
PARSCAN_KERNEL32(int)
SetWaitableTimer(void*, const _LARGE_INTEGER*, long, timer_callback, void*, int);
PARSCAN_KERNEL32(void) SubmitThreadpoolWork(_TP_WORK*);
PARSCAN_KERNEL32(int) SwitchToThread();
PARSCAN_KERNEL32(dword) WaitForSingleObject(void*, dword);
PARSCAN_KERNEL32(void) WaitForThreadpoolWorkCallbacks(_TP_WORK*, int);
#undef PARSCAN_KERNEL32
// NOLINTEND(*-identifier-naming, *-redundant-declaration, *-macro-parentheses)

// A SYSTEM_LOGICAL_PROCESSOR_INFORMATION, with the fields that it has for a cache.
struct processor_information {
    mask cpus;
    int relationship;
    alignas(8) unsigned char level;
    alignas(4) dword bytes;
    std::uint64_t rest;
};

inline constexpr int relation_cache = 2;
inline constexpr unsigned short all_groups = 0xffff;
inline constexpr dword high_resolution = 2;
inline constexpr dword timer_access = 0x1f0003;
inline constexpr dword no_timeout = 0xffffffff;

} // namespace parscan::detail::win32

namespace parscan::detail {

// The end of this program or DLL. A DLL may never run a handler that is registered while it is
// being unloaded, so this one is registered when it is loaded, and no thread starts after it.
struct module_end {
    std::atomic<void (*)()> handler{nullptr};
    std::atomic<bool> reached{false};

    ~module_end() {
        reached.store(true);
        if (const auto last = handler.load(); last != nullptr) last();
    }
};

inline constinit module_end this_module;

inline namespace PARSCAN_TARGET {

inline void call_at_exit(void (*handler)()) noexcept { this_module.handler.store(handler); }

// Differs once the process is ending. Windows has then killed the other threads, and goes on to run
// the destructors of each DLL.
inline long process_id() noexcept {
    static const auto ending = std::bit_cast<unsigned char(__stdcall*)()>(
        win32::GetProcAddress(win32::GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress"));
    return ending();
}

inline std::int64_t steady_nanoseconds() noexcept {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

// `Sleep` would last until the next tick of the system's clock, which may be 15 ms away.
inline void sleep_microseconds(int count) noexcept {
    void* const timer = win32::CreateWaitableTimerExW(nullptr, nullptr, win32::high_resolution,
                                                      win32::timer_access);
    if (timer == nullptr) return;
    const long long due = -10LL * count; // relative, in units of 100 ns
    if (win32::SetWaitableTimer(timer, reinterpret_cast<const _LARGE_INTEGER*>(&due), 0, nullptr,
                                nullptr, 0) != 0) {
        win32::WaitForSingleObject(timer, win32::no_timeout);
    }
    win32::CloseHandle(timer);
}

inline void yield_processor() noexcept { win32::SwitchToThread(); }

// A mask covers one group of up to 64 CPUs, and is zero if the process has threads in several.
inline std::size_t usable_cpus() noexcept {
    win32::mask own = 0;
    win32::mask all = 0;
    win32::GetProcessAffinityMask(win32::GetCurrentProcess(), &own, &all);
    return own != 0 ? static_cast<std::size_t>(std::popcount(own))
                    : win32::GetActiveProcessorCount(win32::all_groups);
}

inline std::size_t cache_bytes(int level) noexcept {
    win32::dword size = 0;
    win32::GetLogicalProcessorInformation(nullptr, &size);
    auto* const entries = static_cast<win32::processor_information*>(std::calloc(size, 1));
    if (entries == nullptr) return 0;
    std::size_t bytes = 0;
    if (win32::GetLogicalProcessorInformation(
            reinterpret_cast<_SYSTEM_LOGICAL_PROCESSOR_INFORMATION*>(entries), &size) != 0) {
        for (std::size_t index = 0; index < size / sizeof *entries && bytes == 0; ++index) {
            const auto& entry = entries[index];
            if (entry.relationship == win32::relation_cache && entry.level == level) {
                bytes = entry.bytes;
            }
        }
    }
    std::free(entries);
    return bytes;
}

// A thread on loan from the system's pool. A thread of our own could not be joined while a DLL is
// being unloaded, because it needs the loader's lock to start and to end.
class system_thread {
public:
    [[nodiscard]] bool joinable() const noexcept { return work_ != nullptr; }

    template <void* (*Function)(void*)>
    void start(void* argument, const affinity& /*cpus*/) noexcept {
        if (this_module.reached.load() || process_id() != 0) return;
        work_ = win32::CreateThreadpoolWork(run<Function>, argument, nullptr);
        if (joinable()) win32::SubmitThreadpoolWork(work_);
    }

    // A function that has not started yet is cancelled.
    void join() noexcept {
        if (!joinable()) return;
        win32::WaitForThreadpoolWorkCallbacks(work_, 1);
        win32::CloseThreadpoolWork(std::exchange(work_, nullptr));
    }

private:
    template <void* (*Function)(void*)>
    static void __stdcall run(_TP_CALLBACK_INSTANCE* call, void* argument, _TP_WORK* /*work*/) {
        win32::CallbackMayRunLong(call);
        Function(argument);
    }

    _TP_WORK* work_ = nullptr;
};

class semaphore {
public:
    semaphore() noexcept : event_(win32::CreateEventW(nullptr, 0, 0, nullptr)) {}
    semaphore(const semaphore&) = delete;
    semaphore& operator=(const semaphore&) = delete;
    ~semaphore() { win32::CloseHandle(event_); }

    void post() noexcept { win32::SetEvent(event_); }

    bool wait_for(int seconds) noexcept {
        return win32::WaitForSingleObject(event_, 1000 * static_cast<win32::dword>(seconds)) == 0;
    }

private:
    void* event_;
};

} // namespace PARSCAN_TARGET
} // namespace parscan::detail

#endif
