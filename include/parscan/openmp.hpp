#pragma once

// The library with the OpenMP backend: `parscan::par.on(parscan::openmp_backend{})`.

#include <parscan/detail/support/hide_macros.hpp>

#include <parscan/detail/runtime/openmp_backend.hpp> // IWYU pragma: export
#include <parscan/parscan.hpp>                       // IWYU pragma: export

#include <parscan/detail/support/restore_macros.hpp>
