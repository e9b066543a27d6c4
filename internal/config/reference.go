package config

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"ensue/internal/model"
)

// Reference describes the fields of a pipeline file and the registered kinds, in Markdown.
// It takes the defaults from the default pipeline file, as they are with no environment variable set.
func Reference(defaultFile []byte) (string, error) {
	var c Pipeline
	unset := func(string) (string, bool) { return "", false }
	if err := c.read("the default pipeline", defaultFile, unset); err != nil {
		return "", err
	}
	c.Train.Epochs = DefaultEpochs
	c.Train.MinCount = model.DefaultMinCount

	var b strings.Builder
	b.WriteString("## Fields\n")
	writeTable(&b, "At the top:", c)
	writeTable(&b, "Under `kafka`:", c.Kafka)
	writeTable(&b, "In each item of `topics`:", Topic{})
	writeTable(&b, "Under `source`:", c.Source)
	writeTable(&b, "In each item of `stages`:", Stage{Batch: DefaultBatch})
	writeTable(&b, "In each item of `sinks`:", Sink{Attempts: DefaultAttempts})
	writeTable(&b, "Under a sink's `when`:", Filter{})
	writeTable(&b, "Under `train`:", c.Train)
	fmt.Fprintf(&b, "\nWith `scratch`, the default of `epochs` is %d.\n", ScratchEpochs)

	b.WriteString("\n## Kinds\n")
	for _, name := range listedKinds() {
		k := kinds[name]
		heading := fmt.Sprintf("### %s\n\n%s Reads %s, writes %s.", name, k.Doc, recordName(k.In), recordName(k.Out))
		if k.Alone {
			heading += " One process runs it at a time, and any others stand by."
		}
		writeTable(&b, heading, k.Options())
	}
	return b.String(), nil
}

func recordName(t reflect.Type) string {
	if t == nil {
		return "nothing"
	}
	return "`" + t.Name() + "`"
}

// writeTable writes a heading, and a row for each field of a struct that holds the defaults.
func writeTable(b *strings.Builder, heading string, defaults any) {
	fmt.Fprintf(b, "\n%s\n", heading)
	v := reflect.Indirect(reflect.ValueOf(defaults))
	if len(fieldsOf(v.Type())) > 0 {
		b.WriteString("\n| Field | Value | Meaning |\n|---|---|---|\n")
	}
	for field, value := range v.Fields() {
		if name := yamlName(field); name != "" {
			fmt.Fprintf(b, "| `%s` | %s%s | %s |\n", name, describe(field.Type), byDefault(value), field.Tag.Get("doc"))
		}
	}
}

// byDefault returns the words that give a default, or "" for a default that is empty or has fields of its own.
func byDefault(v reflect.Value) string {
	nested := v.Kind() == reflect.Struct || v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct
	if v.IsZero() || nested || v.Kind() == reflect.Slice && v.Len() == 0 {
		return ""
	}
	text := fmt.Sprint(v)
	if _, ok := v.Interface().(time.Duration); ok {
		// Go writes two hours as 2h0m0s.
		text = strings.Replace(text, "m0s", "m", 1)
		text = strings.Replace(text, "h0m", "h", 1)
	}
	return ", by default `" + text + "`"
}
