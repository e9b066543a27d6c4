package config

// PasswordVariable names the environment variable with the SASL password, which is never in a file.
const PasswordVariable = "ENSUE_SASL_PASSWORD"

// These are the SASL mechanisms, in lower case.
const (
	SASLPlain    = "plain"
	SASLScram256 = "scram-sha-256"
	SASLScram512 = "scram-sha-512"
)

// Kafka says where the topics are, and how to make them.
type Kafka struct {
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
