"""Spends most of its time in what score() asks of the library. The argument is how much."""
import json
import sys


def load(count):
    return [{"id": i, "tags": [str(i * 7919 % 101)] * 4} for i in range(count)]


def score(records):
    return len(json.dumps(records, indent=1))


def tally(count):
    total = 0
    for i in range(count):
        total = (total * 31 + i) % 1000003
    return total


def main():
    records = load(300)
    total = 0
    for _ in range(40):
        for _ in range(int(sys.argv[1])):
            total += score(records)
        total += tally(15000)
    print(total)


main()
