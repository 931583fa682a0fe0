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

    // Prints a line for each result, or else a summary with one for each kind of work. Returns
    // false if there is nothing to print.
    bool print(std::ostream& out, bool in_detail) const;

private:
    struct row {
        std::string group;
        std::string text;
        std::string work;
        std::string column;
        std::string contender;
        double to_plain;
        double to_peer;
    };

    static void print_details(std::ostream& out, const std::vector<row>& group);
    static void print_summary(std::ostream& out, const std::vector<row>& group);

    std::vector<row> rows_;
    std::set<std::string> notes_;
};
