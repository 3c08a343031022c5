"""A workload for the gate's benchmark: words into groups, a counter and a heap."""
import collections
import heapq

for turn in range(4):
    words = [format((i * 2654435761 + turn) % 16**6, "x") for i in range(100000)]
    groups = collections.defaultdict(set)
    for word in words:
        groups["".join(sorted(word))].add(word)
    letters = collections.Counter("".join(words))
    largest = heapq.nlargest(100, groups.values(), key=len)
