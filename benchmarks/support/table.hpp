#pragma once

#include "support/race.hpp"

#include <iosfwd>
#include <set>
#include <string>
#include <vector>

struct timing {
    role kind;
    std::string name;
    double seconds;
};

// The ratios of each of our contenders to the others in its race, as Markdown.
class table {
public:
    void add(const race& cell, const std::vector<timing>& medians);
    void note(const std::string& text) { notes_.insert(text); }

    // False if there is nothing in it.
    bool print(std::ostream& out) const;

private:
    struct row {
        std::string group;
        std::string text;
        std::string contender;
        double to_peer;
    };

    std::vector<row> rows_;
    std::set<std::string> notes_;
};
