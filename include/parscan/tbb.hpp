#pragma once

// The library with the oneTBB backend: `parscan::par.on(parscan::tbb_backend{})`.

#include <parscan/support/hide_macros.hpp>

#include <parscan/backend/tbb_backend.hpp> // IWYU pragma: export
#include <parscan/parscan.hpp>             // IWYU pragma: export

#include <parscan/support/restore_macros.hpp>
