//go:build linux

package systemtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	saslUser     = "ida"
	saslPassword = "made-up-Secret-1"
)

// secureProperties gives a broker a listener for mutual TLS, and another for SASL over TLS.
const secureProperties = `
listeners=PLAINTEXT://$plain,CONTROLLER://$controller,SSL://$tls,SASL_SSL://$sasl
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location=$keystore
ssl.truststore.type=PEM
ssl.truststore.location=$cert
listener.name.ssl.ssl.client.auth=required
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.sasl_ssl.plain.sasl.jaas.config=$modules.plain.PlainLoginModule required user_$user="$password";
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=$modules.scram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=$modules.scram.ScramLoginModule required;
`

// A certificate holds the paths of a self-signed certificate for loopback, of its key, and of a file with both.
type certificate struct{ cert, key, keystore string }

func newCertificate(t *testing.T) certificate {
	t.Helper()
	dir := t.TempDir()
	c := certificate{
		cert:     filepath.Join(dir, "cert.pem"),
		key:      filepath.Join(dir, "key.pem"),
		keystore: filepath.Join(dir, "both.pem"),
	}
	output(t, exec.Command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes",
		"-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out", c.cert, "-keyout", c.key))
	key, err := os.ReadFile(c.key)
	check(t, err)
	cert, err := os.ReadFile(c.cert)
	check(t, err)
	check(t, os.WriteFile(c.keystore, slices.Concat(key, cert), 0o600))
	return c
}

// secureSites starts a broker, and returns a site for each of its secure listeners. Both sites trust the certificate.
// The first still lacks a client certificate, and the second has a user and a password but no SASL mechanism.
func secureSites(t *testing.T, c certificate) (mutualTLS, sasl site) {
	t.Helper()
	port := freePorts(4)
	values := map[string]string{
		"plain":      loopback(port),
		"controller": loopback(port + 1),
		"tls":        loopback(port + 2),
		"sasl":       loopback(port + 3),
		"keystore":   c.keystore,
		"cert":       c.cert,
		"modules":    "org.apache.kafka.common.security",
		"user":       saslUser,
		"password":   saslPassword,
	}
	properties := os.Expand(secureProperties, func(name string) string { return values[name] })
	broker := newCluster(t, 1, port, properties)
	for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
		kafkaTool(t, "kafka.admin.ConfigCommand", "--bootstrap-server", values["plain"],
			"--alter", "--entity-type", "users", "--entity-name", saslUser,
			"--add-config", mechanism+"=[password="+saslPassword+"]")
	}
	trusting := broker.site().with("ENSUE_TLS_CA=" + c.cert)
	mutualTLS = trusting.with("ENSUE_BROKERS=" + values["tls"])
	sasl = trusting.with(
		"ENSUE_BROKERS="+values["sasl"],
		"ENSUE_SASL_USER="+saslUser,
		"ENSUE_SASL_PASSWORD="+saslPassword,
	)
	return mutualTLS, sasl
}

func TestTLSAndSASL(t *testing.T) {
	needSystem(t, "java", "openssl")
	c := newCertificate(t)
	mutualTLS, sasl := secureSites(t, c)

	admitted := []site{
		mutualTLS.with("ENSUE_TLS_CERT="+c.cert, "ENSUE_TLS_KEY="+c.key),
		sasl.with("ENSUE_SASL=plain"),
		sasl.with("ENSUE_SASL=scram-sha-256"),
		sasl.with("ENSUE_SASL=SCRAM-SHA-512"),
	}
	docs := articles(t, len(admitted))
	for i, s := range admitted {
		var out strings.Builder
		run := s.command("run", "--verbose", "--json", newsFile(t, docs[i:i+1]))
		run.Stdout = &out
		p := start(t, run)
		if p.status() != 0 || !strings.Contains(out.String(), `"next"`) {
			t.Errorf("%v gave no prediction: %s", s, p.stderr())
		}
		checkPasswordHidden(t, p)
	}

	// Each key is a part of the message that the refusal must have.
	refused := map[string]site{
		"need TLS or SASL":       mutualTLS,
		"certificate":            sasl.with("ENSUE_TLS=true", "ENSUE_TLS_CA=", "ENSUE_SASL=plain"),
		"user name and password": sasl.with("ENSUE_SASL=plain", "ENSUE_SASL_PASSWORD="+saslPassword+"x"),
		"does not allow":         sasl.with("ENSUE_SASL=scram-sha-256", "ENSUE_SASL_PASSWORD="+saslPassword+"\a"),
	}
	for want, s := range refused {
		p := start(t, s.command("lag", "--verbose"))
		if p.status() != 1 || !p.said(want) {
			t.Errorf("%v gave %s, want %q", s, p.stderr(), want)
		}
		checkPasswordHidden(t, p)
	}
}

func checkPasswordHidden(t *testing.T, p *process) {
	t.Helper()
	if p.said(saslPassword) {
		t.Errorf("the password was printed: %s", p.stderr())
	}
}
