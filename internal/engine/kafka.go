package engine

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

	"ensue/internal/config"
	"ensue/internal/log"
)

func openKafka(ctx context.Context, k config.Kafka) (log.Log, error) {
	const brokersDefault = -1
	tlsConfig, err := tlsOf(k)
	if err != nil {
		return nil, err
	}
	mechanism, err := saslOf(k)
	if err != nil {
		return nil, err
	}
	return log.OpenKafka(ctx, log.KafkaOptions{
		Brokers:     k.Brokers,
		Prefix:      k.Prefix,
		Replication: cmp.Or(k.Replication, brokersDefault),
		TLS:         tlsConfig,
		SASL:        mechanism,
	})
}

// tlsOf returns nil if the settings do not ask for TLS.
func tlsOf(k config.Kafka) (*tls.Config, error) {
	mutual := k.Cert != "" || k.Key != ""
	if !k.TLS && k.CA == "" && !mutual {
		return nil, nil
	}
	c := new(tls.Config)
	if k.CA != "" {
		authorities, err := os.ReadFile(k.CA)
		if err != nil {
			return nil, err
		}
		c.RootCAs = x509.NewCertPool()
		if !c.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s has no certificate in PEM; "+
				"keytool -exportcert -rfc writes one from a Java trust store", k.CA)
		}
	}
	if mutual {
		pair, err := tls.LoadX509KeyPair(k.Cert, cmp.Or(k.Key, k.Cert))
		if err != nil {
			return nil, fmt.Errorf("read the client's cert and key, which must be PEM with no password: %w", err)
		}
		c.Certificates = []tls.Certificate{pair}
	}
	return c, nil
}

var scramAlgorithms = map[string]scram.Algorithm{config.SASLScram256: scram.SHA256, config.SASLScram512: scram.SHA512}

// saslOf returns nil if the settings do not ask for SASL.
func saslOf(k config.Kafka) (sasl.Mechanism, error) {
	if k.SASL == "" {
		return nil, nil
	}
	password := os.Getenv(config.PasswordVariable)
	if k.User == "" || password == "" {
		return nil, fmt.Errorf("SASL needs a user and a password; set ENSUE_SASL_USER and %s", config.PasswordVariable)
	}
	algorithm := scramAlgorithms[strings.ToLower(k.SASL)]
	if algorithm == nil {
		return plain.Mechanism{Username: k.User, Password: password}, nil
	}
	mechanism, err := scram.Mechanism(algorithm, k.User, password)
	if err != nil {
		// The library's error quotes the password.
		return nil, fmt.Errorf("the user name or %s has a character that SCRAM does not allow", config.PasswordVariable)
	}
	return mechanism, nil
}
