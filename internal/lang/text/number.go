package text

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	numberWords = map[string]float64{
		"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
		"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
		"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
		"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	}
	scales = map[string]float64{"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6}
	figure = regexp.MustCompile(`^(?:\d{1,9}|\d{1,3}(?:,\d{3}){1,2})(?:\.\d+)?$`)
)

// Number reads the whole number that starts some words in lower case, such as "1,200", "1.5 million", "a dozen" or
// "two hundred and twenty - five". It returns the number and how many words spell it, which is zero if none do.
func Number(words []string) (n, length int) {
	// Total has the thousands and millions that are complete, and group has what follows them.
	var total, group float64
	// room is the least number that cannot be added to the group: after "twenty" it is ten.
	room := 100.0
read:
	for i, word := range words {
		value, spelt := numberWords[word]
		switch scale := scales[word]; {
		case i == 0 && word == "a":
			group = 1
			room = 0
			continue
		case i == 0 && word != "" && word[0] <= '9' && figure.MatchString(word):
			// The pattern admits only what can be parsed.
			group, _ = strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64)
			room = 0
		case spelt && value < room:
			group += value
			room = 0
			if value >= 20 {
				room = 10
			}
		case scale >= 1e3 && group > 0:
			total += group * scale
			group = 0
			room = 100
		case scale > 0 && group > 0:
			group *= scale
			room = 100
		case i == length && i > 0 && (word == "-" && room == 10 || word == "and" && room == 100):
			continue
		default:
			break read
		}
		length = i + 1
	}
	total += group
	if length == 0 || total > math.MaxInt32 || math.Abs(total-math.Round(total)) > 1e-6 {
		return 0, 0
	}
	return int(math.Round(total)), length
}
