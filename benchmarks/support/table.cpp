#include "support/table.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <iomanip>
#include <map>
#include <ostream>
#include <sstream>

namespace {

const timing* fastest(const std::vector<timing>& all, std::initializer_list<role> kinds) {
    const timing* best = nullptr;
    for (const timing& one : all) {
        const bool eligible = std::ranges::find(kinds, one.kind) != kinds.end();
        if (eligible && (best == nullptr || one.seconds < best->seconds)) best = &one;
    }
    return best;
}

std::string ratio(double value) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(2) << value;
    return value == 0 ? "" : text.str();
}

std::string line(std::initializer_list<std::pair<std::string, int>> columns) {
    std::ostringstream text;
    for (const auto& [content, width] : columns) {
        text << "| " << (width < 0 ? std::left : std::right) << std::setw(std::abs(width))
             << content << ' ';
    }
    return text.str() + "|\n";
}

std::string line(const std::vector<std::string>& in) {
    return line({{in[0], -30},
                 {in[1], 9},
                 {in[2], -22},
                 {in[3], 12},
                 {in[4], 7},
                 {in[5], 7},
                 {in[6], -20},
                 {in[7], 7},
                 {in[8], -11}});
}

} // namespace

void table::add(const race& cell, const std::vector<timing>& medians) {
    const timing* const baseline = fastest(medians, {role::baseline});
    const timing* const peer = fastest(medians, {role::baseline, role::peer});
    const timing* const limit = fastest(medians, {role::limit});
    for (const timing& ours : medians) {
        if (ours.kind != role::ours || peer == nullptr) continue;
        const auto against = [&](const timing* other) {
            return other != nullptr ? other->seconds / ours.seconds : 0;
        };
        const bool met = against(peer) >= cell.goal || against(limit) >= 0.9;
        const std::vector<std::string> columns{cell.cell,
                                               std::to_string(cell.size),
                                               ours.name,
                                               ratio(ours.seconds * 1e9),
                                               ratio(against(baseline)),
                                               ratio(against(peer)),
                                               peer->name,
                                               ratio(against(limit)),
                                               ratio(cell.goal) + (met ? "" : " missed")};
        rows_.push_back({cell.group, line(columns), ours.name, against(peer)});
    }
}

bool table::print(std::ostream& out) const {
    std::set<std::string> printed;
    for (const row& first : rows_) {
        if (!printed.insert(first.group).second) continue;
        out << "\n### " << first.group << "\n\n"
            << line(std::vector<std::string>{"work", "elements", "ours", "ns", "x plain", "x peer",
                                             "fastest peer", "x limit", "goal x peer"})
            << "|---|--:|---|--:|--:|--:|---|--:|---|\n";
        std::map<std::string, std::vector<double>> ratios;
        for (const row& one : rows_) {
            if (one.group != first.group) continue;
            out << one.text;
            ratios[one.contender].push_back(one.to_peer);
        }
        out << '\n';
        for (const auto& [name, all] : ratios) {
            if (all.size() < 4) continue;
            double logs = 0;
            for (const double one : all) logs += std::log(one);
            out << name << " over the fastest peer: geometric mean "
                << ratio(std::exp(logs / double(all.size()))) << ", least "
                << ratio(std::ranges::min(all)) << '\n';
        }
    }
    out << "\n\"plain\" is std::partial_sum, or the plain loop for other work. \"limit\" is the "
           "faster of\n"
           "memcpy and a streaming copy of the same bytes; 0.9 of it meets any "
           "goal.\n";
    for (const std::string& text : notes_) out << text << '\n';
    if (rows_.empty()) out << "No benchmark matches the filter.\n";
    return !rows_.empty();
}
