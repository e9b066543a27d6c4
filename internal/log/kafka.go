package log

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
)

const (
	clientID = "ensue"
	// noteHeader is the Kafka header that carries Message.Note.
	noteHeader = "ensue-note"

	dialTimeout = 5 * time.Second
	// requestTimeout limits one request, and also each wait for the cluster to set up a topic or a group.
	requestTimeout = 20 * time.Second
	// brokerTimeoutMillis is how long a broker may wait for its replicas. It leaves time for the answer to come back.
	brokerTimeoutMillis = int32(requestTimeout / 2 / time.Millisecond)
)

// KafkaOptions say where the topics are, and how to make them.
type KafkaOptions struct {
	Brokers []string
	// Prefix starts the name of every topic and group.
	Prefix string
	// Replication is the number of replicas of a new topic, or -1 for the brokers' default.
	Replication int
	// TLS and SASL may be nil.
	TLS  *tls.Config
	SASL sasl.Mechanism
}

// kafkaLog is a Log on a Kafka cluster.
type kafkaLog struct {
	KafkaOptions
	id string
	// In kafka-go, consumer groups connect through a dialer, and the client through a transport.
	dialer    *kafka.Dialer
	transport *kafka.Transport
	client    *kafka.Client
	// sessionTimeout is how long a group waits for a silent member before it evicts the member.
	sessionTimeout time.Duration

	// layouts maps the name of each topic that has been used to its layout.
	layouts sync.Map
	mirror  *mirror
	// told has the keys of the notices that have been logged.
	told sync.Map
}

// OpenKafka connects to a cluster, and fails at once if no broker lets it in.
func OpenKafka(ctx context.Context, o KafkaOptions) (Log, error) {
	l := newKafkaLog(o)
	cluster, err := l.clusterID(ctx)
	if err != nil {
		err = fmt.Errorf("reach Kafka at %s: %w; check %s", strings.Join(o.Brokers, ","), err, suspectSettings(err))
		return nil, errors.Join(err, l.Close())
	}
	l.id = "kafka-" + cluster + "-" + o.Prefix
	return l, nil
}

func newKafkaLog(o KafkaOptions) *kafkaLog {
	transport := &kafka.Transport{
		ClientID:    clientID,
		MetadataTTL: layoutLife,
		// The transport follows only the brokers. A nil list would have it ask about every topic of the cluster.
		MetadataTopics: []string{},
		TLS:            o.TLS,
		SASL:           o.SASL,
	}
	l := &kafkaLog{
		KafkaOptions:   o,
		dialer:         &kafka.Dialer{ClientID: clientID, Timeout: dialTimeout, TLS: o.TLS, SASLMechanism: o.SASL},
		transport:      transport,
		client:         &kafka.Client{Addr: kafka.TCP(o.Brokers...), Transport: transport, Timeout: requestTimeout},
		sessionTimeout: 10 * time.Second,
	}
	l.mirror = newMirror(l)
	return l
}

// suspectSettings names the settings that are the likely cause of a failure to connect.
func suspectSettings(err error) string {
	if errors.Is(err, kafka.SASLAuthenticationFailed) || errors.Is(err, kafka.UnsupportedSASLMechanism) {
		return "the SASL mechanism, user name and password"
	}
	return "the brokers' addresses, and whether they need TLS or SASL"
}

func (l *kafkaLog) clusterID(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := l.probe(ctx); err != nil {
		return "", err
	}
	// A broker has let the probe in, so the settings are right. A failure now is most likely one broker going down.
	var id string
	err := insist(ctx, requestTimeout, mayPass, func() error {
		// An empty list asks about no topics, where nil would ask about all of them.
		cluster, err := l.client.Metadata(ctx, &kafka.MetadataRequest{Topics: []string{}})
		if err == nil {
			id = cluster.ClusterID
		}
		return err
	})
	return id, err
}

// probe tries the brokers in turn until one of them answers, even with a refusal. It uses the dialer, because the
// transport would take ten seconds to report a wrong password.
func (l *kafkaLog) probe(ctx context.Context) error {
	var err error
	for _, broker := range l.Brokers {
		err = l.probeBroker(ctx, broker)
		if err == nil || errors.As(err, new(kafka.Error)) {
			break
		}
	}
	return err
}

func (l *kafkaLog) probeBroker(ctx context.Context, address string) error {
	conn, err := l.dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(dialTimeout))
	_, err = conn.Brokers()
	return err
}

func (l *kafkaLog) ID() string { return l.id }

func (l *kafkaLog) Close() error {
	l.transport.CloseIdleConnections()
	return nil
}

// firstTime reports whether a notice has yet to be logged by this process.
func (l *kafkaLog) firstTime(notice string) bool {
	_, told := l.told.LoadOrStore(notice, true)
	return !told
}
