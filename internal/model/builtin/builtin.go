// Package builtin lists the kinds of model that ensue is built with. Importing it registers them with package model.
package builtin

import (
	// Each line adds one kind.
	_ "ensue/internal/model/knowsemlm"
	_ "ensue/internal/model/shem"
)
