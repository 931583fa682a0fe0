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

std::string ratio(double value, int digits = 2) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(digits) << value;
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

double geometric_mean(const std::vector<double>& all) {
    double logs = 0;
    for (const double one : all) logs += std::log(one);
    return std::exp(logs / double(all.size()));
}

void add_once(std::vector<std::string>& all, const std::string& name) {
    if (std::ranges::find(all, name) == all.end()) all.push_back(name);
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
        rows_.push_back({cell.group, line(columns), cell.cell, cell.column, ours.name,
                         against(baseline), against(peer)});
    }
}

void table::print_details(std::ostream& out, const std::vector<row>& group) {
    out << "### " << group[0].group << "\n\n"
        << line(std::vector<std::string>{"work", "elements", "ours", "ns", "x plain", "x peer",
                                         "fastest peer", "x limit", "goal x peer"})
        << "|---|--:|---|--:|--:|--:|---|--:|---|\n";
    for (const row& one : group) out << one.text;
}

void table::print_summary(std::ostream& out, const std::vector<row>& group) {
    std::vector<std::string> names;
    std::vector<std::string> columns;
    std::map<std::pair<std::string, std::string>, std::string> cells;
    for (const row& one : group) {
        const std::string name = one.work + (one.contender == "par" ? "" : ", " + one.contender);
        add_once(names, name);
        add_once(columns, one.column);
        cells[{name, one.column}] = ratio(one.to_peer, 1) + " (" + ratio(one.to_plain, 1) + ')';
    }
    for (const std::string& column : columns) cells[{group[0].group, column}] = column;
    names.insert(names.begin(), group[0].group);
    for (const std::string& name : names) {
        out << std::left << std::setw(26) << name << std::right;
        for (const std::string& column : columns) out << std::setw(12) << cells[{name, column}];
        out << '\n';
    }
}

bool table::print(std::ostream& out, bool in_detail) const {
    out << "Each ratio is parscan's speed over " << (in_detail ? "another's" : "the fastest peer's")
        << (in_detail ? R"(. "plain" is std::partial_sum or the plain loop. "limit" is a copy
of the same bytes; 0.9 of it meets any goal.)"
                      : " (and over std::partial_sum's).")
        << '\n';
    std::vector<std::string> groups;
    for (const row& one : rows_) add_once(groups, one.group);
    for (const std::string& name : groups) {
        std::vector<row> group;
        std::map<std::string, std::pair<std::vector<double>, std::vector<double>>> ratios;
        for (const row& one : rows_) {
            if (one.group != name) continue;
            group.push_back(one);
            ratios[one.contender].first.push_back(one.to_peer);
            ratios[one.contender].second.push_back(one.to_plain);
        }
        out << '\n';
        (in_detail ? print_details : print_summary)(out, group);
        for (const auto& [contender, all] : ratios) {
            if (all.first.size() < 4) continue;
            out << "Geometric mean of " << contender << ": " << ratio(geometric_mean(all.first))
                << " (" << ratio(geometric_mean(all.second)) << "); least "
                << ratio(std::ranges::min(all.first)) << '\n';
        }
    }
    out << '\n';
    for (const std::string& text : notes_) out << text << '\n';
    if (rows_.empty()) out << "No benchmark matches the filter.\n";
    return !rows_.empty();
}
