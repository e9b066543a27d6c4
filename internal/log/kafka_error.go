package log

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"

	"ensue/internal/sys"
)

// errUnfit is the error of an existing topic whose settings would lose messages or their order.
var errUnfit = errors.New("cannot use the topic")

// Permanent reports whether a call would fail in the same way however often it were made: its message is too large
// or invalid, or the user is not authorised.
func Permanent(err error) bool {
	return denied(err) || isAny(err,
		ErrTooLarge, kafka.InvalidRecord, kafka.InvalidTimestamp, kafka.InvalidTopic,
		kafka.UnsupportedCompressionType, kafka.UnsupportedForMessageFormat)
}

// Refused reports whether an error of Create is an answer that will be the same next time.
func Refused(err error) bool {
	var answer kafka.Error
	if !errors.As(err, &answer) {
		return errors.Is(err, errUnfit)
	}
	// These three pass, although kafka-go does not call them temporary.
	return !answer.Temporary() && !isAny(answer, kafka.Unknown, kafka.BrokerNotAvailable, kafka.ReplicaNotAvailable)
}

// mayPass reports whether a call that failed is worth making again.
func mayPass(err error) bool { return !Refused(err) && !Permanent(err) }

// denied reports whether the user lacks the right to make a request.
func denied(err error) bool {
	return isAny(err, kafka.TopicAuthorizationFailed, kafka.GroupAuthorizationFailed, kafka.ClusterAuthorizationFailed)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// errorOf returns the error that a code in a response stands for, with the broker's explanation if there is one.
func errorOf(code int16, explanation string) error {
	switch {
	case code == 0:
		return nil
	case explanation == "":
		return kafka.Error(code)
	}
	return fmt.Errorf("%w: %s", kafka.Error(code), explanation)
}

// insist makes a call until it succeeds, it fails with an error that again rejects, or patience runs out.
func insist(ctx context.Context, patience time.Duration, again func(error) bool, call func() error) error {
	deadline := time.Now().Add(patience)
	for wait := 20 * time.Millisecond; ; wait = min(wait*3/2, time.Second) {
		err := call()
		if err == nil || !again(err) || time.Now().After(deadline) {
			return err
		}
		if ended := sys.Sleep(ctx, wait); ended != nil {
			return errors.Join(ended, err)
		}
	}
}
