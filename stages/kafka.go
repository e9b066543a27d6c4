package stages

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	topics "ensue/internal/log"
)

// A KafkaConfig says where the topics are, and how to make them.
type KafkaConfig struct {
	Brokers     []string `yaml:"brokers" doc:"Addresses such as host:9092, as a list or with commas. With none, the embedded log is used."`
	Prefix      string   `yaml:"prefix" doc:"Starts the name of every topic and consumer group."`
	Partitions  int      `yaml:"partitions" min:"1" doc:"The partitions of a new topic. No more processes than this can share a stage."`
	Replication int      `yaml:"replication" min:"0" doc:"The replicas of a new topic. Zero is the brokers' default. With three or more, two must take each write."`
	TLS         bool     `yaml:"tls" doc:"Connect with TLS. Naming any of the next three files does so too."`
	CA          string   `yaml:"ca" doc:"A PEM file of the authorities to trust, in place of the system's."`
	Cert        string   `yaml:"cert" doc:"A PEM file with the client's certificate, for mutual TLS."`
	Key         string   `yaml:"key" doc:"A PEM file with its key. Empty is the same file."`
	SASL        string   `yaml:"sasl" doc:"plain, scram-sha-256 or scram-sha-512. The password comes from the variable ENSUE_SASL_PASSWORD."`
	User        string   `yaml:"user" doc:"The user name for SASL."`
}

const passwordVariable = "ENSUE_SASL_PASSWORD"

var scrams = map[string]scram.Algorithm{"scram-sha-256": scram.SHA256, "scram-sha-512": scram.SHA512}

func (k KafkaConfig) open(ctx context.Context) (log topics.Log, err error) {
	o := topics.KafkaOptions{Brokers: k.Brokers, Prefix: k.Prefix, Replication: cmp.Or(k.Replication, -1)}
	if o.TLS, err = k.tls(); err != nil {
		return nil, err
	}
	if o.SASL, err = k.mechanism(); err != nil {
		return nil, err
	}
	return topics.OpenKafka(ctx, o)
}

func (k KafkaConfig) tls() (*tls.Config, error) {
	if !k.TLS && k.CA+k.Cert+k.Key == "" {
		return nil, nil
	}
	c := new(tls.Config)
	if k.CA != "" {
		authorities, err := os.ReadFile(k.CA)
		if c.RootCAs = x509.NewCertPool(); err != nil {
			return nil, err
		} else if !c.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s has no certificate in PEM; keytool -exportcert -rfc writes one from a Java trust store", k.CA)
		}
	}
	if k.Cert+k.Key != "" {
		pair, err := tls.LoadX509KeyPair(k.Cert, cmp.Or(k.Key, k.Cert))
		if c.Certificates = []tls.Certificate{pair}; err != nil {
			return nil, fmt.Errorf("read the client's cert and key, which must be PEM with no password: %w", err)
		}
	}
	return c, nil
}

func (k KafkaConfig) mechanism() (sasl.Mechanism, error) {
	password, algorithm := os.Getenv(passwordVariable), scrams[strings.ToLower(k.SASL)]
	switch {
	case k.SASL == "":
		return nil, nil
	case k.User == "" || password == "":
		return nil, fmt.Errorf("SASL needs a user and a password; set ENSUE_SASL_USER and %s", passwordVariable)
	case algorithm == nil:
		return plain.Mechanism{Username: k.User, Password: password}, nil
	}
	m, err := scram.Mechanism(algorithm, k.User, password)
	if err != nil {
		// The library's error quotes the password.
		return nil, fmt.Errorf("the user name or %s has a character that SCRAM does not allow", passwordVariable)
	}
	return m, nil
}
