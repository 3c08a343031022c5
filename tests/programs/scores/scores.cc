// Spends most of its time in what score() asks of the library. The argument is how much.
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <vector>

__attribute__((noinline)) static size_t score(const std::vector<double> &records)
{
    std::ostringstream text;
    for (double record : records)
        text << record << '\n';
    return text.str().size();
}

__attribute__((noinline)) static size_t tally(size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total = (total * 31 + i) % 1000003;
    return total;
}

int main(int, char **arguments)
{
    std::vector<double> records(6000, 1.0 / 7);
    size_t total = 0;
    for (size_t round = 0; round < 40; round++) {
        for (int i = 0; i < std::atoi(arguments[1]); i++)
            total += score(records);
        total += tally(200000 + round);
    }
    std::cout << total << '\n';
}
