// C++ whose functions are each called twice: once inlined, and once through a pointer.
#include <algorithm>
#include <string>
#include <vector>

#define INLINED inline __attribute__((always_inline))
#define APART __attribute__((noinline))

volatile long sink;

namespace geometry
{
template <typename T> struct Shape {
    INLINED T area(int rounds) const
    {
        for (int i = 0; i < rounds; i++)
            sink = sink + i;
        return T();
    }
};

namespace
{
struct Hidden {
    static INLINED void trace(int rounds)
    {
        for (int i = 0; i < rounds; i++)
            sink = sink ^ i;
    }
};

INLINED void only_inlined(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink = sink - i;
}
} // namespace

APART void direct(int rounds)
{
    Shape<long>().area(rounds);
    Hidden::trace(rounds);
    only_inlined(rounds);
}

APART void indirect(int rounds)
{
    auto volatile area = &Shape<long>::area;
    auto volatile trace = &Hidden::trace;
    (Shape<long>().*area)(rounds);
    trace(rounds);
    sink = sink + 1;
}
} // namespace geometry

APART static void sort_words(int count)
{
    std::vector<std::string> words;
    for (int i = 0; i < count; i++)
        words.push_back(std::to_string(i * 7919L % 100003));
    std::sort(words.begin(), words.end());
    sink = static_cast<long>(words[0].size());
}

int main()
{
    geometry::direct(40000000);
    geometry::indirect(40000000);
    sort_words(200000);
    return 0;
}
