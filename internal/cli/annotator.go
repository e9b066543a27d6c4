package cli

import (
	"errors"
	"sync"

	"ensue/abstract"
	"ensue/internal/api/query"
	"ensue/internal/nn/device"
	"ensue/preprocess"
	"ensue/schemas"
)

var errNoText = errors.New(`the record holds events, and this command needs a document with a "text"`)

// A lazyAnnotator is loaded only if a text is met.
type lazyAnnotator func() (*preprocess.Annotator, error)

func lazily(where, path string) lazyAnnotator {
	return sync.OnceValues(func() (*preprocess.Annotator, error) { return preprocess.OpenOn(where, path) })
}

func (a *app) lazyAnnotator(path string) (lazyAnnotator, error) {
	open := lazily(a.device, path)
	// A bad file or a missing GPU must not be blamed on each record.
	if path != "" || a.device == device.CUDA {
		if _, err := open(); err != nil {
			return nil, err
		}
	}
	return open, nil
}

// together reads the documents among some records.
func (open lazyAnnotator) together(records []record) error {
	var docs []*schemas.Document
	var owners []*record
	for i, r := range records {
		if r.Err == nil && r.Document != nil {
			docs, owners = append(docs, r.Document), append(owners, &records[i])
		}
	}
	if open == nil || len(docs) < 2 {
		return nil
	}
	annotator, err := open()
	if err != nil {
		return err
	}
	annotations, err := annotator.AnnotateAll(docs)
	for i, a := range annotations {
		owners[i].read = a
	}
	return err
}

func (open lazyAnnotator) annotation(r record) (*schemas.Annotation, error) {
	annotator, err := open()
	switch {
	case err != nil || r.read != nil:
		return r.read, err
	case r.Annotation != nil:
		return annotator.Complete(r.Annotation)
	case r.Document != nil:
		return annotator.Annotate(r.Document)
	}
	return nil, errNoText
}

func (open lazyAnnotator) events(r record) (*schemas.Events, error) {
	if r.Events != nil {
		return r.Events, nil
	}
	annotation, err := open.annotation(r)
	if err != nil {
		return nil, err
	}
	return abstract.Events(annotation)
}

func (open lazyAnnotator) document(d *schemas.Document) (*schemas.Events, error) {
	var r record
	r.Document = d
	return open.events(r)
}

func (open lazyAnnotator) reader() query.Reader { return open.document }
