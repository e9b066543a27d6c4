package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/stat"

	"ensue/internal/model/annotator"
	"ensue/internal/model/similar"
)

// Untuned is the cosine of an encoder's mean outputs, and Parts is the model's score without its vectors.
const Untuned, Parts = "untuned", "parts"

// Similarity scores a file of pairs of events. In the hard kind a line has two pairs,
// and the first is more alike. In the graded kind it has one, and how alike people find it.
func Similarity(m *similar.Model, untuned *annotator.Reader, file string) (figures []Figure, items int, err error) {
	events, grades, err := readPairs(file)
	if err != nil {
		return nil, 0, err
	}
	var scores, parts []float64
	for pair := range slices.Chunk(events, 2) {
		q := m.Query(pair[0])
		scores, parts = append(scores, q.Scores(pair[1:])[0]), append(parts, q.Parts(pair[1]))
	}
	systems := []struct {
		system, prefix string
		scores         []float64
	}{{Model, "", scores}, {Untuned, "", cosines(similar.Untuned(untuned, events))}, {Parts, "", parts}, {Model, "cosine_", cosines(m.Vectors(events))}}
	var total Sheet
	for _, s := range systems {
		if grades != nil {
			figures = append(figures, Figure{System: s.system, Measure: s.prefix + "spearman", Value: spearman(s.scores, grades)})
			continue
		}
		for pairs := range slices.Chunk(s.scores, 2) {
			var sheet Sheet
			sheet.choose(s.system, s.prefix+accuracy, pairs, 0)
			total.Add(sheet)
		}
	}
	if grades == nil {
		return append(total.Figures(), Figure{System: Chance, Measure: accuracy, Value: 0.5}), total.Items(), nil
	}
	return figures, len(grades), nil
}

func readPairs(file string) (events []similar.Event, grades []float64, err error) {
	const parts, graded, hard = 3, 7, 12
	width := 0
	for n, line := range strings.Split(file, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		fields := strings.Split(line, "|")
		for i := range fields {
			// A spreadsheet may quote each field.
			fields[i] = strings.Trim(fields[i], " \t\"")
		}
		if width = cmp.Or(width, len(fields)); len(fields) != width || width != graded && width != hard {
			return nil, nil, fmt.Errorf("line %d has %d fields; every line needs four events, or else two and a grade, and an event is subject | predicate | object", n+1, len(fields))
		}
		for e := range slices.Chunk(fields[:width/parts*parts], parts) {
			if events = append(events, similar.Event(e)); e[similar.Predicate] == "" {
				return nil, nil, fmt.Errorf("line %d has an event with no predicate", n+1)
			}
		}
		if last := fields[width-1]; width == graded {
			grade, err := strconv.ParseFloat(last, 64)
			if grades = append(grades, grade); err != nil || math.IsNaN(grade) {
				return nil, nil, fmt.Errorf("line %d has %q in place of a grade, such as 4.5", n+1, last)
			}
		}
	}
	if events == nil || len(grades) == 1 {
		return nil, nil, errors.New("it has too few pairs to score")
	}
	return events, grades, nil
}

func cosines(vectors [][]float32) (out []float64) {
	for pair := range slices.Chunk(vectors, 2) {
		out = append(out, float64(f32.DotProduct(pair[0], pair[1])))
	}
	return out
}

// spearman is zero if either list is all one value.
func spearman(a, b []float64) float64 {
	if r := stat.Correlation(ranks(a), ranks(b), nil); !math.IsNaN(r) {
		return r
	}
	return 0
}

// ranks gives tied values their mean rank.
func ranks(values []float64) (out []float64) {
	sorted := slices.Sorted(slices.Values(values))
	for _, v := range values {
		lo, _ := slices.BinarySearch(sorted, v)
		hi := sort.Search(len(sorted), func(i int) bool { return sorted[i] > v })
		out = append(out, float64(lo+hi-1)/2)
	}
	return out
}
