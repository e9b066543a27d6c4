package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"ensue/abstract"
	"ensue/internal/engine"
	"ensue/internal/ingest/input"
	"ensue/internal/story"
	"ensue/schemas"
	"ensue/stages"
)

// A body may have so many bytes, take so long, and hold so many records.
const mostBody, bodyTime, mostRecords = 8 << 20, 30 * time.Second, 10000

// takeBody reads that of a request into memory, within the limits.
func takeBody(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodPost {
		return nil
	}
	tooLarge := failf(http.StatusRequestEntityTooLarge, "the body is past the limit of %d MiB; send fewer documents at a time", mostBody>>20)
	if r.ContentLength > mostBody {
		return tooLarge
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTime))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostBody))
	if errors.As(err, new(*http.MaxBytesError)) {
		return tooLarge
	} else if err != nil {
		return failf(http.StatusBadRequest, "the body was cut short, or took more than %v", bodyTime)
	}
	_ = control.SetReadDeadline(time.Time{})
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}

// records reads a body as a file of JSON would be read, or as one text if its type says so.
func records(r *http.Request) (all []input.Record, err error) {
	body, _ := io.ReadAll(r.Body)
	kind, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	o := input.Options{Format: "json", Encoding: parameters["charset"]}
	// A browser's fetch calls any string plain text.
	if text := bytes.TrimLeft(body, "\ufeff \t\r\n"); len(text) == 0 {
		return nil, failf(http.StatusBadRequest, `the body is empty; send {"text": "…"}`)
	} else if kind == "text/plain" && text[0] != '{' && !json.Valid(text) {
		o.Format = input.Text
	}
	if err := o.Check(); err != nil {
		return nil, failf(http.StatusUnsupportedMediaType, "%v", err)
	}
	size := 0
	for record := range o.Read(input.Origin{Name: "body"}, bytes.NewReader(body)) {
		if d := record.Document; d != nil {
			if size += len(d.Text); o.Format == input.Text {
				d.ID = d.Sum()[:12]
			}
		}
		switch {
		case record.Err != nil:
			// The cures that are flags do not apply here.
			reason, _, _ := strings.Cut(record.Err.Error(), "; name ")
			return nil, failf(http.StatusBadRequest, "%s: %s", record.Place, reason)
		case record.Document == nil && record.Events == nil && record.Annotation == nil:
			return nil, failf(http.StatusBadRequest, "%s is not a document", record.Place)
		case len(all) == mostRecords || size > 4*mostBody:
			return nil, failf(http.StatusRequestEntityTooLarge, "the body is past the limit of %d records, or of %d MiB unpacked", mostRecords, 4*mostBody>>20)
		}
		all = append(all, record)
	}
	return all, nil
}

// An Explained is a prediction, and if that was asked for, the text that it is about.
type Explained struct {
	*schemas.Prediction
	Article *schemas.Article `json:"article,omitempty"`
}

func (a *Server) predict(r *http.Request, p struct {
	Article bool `query:"article" doc:"Add the text, with its events and names marked."`
}) (out Explained, err error) {
	in, err := records(r)
	if err != nil {
		return out, err
	} else if len(in) != 1 {
		return out, failf(http.StatusBadRequest, "the body has %d documents; send one here, or many to /v1/documents", len(in))
	}
	err = a.work(r.Context(), func() (err error) {
		d := in[0].Events
		if in[0].Document != nil {
			d, err = a.readEvents(r.Context(), in[0].Document)
		} else if d == nil {
			d, err = abstract.Events(in[0].Annotation)
		}
		if err != nil {
			return err
		}
		d.Thread = nil
		if out.Prediction, err = engine.Ask[*schemas.Prediction](r.Context(), a.pipeline, stages.InferKind, d); err == nil && p.Article {
			_, articles := story.LayOut([]*schemas.Events{d}, [][]schemas.Omission{out.Missing})
			out.Article = &articles[0]
		}
		return err
	})
	return out, err
}

// A Receipt says that some documents are stored. Their predictions follow.
type Receipt struct {
	IDs []string `json:"ids"`
}

func (a *Server) accept(r *http.Request, in []input.Record) (Receipt, error) {
	receipt, batch := Receipt{[]string{}}, []schemas.Record(nil)
	for _, record := range in {
		var next schemas.Record = record.Document
		if record.Events != nil {
			next = record.Events
		} else if record.Annotation != nil {
			next = record.Annotation
		}
		receipt.IDs, batch = append(receipt.IDs, next.Head().ID), append(batch, next)
	}
	return receipt, a.pipeline.Send(r.Context(), batch)
}

func (a *Server) send(r *http.Request, _ struct{}) (Receipt, error) {
	in, err := records(r)
	if err != nil {
		return Receipt{}, err
	}
	return a.accept(r, in)
}

func (a *Server) appendEvents(r *http.Request, p struct {
	ID string `path:"id" doc:"The story."`
}) (Receipt, error) {
	wrong := failf(http.StatusBadRequest, `send {"events": [{"lemma": "arrest", "subject": "police"}]} here, and texts and retractions to /v1/documents`)
	in, err := records(r)
	switch {
	case err != nil && !strings.HasSuffix(err.Error(), `no "text"`):
		return Receipt{}, err
	case err != nil || slices.ContainsFunc(in, func(record input.Record) bool { return record.Events == nil }):
		return Receipt{}, wrong
	}
	for _, record := range in {
		if record.Events.Story = p.ID; record.Unnamed {
			record.Events.ID = input.IDOf(record.Events)
		}
	}
	return a.accept(r, in)
}
