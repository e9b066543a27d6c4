// Package ensemble opens the models of events that a user names.
package ensemble

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/shem"
	"ensue/internal/nn/device"
)

// Models has one of each kind at most, and one in all at least.
type Models struct {
	KnowSemLM *knowsemlm.Model
	SHEM      *shem.Model
}

// Kinds are those of the models of events.
var Kinds = []string{knowsemlm.Kind, shem.Kind}

// Open reads the models of some files, kinds or names, which have commas or
// plus signs between them. None is the bundled pair. If kinds are given, only those are kept.
func Open(names string, kinds ...string) (Models, error) {
	list := strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == '+' })
	if _, err := os.Stat(names); err == nil {
		list = []string{names}
	}
	return OpenEach(list, kinds...)
}

// OpenEach is like Open for a list.
func OpenEach(list []string, kinds ...string) (m Models, err error) {
	if len(kinds) == 0 {
		kinds = Kinds
	}
	if len(list) == 0 {
		list = kinds
	}
	for _, name := range list {
		b, err := bundled.Read(strings.TrimSpace(name), Kinds...)
		switch {
		case err != nil:
			return m, err
		case !slices.Contains(Kinds, b.Kind):
			err = fmt.Errorf("it is of kind %q, and one of kind %s is needed", b.Kind, strings.Join(kinds, " or "))
		case !slices.Contains(kinds, b.Kind):
		case b.Kind == knowsemlm.Kind && m.KnowSemLM == nil:
			m.KnowSemLM, err = knowsemlm.Open(b)
		case b.Kind == shem.Kind && m.SHEM == nil:
			m.SHEM, err = shem.Open(b)
		default:
			err = fmt.Errorf("it is the second of kind %q; name one of each kind at most", b.Kind)
		}
		if err != nil {
			return m, fmt.Errorf("open the model %s: %w", name, err)
		}
	}
	if m == (Models{}) {
		return m, fmt.Errorf("this needs a model of kind %q, and %s is not one", kinds[0], strings.Join(list, ","))
	}
	return m, nil
}

// Name joins those of the models with a plus sign.
func (m Models) Name() string {
	var names []string
	for _, p := range m.Probes() {
		names = append(names, p.Name)
	}
	return strings.Join(names, "+")
}

// Probes returns that of each model.
func (m Models) Probes() (probes []device.Probe) {
	if m.KnowSemLM != nil {
		probes = append(probes, m.KnowSemLM.Network().Probe)
	}
	if m.SHEM != nil {
		probes = append(probes, m.SHEM.Network().Probe)
	}
	return probes
}

// Queues runs the models. That of a model which is absent is nil, and does nothing when given nothing.
type Queues struct {
	Stories *device.Queue[*knowsemlm.Request]
	Windows *device.Queue[*shem.Request]
}

// On starts the models on a device.
func (m Models) On(where string) (q Queues, err error) {
	if m.KnowSemLM != nil {
		q.Stories, err = device.NewQueue(where, m.KnowSemLM.Network())
	}
	if m.SHEM != nil && err == nil {
		q.Windows, err = device.NewQueue(where, m.SHEM.Network())
	}
	return q, err
}
