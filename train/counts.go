package train

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// counts says how often each label has been seen.
type counts map[string]int

// atLeast returns the labels that were seen n times or more, commonest first. It leaves out the empty label.
func (c counts) atLeast(n int) []string {
	labels := slices.Collect(maps.Keys(c))
	labels = slices.DeleteFunc(labels, func(label string) bool { return c[label] < n || label == "" })
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
	return labels
}

// commonest returns the first label that atLeast would, or the empty label if there is none.
func (c counts) commonest(least int) string {
	labels := c.atLeast(least)
	if len(labels) == 0 {
		return ""
	}
	return labels[0]
}

// total returns the sum of all the counts.
func (c counts) total() int {
	sum := 0
	for _, n := range c {
		sum += n
	}
	return sum
}

// upTo returns the first n labels, or all of them if there are fewer.
func upTo(n int, labels []string) []string { return labels[:min(n, len(labels))] }
