#pragma once

// Scans and reductions of buffers on an OpenCL device.

#include <parscan/support/hide_macros.hpp>

#include <parscan/opencl/calls.hpp> // IWYU pragma: export
#include <parscan/version.hpp>      // IWYU pragma: export

#include <parscan/support/restore_macros.hpp>
