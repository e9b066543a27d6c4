package stages_test

import (
	"fmt"
	"strings"

	"ensue/schemas"
	"ensue/stages"
)

// A program that registers this kind and then calls ensue.Main can name it in a pipeline file.
func ExampleRegister() {
	type options struct {
		At string `yaml:"at" doc:"The text is cut where this first occurs."`
	}
	type document = *schemas.Document
	stages.Register(stages.Kind[options, document, document]{
		Name: "cut", Doc: "Removes a footer.", Defaults: options{At: "All rights reserved"},
		Open: func(_ *stages.Env, o options) (stages.Stage[document, document], error) {
			return stages.Each[document, document](func(d document) (document, error) {
				d.Text, _, _ = strings.Cut(d.Text, o.At)
				return d, nil
			}), nil
		},
	})

	var c stages.Config
	fmt.Println(c.Read("my.yaml", []byte(`data: .ensue
stages:
  - {name: cut, from: documents, to: bodies, options: {after: Follow us}}
  - {name: preprocess, from: bodies, to: annotations}`)))
	// Output: my.yaml:3: the kind cut has no field "after"; choose from at
}
