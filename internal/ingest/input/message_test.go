package input

import (
	"encoding/json"
	"reflect"
	"testing"

	"ensue/schemas"
)

func TestWholeEventsMayBeMsgpackOrJSON(t *testing.T) {
	want, err := EventsMessage([]byte("a"), []byte(`{"events": [{"predicate": "sink.01", "subject": "ferry"}]}`), 0)
	if err != nil {
		t.Fatal(err)
	}
	// The key gives the id.
	want.ID = ""
	packed, _ := schemas.Marshal(want)
	written, _ := json.Marshal(want)
	want.ID = "a"
	for _, value := range [][]byte{packed, written, []byte(byteOrderMark + string(written))} {
		got, err := EventsMessage([]byte("a"), value, 0)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q gave %+v and %v, want %+v", value, got, err, want)
		}
	}
}
