// Command footer is ensue with one more kind of stage, which cuts a footer off each text.
//
//	go run . run --config pipeline.yaml story.txt
package main

import (
	"strings"

	"ensue"
	"ensue/schemas"
	"ensue/stages"
)

type options struct {
	At string `yaml:"at" doc:"The text is cut where this first occurs."`
}

func main() {
	type document = *schemas.Document
	stages.Register(stages.Kind[options, document, document]{
		Name: "footer", Doc: "Removes a footer.", Defaults: options{At: "©"},
		Open: func(_ *stages.Env, o options) (stages.Stage[document, document], error) {
			return stages.Each[document, document](func(d document) (document, error) {
				d.Text, _, _ = strings.Cut(d.Text, o.At)
				return d, nil
			}), nil
		},
	})
	ensue.Main()
}
