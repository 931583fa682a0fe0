#pragma once

// Everything that needs only the standard library.

// IWYU pragma: begin_exports
#include <parscan/algorithm/reduce.hpp>
#include <parscan/algorithm/scan.hpp>
#include <parscan/backend/backend.hpp>
#include <parscan/backend/thread_pool.hpp>
#include <parscan/kernel/instruction_set.hpp>
#include <parscan/operators.hpp>
#include <parscan/policy.hpp>
#include <parscan/version.hpp>
// IWYU pragma: end_exports
