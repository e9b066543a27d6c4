package log

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"golang.org/x/sync/errgroup"
)

// The transport of kafka-go routes by a list of topics that is fixed when it starts, or else by all the topics of
// the cluster. So the log finds the leaders of a topic when it uses that topic, and leaves the transport only the
// connections.

const (
	// layoutLife is how long a layout is trusted while no request fails.
	layoutLife = 2 * time.Second
	// anyBroker stands for the number of a broker in a request that all brokers can answer.
	anyBroker = -1
)

// A layout says where the partitions of a topic are. A topic that does not exist has no leaders.
type layout struct {
	// leaders has the broker that leads each partition, or a negative number while none does.
	leaders  []int32
	replicas int
	expires  time.Time
}

func (y layout) exists() bool { return len(y.leaders) > 0 }

func (y layout) partitions() []int {
	partitions := make([]int, len(y.leaders))
	for i := range partitions {
		partitions[i] = i
	}
	return partitions
}

// layout returns a recent layout of a topic.
func (l *kafkaLog) layout(ctx context.Context, topic string) (layout, error) {
	stored, _ := l.layouts.Load(topic)
	known, _ := stored.(layout)
	if known.exists() && time.Now().Before(known.expires) {
		return known, nil
	}
	found, err := l.askLayout(ctx, topic)
	if err != nil {
		if !known.exists() || denied(err) || ctx.Err() != nil {
			return layout{}, err
		}
		// The leaders may be well although the broker that was asked is not.
		found = known
	}
	found.expires = time.Now().Add(layoutLife)
	l.layouts.Store(topic, found)
	return found, nil
}

// doubtLayout makes the next use of a topic ask for its layout again.
func (l *kafkaLog) doubtLayout(topic string) {
	if stored, ok := l.layouts.Load(topic); ok {
		known := stored.(layout)
		known.expires = time.Time{}
		l.layouts.Store(topic, known)
	}
}

func (l *kafkaLog) askLayout(ctx context.Context, topic string) (layout, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	request := &metadata.Request{TopicNames: []string{l.Prefix + topic}}
	response, err := ask[*metadata.Response](ctx, l, anyBroker, request)
	if err != nil || len(response.Topics) == 0 {
		return layout{}, err
	}
	described := response.Topics[0]
	if kafka.Error(described.ErrorCode) == kafka.UnknownTopicOrPartition {
		return layout{}, nil
	}
	found := layout{leaders: make([]int32, len(described.Partitions))}
	for _, p := range described.Partitions {
		if int(p.PartitionIndex) >= len(found.leaders) {
			return layout{}, kafka.LeaderNotAvailable
		}
		found.leaders[p.PartitionIndex] = p.LeaderID
		found.replicas = max(found.replicas, len(p.ReplicaNodes))
	}
	return found, errorOf(described.ErrorCode, l.Prefix+topic)
}

// atLeader makes a call with the leader of one partition.
func (l *kafkaLog) atLeader(ctx context.Context, topic string, partition int, call func(broker int32) error) error {
	found, err := l.layout(ctx, topic)
	switch {
	case err != nil:
		return err
	case partition >= len(found.leaders):
		err = fmt.Errorf("%s: %w", l.Prefix+topic, kafka.UnknownTopicOrPartition)
	case found.leaders[partition] < 0:
		err = kafka.LeaderNotAvailable
	default:
		err = call(found.leaders[partition])
	}
	if err != nil {
		l.doubtLayout(topic)
	}
	return err
}

// atLeaders makes a call with each leader in a layout and the partitions that it leads. The calls overlap.
func (l *kafkaLog) atLeaders(topic string, y layout, call func(broker int32, partitions []int32) error) error {
	led := map[int32][]int32{}
	for partition, broker := range y.leaders {
		led[broker] = append(led[broker], int32(partition))
	}
	var calls errgroup.Group
	for broker, partitions := range led {
		calls.Go(func() error {
			if broker < 0 {
				return kafka.LeaderNotAvailable
			}
			return call(broker, partitions)
		})
	}
	err := calls.Wait()
	if err != nil {
		l.doubtLayout(topic)
	}
	return err
}

// ask sends a request to one broker, and returns the response, whose type is R.
func ask[R protocol.Message](ctx context.Context, l *kafkaLog, broker int32, request protocol.Message) (R, error) {
	roundTrip := func(conn *protocol.Conn) (any, error) { return conn.RoundTrip(request) }
	return converse[R](ctx, l, &exchange{key: request.ApiKey(), broker: broker, talk: roundTrip})
}

// converse runs an exchange, and returns its result, whose type is R.
func converse[R any](ctx context.Context, l *kafkaLog, e *exchange) (result R, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if _, err := l.transport.RoundTrip(ctx, l.client.Addr, e); err != nil {
		return result, err
	}
	return e.result.(R), nil
}

// An exchange borrows one of the transport's connections to a broker. The transport takes it for a request, and
// gets it back as the response, since the transport would act on a true response about topics.
type exchange struct {
	key    protocol.ApiKey
	broker int32
	talk   func(*protocol.Conn) (any, error)
	result any
	// supported says that the broker knows requests of this kind.
	supported bool
}

// ApiKey implements protocol.Message.
func (e *exchange) ApiKey() protocol.ApiKey { return e.key }

// Broker implements protocol.BrokerMessage.
func (e *exchange) Broker(protocol.Cluster) (protocol.Broker, error) {
	return protocol.Broker{ID: e.broker}, nil
}

// Required implements protocol.RawExchanger. It is the only place in which the transport shows a broker's versions.
func (e *exchange) Required(versions map[protocol.ApiKey]int16) bool {
	_, e.supported = versions[e.key]
	return true
}

// RawExchange implements protocol.RawExchanger.
func (e *exchange) RawExchange(conn io.ReadWriter) (protocol.Message, error) {
	if !e.supported {
		return nil, fmt.Errorf("the broker does not offer %s: %w", e.key, kafka.UnsupportedVersion)
	}
	result, err := e.talk(conn.(*protocol.Conn))
	e.result = result
	return e, err
}
