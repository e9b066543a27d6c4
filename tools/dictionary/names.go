package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/model/dictionary"
)

// births counts the boys and the girls who were given a name.
type births struct{ boys, girls int }

// addFirstNames adds the names that were given nearly always to boys, or nearly always to girls.
// The table is CSV with the columns first_name, sex and count, and may have a row for each year.
func addFirstNames(words classes, table io.Reader) error {
	const fewestBirths, odds = 200, 19
	counts, err := countBirths(table)
	if err != nil {
		return err
	}
	for name, b := range counts {
		switch {
		case b.boys >= max(fewestBirths, odds*b.girls):
			words[name] |= dictionary.Male
		case b.girls >= max(fewestBirths, odds*b.boys):
			words[name] |= dictionary.Female
		}
	}
	return nil
}

func countBirths(table io.Reader) (map[string]births, error) {
	rows, err := csv.NewReader(table).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("the table is empty; give it on standard input")
	}
	nameColumn := slices.Index(rows[0], "first_name")
	sexColumn := slices.Index(rows[0], "sex")
	countColumn := slices.Index(rows[0], "count")
	if min(nameColumn, sexColumn, countColumn) < 0 {
		return nil, fmt.Errorf("the columns are %v; name them first_name, sex and count", rows[0])
	}
	counts := map[string]births{}
	for _, row := range rows[1:] {
		count, err := strconv.Atoi(row[countColumn])
		if err != nil {
			return nil, err
		}
		name := strings.ToLower(row[nameColumn])
		b := counts[name]
		if strings.EqualFold(row[sexColumn], "f") {
			b.girls += count
		} else {
			b.boys += count
		}
		counts[name] = b
	}
	return counts, nil
}
