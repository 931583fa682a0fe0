#pragma once

// The library with scans and reductions across MPI ranks.

#include <parscan/support/hide_macros.hpp>

#include <parscan/mpi/calls.hpp> // IWYU pragma: export
#include <parscan/parscan.hpp>   // IWYU pragma: export

#include <parscan/support/restore_macros.hpp>
