// A workload for the gate's benchmark, whose time and slowdowns are spread over library calls.
// Usage: orders [small|new|large AMOUNT], where AMOUNT adds work to one function.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#define APART __attribute__((noinline))

namespace shop
{

using Lines = std::vector<std::string>;
const int ROUNDS = 60, LINES = 10000;
std::mt19937 generator;
size_t sink;

APART Lines generate()
{
    Lines lines;
    for (int i = 0; i < LINES; i++)
        lines.push_back("Customer" + std::to_string(generator() % 3000) + ",Item " +
                        std::to_string(generator() % 500) + "," +
                        std::to_string(generator() % 9999));
    return lines;
}

APART std::vector<Lines> split(const Lines &lines)
{
    std::vector<Lines> rows;
    for (const std::string &line : lines) {
        rows.emplace_back();
        for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1)
            rows.back().push_back(line.substr(start, (end = line.find(',', start)) - start));
    }
    return rows;
}

APART void normalize(std::vector<Lines> &rows, long through_streams)
{
    for (Lines &row : rows)
        for (int field = 0; field < 2; field++)
            std::transform(row[field].begin(), row[field].end(), row[field].begin(), ::tolower);
    for (long i = 0; i < through_streams; i++) {
        std::istringstream words(rows[i % LINES][1]);
        for (std::string word; words >> word;)
            sink += word.size();
    }
}

APART void validate(const std::vector<Lines> &rows, long count)
{
    for (long i = 0; i < count; i++) {
        std::ostringstream text;
        text << rows[i % LINES][0] << ':' << i;
        sink += text.str().size();
    }
}

APART void rank(const std::vector<Lines> &rows, long count)
{
    std::map<std::string, int> orders;
    for (long i = 0; i < count; i++)
        orders[rows[i % LINES][0]]++;
    sink += orders.size();
}

APART void total(const std::vector<Lines> &rows)
{
    std::unordered_map<std::string, long> sums;
    for (const Lines &row : rows)
        sums[row[1]] += std::stol(row[2]);
    sink += sums.size();
}

APART void distinct_prices(const std::vector<Lines> &rows)
{
    std::set<int> prices;
    for (const Lines &row : rows)
        prices.insert(std::stoi(row[2]));
    sink += prices.size();
}

APART void order(Lines &lines)
{
    std::sort(lines.begin(), lines.end());
}

APART void print(const std::vector<Lines> &rows)
{
    std::ostringstream out;
    for (int i = 0; i < LINES / 2; i++)
        out << rows[i][0] << ' ' << std::stod(rows[i][2]) / 100 << '\n';
    sink += out.str().size();
}

APART void fingerprint(const Lines &lines)
{
    for (const std::string &line : lines)
        sink = std::accumulate(line.begin(), line.end(), sink,
                               [](size_t a, char c) { return a * 31 + c; });
}

} // namespace shop

int main(int argc, char **argv)
{
    auto extra = [&](const std::string &kind) {
        return argc > 2 && kind == argv[1] ? atol(argv[2]) : 0;
    };
    for (int round = 0; round < shop::ROUNDS; round++) {
        shop::Lines lines = shop::generate();
        auto rows = shop::split(lines);
        shop::normalize(rows, extra("small"));
        if (extra("new"))
            shop::validate(rows, extra("new"));
        shop::rank(rows, 2 * shop::LINES + extra("large"));
        shop::total(rows);
        shop::distinct_prices(rows);
        shop::order(lines);
        shop::print(rows);
        shop::fingerprint(lines);
    }
    return shop::sink == 1;
}
