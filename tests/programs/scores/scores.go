// Spends most of its time in what score() asks of the library. The argument is how much.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
)

type record struct {
	ID   int
	Tags []string
}

func score(records []record) int {
	text, _ := json.MarshalIndent(records, "", " ")
	return len(text)
}

func tally(count int) (total int) {
	for i := 0; i < count; i++ {
		total = (total*31 + i) % 1000003
	}
	return total
}

func main() {
	times, _ := strconv.Atoi(os.Args[1])
	records := make([]record, 3000)
	for i := range records {
		records[i] = record{i, []string{"a", "b", strconv.Itoa(i)}}
	}
	total := 0
	for round := 0; round < 40; round++ {
		for i := 0; i < times; i++ {
			total += score(records)
		}
		total += tally(200000)
	}
	fmt.Println(total)
}
