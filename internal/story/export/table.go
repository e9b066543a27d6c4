// Package export lays events, incidents, stories and situations out as tables, and writes a table as CSV or GeoJSON.
// Users' text stays text in both: no cell is a formula, and neither has a character that a terminal would obey.
package export

import (
	"bytes"
	"encoding/csv"
	"strconv"

	"golang.org/x/text/language"

	"ensue/internal/safe"
	"ensue/schemas"
)

// A Table has rows with a cell for each of its columns.
type Table struct {
	Columns []string
	Rows    []Row
}

// A Row is one thing in a table.
type Row struct {
	// Cells has a string, an int or a float64 for each column, or nil for a number that is not known.
	Cells []any
	// Place is where the thing is on a map, or nil.
	Place *schemas.Place
}

// CSV returns the table with its header.
func (t Table) CSV() []byte {
	header := Row{}
	for _, name := range t.Columns {
		header.Cells = append(header.Cells, name)
	}
	return CSV(append([]Row{header}, t.Rows...))
}

// CSV returns some rows with no header.
func CSV(rows []Row) []byte {
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	for _, row := range rows {
		fields := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			fields[i] = field(cell)
		}
		// Writing to memory cannot fail.
		_ = w.Write(fields)
	}
	w.Flush()
	return b.Bytes()
}

// field writes a cell for a spreadsheet. A number is no text, so that a spreadsheet reads its minus as a sign.
func field(cell any) string {
	switch cell := cell.(type) {
	case string:
		return safe.Cell(cell)
	case int:
		return strconv.Itoa(cell)
	case float64:
		return strconv.FormatFloat(cell, 'f', -1, 64)
	}
	return ""
}

// GeoJSON returns a collection with a point for each row that has a place, and counts the rows that it leaves out.
// The cells are the properties of the point, and an empty cell is null.
func (t Table) GeoJSON() (file []byte, unplaced int, err error) {
	type object = map[string]any
	features := []object{}
	for _, row := range t.Rows {
		if row.Place == nil {
			unplaced++
			continue
		}
		properties := object{}
		for i, cell := range row.Cells {
			if cell == "" {
				cell = nil
			}
			properties[t.Columns[i]] = cell
		}
		features = append(features, object{
			"type":       "Feature",
			"id":         properties["id"],
			"geometry":   object{"type": "Point", "coordinates": []float64{row.Place.Lon, row.Place.Lat}},
			"properties": properties,
		})
	}
	file, err = safe.JSON(object{"type": "FeatureCollection", "features": features})
	return file, unplaced, err
}

var placeColumns = []string{"place", "place_id", "country", "lat", "lon"}

// placeCells returns a cell for each of placeColumns. The place may be nil.
func placeCells(p *schemas.Place) []any {
	if p == nil {
		return []any{"", "", "", nil, nil}
	}
	return []any{p.Name, p.ID, p.Country, p.Lat, p.Lon}
}

func countryOf(p *schemas.Place) string {
	if p == nil {
		return ""
	}
	return p.Country
}

func countCell(n *int) any {
	if n == nil {
		return nil
	}
	return *n
}

// iso3 returns a country's code of three letters. Pandas takes Namibia's code of two, NA, for an empty cell.
func iso3(code string) string {
	region, err := language.ParseRegion(code)
	if err != nil || !region.IsCountry() {
		return ""
	}
	return region.ISO3()
}
