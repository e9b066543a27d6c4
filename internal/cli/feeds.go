package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/ingest"
	"ensue/internal/safe"
)

func (a *app) feedsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "feeds",
		Short: "Show the last success and the last error of each address that run has read",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.showFeeds() },
	}
}

func (a *app) showFeeds() error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	// The state of feeds is in the data folder even if the topics are on Kafka.
	settings.Kafka.Brokers = nil
	if err := needData(settings); err != nil {
		return err
	}
	// The feeds whose state can be read are shown even if the state of others cannot.
	statuses, readErr := ingest.Statuses(settings.FeedsFolder())
	if len(statuses) == 0 && readErr == nil {
		a.notef(`No address has been read into %s. "ensue run --follow ADDRESS" follows a feed.`, settings.Data)
	}
	if err := printItems(a, statuses, describeFeed); err != nil {
		return err
	}
	return readErr
}

func describeFeed(s ingest.Status) string {
	state := "ok"
	if s.Failures > 0 {
		state = fmt.Sprintf("FAILING, %d in a row", s.Failures)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s  %s\n", safe.Line(s.Address), state)
	fmt.Fprintf(&b, "  last success  %s, %d items; %d sent in all\n", localTime(s.LastSuccess), s.Items, s.Sent)
	if s.LastError != "" {
		fmt.Fprintf(&b, "  last error    %s, %s\n", localTime(s.LastFailure), safe.Line(s.LastError))
	}
	if s.NextPoll.After(time.Now()) {
		fmt.Fprintf(&b, "  next poll     %s\n", localTime(s.NextPoll))
	}
	return b.String()
}

func localTime(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format(time.DateTime)
}
