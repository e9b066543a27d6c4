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

// The baselines of similarity.
const (
	// Untuned is the cosine of an encoder's mean outputs.
	Untuned = "untuned"
	// Parts is the model's score without its vectors.
	Parts = "parts"
)

// pairScores has one system's score for each pair of events. Prefix starts the name of its measure.
type pairScores struct {
	system, prefix string
	scores         []float64
}

// Similarity scores a file of pairs of events. In the hard kind of file a line has two pairs, and the first pair is
// more alike. In the graded kind a line has one pair, and how alike people find it.
func Similarity(m *similar.Model, untuned *annotator.Reader, file string) (figures []Figure, items int, err error) {
	events, grades, err := readPairs(file)
	if err != nil {
		return nil, 0, err
	}
	systems := scorePairs(m, untuned, events)
	if grades != nil {
		for _, s := range systems {
			correlation := spearman(s.scores, grades)
			figures = append(figures, Figure{System: s.system, Measure: s.prefix + "spearman", Value: correlation})
		}
		return figures, len(grades), nil
	}
	var total Sheet
	for _, s := range systems {
		for line := range slices.Chunk(s.scores, 2) {
			var sheet Sheet
			sheet.choose(s.system, s.prefix+accuracy, line, 0)
			total.Add(sheet)
		}
	}
	figures = append(total.Figures(), Figure{System: Chance, Measure: accuracy, Value: 0.5})
	return figures, total.Items(), nil
}

// scorePairs has each system score some events, two at a time.
func scorePairs(m *similar.Model, untuned *annotator.Reader, events []similar.Event) []pairScores {
	var whole, parts []float64
	for pair := range slices.Chunk(events, 2) {
		q := m.Query(pair[0])
		whole = append(whole, q.Scores(pair[1:])[0])
		parts = append(parts, q.Parts(pair[1]))
	}
	return []pairScores{
		{system: Model, scores: whole},
		{system: Untuned, scores: cosines(similar.Untuned(untuned, events))},
		{system: Parts, scores: parts},
		{system: Model, prefix: "cosine_", scores: cosines(m.Vectors(events))},
	}
}

// The numbers of fields in an event, and in a line of each kind of file.
const (
	eventFields  = 3
	gradedFields = 2*eventFields + 1
	hardFields   = 4 * eventFields
)

// readPairs returns the events of a file in order, and the grade of each pair if the file is graded.
func readPairs(file string) (events []similar.Event, grades []float64, err error) {
	const layout = "every line needs four events, or else two and a grade, and an event is subject | predicate | object"
	// The first line sets the width of all lines.
	width := 0
	for n, line := range strings.Split(file, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		fields := splitFields(line)
		width = cmp.Or(width, len(fields))
		if len(fields) != width || width != gradedFields && width != hardFields {
			return nil, nil, fmt.Errorf("line %d has %d fields; %s", n+1, len(fields), layout)
		}
		for e := range slices.Chunk(fields[:width-width%eventFields], eventFields) {
			if e[similar.Predicate] == "" {
				return nil, nil, fmt.Errorf("line %d has an event with no predicate", n+1)
			}
			events = append(events, similar.Event(e))
		}
		if width == hardFields {
			continue
		}
		last := fields[width-1]
		grade, err := strconv.ParseFloat(last, 64)
		if err != nil || math.IsNaN(grade) {
			return nil, nil, fmt.Errorf("line %d has %q in place of a grade, such as 4.5", n+1, last)
		}
		grades = append(grades, grade)
	}
	if events == nil || len(grades) == 1 {
		return nil, nil, errors.New("it has too few pairs to score")
	}
	return events, grades, nil
}

func splitFields(line string) []string {
	fields := strings.Split(line, "|")
	for i := range fields {
		// A spreadsheet may quote each field.
		fields[i] = strings.Trim(fields[i], " \t\"")
	}
	return fields
}

// cosines compares some unit vectors, two at a time.
func cosines(vectors [][]float32) (out []float64) {
	for pair := range slices.Chunk(vectors, 2) {
		out = append(out, float64(f32.DotProduct(pair[0], pair[1])))
	}
	return out
}

// spearman returns the correlation of the ranks of two lists, or zero if either list is all one value.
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
