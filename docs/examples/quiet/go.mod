module quiet

go 1.26.8

require ensue v0.0.0

// Point this at your checkout of ensue, and then run "go mod tidy".
replace ensue => ../../..
