package gold

import (
	"archive/tar"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"ensue/schemas"
)

// A Time is a phrase that is labelled as a time.
type Time struct {
	schemas.Span
	// Days is nil unless the phrase is a day, a month or a year of the common era.
	Days *schemas.Period
}

// A Dated is a document whose times are all labelled.
type Dated struct {
	schemas.Document
	Times []Time
}

// Days returns the days of a value in TIMEX2 that is a day, a month or a year, and nil for any other value.
// A time of day counts as its day.
func Days(value string) *schemas.Period {
	value, _, _ = strings.Cut(value, "T")
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{{time.DateOnly, 0, 0, 1}, {"2006-01", 0, 1, 0}, {"2006", 1, 0, 0}} {
		if from, err := time.Parse(form.layout, value); err == nil {
			to := from.AddDate(form.years, form.months, form.days-1)
			return &schemas.Period{From: from.Format(time.DateOnly), To: to.Format(time.DateOnly)}
		}
	}
	return nil
}

// WikiWars reads the tar archive of the WikiWars corpus (Mazur and Dale, 2010). The articles whose number is a
// multiple of three are the split dev, and the rest are the split test.
func WikiWars(archive io.Reader, split string) ([]Dated, error) {
	var docs []Dated
	for members := tar.NewReader(archive); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		name, isKey := strings.CutSuffix(path.Base(header.Name), ".key.xml")
		prefix, _, _ := strings.Cut(name, "_")
		number, err := strconv.Atoi(prefix)
		if !isKey || err != nil || number%3 == 0 != (split == "dev") {
			continue
		}
		d, err := readTimex(members)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", header.Name, err)
		}
		d.ID = name
		docs = append(docs, d)
	}
	slices.SortFunc(docs, func(a, b Dated) int { return strings.Compare(a.ID, b.ID) })
	return docs, nil
}

// readTimex reads a document with inline TIMEX2 tags, which may nest. The tag before its TEXT has its date.
func readTimex(in io.Reader) (Dated, error) {
	var d Dated
	var text strings.Builder
	// open has the index in d.Times of each tag that is not yet closed.
	var open []int
	inText := false
	decoder := xml.NewDecoder(in)
	decoder.Strict = false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			d.Text = text.String()
			return d, nil
		}
		if err != nil {
			return Dated{}, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			days := Days(attribute(t, "val"))
			switch {
			case t.Name.Local == "TEXT":
				inText = true
			case inText && t.Name.Local == "TIMEX2":
				open = append(open, len(d.Times))
				d.Times = append(d.Times, Time{Span: schemas.Span{Start: text.Len()}, Days: days})
			case days != nil:
				d.Published = days.From
			}
		case xml.EndElement:
			if last := len(open) - 1; last >= 0 && t.Name.Local == "TIMEX2" {
				d.Times[open[last]].End = text.Len()
				open = open[:last]
			}
		case xml.CharData:
			if inText {
				text.Write(t)
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// TimeLabels reads lines of a document's id, the offsets of a phrase and its value in TIMEX2, parted by tabs.
// It returns the times of each document. A line that starts with # is a comment.
func TimeLabels(content string) (map[string][]Time, error) {
	labels := map[string][]Time{}
	for n, line := range strings.Split(content, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		id, rest, _ := strings.Cut(line, "\t")
		var t Time
		var value string
		if _, err := fmt.Sscan(rest, &t.Start, &t.End, &value); err != nil {
			return nil, fmt.Errorf("line %d needs an id, a start, an end and a value, parted by tabs", n+1)
		}
		t.Days = Days(value)
		labels[id] = append(labels[id], t)
	}
	return labels, nil
}
