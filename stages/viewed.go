package stages

// Viewed is a stage whose records are shown by a view, which is a kind that reads no topic and writes none. A process
// that runs the stage keeps that view up to date in its data folder, so that a command that only reads answers at once.
type Viewed interface {
	// View returns the name of the view's kind.
	View() string
}
