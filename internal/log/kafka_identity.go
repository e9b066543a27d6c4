package log

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/apiversions"
)

// identityVersion is the first version of the metadata request that gives a topic's ID. It is newer than kafka-go.
const identityVersion = 10

// A topicID tells a topic from an earlier one of the same name. It is zero on brokers older than Kafka 2.8.
type topicID [16]byte

// identity returns the ID of a topic as text.
func (l *kafkaLog) identity(ctx context.Context, topic string) (string, error) {
	talk := func(conn *protocol.Conn) (any, error) {
		if offered, err := offersIdentity(conn); !offered {
			return topicID{}, err
		}
		if _, err := conn.Write(identityRequest(l.Prefix + topic)); err != nil {
			return nil, err
		}
		response, err := readFrame(conn)
		if err != nil {
			return nil, err
		}
		return readIdentity(response)
	}
	id, err := converse[topicID](ctx, l, &exchange{key: protocol.Metadata, broker: anyBroker, talk: talk})
	return hex.EncodeToString(id[:]), err
}

func offersIdentity(conn *protocol.Conn) (bool, error) {
	response, err := conn.RoundTrip(new(apiversions.Request))
	if err != nil {
		return false, err
	}
	offers := func(api apiversions.ApiKeyResponse) bool {
		inRange := api.MinVersion <= identityVersion && identityVersion <= api.MaxVersion
		return protocol.ApiKey(api.ApiKey) == protocol.Metadata && inRange
	}
	return slices.ContainsFunc(response.(*apiversions.Response).ApiKeys, offers), nil
}

// identityRequest encodes a request for the metadata of one topic.
func identityRequest(topic string) []byte {
	const noTags, oneTopic, no = 0, 2, 0
	b := binary.BigEndian.AppendUint16(nil, uint16(protocol.Metadata))
	b = binary.BigEndian.AppendUint16(b, identityVersion)
	b = binary.BigEndian.AppendUint32(b, ownCorrelation)
	b = binary.BigEndian.AppendUint16(b, uint16(len(clientID)))
	b = append(b, clientID...)
	b = append(b, noTags, oneTopic)
	b = append(b, make([]byte, len(topicID{}))...)
	b = binary.AppendUvarint(b, uint64(len(topic)+1))
	b = append(b, topic...)
	// The three flags would create the topic, and list the user's rights to the cluster and to the topic.
	b = append(b, noTags, no, no, no, noTags)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(b))), b...)
}

// readIdentity reads a metadata response as far as the ID of its first topic.
func readIdentity(f *frame) (topicID, error) {
	f.skipTags()
	next[int32](f) // throttle time
	for range f.compactLength() {
		next[int32](f)            // broker
		f.take(f.compactLength()) // host
		next[int32](f)            // port
		f.take(f.compactLength()) // rack
		f.skipTags()
	}
	f.take(f.compactLength()) // cluster
	next[int32](f)            // controller
	f.compactLength()         // number of topics
	code := next[int16](f)
	name := f.take(f.compactLength())
	id := next[topicID](f)
	if code != 0 {
		return id, errorOf(code, string(name))
	}
	return id, f.err
}
