package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// A message that its topic can never hold is a permanent failure, so it is not tried again and it does not end the
// run. The messages around it are written, and the input that gave it becomes a dead letter.

// ErrTooLarge is wrapped in the error of a request with a record that its topic cannot hold.
var ErrTooLarge = log.ErrTooLarge

// largeMessage is the size from which a message is written by itself. It is below the brokers' default limit.
const largeMessage = 900 << 10

// appendFitting writes, in their order, the messages that a topic can hold. It returns
// the log's reason for each of the others, by the index of the message.
func (s *shared) appendFitting(ctx context.Context, topic string, messages []log.Message) (map[int]error, error) {
	refused := map[int]error{}
	// A write that is refused may have stored a part, and that part is then stored twice.
	// So the messages that are likely to be refused are kept apart from the start.
	isLarge := func(m log.Message) bool { return len(m.Key)+len(m.Value) >= largeMessage }
	oneByOne := false
	for start := 0; start < len(messages); {
		end := start + 1
		for !oneByOne && end < len(messages) && !isLarge(messages[start]) && !isLarge(messages[end]) {
			end++
		}
		err := s.append(ctx, topic, messages[start:end]...)
		switch {
		case errors.Is(err, log.ErrTooLarge) && end > start+1:
			oneByOne = true
			continue
		case errors.Is(err, log.ErrTooLarge):
			refused[start] = err
		case err != nil:
			return nil, err
		}
		start = end
	}
	return refused, nil
}

// appendLetters writes dead letters. A letter that is too large goes without its message.
func (s *shared) appendLetters(ctx context.Context, letters []log.Message) error {
	if len(letters) == 0 {
		return nil
	}
	defer s.letters.outdate()
	refused, err := s.appendFitting(ctx, config.DeadLettersTopic, letters)
	if err != nil {
		return err
	}
	var slim []log.Message
	for _, i := range slices.Sorted(maps.Keys(refused)) {
		d := unsealLetter(letters[i])
		d.Key = nil
		d.Value = []byte{}
		d.Omitted = true
		slim = append(slim, letterMessage(d))
	}
	return s.append(ctx, config.DeadLettersTopic, slim...)
}

// unsealLetter returns the letter in a message that this process has made.
func unsealLetter(m log.Message) *schemas.DeadLetter {
	d := new(schemas.DeadLetter)
	_ = schemas.Unmarshal(m.Value, d)
	return d
}

// storeOutputs makes the outputs and the dead letters of a job durable, and clears the letters that its work has
// made needless. The job gains a letter for each input whose output is too large.
func (r *runner) storeOutputs(ctx context.Context, j *job) error {
	refused, err := r.appendFitting(ctx, r.To, j.out)
	if err != nil {
		return err
	}
	for _, i := range slices.Sorted(maps.Keys(refused)) {
		r.blame(j, j.out[i], refused[i])
	}
	if err := r.appendLetters(ctx, j.dead); err != nil {
		return err
	}
	return r.clearLetters(ctx, r.Name, r.From, j.withoutFailed(j.in), r.headerOf)
}

// withoutFailed returns those of some inputs that have no dead letter in the job.
func (j *job) withoutFailed(in []log.Message) []log.Message {
	for _, letter := range j.dead {
		d := unsealLetter(letter)
		isKept := func(m log.Message) bool { return m.Partition == d.Partition && m.Offset == d.Offset }
		in = slices.DeleteFunc(slices.Clone(in), isKept)
	}
	return in
}

// blame adds to a job the dead letter of the input that gave an output.
func (r *runner) blame(j *job, output log.Message, reason error) {
	h := rawHeader(output)
	if len(j.in) == 0 {
		// A timer gave the output.
		letter := &schemas.DeadLetter{Header: h, Stage: r.Name, Reason: reason.Error(), Value: output.Value}
		j.dead = append(j.dead, sealLetter(letter))
		return
	}
	for _, m := range j.withoutFailed(r.sourcesOf(&h, j.in)) {
		j.dead = append(j.dead, r.deadLetter(m, reason))
	}
}

// sourcesOf returns the inputs that may have given an output. A stage mostly copies the header of its input.
// If it has not, every input is returned: a needless letter does less harm than a missing one.
func (r *runner) sourcesOf(output *schemas.Header, in []log.Message) []log.Message {
	var sameID, sameVersion []log.Message
	for _, m := range in {
		h := r.headerOf(m)
		if h.ID != output.ID {
			continue
		}
		sameID = append(sameID, m)
		if h.SameContent(output) {
			sameVersion = append(sameVersion, m)
		}
	}
	switch {
	case sameVersion != nil:
		return sameVersion
	case sameID != nil:
		return sameID
	}
	return in
}

// write appends messages of a run's input, and clears the letters that they make needless. It returns the
// indexes of the messages that are too large, in order. Those become dead letters, unless the input was posted:
// then someone is waiting to be told, and the error is the first such message's.
func (r *run) write(ctx context.Context, topic string, messages []log.Message, posted bool) ([]int, error) {
	refused, err := r.appendFitting(ctx, topic, messages)
	if err != nil {
		return nil, err
	}
	var indexes []int
	var written, letters []log.Message
	for i, m := range messages {
		reason := refused[i]
		switch {
		case reason == nil:
			written = append(written, m)
		case posted:
			return nil, fmt.Errorf("%.200s: %w; other records of the request may be stored", rawHeader(m).ID, reason)
		default:
			indexes = append(indexes, i)
			letters = append(letters, sealLetter(&schemas.DeadLetter{
				Header: rawHeader(m),
				Stage:  config.SourceName,
				Reason: reason.Error(),
				Topic:  topic,
				Value:  m.Value,
			}))
		}
	}
	if err := r.appendLetters(ctx, letters); err != nil {
		return nil, err
	}
	if r.replay != nil {
		r.replay.sent.Add(int64(len(written)))
	}
	r.tooLarge.Add(int64(len(letters)))
	r.metrics.dead.WithLabelValues(config.SourceName).Add(float64(len(letters)))
	return indexes, r.clearLetters(ctx, config.SourceName, topic, written, rawHeader)
}
