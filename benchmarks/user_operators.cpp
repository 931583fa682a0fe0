// Scans with a user's own lambdas, for the summary.

#include "support/common_operators.hpp"

namespace {

const suite user_operators(40, [] {
    float_sums().scans();
    modular_sums().scans();
    affine_maps<float>().scans();
    best_subarrays().scans();
});

} // namespace
