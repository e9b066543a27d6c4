package logtest

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// patience is how long a test waits for something that is bound to happen.
const patience = 2 * time.Minute

// An Admin does to a cluster what its administrator and other programs do, through a client other than ensue's.
// Its methods take names without the prefix, fail the test on any error, and return once a change can be seen.
type Admin struct {
	t       testing.TB
	brokers []string
	prefix  string
	client  *kgo.Client
}

// NewAdmin connects to some brokers. With none, which stands for the embedded log, it skips the test.
func NewAdmin(t testing.TB, brokers []string, prefix string) *Admin {
	t.Helper()
	if len(brokers) == 0 {
		t.Skip("this test applies only to Kafka")
	}
	a := &Admin{t: t, brokers: brokers, prefix: prefix}
	a.client = a.connect()
	return a
}

func (a *Admin) connect(options ...kgo.Opt) *kgo.Client {
	a.t.Helper()
	options = append(options, kgo.SeedBrokers(a.brokers...), kgo.MetadataMinAge(10*time.Millisecond))
	client, err := kgo.NewClient(options...)
	a.check(err)
	a.t.Cleanup(client.Close)
	return client
}

func (a *Admin) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *Admin) checkCode(code int16) {
	a.t.Helper()
	a.check(kerr.ErrorForCode(code))
}

// Await waits for something that is bound to happen.
func (a *Admin) Await(what string, done func() bool) {
	a.t.Helper()
	deadline := time.Now().Add(patience)
	for !done() {
		if time.Now().After(deadline) {
			a.t.Fatal("waited in vain for " + what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// send makes a request, whose response has the type R.
func send[R kmsg.Response](a *Admin, request kmsg.Request) R {
	a.t.Helper()
	response, err := a.client.Request(a.t.Context(), request)
	a.check(err)
	return response.(R)
}

// Partitions returns the number of a topic's partitions, which is zero if there is no such topic.
func (a *Admin) Partitions(topic string) int {
	a.t.Helper()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: new(a.prefix + topic)}}
	return len(send[*kmsg.MetadataResponse](a, request).Topics[0].Partitions)
}

// Create makes a topic with one replica.
func (a *Admin) Create(topic string, partitions int, config map[string]string) {
	a.t.Helper()
	wanted := kmsg.CreateTopicsRequestTopic{
		Topic:             a.prefix + topic,
		NumPartitions:     int32(partitions),
		ReplicationFactor: 1,
	}
	for name, value := range config {
		wanted.Configs = append(wanted.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: name, Value: &value})
	}
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = append(request.Topics, wanted)
	a.checkCode(send[*kmsg.CreateTopicsResponse](a, request).Topics[0].ErrorCode)
	a.Await("the new topic", func() bool { return a.Partitions(topic) == partitions })
}

// Delete removes a topic.
func (a *Admin) Delete(topic string) {
	a.t.Helper()
	request := kmsg.NewPtrDeleteTopicsRequest()
	request.Topics = []kmsg.DeleteTopicsRequestTopic{{Topic: new(a.prefix + topic)}}
	// Older versions of the request have the names in this field.
	request.TopicNames = []string{a.prefix + topic}
	a.checkCode(send[*kmsg.DeleteTopicsResponse](a, request).Topics[0].ErrorCode)
	a.Await("the topic to go", func() bool { return a.Partitions(topic) == 0 })
}

// Grow raises the number of a topic's partitions.
func (a *Admin) Grow(topic string, partitions int) {
	a.t.Helper()
	request := kmsg.NewPtrCreatePartitionsRequest()
	request.Topics = []kmsg.CreatePartitionsRequestTopic{{Topic: a.prefix + topic, Count: int32(partitions)}}
	a.checkCode(send[*kmsg.CreatePartitionsResponse](a, request).Topics[0].ErrorCode)
	a.Await("the new partitions", func() bool { return a.Partitions(topic) == partitions })
}

// Config returns all the settings of a topic.
func (a *Admin) Config(topic string) map[string]string {
	a.t.Helper()
	return a.describe(kmsg.ConfigResourceTypeTopic, a.prefix+topic)
}

func (a *Admin) describe(kind kmsg.ConfigResourceType, name string) map[string]string {
	a.t.Helper()
	request := kmsg.NewPtrDescribeConfigsRequest()
	request.Resources = []kmsg.DescribeConfigsRequestResource{{ResourceType: kind, ResourceName: name}}
	described := send[*kmsg.DescribeConfigsResponse](a, request).Resources[0]
	a.checkCode(described.ErrorCode)
	config := map[string]string{}
	for _, entry := range described.Configs {
		if entry.Value != nil {
			config[entry.Name] = *entry.Value
		}
	}
	return config
}

// AwaitConfig waits until a topic's setting has a value.
func (a *Admin) AwaitConfig(topic, name, value string) {
	a.t.Helper()
	a.Await(name+"="+value+" on "+topic, func() bool { return a.Config(topic)[name] == value })
}

// Set changes one setting of a topic.
func (a *Admin) Set(topic, name, value string) {
	a.t.Helper()
	request := kmsg.NewPtrIncrementalAlterConfigsRequest()
	request.Resources = []kmsg.IncrementalAlterConfigsRequestResource{{
		ResourceType: kmsg.ConfigResourceTypeTopic,
		ResourceName: a.prefix + topic,
		Configs:      []kmsg.IncrementalAlterConfigsRequestResourceConfig{{Name: name, Value: &value}},
	}}
	a.checkCode(send[*kmsg.IncrementalAlterConfigsResponse](a, request).Resources[0].ErrorCode)
	a.AwaitConfig(topic, name, value)
}

// Drop removes the records before an offset, as a broker's retention does.
func (a *Admin) Drop(topic string, partition int, before int64) {
	a.t.Helper()
	request := kmsg.NewPtrDeleteRecordsRequest()
	request.Topics = []kmsg.DeleteRecordsRequestTopic{{
		Topic:      a.prefix + topic,
		Partitions: []kmsg.DeleteRecordsRequestTopicPartition{{Partition: int32(partition), Offset: before}},
	}}
	a.checkCode(send[*kmsg.DeleteRecordsResponse](a, request).Topics[0].Partitions[0].ErrorCode)
}

// Forget removes an idle group and its offsets, as a broker does after a week.
func (a *Admin) Forget(group string) {
	a.t.Helper()
	request := kmsg.NewPtrDeleteGroupsRequest()
	request.Groups = []string{a.prefix + group}
	a.Await("the group to be forgotten", func() bool {
		err := kerr.ErrorForCode(send[*kmsg.DeleteGroupsResponse](a, request).Groups[0].ErrorCode)
		return err == nil || errors.Is(err, kerr.GroupIDNotFound)
	})
}

// Reset moves the offset of an idle group, as kafka-consumer-groups does.
func (a *Admin) Reset(group, topic string, partition int, offset int64) {
	a.t.Helper()
	wanted := kmsg.NewOffsetCommitRequestTopicPartition()
	wanted.Partition = int32(partition)
	wanted.Offset = offset
	described := kmsg.NewPtrMetadataRequest()
	described.Topics = []kmsg.MetadataRequestTopic{{Topic: new(a.prefix + topic)}}
	request := kmsg.NewPtrOffsetCommitRequest()
	request.Group = a.prefix + group
	request.Topics = []kmsg.OffsetCommitRequestTopic{{
		Topic:      a.prefix + topic,
		TopicID:    send[*kmsg.MetadataResponse](a, described).Topics[0].TopicID,
		Partitions: []kmsg.OffsetCommitRequestTopicPartition{wanted},
	}}
	a.checkCode(send[*kmsg.OffsetCommitResponse](a, request).Topics[0].Partitions[0].ErrorCode)
}

// A Producer is another program that writes to the first partition of a topic.
type Producer struct {
	admin  *Admin
	client *kgo.Client
}

// Producer returns a new producer. If it is given a name, it writes in transactions.
func (a *Admin) Producer(topic, name string) *Producer {
	a.t.Helper()
	options := []kgo.Opt{
		kgo.DefaultProduceTopic(a.prefix + topic),
		kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ManualFlushing(),
	}
	if name != "" {
		a.needTransactions()
		options = append(options, kgo.TransactionalID(a.prefix+name), kgo.TransactionTimeout(10*time.Minute))
	}
	return &Producer{admin: a, client: a.connect(options...)}
}

// needTransactions skips the test on a cluster that is too small for its own log of transactions.
func (a *Admin) needTransactions() {
	a.t.Helper()
	const setting = "transaction.state.log.replication.factor"
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{}
	brokers := send[*kmsg.MetadataResponse](a, request).Brokers
	config := a.describe(kmsg.ConfigResourceTypeBroker, strconv.Itoa(int(brokers[0].NodeID)))
	if replicas, _ := strconv.Atoi(config[setting]); replicas > len(brokers) {
		a.t.Skipf("this test needs transactions; set %s=%d on the brokers", setting, len(brokers))
	}
}

// Record returns a record for a Producer. An empty value makes it a tombstone.
func Record(key, value string) *kgo.Record {
	record := &kgo.Record{Key: []byte(key)}
	if value != "" {
		record.Value = []byte(value)
	}
	return record
}

// Write writes some records as one batch.
func (p *Producer) Write(records ...*kgo.Record) {
	p.admin.t.Helper()
	ctx, cancel := context.WithTimeout(p.admin.t.Context(), patience)
	defer cancel()
	var first kgo.FirstErrPromise
	for _, record := range records {
		p.client.Produce(ctx, record, first.Promise())
	}
	p.admin.check(p.client.Flush(ctx))
	p.admin.check(first.Err())
}

// Begin opens a transaction, and writes some records in it.
func (p *Producer) Begin(records ...*kgo.Record) {
	p.admin.t.Helper()
	p.admin.check(p.client.BeginTransaction())
	p.Write(records...)
}

// Commit ends the open transaction. Its marker reaches the topic a moment later.
func (p *Producer) Commit() {
	p.admin.t.Helper()
	p.admin.check(p.client.EndTransaction(p.admin.t.Context(), kgo.TryCommit))
}

// Abort is like Commit, but it undoes the transaction.
func (p *Producer) Abort() {
	p.admin.t.Helper()
	p.admin.check(p.client.EndTransaction(p.admin.t.Context(), kgo.TryAbort))
}
