package scoreboard

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/schemas"
)

// These index the forecasters that are scored.
const (
	model = iota
	frequency
	recurrence
	forecasters
)

// A card is a scored outlook as the board keeps it. Scoring reads every card, so its stored form is packed by hand.
type card struct {
	day     forecast.Day
	scope   forecast.Scope
	days    int
	country string
	legend  *legend
	// odds is in the order of the legend's kinds.
	odds []odds
}

// until returns the last day of the card's window.
func (c *card) until() forecast.Day { return c.day + forecast.Day(c.days) }

type odds struct {
	// parts has the probability that each forecaster gave, in parts of schemas.Certain.
	parts     [forecasters]int32
	firstTime bool
}

func (o *odds) probability(forecaster int) float64 {
	return float64(o.parts[forecaster]) / schemas.Certain
}

// A legend is what many cards have in common.
type legend struct {
	Model string
	Kinds []string

	id legendID
	// index has the place of each kind in Kinds.
	index map[string]int
}

type legendID [8]byte

// legends has each legend by its id.
type legends map[legendID]*legend

// enrol returns the legend with a model and some kinds, and whether it is new.
func (all legends) enrol(model string, kinds []string) (l *legend, isNew bool) {
	sum := sha256.Sum256([]byte(model + "\n" + strings.Join(kinds, "\n")))
	id := legendID(sum[:])
	if l := all[id]; l != nil {
		return l, false
	}
	l = &legend{Model: model, Kinds: kinds, id: id, index: map[string]int{}}
	for i, kind := range kinds {
		l.index[kind] = i
	}
	all[id] = l
	return l, true
}

// cardOf returns the card of a valid outlook, or nil if another program has written one that makes no sense.
func cardOf(o *schemas.Outlook, l *legend) *card {
	day, dated := forecast.ParseDay(o.AsOf)
	scope := forecast.Scope{Level: forecast.Level(o.Scope), About: o.About}
	if !dated || o.Days < 1 || o.Days > forecast.MostDays || !slices.Contains(forecast.Levels[:], scope.Level) {
		return nil
	}
	c := &card{day: day, scope: scope, days: o.Days, country: o.Country, legend: l, odds: make([]odds, len(o.Kinds))}
	for i := range c.odds {
		for forecaster, parts := range [forecasters]int{o.Probability[i], o.Frequency[i], o.Recurrence[i]} {
			c.odds[i].parts[forecaster] = int32(min(max(parts, 1), schemas.Certain))
		}
		c.odds[i].firstTime = !slices.Contains(o.Repeats, i)
	}
	return c
}

// pack returns the stored form of all of a card that is not in its key.
func (c *card) pack() []byte {
	b := append(slices.Clone(c.legend.id[:]), byte(c.days))
	for _, o := range c.odds {
		for _, parts := range o.parts {
			n := uint64(parts) << 1
			if o.firstTime {
				n |= 1
			}
			b = binary.AppendUvarint(b, n)
		}
	}
	return append(b, c.country...)
}

// unpack fills a card from its key and its stored form. It reuses the card's memory.
func (c *card) unpack(key, value []byte, all legends) error {
	day, name := cutDay(key[len(cardKind):])
	level, about, _ := strings.Cut(string(name), "/")
	c.day = day
	c.scope = forecast.Scope{Level: forecast.Level(level), About: about}
	c.legend = all[legendID(value)]
	if c.legend == nil {
		return fmt.Errorf("the forecast of %s for %s has no list of kinds; delete the folder scoreboard", day, about)
	}
	value = value[len(legendID{}):]
	c.days = int(value[0])
	value = value[1:]
	c.odds = slices.Grow(c.odds[:0], len(c.legend.Kinds))[:len(c.legend.Kinds)]
	for i := range c.odds {
		for forecaster := range forecasters {
			n, size := binary.Uvarint(value)
			value = value[size:]
			c.odds[i].parts[forecaster] = int32(n >> 1)
			c.odds[i].firstTime = n&1 == 1
		}
	}
	c.country = string(value)
	return nil
}
