package config

import (
	"fmt"
	"time"

	"ensue/internal/ingest/input"
)

// Source says what a run reads, and how any command reads its input. Each field but Inputs has a flag too.
type Source struct {
	Inputs       []string      `yaml:"inputs" doc:"Files, folders and addresses that run reads if its command line names none."`
	Poll         time.Duration `yaml:"poll" doc:"How often a followed address is asked for news."`
	Timeout      time.Duration `yaml:"timeout" doc:"How long a request may take."`
	Articles     bool          `yaml:"articles" doc:"Fetch the page of each item of a feed, and read its article in place of the teaser."`
	HostDelay    time.Duration `yaml:"host_delay" doc:"The least time between two articles from one host."`
	AllowPrivate bool          `yaml:"allow_private" doc:"Follow links and redirects to loopback, private and link-local addresses."`
	Format       string        `yaml:"input_format" doc:"Read every file as text, json, csv, html, markdown, feed, opml, nitf or conll."`
	Encoding     string        `yaml:"encoding" doc:"The encoding of files that are not UTF-8, such as windows-1252."`
	Delimiter    string        `yaml:"delimiter" doc:"What stands between the cells of a table: one mark, or tab."`
	DateOrder    string        `yaml:"date_order" doc:"dmy or mdy, for dates such as 01/02/2026."`
	TextField    string        `yaml:"text_field" doc:"The field or column with the text. In JSON, a.b is b inside a."`
	TitleField   string        `yaml:"title_field" doc:"The field or column with the title."`
	DateField    string        `yaml:"date_field" doc:"The field or column with the date."`
	IDField      string        `yaml:"id_field" doc:"The field or column with the id."`
	URLField     string        `yaml:"url_field" doc:"The field or column with the address."`
}

// leastPoll keeps a slip of the unit from flooding a publisher.
const leastPoll = 100 * time.Millisecond

// Check reports a value that a field cannot have.
func (s Source) Check() error {
	tooOften := s.Poll != 0 && s.Poll < leastPoll
	if tooOften || s.Timeout < 0 || s.HostDelay < 0 {
		return fmt.Errorf("poll must be at least %v, and no time may be negative", leastPoll)
	}
	return s.InputOptions().Check()
}

// InputOptions returns the fields that say how a file is read.
func (s Source) InputOptions() input.Options {
	return input.Options{
		Format:     s.Format,
		Encoding:   s.Encoding,
		Delimiter:  s.Delimiter,
		DateOrder:  s.DateOrder,
		TextField:  s.TextField,
		TitleField: s.TitleField,
		DateField:  s.DateField,
		IDField:    s.IDField,
		URLField:   s.URLField,
	}
}
