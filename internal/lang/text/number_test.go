package text

import (
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	for words, want := range map[string][2]int{
		"1,200 people":                  {1200, 1},
		"1.5 million":                   {1_500_000, 2},
		"a dozen men":                   {12, 2},
		"two hundred and twenty - five": {225, 6},
		"three thousand and a dog":      {3000, 2},
		"two and three":                 {2, 1},
		"twenty - year - old":           {20, 1},
		"a man":                         {},
		"7.1":                           {},
		"999999999 million":             {},
		"":                              {},
	} {
		if n, length := Number(strings.Fields(words)); [2]int{n, length} != want {
			t.Errorf("%q: got %d in %d words; want %v", words, n, length, want)
		}
	}
}
