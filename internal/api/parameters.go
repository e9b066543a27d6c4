package api

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ensue/schemas"
)

// bind fills a struct of parameters from the path and the query of a request, and refuses any other parameter.
// Each field has a query or a path tag, and a doc tag. It may also have the tags required, default, min and max.
func bind(r *http.Request, into any) error {
	query := r.URL.Query()
	var known []string
	parameters := reflect.ValueOf(into).Elem()
	for _, field := range parameterFields(parameters.Type()) {
		text := r.PathValue(field.Tag.Get("path"))
		if name := field.Tag.Get("query"); name != "" {
			text = cmp.Or(query.Get(name), field.Tag.Get("default"))
			known = append(known, name)
			query.Del(name)
		}
		if err := setParameter(field, parameters.FieldByIndex(field.Index), text); err != nil {
			return err
		}
	}
	for unknown := range query {
		return badRequest("there is no parameter %.40q here; it takes: %s", unknown, strings.Join(known, ", "))
	}
	return nil
}

// parameterFields returns the fields of a struct of parameters, with those of the structs that it embeds.
func parameterFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous })
}

// setParameter parses text into a field, which is a string, a bool or an integer.
func setParameter(field reflect.StructField, value reflect.Value, text string) error {
	name := field.Tag.Get("query")
	if len(text) > schemas.MaxField || !utf8.ValidString(text) {
		return badRequest("a parameter is not UTF-8, or is past the limit of %d bytes", schemas.MaxField)
	}
	if field.Tag.Get("required") != "" && strings.TrimSpace(text) == "" {
		return badRequest("the parameter %s is needed. %s", name, field.Tag.Get("doc"))
	}
	if text == "" {
		return nil
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString(text)
	case reflect.Bool:
		yes, err := strconv.ParseBool(text)
		if err != nil {
			return badRequest("%s must be true or false", name)
		}
		value.SetBool(yes)
	default:
		least, most := bounds(field)
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < least || n > most {
			return badRequest("%s must be a whole number from %d to %d", name, least, most)
		}
		value.SetInt(n)
	}
	return nil
}

// bounds returns the range of an integer parameter.
// Without tags, the range is from zero to the largest integer that JavaScript holds exactly.
func bounds(field reflect.StructField) (least, most int64) {
	least, _ = strconv.ParseInt(field.Tag.Get("min"), 10, 64)
	most, err := strconv.ParseInt(field.Tag.Get("max"), 10, 64)
	if err != nil {
		most = 1<<53 - 1
	}
	return least, most
}
