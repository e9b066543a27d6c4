package infer

import "ensue/internal/model/ensemble"

// Kinds lists the kinds of model that predict events. A pipeline has one model of each kind in use.
func Kinds() []string { return ensemble.Kinds }

// CheckModel reports why the file at path cannot serve as a model of events.
func CheckModel(path string) error {
	_, err := ensemble.OpenEach([]string{path})
	return err
}
