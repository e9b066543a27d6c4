package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
	"ensue/internal/safe"
	"ensue/schemas"
)

const feedsHelp = `A feed is shown by its host, a hash and its title, since the rest of its address may hold a secret.
Give an address to see which feed it is.`

func (a *app) feedsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "feeds [ADDRESS...]",
		Short: "Show the last success and the last error of each address that run has read",
		Long:  feedsHelp,
		RunE:  func(_ *cobra.Command, addresses []string) error { return a.showFeeds(addresses) },
	}
}

func (a *app) showFeeds(addresses []string) error {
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
	if len(addresses) > 0 {
		statuses, err = chooseFeeds(statuses, addresses)
		if err != nil {
			return errors.Join(err, readErr)
		}
	}
	if err := printItems(a, statuses, describeFeed); err != nil {
		return err
	}
	return readErr
}

// chooseFeeds returns the status of each of some addresses.
func chooseFeeds(statuses []ingest.Status, addresses []string) ([]ingest.Status, error) {
	var chosen []ingest.Status
	for _, address := range addresses {
		u, err := web.Parse(address)
		if err != nil {
			return nil, err
		}
		name := input.NameOf(u)
		i := slices.IndexFunc(statuses, func(s ingest.Status) bool { return s.Address == name })
		if i < 0 {
			return nil, fmt.Errorf(`no run has read %s; "ensue feeds" lists the feeds that were read`, name)
		}
		chosen = append(chosen, statuses[i])
	}
	return chosen, nil
}

func describeFeed(s ingest.Status) string {
	state := "ok"
	switch {
	case !s.Followed:
		state = "not followed"
	case s.Failures > 0:
		state = fmt.Sprintf("FAILING, %d in a row", s.Failures)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s  %s\n", safe.Line(s.Address), state)
	if s.Title != "" {
		fmt.Fprintf(&b, "  title         %s\n", safe.Line(s.Title))
	}
	fmt.Fprintf(&b, "  last success  %s, %d items; %d sent in all\n", localTime(s.LastSuccess), s.Items, s.Sent)
	if s.Rejected > 0 {
		fmt.Fprintf(&b, "  rejected      %d in all; \"ensue dlq list\" has their dead letters\n", s.Rejected)
	}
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

// letterOf returns the dead letter that keeps a bad record of the input.
func letterOf(r input.Record) *schemas.DeadLetter {
	id, content := r.Salvage()
	return &schemas.DeadLetter{
		Header: schemas.Header{ID: id},
		Stage:  config.SourceName,
		Reason: fmt.Sprintf("%s: %v", r.Place, r.Err),
		Topic:  config.DocumentsTopic,
		Key:    []byte(id),
		Value:  content,
	}
}

// addressInArgument matches an argument that is an address, or that gives a flag an address. It captures the address.
var addressInArgument = regexp.MustCompile(`(?is)(?:^|[=,])(https?://.*)`)

// withoutAddress puts the name of an address in its place, since the address may hold a secret.
func withoutAddress(argument string) string {
	match := addressInArgument.FindStringSubmatch(argument)
	if match == nil {
		return argument
	}
	name := "ADDRESS"
	if u, err := web.Parse(match[1]); err == nil {
		name = input.NameOf(u)
	}
	return strings.TrimSuffix(argument, match[1]) + name
}
